import { html, type TemplateResult } from "lit";
import { linkAction } from "../../kit/one_action.ts";
import type { DockStore } from "../../state/dock_store.ts";
import { type FileReference, projectRelative } from "../markdown/links.ts";

export function shortPath(store: DockStore, path: string): string {
  return projectRelative(path, store.session.get()?.info.get()?.folder ?? store.host.get()?.project.path ?? path);
}

/** A link that opens a file in the user's editor. */
export function fileLink(store: DockStore, file: FileReference, label?: unknown): TemplateResult {
  const path = shortPath(store, file.path);
  const open = linkAction(() => store.openFile(path, file.line));
  // deno-fmt-ignore
  return html`<a href="#" title=${file.line ? `${path}:${file.line}` : path} @click=${open}>${label ?? path}</a>`;
}
