import { Buffer } from "node:buffer";

/** A longer line is never loaded. This lies above a prompt with the largest PDF that can be attached. */
export const MAX_LINE_BYTES = 32 * 1024 * 1024;

const NEWLINE = 10;
const FIRST_CHUNK_BYTES = 4 * 1024;
const CHUNK_BYTES = 256 * 1024;

export interface Line {
  start: number;
  /** Where the next line starts. */
  end: number;
  /** Absent where the line is too long to load. */
  bytes?: Buffer;
}

/** A file read line by line from any place and in either direction, as it was when it was opened. */
export class LineFile {
  readonly size: number;
  readonly #file: Deno.FsFile;

  constructor(readonly path: string) {
    this.#file = Deno.openSync(path);
    this.size = this.#file.seekSync(0, Deno.SeekMode.End);
  }

  /** The lines from the one that starts at `from`, in order. */
  *forward(from = 0): Generator<Line> {
    let start = from;
    for (let offset = from, length = FIRST_CHUNK_BYTES; offset < this.size; offset += length, length = grow(length)) {
      const chunk = this.read(offset, offset + length);
      for (let at = chunk.indexOf(NEWLINE); at >= 0; at = chunk.indexOf(NEWLINE, at + 1)) {
        yield this.#line(start, start = offset + at + 1, chunk, offset);
      }
    }
    if (start < this.size) yield this.#line(start, this.size);
  }

  /** The lines that end at or before `before`, last first. */
  *backward(before = this.size): Generator<Line> {
    let end = Math.min(before, this.size);
    // The last byte is left out, since a newline there ends a line and starts none.
    for (let limit = end - 1, length = FIRST_CHUNK_BYTES; limit > 0; limit -= length, length = grow(length)) {
      const offset = Math.max(0, limit - length);
      const chunk = this.read(offset, limit);
      for (let at = chunk.lastIndexOf(NEWLINE); at >= 0; at = at === 0 ? -1 : chunk.lastIndexOf(NEWLINE, at - 1)) {
        const line = this.#line(offset + at + 1, end, chunk, offset);
        end = line.start;
        yield line;
      }
    }
    if (end > 0) yield this.#line(0, end);
  }

  read(start: number, end: number): Buffer {
    const bytes = Buffer.allocUnsafe(Math.min(end, this.size) - start);
    this.#file.seekSync(start, Deno.SeekMode.Start);
    let filled = 0;
    while (filled < bytes.length) {
      const count = this.#file.readSync(bytes.subarray(filled));
      if (!count) return bytes.subarray(0, filled);
      filled += count;
    }
    return bytes;
  }

  #line(start: number, end: number, chunk?: Buffer, offset = 0): Line {
    if (end - start > MAX_LINE_BYTES) return { start, end };
    const isInChunk = chunk && start >= offset && end <= offset + chunk.length;
    return { start, end, bytes: isInChunk ? chunk.subarray(start - offset, end - offset) : this.read(start, end) };
  }

  [Symbol.dispose](): void {
    this.#file.close();
  }
}

/** Most reads need a few lines only, so chunks start small. */
function grow(length: number): number {
  return Math.min(length * 4, CHUNK_BYTES);
}
