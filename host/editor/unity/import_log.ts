import { resolve } from "node:path";
import type { ConsoleEntry } from "../../protocol/editor.ts";
import { changedAt } from "./asset_files.ts";
import { type ImportMessage, parseImportMessage } from "./import_messages.ts";
import { shaderFiles } from "./shader_files.ts";

/** What an importer logs can follow on the same line. */
const IMPORT_STARTED =
  /^(?:\[Worker\d+\] )?Start importing (.+?) using Guid\(\w+\)(?: Importer\(.*?\))?(?: \(\w+\))? */;
const REFRESHED = /^(?:Asset Pipeline Refresh|Refresh completed|RefreshInfo: )/;
const PACKAGES_RESOLVED = /^\[Package Manager\] Done resolving packages in/;
const CLEARABLE: ImportMessage["kind"][] = ["shader", "asset", "plugin"];
const MOST_ENTRIES = 500;
const MOST_DETAILS = 30;

interface Found {
  message: ImportMessage;
  entry: ConsoleEntry;
  /** The number of the line that last logged it. */
  loggedAt: number;
  /** The files whose change may mend it, from the root, and their times when it was read. */
  source?: { files: string[]; times: string };
}

/**
 * The errors of shaders, assets, packages and assembly definitions in an Editor log. Unity does not log that one is
 * mended, so each stands until what it is about has been imported, resolved or compiled again without it.
 */
export class ImportLog {
  readonly #found = new Map<string, Found>();
  /** The line that last began to import each file, since the last comparison. */
  readonly #importedAt = new Map<string, number>();
  #hasRefreshed = false;
  #lineNumber = 0;
  #details?: string[];

  constructor(readonly root: string, readonly projectPath: (logged: string) => string) {}

  get entries(): ConsoleEntry[] {
    return Array.from(this.#found.values(), ({ entry }) => ({ ...entry, stack: [...entry.stack] }));
  }

  get blocksCompile(): boolean {
    return this.#found.values().some(({ message }) => message.kind === "setup");
  }

  /** Takes a trimmed line, and says whether it was one of these messages. */
  read(line: string): boolean {
    this.#lineNumber++;
    const [start = "", imported] = IMPORT_STARTED.exec(line) ?? [];
    if (imported && this.#found.size > 0) this.#importedAt.set(imported, this.#lineNumber);
    const text = line.slice(start.length);
    const message = parseImportMessage(text);
    const details = this.#details;
    this.#details = undefined;
    if (message) this.#add(message, text, imported);
    else if (REFRESHED.test(line)) this.#hasRefreshed = true;
    else if (PACKAGES_RESOLVED.test(line)) this.#drop("package");
    else if (details && line && !imported && details.length < MOST_DETAILS) (this.#details = details).push(line);
    return message !== undefined || this.#details !== undefined;
  }

  /** Says that scripts have been built, which Unity does only once the assembly definitions are sound. */
  compiled(): void {
    this.#drop("setup", "plugin");
  }

  clear(): void {
    this.#drop(...CLEARABLE);
  }

  /**
   * Finds each new shader error's file, and drops the errors whose files have been imported again or deleted.
   * From 6000.5 the log does not name what it imports, so a file that has changed by a refresh counts as imported.
   */
  async compareWithFiles(): Promise<void> {
    let shaders: Map<string, string[]> | undefined;
    for (const [id, found] of this.#found) {
      const { kind, path } = found.message;
      if (kind !== "shader" && kind !== "asset") continue;
      const earlier = found.source;
      const files = earlier?.files ??
        (kind === "shader" ? this.#placeShader(found, shaders ??= await shaderFiles(this.root)) : path ? [path] : []);
      const isImported = files.some((file) => (this.#importedAt.get(file) ?? 0) > found.loggedAt);
      const times = !earlier || this.#hasRefreshed ? await this.#timesOf(files) : earlier.times;
      found.source ??= { files, times };
      if (isImported || times !== found.source.times) this.#found.delete(id);
    }
    this.#importedAt.clear();
    this.#hasRefreshed = false;
  }

  /** Gives the entry its file, and returns those that it depends on: any shader's, where its own is not known. */
  #placeShader({ message: { shader = "", path, line }, entry }: Found, shaders: Map<string, string[]>): string[] {
    const owners = [...shaders.keys()].filter((file) => shaders.get(file)!.includes(shader));
    const [owner] = owners.length === 1 ? owners : [];
    const isInOwner = owner && (!path || `/${owner}`.endsWith(`/${path}`));
    if (isInOwner) Object.assign(entry, { path: this.projectPath(owner), line });
    return [...owners.length > 0 ? owners : shaders.keys(), ...path && !isInOwner ? [path] : []];
  }

  async #timesOf(files: string[]): Promise<string> {
    // Import settings are in the `.meta` file.
    const paths = files.flatMap((file) => [file, `${file}.meta`]).map((file) => resolve(this.root, file));
    return (await Promise.all(paths.map(changedAt))).join();
  }

  #add(logged: ImportMessage, text: string, imported?: string): void {
    const message = { ...logged, path: logged.path ?? imported };
    const { severity, path, line, hasDetails } = message;
    const id = JSON.stringify([text, path]);
    const isFull = this.#found.size >= MOST_ENTRIES * (severity === "error" ? 2 : 1);
    if (isFull && !this.#found.has(id)) return;
    const place = path ? { path: this.projectPath(path), line } : undefined;
    const entry: ConsoleEntry = { id, severity, code: "", message: text, ...place, stack: [], count: 1 };
    if (CLEARABLE.includes(message.kind)) entry.isClearable = true;
    this.#found.set(id, { message, entry, loggedAt: this.#lineNumber });
    if (hasDetails) this.#details = entry.stack;
  }

  #drop(...kinds: ImportMessage["kind"][]): void {
    this.#found.forEach(({ message }, id) => kinds.includes(message.kind) && this.#found.delete(id));
  }
}
