import { isLevel, type Level, PERMISSION_MODES, type PermissionMode } from "../../../protocol/models.ts";
import { LineFile } from "../../../store/line_file.ts";
import { Pacer } from "../../../store/pacer.ts";
import {
  askedModelOf,
  contextTokensOf,
  type Entry,
  isApiError,
  isCompaction,
  isFallback,
  isReply,
  toolResultsOf,
} from "./entry.ts";
import { liveBranch } from "./live_branch.ts";
import { readLabel } from "./session_label.ts";

export interface LastAnswer {
  /** Of the turn's last reply. */
  uuid: string;
  /** Milliseconds since the epoch. */
  at: number;
  modelId: string;
  level?: Level;
  permissionMode?: PermissionMode;
}

export interface SessionFacts {
  title: string;
  /** The last answered turn, leaving out turns on which the CLI failed or fell back to another model. */
  lastAnswer?: LastAnswer;
  contextTokens?: number;
}

function contextAfter(entry: Entry): number | undefined {
  if (isCompaction(entry)) return entry.compactMetadata?.postTokens ?? 0;
  const usage = isReply(entry) ? entry.message?.usage : undefined;
  return usage && contextTokensOf(usage);
}

function startsTurn(entry: Entry): boolean {
  return entry.type === "user" && !entry.isMeta && !entry.isCompactSummary && toolResultsOf(entry).length === 0;
}

function toAnswer(reply: Entry, opening: Entry): LastAnswer | undefined {
  const { uuid, timestamp = "", effort } = reply;
  const modelId = askedModelOf(reply);
  if (!uuid || !modelId) return undefined;
  const permissionMode = PERMISSION_MODES.find((mode) => mode === opening.permissionMode);
  return {
    uuid,
    at: Date.parse(timestamp) || 0,
    modelId,
    ...isLevel(effort) && { level: effort },
    ...permissionMode && { permissionMode },
  };
}

/** Reads what a resume needs to know, going back no further than the last answered turn. */
export async function readSessionFacts(path: string, { leaf }: { leaf?: string } = {}): Promise<SessionFacts> {
  const facts: SessionFacts = { title: readLabel(path).title };
  using file = new LineFile(path);
  const pacer = new Pacer();
  let turn: { reply?: Entry; wentWrong?: boolean } = {};

  for (const row of liveBranch(file, { offset: file.size, uuid: leaf })) {
    if (pacer.isDue) await pacer.pause();
    if (row.kind === "lost") continue;
    const { entry } = row;
    facts.contextTokens ??= contextAfter(entry);
    if (row.kind === "side") continue;
    if (isReply(entry)) turn.reply ??= entry;
    if (isApiError(entry) || isFallback(entry)) turn.wentWrong = true;
    if (!startsTurn(entry)) continue;
    if (turn.reply && !turn.wentWrong) return { ...facts, lastAnswer: toAnswer(turn.reply, entry) };
    turn = {};
  }
  return facts;
}
