import { stripVTControlCharacters } from "node:util";
import type { LastAnswer } from "../harnesses/transcripts.ts";
import type { Delegation } from "../protocol/delegation.ts";
import type { Item } from "../protocol/items.ts";
import { describeProblem, type Problem } from "../protocol/problem.ts";
import type { SessionView, TurnOutcome } from "../protocol/session.ts";
import { type Invocation, printJson, table } from "./invocation.ts";

export interface Summary {
  type: "summary";
  sessionId: string;
  harness: string;
  modelId?: string;
  thinkingLevel?: string;
  outcome: TurnOutcome;
  problem?: Problem;
  /** The reply's text, or else what a command printed. */
  result: string;
  delegations: Delegation[];
}

/** All that followed one prompt. */
export interface Exchange {
  items: Item[];
  outcome: TurnOutcome;
  problem?: Problem;
  reply?: string;
  /** Where it is known, since a skill or command may have named a model or level of its own. */
  answer?: LastAnswer;
}

export function summarize({ info, delegations }: SessionView, exchange: Exchange): Summary {
  const { items, outcome, problem, reply, answer } = exchange;
  const output = items.flatMap((item) => item.kind === "output" ? item.text : []).at(-1);
  // Where the CLI fell back by itself, the reply came from that model rather than from the session's.
  const fallback = items.flatMap((item) => item.kind === "notice" ? item.problem : [])
    .findLast(({ code }) => code === "turnFellBack");
  const ran = fallback
    ? { modelId: String(fallback.args[1]) }
    : answer
    ? { modelId: answer.modelId, thinkingLevel: answer.level ?? "omit" }
    : { modelId: info.modelId, thinkingLevel: info.thinkingLevel };
  const result = stripVTControlCharacters(reply ?? output ?? "");
  return { type: "summary", sessionId: info.id, harness: info.harness, ...ran, outcome, problem, result, delegations };
}

/** The reply goes to stdout alone, so that it can be piped; what ran goes to stderr. */
export async function printSummary({ json, messages }: Invocation, summary: Summary): Promise<void> {
  const words = await messages();
  const { problem, result } = summary;
  if (json) {
    return printJson({ ...summary, problem: problem && { ...problem, message: describeProblem(words, problem) } });
  }
  if (result || !problem) console.log(result);
  console.error(words.cli.sessionLine(summary.sessionId, summary.modelId ?? "-"));
  const rows = summary.delegations.map((each) =>
    [each.name, each.type, each.status, each.modelId, each.thinkingLevel, each.source].map((cell) => cell ?? "-")
  );
  if (rows.length > 0) console.error(table(rows));
}
