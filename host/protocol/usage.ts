import * as z from "zod/mini";
import type { Standing } from "./budgets.ts";
import { returning } from "./command.ts";
import type { HarnessId } from "./models.ts";
import type { Problem } from "./problem.ts";

/** US dollars for a million tokens. */
export interface Rates {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

export interface Figures {
  /** Without those read from or written to the cache. */
  inputTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
  /** With thinking. */
  outputTokens: number;
  /** Of the tokens that have a price. */
  costUsd: number;
  unpricedTokens: number;
}

export type Split = "day" | "model" | "harness" | "project" | "session" | "agentType";
export type Period = "today" | "week" | "month" | "thirtyDays";

export interface UsageRow extends Figures {
  key: string;
}

export interface SessionRow extends UsageRow {
  title: string;
  project: string;
  /** When it last made a request, in milliseconds since the epoch. */
  lastAt: number;
}

/** What a type of subagent cost on one model, and what the same tokens cost on a cheaper one. */
export interface Saving {
  agentType: string;
  modelId: string;
  runs: number;
  costUsd: number;
  /** `model` is what to put in the type's row. */
  cheaper: { model: string; modelId: string; costUsd: number };
}

export interface UsageReport {
  totals: Record<Period, Figures>;
  /** The last 30 local days or the period's, whichever are more, oldest first, each by model. */
  days: { day: string; models: UsageRow[] }[];
  /** The period's, dearest first. Of sessions, only the dearest. */
  splits: Record<Exclude<Split, "day" | "session">, UsageRow[]> & { session: SessionRow[] };
  sessionCount: number;
  savings: Saving[];
  damagedLines: number;
  /** Where one is set. It counts all projects, whichever the report covers. */
  dayBudget?: Standing;
}

/** One of a subscription's limits. */
export interface PlanWindow {
  /** Its length, where the harness says. */
  minutes?: number;
  /** The family of models that it holds for; absent for all. */
  scope?: string;
  usedPercent: number;
  /** Milliseconds since the epoch. */
  resetsAt?: number;
}

/** A subscription, as its harness last reported it. */
export interface Plan {
  at: number;
  windows: PlanWindow[];
  /** A limit is reached, and requests go on as paid extra usage. */
  isOnExtraUsage?: boolean;
}

export interface UsageState {
  /** Set while a long reading of the harnesses' files is under way, in bytes. */
  indexing?: { done: number; total: number };
  /** Goes up when the ledger has changed. */
  revision: number;
  /** By model id, for the catalogs' models whose price is known. */
  rates: Record<string, Rates>;
  /** For the harnesses that run under a subscription. */
  plans: Partial<Record<HarnessId, Plan>>;
  /** Why the ledger cannot be read or written now. */
  problem?: Problem;
}

export const usageCommands = {
  /** Answers from what is indexed. While a long reading goes on, the state's `revision` says when to ask again. */
  "usage.report": returning<UsageReport>()(z.object({
    period: z.enum(["today", "week", "month", "thirtyDays"]),
    allProjects: z.boolean(),
  })),
  /** What each of these sessions has spent, children included. One that has spent nothing is left out. */
  "usage.ofSessions": returning<Record<string, Figures>>()(z.object({
    sessionIds: z.array(z.string()).check(z.maxLength(1000)),
  })),
};
