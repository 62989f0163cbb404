import { readFileSync } from "node:fs";
import path from "node:path";
import process from "node:process";
import { parse, type ParseError, printParseErrorCode } from "jsonc-parser";
import * as z from "zod/mini";
import type { HostPlace } from "../../host.ts";
import { HARNESS_IDS, type HarnessId } from "../../protocol/models.ts";
import { type Problem, problem } from "../../protocol/problem.ts";
import { HARNESS_NAMES } from "./harness_names.ts";

export interface PolicyFile {
  path: string;
  owner: "administrator" | "project";
}

const policySchema = z.strictObject({
  $schema: z.optional(z.string()),
  version: z.optional(z.literal(1)),
  disabledHarnesses: z.nullish(z.array(z.string())),
  reason: z.nullish(z.string()),
});

const SHAPE = '{"version": 1, "disabledHarnesses": ["codex"], "reason": "..."}';

/** The files that may disable harnesses. Each only restricts, so `AGENT_DOCK_POLICY` adds one and replaces none. */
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

function harnessNamed(name: string): HarnessId {
  const plain = (text: string): string => text.toLowerCase().replace(/[\s_-]/g, "");
  const id = HARNESS_IDS.find((each) => [each, plain(HARNESS_NAMES[each])].includes(plain(name)));
  if (!id) throw new Error(`"${name}" is none of ${HARNESS_IDS.join(", ")}`);
  return id;
}

function parsePolicy(text: string): { disabled: HarnessId[]; reason: string } {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  const [error] = errors;
  if (error) {
    throw new Error(`${printParseErrorCode(error.error)} at line ${text.slice(0, error.offset).split("\n").length}`);
  }
  const { data, error: mismatch } = policySchema.safeParse(value);
  if (!data) {
    const issue = mismatch.issues[0]!;
    const key = issue.code === "unrecognized_keys" ? issue.keys[0] : issue.path[0];
    throw new Error(`${key === undefined ? "its content" : `"${String(key)}"`} does not fit ${SHAPE}`);
  }
  const names = data.disabledHarnesses?.filter((name) => name.trim()) ?? [];
  return { disabled: names.map(harnessNamed), reason: data.reason?.trim() ?? "" };
}

/** Why each disabled harness is disabled. A file that cannot be understood disables all, rather than none. */
export function readPolicy(files: PolicyFile[]): Map<HarnessId, Problem> {
  const reasons = new Map<HarnessId, Problem>();
  // Backwards, so that the administrator's reason is the one left standing.
  for (const file of files.toReversed()) {
    try {
      const { disabled, reason } = parsePolicy(new TextDecoder().decode(readFileSync(file.path)));
      const code = file.owner === "project" ? "disabledByProject" : "disabledByAdministrator";
      for (const id of disabled) reasons.set(id, problem(code, HARNESS_NAMES[id], file.path, reason));
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      if (code === "ENOENT" || code === "ENOTDIR") continue;
      for (const id of HARNESS_IDS) reasons.set(id, problem("policyUnreadable", file.path, message));
    }
  }
  return reasons;
}
