import type { CompileStatus, ConsoleEntry } from "../../protocol/editor.ts";
import { type Diagnostic, parseDiagnostic } from "./diagnostic.ts";

const REQUESTED = "[ScriptCompilation] Requested script compilation";
const SUCCEEDED = "*** Tundra build success";
const FAILED = "*** Tundra build failed";
/** A compile as the editor starts is not requested. */
const BUILD_STARTED = /^Starting: .*bee_backend.* ScriptAssemblies$/;
const OTHER_FAILURES =
  /^(?:## Script Compilation Error for: |Internal build ?system error|Scripts have compiler errors|All compiler errors have to be fixed)/i;
const OUTPUT_START = /^(?:##### Output|## Output:)$/;
const OUTPUT_END = /^(?:\*\*\* |## |\[ *\d+\/\d+ |ExitCode: )/;
// Editors before 2021 compile and report each assembly apart.
const OLD_STARTED = "- Starting compile ";
const OLD_FINISHED = "- Finished compile ";
const OLD_OUTPUT_START = "-----CompilerOutput:";
const OLD_OUTPUT_END = "-----EndCompilerOutput";

/** Each compile leaves at least one of these near its diagnostics. */
export const COMPILE_MARKS = [REQUESTED, SUCCEEDED, FAILED, OLD_OUTPUT_END, OLD_FINISHED];

const MOST_OF_A_SEVERITY = 5000;
const MOST_OUTPUT_LINES = 30;

interface Found {
  entry: ConsoleEntry;
  /** Whether it was printed since the last compile ended. */
  isFresh: boolean;
  /** The assembly whose output held it, in editors that report each one apart. */
  assembly?: string;
}

const assemblyOf = (line: string): string => /([^\\/]+)\.dll\b/.exec(line)?.[1] ?? "";

/** How the latest compile in an Editor log stands, and its diagnostics, each once. */
export class CompileLog {
  /** Grows whenever a compile starts. */
  starts = 0;
  readonly #found = { error: new Map<string, Found>(), warning: new Map<string, Found>() };
  #status: CompileStatus = "unknown";
  /** Set from a compile's start to its end, though it may be known to have failed before that. */
  #isUnderWay = false;
  #wasAnnounced = true;
  /** Set where the errors may include an earlier compile's repeats: the list that Unity prints next replaces them. */
  #awaitsList = false;
  #assembly?: string;
  /** What failed steps printed, and the lines that tell of the failure. */
  readonly #output = new Set<string>();
  #isInOutput = false;

  constructor(
    readonly projectPath: (logged: string) => string,
    readonly onEnd: (result: { failed: boolean }) => void = () => {},
  ) {}

  get status(): CompileStatus {
    return this.#found.error.size > 0 ? "failed" : this.#status;
  }

  get entries(): ConsoleEntry[] {
    return Object.values(this.#found).flatMap((found) => Array.from(found.values(), ({ entry }) => entry));
  }

  /** An error that stands for a failure of which no line was understood, if there is one. */
  get unexplained(): ConsoleEntry[] {
    if (this.#status !== "failed" || this.#found.error.size > 0) return [];
    const message = "The compile failed, and no line of the log was recognised as the cause.";
    const stack = [...this.#output];
    return [{ id: "unexplained", severity: "error", code: "", message, isUnexplained: true, stack, count: 1 }];
  }

  /** Takes a trimmed line, and says whether it was about compiling. */
  read(line: string): boolean {
    this.#isInOutput &&= !OUTPUT_END.test(line);
    const diagnostic = parseDiagnostic(line);
    if (diagnostic) this.#add(diagnostic);
    else if (line.includes(REQUESTED)) this.begin();
    else if (BUILD_STARTED.test(line)) this.#build();
    else if (line.includes(SUCCEEDED)) this.#end({ failed: false });
    else if (line.includes(FAILED)) this.#end({ failed: true });
    else if (OTHER_FAILURES.test(line)) this.#fail(line);
    else if (OUTPUT_START.test(line)) this.#isInOutput = true;
    else if (line.startsWith(OLD_STARTED)) this.#beginOld(assemblyOf(line));
    else if (line.includes(OLD_FINISHED)) this.#endOld();
    else if (line.includes(OLD_OUTPUT_START)) this.#beginOldOutput(line);
    else if (line.includes(OLD_OUTPUT_END)) this.#endOldOutput();
    else {
      if (this.#isInOutput) this.#keep(line);
      // Nothing else ends the output that Unity repeats after a build.
      this.#isInOutput &&= line !== "" || this.#isUnderWay;
      return false;
    }
    return true;
  }

  begin(): void {
    this.#drop(() => true);
    this.#start();
    this.#wasAnnounced = true;
    this.#awaitsList = false;
  }

  /** One compile may take several runs of the build program. */
  #build(): void {
    if (this.#status !== "compiling") this.begin();
  }

  #start(): void {
    this.starts++;
    this.#status = "compiling";
    this.#isUnderWay = true;
    this.#output.clear();
    this.#isInOutput = false;
  }

  #end({ failed }: { failed: boolean }): void {
    if (!this.#isUnderWay) this.starts++;
    this.#isUnderWay = false;
    this.#status = failed ? "failed" : "succeeded";
    this.#drop(({ isFresh, entry }) => !isFresh || (!failed && entry.severity === "error"));
    for (const found of Object.values(this.#found)) found.forEach((each) => each.isFresh = false);
    if (!failed) this.#output.clear();
    this.#awaitsList = failed && !this.#wasAnnounced;
    this.#wasAnnounced = !failed;
    this.onEnd({ failed });
  }

  #fail(line: string): void {
    this.#status = "failed";
    this.#keep(line);
  }

  #keep(line: string): void {
    if (line && this.#output.size < MOST_OUTPUT_LINES) this.#output.add(line);
  }

  #beginOld(assembly: string): void {
    this.#start();
    this.#drop((each) => (each.assembly ?? assembly) === assembly);
  }

  #endOld(): void {
    if (this.#status !== "failed") this.#status = "succeeded";
    this.onEnd({ failed: this.status === "failed" });
  }

  #beginOldOutput(line: string): void {
    // The same mark also parts an assembly's stdout from its stderr.
    if (this.#assembly !== undefined) return;
    const assembly = this.#assembly = assemblyOf(line);
    this.#drop((each) => (each.assembly ?? assembly) === assembly);
    this.#isInOutput = /compilationhadfailure: True/.test(line);
    if (this.#isInOutput) this.#status = "failed";
  }

  #endOldOutput(): void {
    this.#assembly = undefined;
    this.#isInOutput = false;
  }

  #add({ severity, code, message, place: logged }: Diagnostic): void {
    const found = this.#found[severity];
    if (this.#awaitsList && severity === "error") {
      found.clear();
      this.#awaitsList = false;
    }
    const place = logged && { ...logged, path: this.projectPath(logged.path) };
    const id = JSON.stringify([place, code, message]);
    const known = found.get(id);
    if (known) known.isFresh = true;
    else if (found.size < MOST_OF_A_SEVERITY) {
      const entry: ConsoleEntry = { id, severity, code, message, ...place, stack: [], count: 1 };
      found.set(id, { entry, isFresh: true, assembly: this.#assembly });
    }
  }

  #drop(isOld: (found: Found) => boolean): void {
    for (const found of Object.values(this.#found)) found.forEach((each, id) => isOld(each) && found.delete(id));
  }
}
