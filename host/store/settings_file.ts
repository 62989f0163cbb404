import { existsSync, realpathSync, renameSync, rmSync, unwatchFile, watchFile, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { applyEdits, type JSONPath, modify } from "jsonc-parser";
import * as z from "zod/mini";
import { DockError, dockError, toProblem } from "../protocol/problem.ts";
import { type Settings, settingsSchema, type SettingsState } from "../protocol/settings.ts";
import { DEFAULT_SETTINGS } from "../rules/default_settings.ts";
import { type JsoncFile, readJsoncFile } from "./jsonc_file.ts";

const FORMAT_VERSION = 1;
const fileSchema = z.partial(z.extend(settingsSchema, { version: z.int() }));
const POLL_MS = 500;

/** The smallest edits that turn one value into another, so that comments on what stays the same survive. */
function changes(path: JSONPath, before: unknown, after: unknown): [JSONPath, unknown][] {
  if (isDeepStrictEqual(before, after)) return [];
  if (Array.isArray(before) && Array.isArray(after) && after.length === before.length - 1) {
    const removedAt = before.findIndex((_entry, index) => isDeepStrictEqual(before.toSpliced(index, 1), after));
    if (removedAt >= 0) return [[[...path, removedAt], undefined]];
  }
  const isContainer = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;
  if (!isContainer(before) || !isContainer(after)) return [[path, after]];
  if (Array.isArray(after)) {
    if (!Array.isArray(before) || after.length < before.length) return [[path, after]];
    return after.flatMap((entry, index) => changes([...path, index], before[index], entry));
  }
  return Object.keys({ ...before, ...after }).flatMap((key) => changes([...path, key], before[key], after[key]));
}

/** Sets keys in a file's text, leaving comments, unknown keys and line ends as they are. */
function edited(file: JsoncFile<Record<string, unknown>> | undefined, patch: Partial<Settings>): string {
  const original = file?.text ?? `{\n  "version": ${FORMAT_VERSION}\n}\n`;
  const mark = original.startsWith("\uFEFF") ? "\uFEFF" : "";
  const formattingOptions = { insertSpaces: !/^\t/m.test(original), tabSize: 2 };
  let text = original.slice(mark.length);
  const edits = Object.entries(patch).flatMap(([key, value]) =>
    changes([file?.keys[key] ?? key], file?.value[key], value)
  );
  for (const [path, value] of edits) text = applyEdits(text, modify(text, path, value, { formattingOptions }));
  return mark + text;
}

/** `settings.json`, which people may edit while the host runs. */
export class SettingsFile {
  readonly path: string;
  #state: SettingsState;
  readonly #listeners = new Set<(values: Settings, previous: Settings) => void>();
  readonly #reloadOnChange = (): void => this.#reload();

  constructor(dataDir: string) {
    this.path = join(dataDir, "settings.json");
    this.#state = { values: DEFAULT_SETTINGS, path: this.path };
    this.#reload();
    // Polling follows symlinks and survives the rename with which editors save.
    watchFile(this.path, { interval: POLL_MS, persistent: false }, this.#reloadOnChange);
  }

  get state(): SettingsState {
    return this.#state;
  }

  /** While the file cannot be read, the last values that could. */
  get values(): Settings {
    return this.#state.values;
  }

  /** For what spends money: an unreadable file must not quietly mean other models. */
  requireReadable(): void {
    this.#reload();
    if (this.#state.problem) throw new DockError(this.#state.problem);
  }

  onChange(listener: (values: Settings, previous: Settings) => void): void {
    this.#listeners.add(listener);
  }

  /** @throws {DockError} If the file cannot be read or written; it is then left as it was. */
  update(patch: Partial<Settings>): void {
    // A file kept with the user's dotfiles stays a link.
    const target = existsSync(this.path) ? realpathSync(this.path) : this.path;
    const draft = `${target}.${Deno.pid}.tmp`;
    try {
      // Another host on this data folder must not read between this read and write.
      using lock = Deno.openSync(`${this.path}.lock`, { create: true, write: true, mode: 0o600 });
      lock.lockSync(true);
      writeFileSync(draft, edited(this.#read(), patch), { mode: 0o600, flush: true });
      renameSync(draft, target);
    } catch (error) {
      rmSync(draft, { force: true });
      throw error instanceof DockError ? error : dockError("cannotSave", this.path, (error as Error).message);
    } finally {
      this.#reload();
    }
  }

  close(): void {
    unwatchFile(this.path, this.#reloadOnChange);
  }

  #read(): JsoncFile<z.infer<typeof fileSchema>> | undefined {
    const file = readJsoncFile(this.path, fileSchema);
    if ((file?.value.version ?? FORMAT_VERSION) > FORMAT_VERSION) throw dockError("formatTooNew", this.path);
    return file;
  }

  #reload(): void {
    const previous = this.#state;
    try {
      const { version: _version, ...values } = this.#read()?.value ?? {};
      this.#state = { values: { ...DEFAULT_SETTINGS, ...values }, path: this.path };
    } catch (error) {
      this.#state = { ...previous, problem: toProblem(error) };
    }
    if (isDeepStrictEqual(previous, this.#state)) this.#state = previous;
    else for (const listener of this.#listeners) listener(this.values, previous.values);
  }
}
