import type { LastAnswer } from "../harnesses/transcripts.ts";
import type { Delegation } from "../protocol/delegation.ts";
import type { NoticeItem } from "../protocol/items.ts";
import type { SessionView } from "../protocol/session.ts";
import { type Invocation, printJson, table } from "./invocation.ts";

export interface Summary {
  type: "summary";
  sessionId: string;
  harness: string;
  modelId?: string;
  thinkingLevel?: string;
  /** The last reply's text. */
  result: string;
  delegations: Delegation[];
}

/** `answer` is that of the turn just run, for which a skill or command may have named a model or level of its own. */
export function summarize({ info, items, delegations }: SessionView, answer?: LastAnswer): Summary {
  const lastTurn = items.slice(items.findLastIndex(({ kind }) => kind === "prompt") + 1);
  const isReply = ({ kind }: { kind: string }): boolean => kind === "text" || kind === "output";
  const reply = lastTurn.findLast(({ kind }) => kind === "text") ?? lastTurn.findLast(isReply) ??
    items.findLast(isReply);
  const result = reply && "text" in reply ? reply.text : "";
  // Where the CLI fell back by itself, the reply came from that model rather than from the session's.
  const fallback = lastTurn.findLast((item): item is NoticeItem =>
    item.kind === "notice" && item.problem.code === "turnFellBack"
  );
  const ran = fallback
    ? { modelId: String(fallback.problem.args[1]) }
    : answer
    ? { modelId: answer.modelId, thinkingLevel: answer.level ?? "omit" }
    : { modelId: info.modelId, thinkingLevel: info.thinkingLevel };
  return { type: "summary", sessionId: info.id, harness: info.harness, ...ran, result, delegations };
}

/** The reply goes to stdout alone, so that it can be piped; what ran goes to stderr. */
export async function printSummary({ json, messages }: Invocation, summary: Summary): Promise<void> {
  if (json) return printJson(summary);
  console.log(summary.result);
  console.error((await messages()).cli.sessionLine(summary.sessionId, summary.modelId ?? "-"));
  const rows = summary.delegations.map((each) =>
    [each.name, each.type, each.status, each.modelId, each.thinkingLevel, each.source].map((cell) => cell ?? "-")
  );
  if (rows.length > 0) console.error(table(rows));
}
