import { basename, join } from "node:path";
import { addUsage } from "../../protocol/delegation.ts";
import { isLevel, type Level } from "../../protocol/models.ts";
import type { PlanWindow } from "../../protocol/usage.ts";
import { type FileMemo, filesBelow, type Found, rowMatching, type StoredRequest, type UsageLog } from "../usage_log.ts";
import { codexHome } from "./home.ts";
import { modelBefore, type Payload, type Row as StoredRow, storedUsage } from "./rollout/rows.ts";

type Tokens = NonNullable<Payload["usage"]>;

interface Window {
  used_percent: number;
  window_minutes?: number;
  /** Seconds since the epoch. */
  resets_at?: number;
}

type Row = StoredRow & {
  payload: {
    session_id?: string;
    forked_from_id?: string;
    source?: { subagent?: { thread_spawn?: { parent_thread_id?: string; agent_role?: string | null } } };
    rate_limits?: { primary?: Window | null; secondary?: Window | null } | null;
  };
};

interface Memo extends FileMemo {
  threadId?: string;
  beganAt?: number;
  /** Where a subagent's own rows start, after the copy of its parent's. */
  firstOwnOrdinal?: number;
  /** A fork or a rewind that goes on from another file. A count before its first turn's context is that file's last. */
  hasBase?: boolean;
  turn?: { id?: string; modelId?: string; level?: Level };
  /** What was recorded ahead of its turn's context. */
  early?: { turnId?: string; requests: StoredRequest[] };
  /** Newer versions record each request, and their `token_count` rows only repeat that. */
  hasRecords?: boolean;
  total?: Tokens;
}

const USEFUL_ROW = /"(session_meta|turn_context|compacted|token_usage_record|token_count|user_message|UserMessage)"/;
/** A fork is written with its parent's rows at once, all stamped with that moment. */
const COPYING_MS = 1000;
/** The first versions did not write their model down. */
const UNNAMED_MODEL = "unknown";

function takeMeta({ payload }: Row, at: number, memo: Memo): void {
  const subagent = payload.source?.subagent;
  const parentId = subagent?.thread_spawn?.parent_thread_id;
  const rootId = payload.session_id !== payload.id && payload.session_id || parentId;
  Object.assign(
    memo,
    {
      threadId: payload.id,
      nativeId: subagent && rootId || payload.id || memo.nativeId,
      folder: payload.cwd,
      beganAt: at,
      // A newer fork names the file that it goes on from, and copies nothing.
      isFork: Boolean(payload.forked_from_id ?? parentId) && !payload.history_base,
      hasBase: Boolean(payload.history_base),
      firstOwnOrdinal: payload.subagent_history_start_ordinal,
      ...subagent && { delegationId: payload.id, agentType: subagent.thread_spawn?.agent_role ?? undefined },
    } satisfies Memo,
  );
}

function takeContext({ payload }: Row, memo: Memo, found: Found): void {
  const { early, turn } = memo;
  // A switch of model first compacts the thread on the old one, yet records that request under the new.
  if (early && early.turnId === payload.turn_id && turn?.modelId) {
    found.requests.push(...early.requests.map((each) => ({ ...each, modelId: turn.modelId! })));
  }
  memo.early = undefined;
  memo.turn = {
    id: payload.turn_id,
    modelId: payload.model,
    level: isLevel(payload.effort) ? payload.effort : undefined,
  };
}

function takeRecord({ payload }: Row, at: number, memo: Memo, found: Found): void {
  const { turn, early } = memo;
  const request = {
    id: payload.response_id!,
    at,
    modelId: payload.model ?? turn?.modelId ?? UNNAMED_MODEL,
    thinkingLevel: turn?.level,
    usage: storedUsage(payload.usage),
  };
  found.requests.push(request);
  if (payload.turn_id === turn?.id) return;
  const before = early?.turnId === payload.turn_id ? early?.requests ?? [] : [];
  memo.early = { turnId: payload.turn_id, requests: [...before, request] };
}

function takeCount({ payload: { info } }: Row, at: number, memo: Memo, found?: Found): void {
  if (!info?.total_token_usage) return;
  const [before, total] = [memo.total, memo.total = info.total_token_usage];
  const hasMoved = total.input_tokens !== before?.input_tokens || total.output_tokens !== before?.output_tokens;
  if (!hasMoved || memo.hasRecords) return;
  found?.requests.push({
    id: [memo.turn?.id ?? memo.threadId ?? memo.nativeId, total.input_tokens, total.output_tokens].join(":"),
    at,
    modelId: memo.turn?.modelId ?? UNNAMED_MODEL,
    thinkingLevel: memo.turn?.level,
    usage: info.last_token_usage
      ? storedUsage(info.last_token_usage)
      : addUsage(storedUsage(total), storedUsage(before), -1),
  });
}

function windowsOf({ payload: { rate_limits } }: Row): PlanWindow[] {
  return [rate_limits?.primary, rate_limits?.secondary].flatMap((window) =>
    window
      ? {
        minutes: window.window_minutes,
        usedPercent: window.used_percent,
        resetsAt: window.resets_at && window.resets_at * 1000,
      }
      : []
  );
}

function promptOf({ payload: { type, message, item } }: Row): string | undefined {
  if (type === "user_message") return message;
  return item?.type === "UserMessage" ? item.content?.findLast(({ text }) => text)?.text : undefined;
}

export const usageLog: UsageLog<Memo> = {
  *files(env, nativeId = "") {
    const passes = (name: string): boolean => name.endsWith(".jsonl") && name.includes(nativeId);
    for (const folder of ["sessions", "archived_sessions"]) yield* filesBelow(join(codexHome(env), folder), passes);
  },

  begin: (path) => ({ nativeId: basename(path, ".jsonl") }),

  read(line, memo, found) {
    const row = rowMatching<Row>(line, USEFUL_ROW);
    if (!row) return;
    const at = Date.parse(row.timestamp ?? "");
    const isParents = row.ordinal! < memo.firstOwnOrdinal!;
    if (row.type === "session_meta") return void (memo.threadId ?? takeMeta(row, at, memo));
    if (row.type === "turn_context") return takeContext(row, memo, found);
    if (row.type === "compacted" && memo.early) {
      memo.turn = { ...memo.turn, modelId: modelBefore(row) ?? memo.turn?.modelId };
    }
    if (row.type === "token_usage_record" && !isParents) {
      memo.hasRecords = true;
      return takeRecord(row, at, memo, found);
    }
    if (row.payload.type === "token_count") {
      const isCopy = isParents || memo.hasBase && !memo.turn || memo.isFork && at - memo.beganAt! < COPYING_MS;
      const windows = windowsOf(row);
      if (windows.length > 0 && !isCopy) found.plan = { at, windows };
      return takeCount(row, at, memo, isCopy ? undefined : found);
    }
    if (!memo.delegationId) memo.title ||= promptOf(row)?.slice(0, 1000);
  },
};
