import type { ConsoleEntry } from "../../protocol/editor.ts";

const EXCEPTION = /^[\w.]*Exception(?:: |$)/;
const DEBUG_CALL = /^UnityEngine\.Debug:Log(Warning|Error|Assertion)?(?:Format)? ?\(/;
const FRAME = /^(?:at \S|\(wrapper |[^\s(]+[.:][^\s(]+ ?\(.*\)$)/;
const FRAME_SOURCE = /\(at (.+):(\d+)\)$|\] in (.+):(\d+)$/;
/** Nothing parts a message from the editor's own lines before it, so only its shape shows that it has several. */
const CONTINUATION = /^(?:\s|[-*] |[}\]][,;]?$)/;
const MOST_ENTRIES = 500;
const MOST_MESSAGE_LINES = 30;
const MOST_FRAMES = 30;

/** The exceptions and `Debug.Log` messages in an Editor log, with their repeats counted. */
export class RuntimeLog {
  readonly #entries = new Map<string, ConsoleEntry>();
  /** The last message's lines, and the stack frames since. */
  #lines: string[] = [];
  #frames: string[] = [];
  #isAfterBlank = false;

  constructor(readonly projectPath: (logged: string) => string) {}

  /** Oldest first. The entry still being written is included, with a last frame that has no line end yet. */
  entries(openLine: string): ConsoleEntry[] {
    const entries = new Map(this.#entries);
    this.#addOpenEntry(entries, FRAME.test(openLine) ? [...this.#frames, openLine] : this.#frames);
    return [...entries.values()];
  }

  read(line: string): void {
    const text = line.trim();
    const [first] = this.#lines;
    const isAfterBlank = this.#isAfterBlank;
    this.#isAfterBlank = text === "";
    if (text === "") return;
    const awaitsStack = first !== undefined && this.#frames.length === 0;
    // A message that ends in a line break has a blank line before its stack.
    if (first && FRAME.test(text) && (!isAfterBlank || awaitsStack && text.startsWith("UnityEngine."))) {
      if (this.#frames.length < MOST_FRAMES) this.#frames.push(text);
    } else if (
      awaitsStack && !isAfterBlank && !EXCEPTION.test(text) && (EXCEPTION.test(first) || CONTINUATION.test(line))
    ) {
      if (this.#lines.length < MOST_MESSAGE_LINES) this.#lines.push(line.trimEnd());
    } else {
      this.#addOpenEntry(this.#entries, this.#frames);
      this.#lines = [text];
      this.#frames = [];
    }
  }

  #addOpenEntry(entries: Map<string, ConsoleEntry>, frames: string[]): void {
    const call = frames.findIndex((frame) => DEBUG_CALL.test(frame));
    const [first = ""] = this.#lines;
    if (call === -1 && !EXCEPTION.test(first)) return;
    const message = frames.length > 0 ? this.#lines.join("\n") : first;
    const kind = call === -1 ? "Error" : DEBUG_CALL.exec(frames[call]!)![1];
    const severity = kind === undefined ? "info" : kind === "Warning" ? "warning" : "error";
    const stack = frames.slice(call + 1);
    const place = stack.map((frame) => this.#placeOf(frame)).find(Boolean);
    const id = JSON.stringify([severity, message, place]);
    entries.set(id, {
      id,
      severity,
      message,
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
