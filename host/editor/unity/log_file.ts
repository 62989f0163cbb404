import { Buffer } from "node:buffer";
import { existsSync, realpathSync } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import { isAbsolute } from "node:path";
import type { CompileStatus, ConsoleEntry } from "../../protocol/editor.ts";
import { portableRelative } from "../../store/project_path.ts";
import { COMPILE_MARKS } from "./compile_log.ts";
import { LogParser, type LogPlace } from "./log_parser.ts";

/** Of a long stretch, only this much is parsed on each side of the last compile and at the end. */
const WINDOW_BYTES = 1024 * 1024;
const HEAD_BYTES = 64 * 1024;
const SEAM_BYTES = 1024;

export interface LogContent {
  entries: ConsoleEntry[];
  status: CompileStatus;
  /** The latest compile started no later than this, in milliseconds since the epoch. The log's lines have no times. */
  startedBy?: number;
}

async function readRange(
  file: FileHandle,
  start: number,
  end: number,
  into = Buffer.alloc(end - start),
): Promise<Buffer> {
  const { bytesRead } = await file.read(into, 0, end - start, start);
  return into.subarray(0, bytesRead);
}

async function lastCompileMark(file: FileHandle, from: number, to: number): Promise<number | undefined> {
  const buffer = Buffer.alloc(WINDOW_BYTES + SEAM_BYTES);
  for (let end = to; end > from; end -= WINDOW_BYTES) {
    const start = Math.max(from, end - WINDOW_BYTES);
    const chunk = await readRange(file, start, Math.min(to, end + SEAM_BYTES), buffer);
    const found = Math.max(...COMPILE_MARKS.map((mark) => chunk.lastIndexOf(mark)));
    if (found !== -1) return start + found;
  }
}

/** The folder that the start of a log says the editor opened, if that is one on this machine. */
function namedProject(head: string): string | undefined {
  const named = /Successfully changed project path to:(.+)/.exec(head) ??
    /-projectpath\s+("[^"\n]+"|.+?(?= -\w|$))/im.exec(head);
  const path = named?.[1]?.trim().replace(/^"|"$/g, "") ?? "";
  return isAbsolute(path) && existsSync(path) ? realpathSync(path) : undefined;
}

/** One Editor log, read on from where the last read ended, or afresh once it was truncated or replaced. */
export class LogFile {
  #parser: LogParser;
  #offset = 0;
  #startedBy?: number;
  /** The first bytes and the last that were read. While both stand, the file has only grown. */
  #head: Buffer = Buffer.alloc(0);
  #seam: Buffer = Buffer.alloc(0);

  constructor(readonly path: string, readonly place: LogPlace, readonly options: { isShared: boolean }) {
    this.#parser = new LogParser(place);
  }

  get content(): LogContent {
    return { entries: this.#parser.entries, status: this.#parser.status, startedBy: this.#startedBy };
  }

  clear(): void {
    this.#parser.clear();
  }

  /** Reads what is new, and says whether the log is about this project. */
  async catchUp(): Promise<boolean> {
    const file = await open(this.path);
    try {
      const { size, mtimeMs } = await file.stat();
      const head = await readRange(file, 0, Math.min(size, HEAD_BYTES));
      // A project's own log need not name it, but a copied project brings along a log about the original.
      const named = namedProject(head.toString());
      if (named ? portableRelative(this.place.root, named) !== "" : this.options.isShared) return false;
      const seam = await readRange(file, this.#offset - this.#seam.length, this.#offset);
      if (!seam.equals(this.#seam) || !head.subarray(0, this.#head.length).equals(this.#head)) {
        this.#parser = new LogParser(this.place);
        this.#offset = 0;
        this.#startedBy = undefined;
      }
      const { starts } = this.#parser.compile;
      await this.#readTo(file, size);
      if (this.#parser.compile.starts > starts) this.#startedBy = mtimeMs;
      await this.#parser.imports.compareWithFiles();
      this.#head = head;
      this.#seam = await readRange(file, Math.max(0, this.#offset - SEAM_BYTES), this.#offset);
      return true;
    } finally {
      await file.close();
    }
  }

  async #readTo(file: FileHandle, size: number): Promise<void> {
    const isLong = size - this.#offset > 3 * WINDOW_BYTES;
    const mark = isLong ? await lastCompileMark(file, this.#offset, size) : undefined;
    if (mark !== undefined) {
      if (mark - WINDOW_BYTES > this.#offset) this.#parser.compile.begin();
      await this.#parse(file, mark - WINDOW_BYTES, Math.min(size, mark + WINDOW_BYTES));
    }
    await this.#parse(file, isLong ? size - WINDOW_BYTES : 0, size);
  }

  async #parse(file: FileHandle, from: number, to: number): Promise<void> {
    if (from > this.#offset) this.#parser.skip();
    const start = Math.max(from, this.#offset);
    const bytes = await readRange(file, start, Math.max(start, to));
    this.#parser.write(bytes);
    this.#offset = start + bytes.length;
  }
}
