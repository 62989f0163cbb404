import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { dockError } from "../../protocol/problem.ts";
import { rewriteFile } from "../../store/rewrite_file.ts";
import type { RuleFile } from "../harness.ts";
import type { Place } from "../process/program.ts";
import { codexHome } from "./home.ts";

/** A line as Codex writes it for "Always". The file is a Starlark program, of which no other part is understood here. */
const ALLOWING_LINE =
  /(?<=^\uFEFF?)prefix_rule\( *pattern *= *(\[.*\]) *, *decision *= *"allow" *\)[ \t]*(?:(?=#)|\r?\n|$)/gm;

export function rulesPath({ env, remote }: Place): string {
  return remote ? "~/.codex/rules/default.rules" : join(codexHome(env), "rules", "default.rules");
}

/** A rule's words in Claude Code's notation. A command that Codex cannot take apart is allowed whole, with its shell. */
export function ruleOf(words: string[]): string {
  const [program = "", flag = "", script] = words;
  const isWhole = words.length === 3 && /^-(l?c|Command)$/.test(flag) && /sh(ell)?(\.exe)?$/.test(program);
  return `Bash(${isWhole ? script : `${words.join(" ")}:*`})`;
}

function ruleIn(pattern: string): string | undefined {
  const errors: never[] = [];
  const words: unknown[] = parse(pattern, errors);
  return errors.length === 0 && words.every((word) => typeof word === "string") ? ruleOf(words) : undefined;
}

export function ruleFile(place: Place): RuleFile {
  const path = rulesPath(place);
  function read(): string[] {
    try {
      const text = existsSync(path) ? readFileSync(path, "utf8") : "";
      return [...text.matchAll(ALLOWING_LINE)].flatMap(([, pattern]) => ruleIn(pattern!) ?? []);
    } catch (error) {
      throw dockError("cannotRead", path, (error as Error).message);
    }
  }
  function remove(rule: string): void {
    if (!read().includes(rule)) return;
    rewriteFile(path, (text) => text.replace(ALLOWING_LINE, (line, pattern) => ruleIn(pattern) === rule ? "" : line));
  }
  return { path, read, remove };
}
