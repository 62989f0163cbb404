import type { ConsoleEntry } from "../../protocol/editor.ts";

const REQUESTED = "[ScriptCompilation] Requested script compilation";
const SUCCEEDED = "*** Tundra build success";
const FAILED = "*** Tundra build failed";
const OLD_OUTPUT_START = "-----CompilerOutput:";
const OLD_OUTPUT_END = "-----EndCompilerOutput";

/** Each compile leaves at least one of these near its diagnostics. */
export const COMPILE_MARKS = [REQUESTED, SUCCEEDED, FAILED, OLD_OUTPUT_END];

// Paths and messages both hold parentheses, so the first place followed by a code decides.
const DIAGNOSTIC = /^(?:(.+?)\((\d+),(\d+)\): )??(error|warning) ([A-Za-z]+\d+): ?(.*)$/s;
const MOST_OF_A_SEVERITY = 5000;

interface Diagnostic {
  entry: ConsoleEntry;
  /** Whether it was printed since the last compile ended. */
  isFresh: boolean;
  /** The assembly whose output held it, in editors that report each one apart. */
  assembly?: string;
}

/** The diagnostics of the latest compile in an Editor log, each once. */
export class CompileLog {
  readonly #found = { error: new Map<string, Diagnostic>(), warning: new Map<string, Diagnostic>() };
  #wasAnnounced = true;
  /** Set where the errors may include an earlier compile's repeats: the list that Unity prints next replaces them. */
  #awaitsList = false;
  #assembly?: string;

  constructor(readonly projectPath: (logged: string) => string) {}

  get entries(): ConsoleEntry[] {
    return Object.values(this.#found).flatMap((found) => Array.from(found.values(), ({ entry }) => entry));
  }

  /** Takes a trimmed line, and says whether it was about compiling. */
  read(line: string): boolean {
    const diagnostic = DIAGNOSTIC.exec(line);
    if (diagnostic) this.#add(diagnostic);
    else if (line.includes(REQUESTED)) this.begin();
    else if (line.includes(SUCCEEDED)) this.#end({ failed: false });
    else if (line.includes(FAILED)) this.#end({ failed: true });
    else if (line.includes(OLD_OUTPUT_START)) this.#beginAssembly(/outfile: (.*)/.exec(line)?.[1] ?? "");
    else if (line.includes(OLD_OUTPUT_END)) this.#assembly = undefined;
    else return false;
    return true;
  }

  begin(): void {
    this.#drop(() => true);
    this.#wasAnnounced = true;
    this.#awaitsList = false;
  }

  #end({ failed }: { failed: boolean }): void {
    this.#drop(({ isFresh, entry }) => !isFresh || (!failed && entry.severity === "error"));
    for (const found of Object.values(this.#found)) found.forEach((each) => each.isFresh = false);
    this.#awaitsList = failed && !this.#wasAnnounced;
    this.#wasAnnounced = !failed;
  }

  #beginAssembly(assembly: string): void {
    // The same mark also parts an assembly's stdout from its stderr.
    if (this.#assembly !== undefined) return;
    this.#assembly = assembly;
    this.#drop((each) => (each.assembly ?? assembly) === assembly);
  }

  #add([, logged, line, column, word, code, message = ""]: RegExpExecArray): void {
    const severity = word === "error" ? "error" : "warning";
    const found = this.#found[severity];
    if (this.#awaitsList && severity === "error") {
      found.clear();
      this.#awaitsList = false;
    }
    const place = logged ? { path: this.projectPath(logged), line: Number(line), column: Number(column) } : undefined;
    const id = JSON.stringify([place, code, message]);
    const known = found.get(id);
    if (known) known.isFresh = true;
    else if (found.size < MOST_OF_A_SEVERITY) {
      const entry: ConsoleEntry = { id, severity, code, message, ...place, stack: [], count: 1 };
      found.set(id, { entry, isFresh: true, assembly: this.#assembly });
    }
  }

  #drop(isOld: (diagnostic: Diagnostic) => boolean): void {
    for (const found of Object.values(this.#found)) found.forEach((each, id) => isOld(each) && found.delete(id));
  }
}
