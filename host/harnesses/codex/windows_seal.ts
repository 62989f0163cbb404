import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { dockError } from "../../protocol/problem.ts";
import type { Place } from "../process/program.ts";
import type { Config } from "./generated.ts";
import { codexHome } from "./home.ts";

/** A rule allows its command unless it says otherwise. */
function allowsSomething(rules: string): boolean {
  return rules.replace(/^\s*#.*/gm, "").split(/\bprefix_rule\b/).slice(1)
    .some((rule) => !/\bdecision\s*=\s*["'](forbidden|prompt)["']/.test(rule));
}

function ruleFiles({ cwd, env }: Place): string[] {
  const homes = [codexHome(env), join(env.ProgramData ?? "C:\\ProgramData", "OpenAI/Codex")];
  for (let folder = cwd; !homes.slice(2).includes(join(folder, ".codex")); folder = dirname(folder)) {
    homes.push(join(folder, ".codex"));
  }
  return homes.map((home) => join(home, "rules")).filter((folder) => existsSync(folder)).flatMap((folder) =>
    readdirSync(folder).filter((name) => name.endsWith(".rules")).map((name) => join(folder, name))
  );
}

/**
 * Whether a thread is to be sealed by hiding a path. Codex's unelevated Windows sandbox runs nothing with one hidden,
 * and a plain read-only one is as tight so long as no rule allows a command.
 * @throws {DockError} Where it cannot be sealed either way.
 */
export function sealsByHiding(config: Config, place: Place, os: typeof Deno.build.os = Deno.build.os): boolean {
  if (os !== "windows" || place.remote || ["elevated", "mxc"].includes(Object(config.windows).sandbox)) return true;
  const allowing = ruleFiles(place).find((file) => allowsSomething(readFileSync(file, "utf8")));
  if (allowing) throw dockError("codexCannotSeal", allowing);
  return false;
}
