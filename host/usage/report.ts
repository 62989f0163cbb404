import { totalTokens } from "../protocol/delegation.ts";
import type { Period, SessionRow, Split, UsageReport, UsageRow } from "../protocol/usage.ts";
import { sumFigures } from "../rules/figures.ts";
import { dayOf, startOfDay } from "./days.ts";
import type { Ledger } from "./ledger.ts";
import type { Part } from "./sums.ts";

const LISTED_SESSIONS = 50;

export const SPLITS: Record<Split, (part: Part) => string> = {
  day: ({ at }) => dayOf(at),
  model: ({ modelId }) => modelId,
  harness: ({ harness }) => harness,
  project: ({ project }) => project,
  session: ({ sessionId }) => sessionId,
  agentType: ({ agentType }) => agentType,
};

/** Days come in order, and all else dearest first. */
export function splitBy(split: Split, parts: Part[]): UsageRow[] {
  const rows = [...Map.groupBy(parts, SPLITS[split])].map(([key, own]) => ({ key, ...sumFigures(own) }));
  const byKey = (a: UsageRow, b: UsageRow): number => a.key < b.key ? -1 : 1;
  return rows.sort(
    split === "day" ? byKey : (a, b) => b.costUsd - a.costUsd || totalTokens(b) - totalTokens(a) || byKey(a, b),
  );
}

/** When each period began. A week begins on Monday. */
export function periodStarts(now: number): Record<Period, number> {
  const date = new Date(now);
  return {
    today: startOfDay(now),
    week: startOfDay(now, -((date.getDay() + 6) % 7)),
    month: startOfDay(now, 1 - date.getDate()),
    thirtyDays: startOfDay(now, -29),
  };
}

/** All that the Usage view shows but the advice, and the period's parts, from which that is made. */
export function buildReport(
  ledger: Ledger,
  { period, project }: { period: Period; project?: string },
  now = Date.now(),
): { report: Omit<UsageReport, "savings">; parts: Part[] } {
  const starts = periodStarts(now);
  const all = ledger.parts({ project, since: Math.min(...Object.values(starts)), until: startOfDay(now, 1) }, {
    byTime: true,
  });
  const within = (name: Period): Part[] => all.filter(({ at }) => at >= starts[name]);
  const total = (name: Period): UsageReport["totals"][Period] => sumFigures(within(name));
  const parts = within(period);

  const byDay = Map.groupBy(all, SPLITS.day);
  const days: UsageReport["days"] = [];
  for (let at = Math.min(starts[period], starts.thirtyDays); at <= now; at = startOfDay(at, 1)) {
    days.push({ day: dayOf(at), models: splitBy("model", byDay.get(dayOf(at)) ?? []) });
  }
  const sessions = splitBy("session", parts);
  const projects = new Map(parts.map(({ sessionId, project }) => [sessionId, project]));
  const named = (row: UsageRow): SessionRow => ({
    ...row,
    title: ledger.titleOf(row.key),
    project: projects.get(row.key)!,
    lastAt: ledger.lastRequestAt(row.key),
  });
  const report = {
    totals: { today: total("today"), week: total("week"), month: total("month"), thirtyDays: total("thirtyDays") },
    days,
    splits: {
      model: splitBy("model", parts),
      harness: splitBy("harness", parts),
      project: splitBy("project", parts),
      agentType: splitBy("agentType", parts),
      session: sessions.slice(0, LISTED_SESSIONS).map(named),
    },
    sessionCount: sessions.length,
    damagedLines: ledger.damagedLines(),
  };
  return { report, parts };
}
