import path from "node:path";
import process from "node:process";
import * as z from "zod/mini";
import type { HarnessId } from "../protocol/models.ts";
import { dockError, type Problem, problem, toProblem } from "../protocol/problem.ts";
import { budgetsSchema, modelIdSchema } from "../protocol/settings.ts";
import { readJsoncFile } from "./jsonc_file.ts";
import type { HostPlace } from "./place.ts";

export interface PolicyFile {
  path: string;
  owner: "administrator" | "project";
}

/** A harness that a policy can name. */
export interface Named {
  id: HarnessId;
  name: string;
  isUserAgent?: boolean;
}

/** Stands for all of `acpAgents`, whose ids the author of a policy cannot know. */
const USER_AGENTS = "acp";

const policySchema = z.looseObject({
  $schema: z.optional(z.string()),
  version: z.optional(z.literal(1)),
  disabledHarnesses: z.optional(z.array(z.string())),
  deniedModels: z.optional(z.array(modelIdSchema)),
  budgets: z.optional(budgetsSchema),
  reason: z.optional(z.string()),
});
export type Policy = z.infer<typeof policySchema>;

/** The files that may disable harnesses, bar models and cap budgets. Each only restricts, so `AGENT_DOCK_POLICY` adds one and replaces none. */
export function policyFiles({ project, env }: HostPlace, platform: string = process.platform): PolicyFile[] {
  const system = platform === "win32"
    ? path.win32.join(env.ProgramData ?? "C:\\ProgramData", "agent-dock", "policy.json")
    : `${platform === "darwin" ? "/Library/Application Support" : "/etc"}/agent-dock/policy.json`;
  return [
    { path: system, owner: "administrator" },
    ...env.AGENT_DOCK_POLICY ? [{ path: env.AGENT_DOCK_POLICY, owner: "administrator" as const }] : [],
    { path: path.join(project, ".agent-dock", "policy.json"), owner: "project" },
  ];
}

function harnessesNamed(typed: string, file: string, known: Named[]): Named[] {
  const plain = (text: string): string => text.normalize("NFKC").toLowerCase().replace(/[\s_-]/g, "");
  if (plain(typed) === USER_AGENTS) return known.filter(({ isUserAgent }) => isUserAgent);
  const named = known.filter(({ id, name }) => [id, name].map(plain).includes(plain(typed)));
  if (named.length > 0) return named;
  throw dockError("policyUnknownName", file, typed, [...known.map(({ id }) => id), USER_AGENTS].join(", "));
}

/** @throws {DockError} If it cannot be understood. */
export function readPolicyFile(path: string): Policy {
  const policy = readJsoncFile(path, policySchema)?.value ?? {};
  // A misspelt key would otherwise allow what it was meant to forbid.
  const stray = Object.keys(policy).find((key) => !Object.hasOwn(policySchema.shape, key));
  if (stray) throw dockError("policyUnknownName", path, stray, Object.keys(policySchema.shape).slice(1).join(", "));
  return policy;
}

function readFile({ path, owner }: PolicyFile, known: Named[]): [HarnessId, Problem][] {
  const policy = readPolicyFile(path);
  const code = owner === "project" ? "disabledByProject" : "disabledByAdministrator";
  return (policy.disabledHarnesses ?? [])
    .filter((name) => name.trim())
    .flatMap((name) => harnessesNamed(name, path, known))
    .map(({ id, name }) => [id, problem(code, name, path, policy.reason?.trim() ?? "")]);
}

/** The reader words a mistake as one in the settings, which would send people to the wrong place. */
function asPolicyProblem(failure: Problem, path: string): Problem {
  const [, line, key, expected] = failure.args;
  if (failure.code === "settingsValue") return problem("policyInvalid", path, Number(line), `${key}`, `${expected}`);
  const hasLine = ["settingsSyntax", "settingsDuplicate"].includes(failure.code);
  return hasLine ? problem("policyInvalid", path, Number(line), "", "") : failure;
}

/** Why each disabled harness is disabled. A file that cannot be understood disables all, rather than none. */
export function readPolicy(files: PolicyFile[], known: Named[]): Map<HarnessId, Problem> {
  // Backwards, so that the administrator's reason is the one left standing.
  return new Map(
    files.toReversed().flatMap((file) => {
      try {
        return readFile(file, known);
      } catch (error) {
        return known.map(({ id }): [HarnessId, Problem] => [id, asPolicyProblem(toProblem(error), file.path)]);
      }
    }),
  );
}
