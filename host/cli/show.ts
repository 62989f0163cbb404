import type { LastAnswer } from "../harnesses/transcripts.ts";
import type { Item } from "../protocol/items.ts";
import { storedSession } from "./headless_host.ts";
import type { CliCommand } from "./invocation.ts";
import { type Exchange, printSummary, summarize } from "./summary.ts";

/** What followed the last prompt. No outcome is stored, so the last item tells it. */
function lastExchange(all: Item[], answer: LastAnswer | undefined): Exchange {
  const items = all.slice(all.findLastIndex(({ kind }) => kind === "prompt") + 1);
  const text = items.flatMap((item) => item.kind === "text" ? item.text : []).at(-1);
  const last = items.findLast((item) =>
    item.kind !== "notice" || item.severity === "error" || item.problem.code === "turnInterrupted"
  );
  if (last?.kind === "notice" && last.severity === "error") {
    return { items, reply: text, outcome: "failed", problem: last.problem };
  }
  const isWhole = last?.kind === "text" || last?.kind === "output" || last?.kind === "compaction";
  if (!isWhole) return { items, reply: text, outcome: "stopped" };
  return { items, reply: text && (answer?.earlierPieces ?? "") + text, outcome: "completed" };
}

export const command: CliCommand = {
  argument: "ID",
  async run(invocation) {
    const { host, session } = await storedSession(invocation);
    // While a panel has the session, what its records call running still runs.
    const live = session.writers.isOpenElsewhere ? host.records.list("delegation", session.id) : [];
    const delegations = session.view.delegations.map((record) => live.find(({ id }) => id === record.id) ?? record);
    const { lastPromptId, lastAnswer } = await session.conversation.transcript?.facts() ?? {};
    const exchange = lastExchange(session.view.items, lastAnswer?.promptId === lastPromptId ? lastAnswer : undefined);
    await printSummary(invocation, summarize({ ...session.view, delegations }, exchange));
  },
};
