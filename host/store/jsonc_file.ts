import { existsSync, lstatSync, readFileSync, readlinkSync } from "node:fs";
import { dirname } from "node:path";
import { findNodeAtLocation, getNodeValue, type Node, type ParseError, parseTree } from "jsonc-parser";
import type * as z from "zod/mini";
import { dockError } from "../protocol/problem.ts";
import { describeIssue } from "../protocol/schema_issue.ts";

export interface JsoncFile<Value> {
  /** The file's text, with its byte order mark if it has one. */
  text: string;
  value: Value;
  /** How the file spells each of the schema's keys that it holds. */
  keys: Record<string, string>;
}

/** A file that is missing means the defaults. One behind a link whose target has gone was meant to say something. */
function requireNoBrokenLink(path: string): void {
  if (existsSync(path) || dirname(path) === path) return;
  if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) {
    throw dockError("linkBroken", path, readlinkSync(path));
  }
  requireNoBrokenLink(dirname(path));
}

function readText(path: string): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(path));
  } catch (error) {
    if (error instanceof TypeError) throw dockError("settingsEncoding", path);
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") {
      throw dockError("cannotRead", path, (error as Error).message);
    }
    requireNoBrokenLink(path);
  }
}

/** The message for a misspelt key: the keys that may stand there. */
function listKnownKeys({ code, inst }: z.core.$ZodRawIssue): string | undefined {
  if (code !== "unrecognized_keys") return undefined;
  return Object.keys((inst as z.ZodMiniObject).shape).map((key) => JSON.stringify(key)).join(" | ");
}

/**
 * Reads a JSON file as people write it: with comments, trailing commas, top-level keys in any letter case, and `null`
 * for a key that is not set. Gives nothing for a missing file.
 * @throws {DockError} Naming the file and the line.
 */
export function readJsoncFile<Schema extends z.ZodMiniObject>(
  path: string,
  schema: Schema,
): JsoncFile<z.infer<Schema>> | undefined {
  const text = readText(path);
  if (text === undefined) return undefined;
  const linesBefore = (offset: number): string[] => text.slice(0, offset).split(/\r\n?|\n/);
  const lineOf = (node?: Node): number => linesBefore(node?.offset ?? 0).length;

  const errors: ParseError[] = [];
  const root = parseTree(text.replace(/^\uFEFF/, " "), errors, { allowTrailingComma: true, allowEmptyContent: true });
  const brokenAt = errors[0]?.offset ?? (root && root.type !== "object" ? root.offset : undefined);
  if (brokenAt !== undefined) {
    const lines = linesBefore(brokenAt);
    throw dockError("settingsSyntax", path, lines.length, lines.at(-1)!.length + 1);
  }

  const keys: Record<string, string> = {};
  const entries: [string, unknown][] = [];
  for (const property of root?.children ?? []) {
    const [name, content] = property.children as [Node, Node];
    const known = Object.keys(schema.shape).find((key) => key.toLowerCase() === name.value.toLowerCase());
    if (known && known in keys) throw dockError("settingsDuplicate", path, lineOf(name), name.value);
    if (known) keys[known] = name.value;
    if (content.type !== "null") entries.push([known ?? name.value, getNodeValue(content)]);
  }

  const parsed = schema.safeParse(Object.fromEntries(entries), { error: listKnownKeys });
  if (parsed.success) return { text, value: parsed.data, keys };
  const issue = parsed.error.issues[0]!;
  const [at, expected] = issue.code === "unrecognized_keys"
    ? [[...issue.path, issue.keys[0]!], issue.message]
    : [issue.path, describeIssue(issue)];
  const [key = "", ...inner] = at as [string, ...(string | number)[]];
  const property = root && findNodeAtLocation(root, [keys[key] ?? key]);
  const node = property && findNodeAtLocation(property, inner) || property;
  throw dockError("settingsValue", path, lineOf(node), at.join("."), expected);
}
