import { readdirSync } from "node:fs";
import { sep } from "node:path";
import { readLabel } from "../harnesses/claude/transcript/session_label.ts";
import { belongsTo, projectFolders, SESSION_ID } from "../harnesses/claude/transcript/store_paths.ts";
import type { HostPlace } from "../store/place.ts";

export interface TranscriptFile {
  id: string;
  path: string;
  size: number;
  modifiedAt: number;
}

/** A file can be deleted or closed to us at any moment, which must cost the list that file only. */
export function unlessUnreadable<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (["ENOENT", "EACCES", "EPERM", "EISDIR", "ELOOP"].includes((error as NodeJS.ErrnoException).code!)) return;
    throw error;
  }
}

/** The stored sessions, straight from Claude Code's store. A transcript is opened only once its title is needed. */
export class SessionList {
  readonly #place: HostPlace;
  readonly #titles = new Map<string, { size: number; modifiedAt: number; title?: string }>();

  constructor(place: HostPlace) {
    this.#place = place;
  }

  /** Newest first. Some may belong to another project whose path gives the same folder name. */
  files(): TranscriptFile[] {
    const files = new Map<string, TranscriptFile>();
    for (const folder of projectFolders(this.#place)) {
      for (const name of readdirSync(folder)) {
        const id = name.slice(0, -".jsonl".length);
        if (!name.endsWith(".jsonl") || !SESSION_ID.test(id) || files.has(id)) continue;
        const path = folder + sep + name;
        const info = unlessUnreadable(() => Deno.statSync(path));
        if (info?.isFile) files.set(id, { id, path, size: info.size, modifiedAt: info.mtime?.getTime() ?? 0 });
      }
    }
    return [...files.values()].sort((a, b) => b.modifiedAt - a.modifiedAt || a.id.localeCompare(b.id));
  }

  /** Gives nothing for a file that is not a conversation of this project. */
  titleOf({ id, path, size, modifiedAt }: TranscriptFile): string | undefined {
    const known = this.#titles.get(path);
    if (known?.size === size && known.modifiedAt === modifiedAt) return known.title;
    const label = unlessUnreadable(() => readLabel(path));
    const title = label && belongsTo(this.#place, label) ? label.title || id : undefined;
    this.#titles.set(path, { size, modifiedAt, title });
    return title;
  }
}
