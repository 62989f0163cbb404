import { existsSync, mkdirSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { applyEdits, type JSONPath, modify } from "jsonc-parser";
import * as z from "zod/mini";
import { DockError, dockError } from "../protocol/problem.ts";
import { LAYERED_KEYS, type LayerState, type SettingsLayer, settingsSchema } from "../protocol/settings.ts";
import { type JsoncFile, readJsoncFile } from "./jsonc_file.ts";

const FORMAT_VERSION = 1;
const userSchema = z.partial(z.extend(settingsSchema, { version: z.int() }));
/** Any other key is kept as it is, whatever its value, only to be named as ignored. */
const projectSchema = z.looseObject(
  Object.fromEntries([...LAYERED_KEYS, "version" as const].map((key) => [key, userSchema.shape[key]])),
);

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
function edited(file: JsoncFile<Record<string, unknown>> | undefined, patch: object): string {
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

/** The file of one layer of the settings. */
export class LayerFile {
  constructor(readonly layer: SettingsLayer, readonly path: string) {}

  /** @throws {DockError} Naming the file and the line. */
  read(): LayerState {
    const { version: _version, $schema: _schema, ...all } = this.#parse()?.value ?? {};
    const ignored = Object.keys(all).filter((key) => !Object.hasOwn(this.#schema.shape, key));
    const values = Object.fromEntries(Object.entries(all).filter(([key]) => !ignored.includes(key)));
    return { path: this.path, values, ignored };
  }

  /**
   * Sets keys, and removes those that are undefined.
   * @throws {DockError} If the file cannot be read or written; it is then left as it was.
   */
  write(patch: object, lockPath: string): void {
    // A file kept with the user's dotfiles stays a link. A project's link could lead anywhere, so it is replaced.
    const isShared = this.layer === "project";
    const target = existsSync(this.path) && !isShared ? realpathSync(this.path) : this.path;
    const draft = `${target}.${Deno.pid}.tmp`;
    try {
      // Another host on this data folder must not read between this read and write.
      using lock = Deno.openSync(lockPath, { create: true, write: true, mode: 0o600 });
      lock.lockSync(true);
      mkdirSync(dirname(target), { recursive: true, mode: isShared ? 0o777 : 0o700 });
      writeFileSync(draft, edited(this.#parse(), patch), { mode: isShared ? 0o666 : 0o600, flush: true });
      renameSync(draft, target);
    } catch (error) {
      if (existsSync(draft)) rmSync(draft);
      throw error instanceof DockError ? error : dockError("cannotSave", this.path, (error as Error).message);
    }
  }

  get #schema(): z.ZodMiniObject {
    return this.layer === "user" ? userSchema : projectSchema;
  }

  #parse(): JsoncFile<Record<string, unknown>> | undefined {
    const file = readJsoncFile(this.path, this.#schema);
    if (Number(file?.value.version ?? FORMAT_VERSION) > FORMAT_VERSION) throw dockError("formatTooNew", this.path);
    return file;
  }
}
