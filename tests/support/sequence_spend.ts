import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import { addUsage, totalTokens, type Usage } from "../../host/protocol/delegation.ts";
import { until } from "./scratch.ts";
import type { Call } from "./sequence_cast.ts";
import type { Turn } from "./sequence_turn.ts";
import type { SequenceWorld } from "./sequence_world.ts";

type ByModel = Record<string, Usage>;

const tokensOf = (usage?: Usage) => addUsage(usage && { ...usage, costUsd: undefined }, undefined);
const tokensByModel = (entries: [string, Usage][]): ByModel =>
  Object.fromEntries(entries.flatMap(([model, usage]) => totalTokens(usage) > 0 ? [[model, tokensOf(usage)]] : []));

/** What had been billed before, and these requests. */
export function billed(calls: Call[], before: ByModel = {}): ByModel {
  const sums = { ...before };
  for (const { model, usage } of calls) if (usage()) sums[model] = addUsage(sums[model], usage());
  return sums;
}

/** A figure may follow the end of its work by a moment. */
async function comesTo(figure: () => unknown, expected: unknown, what: string) {
  const check = async () => assert.deepEqual(await figure(), expected, what);
  await until(() => check().then(() => true, () => delay(100, false)), what, 10_000).catch(check);
}

/** The ledger, the session's spend and each record's usage equal what the APIs have billed. */
export async function checkSpend(world: SequenceWorld, turn?: Turn) {
  const { model, expected, client } = world;
  const ofProject = async () => {
    const { splits } = await client.call("usage.report", { period: "thirtyDays", allProjects: false });
    return tokensByModel(splits.model.map((row) => [row.key, row]));
  };
  const ofSession = () => tokensByModel(Object.entries(world.info.spend));
  const delegates = turn?.delegates.filter(({ calls }) => calls.length > 0) ?? [];
  const ofChildren = delegates.flatMap(({ launch, calls }) => launch!.via === "child" ? calls : []);
  world.spend = billed(model.calls, world.spend);
  expected.spend = billed(model.calls.filter((call) => !ofChildren.includes(call)), expected.spend);

  // A reply that was under way at a Stop is billed, though it may never have been read.
  if (model.isCutOff && delegates.length > 0) world.isSpendKnown = false;
  if (!world.isSpendKnown) return;
  await comesTo(ofProject, world.spend, "The ledger");
  await comesTo(ofSession, expected.spend, "The session's spend");
  for (const part of delegates) {
    const summaries = model.calls.filter((call) =>
      call.isCompaction && call.agentId && call.agentId === part.calls[0].agentId
    );
    const sum = Object.values(billed([...summaries, ...part.calls])).reduce((a, b) => addUsage(a, b), tokensOf());
    // Claude Code retracts the last refused reply before it falls back, and tells its output only in the session's totals.
    const retracted = part.job.fault === "refusal" &&
      part.calls[part.calls.findIndex(({ model }) => model !== part.calls[0].model) - 1];
    if (retracted) sum.outputTokens -= retracted.usage()!.outputTokens - 1;
    await comesTo(() => tokensOf(turn!.recordOf(part).usage), sum, `The usage of ${part.mark}`);
  }
}
