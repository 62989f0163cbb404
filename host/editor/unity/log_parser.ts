import { resolve } from "node:path";
import type { ConsoleEntry } from "../../protocol/editor.ts";
import { isInside, portableRelative } from "../project_path.ts";
import { CompileLog } from "./compile_log.ts";
import { RuntimeLog } from "./runtime_log.ts";

const LONGEST_LINE = 4000;

export interface LogPlace {
  /** The Unity project's folder, from which the log's paths start. */
  root: string;
  /** The host's project folder, from which the entries' paths start. */
  project: string;
}

/** Turns an Editor log's bytes, cut anywhere, into Console entries. */
export class LogParser {
  readonly compile: CompileLog;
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
    this.compile = new CompileLog(projectPath);
    this.#runtime = new RuntimeLog(projectPath);
  }

  get entries(): ConsoleEntry[] {
    return [...this.compile.entries, ...this.#runtime.entries];
  }

  /** A line counts once its line end has arrived. */
  write(bytes: Uint8Array): void {
    const lines = (this.#openLine + this.#decoder.decode(bytes, { stream: true })).split("\n");
    this.#openLine = lines.pop()!.slice(0, LONGEST_LINE);
    for (const line of lines) {
      if (!this.#isInCutLine) this.#read(line.slice(0, LONGEST_LINE).trim());
      this.#isInCutLine = false;
    }
  }

  /** Says that the next bytes do not follow the last, and may start in the middle of a line. */
  skip(): void {
    this.#decoder = new TextDecoder();
    this.#openLine = "";
    this.#isInCutLine = true;
    this.#runtime.read("");
  }

  #read(line: string): void {
    this.#runtime.read(this.compile.read(line) ? "" : line);
  }
}
