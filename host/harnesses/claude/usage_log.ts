import { Buffer } from "node:buffer";
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { addUsage, type Usage } from "../../protocol/delegation.ts";
import { isLevel } from "../../protocol/models.ts";
import { oneLine, promptTitle } from "../../rules/titles.ts";
import { type FileMemo, filesBelow, type Found, pathsIn, rowMatching, type UsageLog } from "../usage_log.ts";
import { claudeConfigFolder, readConfig } from "./config_files.ts";
import { askedModelOf, type Entry, SYNTHETIC_MODEL, usageOf } from "./transcript/entry.ts";
import { parseLine } from "./transcript/parse_line.ts";
import { promptOf } from "./transcript/user_items.ts";

interface Memo extends FileMemo {
  /** The time of the file's first row. What is older was copied from another conversation. */
  beganAt?: number;
  lastAt?: number;
  isNamed?: boolean;
}

interface ModelTotals {
  inputTokens: number;
  outputTokens: number;
  cacheReadInputTokens?: number;
  cacheCreationInputTokens?: number;
  costUSD?: number;
}

type Row = Entry & {
  sessionId?: string;
  agentId?: string;
  attributionAgent?: string;
  forkedFrom?: object;
  message?: { usage?: { cache_creation?: { ephemeral_1h_input_tokens?: number } } };
  /** Of a `cost-state` row. */
  modelUsage?: Record<string, ModelTotals>;
  hasUnknownModelCost?: boolean;
  /** Of a `progress` row, in which older versions repeat a subagent's messages. */
  data?: { agentId?: string; message?: Row };
};

const ANY_ROW = /^/;
const USEFUL_ROW = /usage"|Usage"|Title"/;
const SUBAGENT_FILE = /([^\\/]+)[\\/]subagents[\\/](?:.*[\\/])?agent-([^\\/]+)\.jsonl$/;
const OWN_WORKTREE = /[\\/]\.claude[\\/]worktrees[\\/].*/;
/** A prompt is stamped a moment before the rows that are written ahead of it. */
const COPY_MARGIN_MS = 250;
const STATED_RATES = /\$([\d.]+)\s*\/\s*\$([\d.]+) per Mtok/;

const isTranscript = (name: string): boolean => name.endsWith(".jsonl");

function totalsOf({ modelUsage = {}, hasUnknownModelCost }: Row): Record<string, Usage> {
  const byModel = new Map<string, Usage>();
  for (const [model, each] of Object.entries(modelUsage)) {
    const modelId = model.replace(/\[\w+\]$/, "");
    const usage = {
      inputTokens: each.inputTokens,
      outputTokens: each.outputTokens,
      cacheReadTokens: each.cacheReadInputTokens ?? 0,
      cacheWriteTokens: each.cacheCreationInputTokens ?? 0,
      // The CLI guesses at a model that it does not know, and the row does not say which one that was.
      ...!hasUnknownModelCost && { costUsd: each.costUSD },
    };
    byModel.set(modelId, addUsage(byModel.get(modelId), usage));
  }
  return Object.fromEntries(byModel);
}

function noteLabel(row: Row, memo: Memo): void {
  if (typeof row.cwd === "string") memo.folder ??= row.cwd.replace(OWN_WORKTREE, "");
  // Older versions keep a subagent's file beside its session's.
  if (memo.delegationId) return void (memo.nativeId ||= row.sessionId ?? "");
  if (row.customTitle) memo.isNamed = true;
  const given = row.customTitle || !memo.isNamed && row.aiTitle;
  const prompt = !memo.title && promptOf(row);
  if (given) memo.title = oneLine(given);
  else if (prompt) memo.title = promptTitle(prompt);
}

function take(row: Row, memo: Memo, found: Found): void {
  noteLabel(row, memo);
  const at = memo.lastAt = Date.parse(row.timestamp ?? "") || memo.lastAt;
  memo.beganAt ??= at;
  const isCopy = row.forkedFrom !== undefined || !memo.delegationId && at! < memo.beganAt! - COPY_MARGIN_MS;
  if (isCopy && !memo.delegationId) memo.isFork = true;
  if (row.type === "cost-state" && at) found.totals = { at, byModel: totalsOf(row) };
  if (memo.delegationId) memo.agentType ??= row.attributionAgent;

  const isRepeated = row.type === "progress";
  const reply = isRepeated ? row.data?.message : row;
  const usage = reply?.message?.usage;
  if (!usage || reply.type !== "assistant" || reply.message!.model === SYNTHETIC_MODEL) return;
  found.requests.push({
    id: reply.message!.id ?? reply.uuid!,
    at: at!,
    modelId: askedModelOf(reply)!,
    thinkingLevel: isLevel(reply.effort) ? reply.effort : undefined,
    usage: usageOf(usage),
    longCacheWriteTokens: usage.cache_creation?.ephemeral_1h_input_tokens,
    isCopy: isCopy || isRepeated,
  });
}

export const usageLog: UsageLog<Memo> = {
  *files(env, nativeId) {
    for (const project of pathsIn(join(claudeConfigFolder(env), "projects"))) {
      if (!nativeId) yield* filesBelow(project, isTranscript);
      else if (existsSync(join(project, `${nativeId}.jsonl`))) {
        yield join(project, `${nativeId}.jsonl`);
        yield* filesBelow(join(project, nativeId), isTranscript);
      }
    }
  },

  begin(path) {
    const name = basename(path, ".jsonl");
    if (!name.startsWith("agent-")) return { nativeId: name };
    const meta = readConfig<{ toolUseId: string; agentType: string }>(path.replace(/\.jsonl$/, ".meta.json"));
    return {
      nativeId: SUBAGENT_FILE.exec(path)?.[1] ?? "",
      delegationId: meta.toolUseId ?? name.slice("agent-".length),
      agentType: meta.agentType,
    };
  },

  read(line, memo, found) {
    const isLabelled = memo.folder !== undefined && Boolean(memo.title || memo.delegationId);
    try {
      const row = rowMatching<Row>(line, isLabelled ? USEFUL_ROW : ANY_ROW);
      if (row) take(row, memo, found);
    } catch (error) {
      // A torn row may have a whole one straight after it.
      const bytes = Buffer.from(error instanceof SyntaxError ? line : "");
      for (const row of parseLine({ start: 0, end: bytes.length, bytes }).entries) take(row, memo, found);
      throw error;
    }
  },

  statedRates({ description = "" }) {
    const [, input, output] = STATED_RATES.exec(description)?.map(Number) ?? [];
    // The description leaves the cache out. These are the usual shares, until the CLI's own figures correct them.
    return input && output ? { input, output, cacheRead: input * 0.1, cacheWrite: input * 1.25 } : undefined;
  },
};
