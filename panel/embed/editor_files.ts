import type { DockStore, StoreHooks } from "../state/dock_store.ts";
import type { OpenDiffDetail } from "./types/elements.d.ts";

export type DiffRequest = Parameters<NonNullable<StoreHooks["openDiff"]>>[0];

function sessionFolder(store: DockStore): string | undefined {
  return store.session.get()?.info.get()?.folder ?? store.host.get()?.project.path;
}

export async function locateFile(store: DockStore, path: string): Promise<string | undefined> {
  const folder = sessionFolder(store);
  // A link may give only the end of a path, also where the event has put a worktree's folder before it.
  const written = path.startsWith(`${folder}/`) ? path.slice(`${folder}/`.length) : path;
  const found = await store.run("files.locate", { path: written, sessionId: store.session.get()?.id });
  return found === undefined ? undefined : `${folder ?? sessionFolder(store)}/${found}`;
}

export async function readDiff(store: DockStore, { line, ...file }: DiffRequest): Promise<OpenDiffDetail | undefined> {
  const path = `${sessionFolder(store)}/${file.path}`;
  const sides = await store.run("changes.images", file);
  return sides && { path, line, ...sides };
}
