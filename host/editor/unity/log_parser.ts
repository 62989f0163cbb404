import { resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { CompileStatus, ConsoleEntry } from "../../protocol/editor.ts";
import { consoleLine, isCompileError } from "../../rules/console_text.ts";
import { isInside, portableRelative } from "../../store/project_path.ts";
import { COMPILE_MARKS, CompileLog } from "./compile_log.ts";
import { ImportLog } from "./import_log.ts";
import { RuntimeLog } from "./runtime_log.ts";

const LONGEST_LINE = 4000;
/** A CR that ends a chunk waits for the next, which may start with its LF. */
const LINE_END = /\r?\n|\r(?!$)/;
/** The time and thread that an editor started with `-timestamps` puts first. */
const TIMESTAMP = /^\d{4}-[\d-]+T[\d:.]+Z\|0x[\da-f]+\|/i;

/** A line without its timestamp, or the colour codes of Unity's build tools. */
const plain = (line: string): string => stripVTControlCharacters(line).replace(TIMESTAMP, "");

export interface LogPlace {
  /** The Unity project's folder, from which the log's paths start. */
  root: string;
  /** The host's project folder, from which the entries' paths start. */
  project: string;
}

/** Turns an Editor log's bytes, cut anywhere, into Console entries. */
export class LogParser {
  readonly compile: CompileLog;
  readonly imports: ImportLog;
  readonly #runtime: RuntimeLog;
  #decoder = new TextDecoder();
  #openLine = "";
  #isInCutLine = false;

  constructor({ root, project }: LogPlace) {
    const projectPath = (logged: string): string => {
      const path = logged.replaceAll("\\", "/");
      const absolute = resolve(root, path);
      return isInside(root, absolute) ? portableRelative(project, absolute) : path;
    };
    this.imports = new ImportLog(root, projectPath);
    this.#runtime = new RuntimeLog(projectPath);
    this.compile = new CompileLog(projectPath, ({ failed }) => {
      this.imports.compiled();
      if (!failed) this.#runtime.recompiled();
    });
  }

  get status(): CompileStatus {
    return this.imports.blocksCompile ? "failed" : this.compile.status;
  }

  get entries(): ConsoleEntry[] {
    const compiled = this.compile.entries;
    // The last line may never get its line end. Or it may be half written, so it must not double what is known.
    const open = new CompileLog(this.compile.projectPath);
    const openLine = this.#isInCutLine ? "" : plain(this.#openLine).trim();
    open.read(openLine);
    const unended = open.entries.filter((entry) =>
      !compiled.some((known) => consoleLine(known).startsWith(consoleLine(entry)))
    );
    const isExplained = this.imports.blocksCompile || unended.some(isCompileError);
    const unexplained = isExplained ? [] : this.compile.unexplained;
    return [...unexplained, ...compiled, ...unended, ...this.imports.entries, ...this.#runtime.entries(openLine)];
  }

  /** Forgets all that does not keep the scripts from compiling. */
  clear(): void {
    this.imports.clear();
    this.#runtime.clear();
  }

  write(bytes: Uint8Array): void {
    const lines = (this.#openLine + this.#decoder.decode(bytes, { stream: true })).split(LINE_END);
    this.#openLine = lines.pop()!.slice(0, LONGEST_LINE);
    for (const line of lines) {
      if (!this.#isInCutLine) this.#read(line.slice(0, LONGEST_LINE));
      this.#isInCutLine = false;
    }
    // A mark is whole without the rest of its line.
    if (this.#isInCutLine || !COMPILE_MARKS.some((mark) => this.#openLine.includes(mark))) return;
    this.#read(this.#openLine);
    this.#isInCutLine = true;
  }

  /** Says that the next bytes do not follow the last, and may start in the middle of a line. */
  skip(): void {
    this.#decoder = new TextDecoder();
    this.#openLine = "";
    this.#isInCutLine = true;
    this.#runtime.interrupt();
  }

  #read(logged: string): void {
    const line = plain(logged);
    const text = line.trim();
    if (this.compile.read(text) || this.imports.read(text)) this.#runtime.interrupt();
    else this.#runtime.read(line);
  }
}
