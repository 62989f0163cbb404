import { type Problem, toProblem } from "../protocol/problem.ts";
import { findClaude } from "./claude/claude_cli.ts";
import { type CliCommand, findCli } from "./process/find_cli.ts";
import type { CliId, Harness, Place } from "./task_harness.ts";

export type { CliId };

export const CLI_IDS: readonly CliId[] = ["claude", "codex", "gemini"];

export const CLI_NAMES: Record<CliId, string> = { claude: "Claude Code", codex: "Codex", gemini: "Gemini CLI" };

type Lookup = Pick<Place, "env" | "configuredPath">;

/** Each adapter brings a protocol library, which an idle host does without. */
export async function loadHarness(id: CliId): Promise<Harness> {
  switch (id) {
    case "claude":
      return (await import("./claude/child_harness.ts")).claudeHarness;
    case "codex":
      return (await import("./codex/codex_harness.ts")).codexHarness;
    case "gemini":
      return (await import("./gemini/gemini_harness.ts")).geminiHarness;
  }
}

/** @throws {DockError} If the harness is not installed on this machine. */
export function findHarness(id: CliId, lookup: Lookup): CliCommand {
  return id === "claude" ? findClaude(lookup.configuredPath, lookup.env) : findCli(id, lookup);
}

export function whyNotInstalled(id: CliId, lookup: Lookup): Problem | undefined {
  try {
    findHarness(id, lookup);
    return undefined;
  } catch (error) {
    return toProblem(error);
  }
}
