import { en } from "../../l10n/en.ts";
import { describeProblem, DockError, type Problem } from "../protocol/problem.ts";
import { describeIssue } from "../protocol/schema_issue.ts";
import type { HostTool } from "./harness.ts";

/** The MCP server that the host's tools belong to. On every harness, their items are named `mcp__agent_dock__<tool>`. */
export const HOST_SERVER = "agent_dock";

/** A tool or hook that waits on a card must not time out while a person is away. */
export const WAIT_FOR_PERSON_SECONDS = 7 * 24 * 3600;

/** For a model to read. */
export function inEnglish(problem: Problem): string {
  return describeProblem(en, problem);
}

/** Runs one of the host's tools on a model's arguments. A failure is a result, in the English that the model reads. */
export async function runTool(
  tool: HostTool,
  args: unknown,
  call: Parameters<HostTool["run"]>[1],
): Promise<{ text: string; isError: boolean }> {
  const parsed = tool.input.safeParse(args ?? {});
  if (!parsed.success) {
    const issues = parsed.error.issues.map((issue) => `${issue.path.join(".")}: expected ${describeIssue(issue)}`);
    return { text: `Invalid arguments. ${issues.join("; ")}`, isError: true };
  }
  try {
    return { text: await tool.run(parsed.data as never, call), isError: false };
  } catch (error) {
    return { text: error instanceof DockError ? inEnglish(error.problem) : String(error), isError: true };
  }
}
