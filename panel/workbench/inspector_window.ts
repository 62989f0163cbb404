import { html, nothing, type TemplateResult } from "lit";
import openIcon from "lucide-static/icons/external-link.svg?raw";
import attachIcon from "lucide-static/icons/paperclip.svg?raw";
import type { FileContent } from "../../host/protocol/editor.ts";
import { type Problem, toProblem } from "../../host/protocol/problem.ts";
import css from "../../styles/workbench/inspector.css?inline";
import { highlight } from "../chat/content/highlight.ts";
import { showMarkedLine, SOURCE_STYLES, sourceView } from "../editors/source_view.ts";
import type { OpenFileDetail } from "../embed/types/elements.d.ts";
import { helpBox, hint, icon, iconButton } from "../kit/controls.ts";
import { define, styles } from "../kit/element.ts";
import { StoreElement } from "../state/store_element.ts";
import { fileIcon } from "./file_icons.ts";
import type { FileWatcher } from "./file_watcher.ts";
import { SelectionEvent } from "./selection.ts";

type Shown = { file: OpenFileDetail } & ({ content: FileContent; code?: unknown } | { problem: Problem });

/** One file, read-only, kept up to date. */
export class DockInspectorWindow extends StoreElement {
  static override properties = { shown: { state: true } };
  static override styles = styles(...SOURCE_STYLES, css);
  declare watcher: FileWatcher;
  declare private shown?: Shown;
  #wanted?: OpenFileDetail;

  /** Shows a file, with the line, if one is given, marked and in view. */
  async show(file: OpenFileDetail): Promise<void> {
    this.#wanted = file;
    await this.watcher.watch(this, [file.path], () => this.#load(file));
    await this.#load(file);
    await this.updateComplete;
    if (file === this.#wanted) showMarkedLine(this.renderRoot);
  }

  async #load(file: OpenFileDetail): Promise<void> {
    let shown: Shown;
    try {
      const content = await this.store.call("files.read", { path: file.path });
      shown = { file, content, code: content.kind === "text" && await highlight(content.text, content.path) };
    } catch (error) {
      shown = { file, problem: toProblem(error) };
    }
    if (file === this.#wanted) this.shown = shown;
  }

  #renderBody(shown: Shown): TemplateResult {
    if ("problem" in shown) return helpBox("warning", this.store.describe(shown.problem));
    const { content } = shown;
    if (content.kind === "text") return sourceView(shown.file, content.text, shown.code);
    if (content.kind !== "image") return helpBox("info", this.t.editor.workbench[content.kind]);
    return html`<img src="data:${content.mediaType};base64,${content.base64}" alt=${content.path}>`;
  }

  override render(): TemplateResult {
    const words = this.t.editor.workbench;
    if (!this.shown) return hint(words.nothingSelected);
    const { path, line } = this.shown.file;
    const attach = (): unknown => this.dispatchEvent(new SelectionEvent({ context: { path }, keep: true }));
    const open = (): unknown => this.store.openFile(path, line);
    return html`
      <div class="toolbar">
        ${icon(fileIcon(path))}
        <h2 class="ellipsis">${path.split("/").at(-1)}</h2>
        <span class="grow ellipsis dim" title=${path}>${path}${line ? `:${line}` : nothing}</span>
        ${iconButton({ label: words.addToChat, icon: attachIcon, onClick: attach })}
        ${iconButton({ label: words.openInEditor, icon: openIcon, onClick: open })}
      </div>
      ${this.#renderBody(this.shown)}
    `;
  }
}
define("dock-inspector-window", DockInspectorWindow);
