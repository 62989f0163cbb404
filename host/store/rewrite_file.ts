import { chmodSync, readFileSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { DockError, dockError } from "../protocol/problem.ts";

/**
 * Changes the text of another program's file in one step. A link stays a link, and the file keeps its mode.
 * @throws {DockError} If it is not UTF-8, or cannot be written; it is then left as it was.
 */
export function rewriteFile(path: string, edit: (text: string) => string): void {
  let draft;
  try {
    const target = realpathSync(path);
    const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(target));
    draft = `${target}.${Deno.pid}.tmp`;
    writeFileSync(draft, edit(text), { mode: 0o600, flush: true });
    chmodSync(draft, statSync(target).mode & 0o777);
    renameSync(draft, target);
  } catch (error) {
    if (draft) rmSync(draft, { force: true });
    throw error instanceof DockError ? error : dockError("cannotSave", path, (error as Error).message);
  }
}
