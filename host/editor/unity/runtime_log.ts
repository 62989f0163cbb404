import type { ConsoleEntry } from "../../protocol/editor.ts";

const EXCEPTION = /^(?:[\w.+]*Exception|CommandInvokationFailure)(?::\s|$)/;
const LOG_CALL = /(?:^|\) |\] )UnityEngine\.(?:Debug|Logger):(Log\w*|Assert\w*) ?\(/;
/** How Unity takes a stack, which says nothing of who logged. */
const TRACING = /^UnityEngine\.(?:Debug|StackTraceUtility):ExtractStackTrace/;
const ENGINE_CALL = /^Unity(?:Engine|Editor)[\w.]*:\S+ ?\(/;
const FRAME = /^(?:at \S|\(wrapper |0x[\da-fA-F]+ \(|--- End of |(?:[^\s(]|, )+[.:][^\s(]+ ?\(.*\)$)/;
/** The log does not give the severity of the engine's own messages. These common ones are no errors in the Console. */
const ENGINE_WARNINGS = [
  /^DontDestroyOnLoad only works? for root/,
  /^The referenced script .*is missing/,
  /^Parameter '.*' does not exist/,
  /^SendMessage cannot be called during/,
  /^Can not play a disabled audio source/,
  /^Setting \w+ velocity of a kinematic body/,
  /^Animator is not playing an AnimatorController/,
  /^Look rotation viewing vector is zero/,
  /^\S+ must be instantiated using the ScriptableObject\.CreateInstance/,
  // The last lines of the warnings about mixed line ends and about the depth of serialization.
  /^This might lead to incorrect line numbers/,
  /^0: \S+\.\w+$/,
];
const FRAME_SOURCE = /\(at (.+):(\d+)\)$|\] in (.+):(\d+)$/;
/** Nothing parts a message from the editor's own lines before it, so only its shape shows that it has several. */
const CONTINUATION = /^(?:\s|[-*] |[}\]][,;]?$)/;
const MOST_ENTRIES = 500;
const MOST_MESSAGE_LINES = 30;
const MOST_FRAMES = 30;

/** How grave a message is, and its stack from the caller on. Gives nothing for the editor's own chatter. */
function classify(first: string, frames: string[]): Pick<ConsoleEntry, "severity" | "stack"> | undefined {
  // `Debug` calls `Logger`, and is the one that names the severity.
  let call = frames.findIndex((frame) => LOG_CALL.test(frame));
  while (LOG_CALL.test(frames[call + 1] ?? "")) call++;
  const stack = frames.slice(call + 1).filter((frame) => !TRACING.test(frame));
  if (call !== -1) {
    const method = LOG_CALL.exec(frames[call]!)![1]!;
    return {
      severity: /Error|Exception|Assert/.test(method) ? "error" : /Warn/.test(method) ? "warning" : "info",
      stack,
    };
  }
  if (EXCEPTION.test(first)) return { severity: "error", stack };
  if (ENGINE_CALL.test(stack[0] ?? "")) {
    return { severity: ENGINE_WARNINGS.some((known) => known.test(first)) ? "warning" : "error", stack };
  }
  // A native plug-in logs with no frame of the engine's.
  return stack.length < frames.length ? { severity: "info", stack } : undefined;
}

/** The exceptions, `Debug.Log` messages and the engine's own errors in an Editor log, with their repeats counted. */
export class RuntimeLog {
  readonly #entries = new Map<string, ConsoleEntry>();
  /** The last message's lines, and the stack frames since. */
  #lines: string[] = [];
  #frames: string[] = [];
  #isAfterBlank = false;
  /** Set after a line that another reader took, whose stack is then no entry of its own. */
  #isInOthersEntry = false;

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
    // A message that ends in a line break has a blank line before its stack.
    const isFrame = FRAME.test(text) && (!isAfterBlank || text.startsWith("UnityEngine."));
    this.#isInOthersEntry &&= isFrame;
    if (this.#isInOthersEntry) return;
    const awaitsStack = first !== undefined && this.#frames.length === 0;
    if (first && isFrame && (!isAfterBlank || !this.#frames.some((frame) => LOG_CALL.test(frame)))) {
      // Frames before a blank line were part of the message.
      if (isAfterBlank) this.#frames = [];
      if (this.#frames.length < MOST_FRAMES) this.#frames.push(text);
    } else if (
      awaitsStack && !isAfterBlank && !EXCEPTION.test(line) && (EXCEPTION.test(first) || CONTINUATION.test(line))
    ) {
      if (this.#lines.length < MOST_MESSAGE_LINES) this.#lines.push(line.trimEnd());
    } else {
      this.#close();
      this.#lines = [text];
    }
  }

  /** Says that a line has gone to another reader, or that some were skipped. */
  interrupt(): void {
    this.#close();
    this.#isAfterBlank = false;
    this.#isInOthersEntry = true;
  }

  /** Says that the code which logged all this has been replaced. */
  recompiled(): void {
    this.#close();
    this.#entries.forEach((entry, id) => this.#entries.set(id, { ...entry, isBeforeCompile: true }));
  }

  clear(): void {
    this.interrupt();
    this.#entries.clear();
  }

  #close(): void {
    this.#addOpenEntry(this.#entries, this.#frames);
    this.#lines = [];
    this.#frames = [];
  }

  #addOpenEntry(entries: Map<string, ConsoleEntry>, frames: string[]): void {
    const [first = ""] = this.#lines;
    const logged = classify(first, frames);
    if (!logged) return;
    const { severity, stack } = logged;
    const message = frames.length > 0 ? this.#lines.join("\n") : first;
    const place = stack.map((frame) => this.#placeOf(frame)).find(Boolean);
    const id = JSON.stringify([severity, message, place]);
    entries.set(id, { id, severity, message, ...place, stack, count: (entries.get(id)?.count ?? 0) + 1 });
    if (entries.size <= MOST_ENTRIES) return;
    // A message that differs in every frame must not push the errors out.
    const oldest = entries.values().find((entry) => entry.severity === "info") ?? entries.values().next().value!;
    entries.delete(oldest.id);
  }

  /** Where a frame points, if that is the project's own code. */
  #placeOf(frame: string): { path: string; line: number } | undefined {
    const [logged, line] = FRAME_SOURCE.exec(frame)?.slice(1).filter(Boolean) ?? [];
    if (!logged || !/(^|[\\/])(Assets|Packages)[\\/]/.test(logged)) return undefined;
    return { path: this.projectPath(logged), line: Number(line) };
  }
}
