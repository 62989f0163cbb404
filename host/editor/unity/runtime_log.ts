import type { ConsoleEntry } from "../../protocol/editor.ts";

const EXCEPTION = /^[\w.]*Exception: /;
const DEBUG_CALL = /^UnityEngine\.Debug:Log(Warning|Error|Assertion)?(?:Format)? ?\(/;
const FRAME = /^(?:at \S|\(wrapper |[^\s(]+[.:][^\s(]+ ?\(.*\)$)/;
const FRAME_SOURCE = /\(at (.+):(\d+)\)$|\] in (.+):(\d+)$/;
const MOST_ENTRIES = 500;
const MOST_FRAMES = 30;

/** The exceptions and `Debug.Log` messages in an Editor log, with their repeats counted. */
export class RuntimeLog {
  readonly #entries = new Map<string, ConsoleEntry>();
  /** The last line that was no stack frame, and the frames since. */
  #message = "";
  #frames: string[] = [];

  constructor(readonly projectPath: (logged: string) => string) {}

  /** Oldest first. The entry still being written is included, with a last frame that has no line end yet. */
  entries(openLine: string): ConsoleEntry[] {
    const entries = new Map(this.#entries);
    this.#addOpenEntry(entries, FRAME.test(openLine) ? [...this.#frames, openLine] : this.#frames);
    return [...entries.values()];
  }

  /** Takes a trimmed line. */
  read(line: string): void {
    if (this.#message && FRAME.test(line)) {
      if (this.#frames.length < MOST_FRAMES) this.#frames.push(line);
      return;
    }
    this.#addOpenEntry(this.#entries, this.#frames);
    this.#message = line;
    this.#frames = [];
  }

  #addOpenEntry(entries: Map<string, ConsoleEntry>, frames: string[]): void {
    const call = frames.findIndex((frame) => DEBUG_CALL.test(frame));
    if (call === -1 && !EXCEPTION.test(this.#message)) return;
    const kind = call === -1 ? "Error" : DEBUG_CALL.exec(frames[call]!)![1];
    const severity = kind === undefined ? "info" : kind === "Warning" ? "warning" : "error";
    const stack = frames.slice(call + 1);
    const place = stack.map((frame) => this.#placeOf(frame)).find(Boolean);
    const id = JSON.stringify([severity, this.#message, place]);
    entries.set(id, {
      id,
      severity,
      message: this.#message,
      ...place,
      stack,
      count: (entries.get(id)?.count ?? 0) + 1,
    });
    if (entries.size > MOST_ENTRIES) entries.delete(entries.keys().next().value!);
  }

  /** Where a frame points, if that is the project's own code. */
  #placeOf(frame: string): { path: string; line: number } | undefined {
    const [logged, line] = FRAME_SOURCE.exec(frame)?.slice(1).filter(Boolean) ?? [];
    if (!logged || !/(^|[\\/])(Assets|Packages)[\\/]/.test(logged)) return undefined;
    return { path: this.projectPath(logged), line: Number(line) };
  }
}
