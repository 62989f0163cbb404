import { basename, dirname, join, resolve } from "node:path";
import { createScanner, findNodeAtLocation, type Node, parseTree } from "jsonc-parser";
import * as z from "zod/mini";
import { tryGit } from "../../store/git.ts";
import { homeFolder } from "../../store/home_folder.ts";
import { readJsoncFile } from "../../store/jsonc_file.ts";
import { rewriteFile } from "../../store/rewrite_file.ts";
import type { RuleFile } from "../harness.ts";
import type { Place } from "../process/program.ts";
import { claudeConfigFolder } from "./config_files.ts";

const LOCAL_FILE = ".claude/settings.local.json";
const schema = z.object({ permissions: z.optional(z.object({ allow: z.optional(z.array(z.unknown())) })) });

/** Where "Always" saves: at the top of the main checkout, for all of a repository's folders and worktrees. */
export async function localRuleFile({ cwd, env, remote }: Place): Promise<string> {
  if (remote) return LOCAL_FILE;
  const asked = await tryGit(["rev-parse", "--git-common-dir", "--show-toplevel"], { cwd, env }).catch(() => undefined);
  if (!asked?.isSuccess) return join(cwd, LOCAL_FILE);
  const [common, top] = asked.stdout.toString().split(/\r?\n/).map((line) => resolve(cwd, line)) as [string, string];
  const root = basename(common) === ".git" ? dirname(common) : top;
  return join(root === homeFolder(env) ? cwd : root, LOCAL_FILE);
}

function commaAfter(text: string, { offset, length }: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(offset + length);
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

/** Cuts a stretch out, and its line too where nothing else is on that. */
function cut(text: string, start: number, end: number): string {
  const lineStart = text.lastIndexOf("\n", start - 1) + 1;
  const rest = /^[ \t]*\r?\n/.exec(text.slice(end))?.[0];
  const isAlone = rest !== undefined && text.slice(lineStart, start).trim() === "";
  return isAlone ? text.slice(0, lineStart) + text.slice(end + rest.length) : text.slice(0, start) + text.slice(end);
}

/** Takes out only the entry and one comma. The library's own removal takes the comments beside it too. */
export function withoutRule(text: string, rule: string, key = "permissions"): string {
  const root = parseTree(text.replace(/^\uFEFF/, " "));
  const entries = (root && findNodeAtLocation(root, [key, "allow"]))?.children ?? [];
  const index = entries.findLastIndex(({ value }) => value === rule);
  const entry = entries[index];
  if (!entry) return text;
  const comma = commaAfter(text, entry) ?? (index > 0 ? commaAfter(text, entries[index - 1]!) : undefined);
  const spans = [[entry.offset, entry.length], ...comma === undefined ? [] : [[comma, 1]]] as [number, number][];
  const left = spans.sort(([a], [b]) => b - a).reduce((rest, [at, length]) => cut(rest, at, at + length), text);
  return withoutRule(left, rule, key);
}

function ruleFile(path: string): RuleFile {
  return {
    path,
    read: () => readJsoncFile(path, schema)?.value.permissions?.allow?.filter((rule) => typeof rule === "string") ?? [],
    remove(rule) {
      const file = readJsoncFile(path, schema);
      if (!file?.value.permissions?.allow?.includes(rule)) return;
      rewriteFile(path, (text) => withoutRule(text, rule, file.keys.permissions));
    },
  };
}

export async function ruleFiles(place: Place): Promise<RuleFile[]> {
  const paths = [
    await localRuleFile(place),
    join(place.cwd, LOCAL_FILE),
    join(place.cwd, ".claude/settings.json"),
    join(claudeConfigFolder(place.env), "settings.json"),
  ];
  return [...new Set(paths)].map(ruleFile);
}
