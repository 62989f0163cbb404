import { isLevel, PERMISSION_MODES } from "../../../protocol/models.ts";
import { LineFile } from "../../../store/line_file.ts";
import { Pacer } from "../../../store/pacer.ts";
import type { Facts, LastAnswer } from "../../transcripts.ts";
import {
  askedModelOf,
  contextTokensOf,
  type Entry,
  isApiError,
  isCompaction,
  isFallback,
  isReply,
  textOf,
  toolResultsOf,
} from "./entry.ts";
import { liveBranch } from "./live_branch.ts";
import { sentIdOf } from "./user_items.ts";

function contextAfter(entry: Entry): number | undefined {
  if (isCompaction(entry)) return entry.compactMetadata?.postTokens ?? 0;
  const usage = isReply(entry) ? entry.message?.usage : undefined;
  return usage && contextTokensOf(usage);
}

function startsTurn(entry: Entry): boolean {
  return entry.type === "user" && !entry.isMeta && !entry.isCompactSummary && toolResultsOf(entry).length === 0;
}

/** A turn, as far as it has been read from its end. */
interface Turn {
  reply?: Entry;
  /** The last message that was sent before the reply. */
  promptId?: string;
  opening?: Entry;
  /** The replies since the last tool result, in order. */
  pieces: Entry[];
  hasCalls?: boolean;
  wentWrong?: boolean;
}

function toAnswer({ reply = {}, opening, promptId = "", pieces }: Turn): LastAnswer | undefined {
  const { timestamp = "", effort } = reply;
  const modelId = askedModelOf(reply);
  if (!modelId) return undefined;
  const permissionMode = PERMISSION_MODES.find((mode) => mode === opening?.permissionMode);
  const earlierPieces = pieces.filter((each) => each !== reply && each.message?.stop_reason === "max_tokens")
    .map(({ message }) => textOf(message?.content)).join("");
  return {
    promptId,
    at: Date.parse(timestamp) || 0,
    modelId,
    ...isLevel(effort) && { level: effort },
    ...permissionMode && { permissionMode },
    ...earlierPieces && { earlierPieces },
  };
}

/** Reads what a resume needs to know, going back no further than the message before the last answer. */
export async function readFacts(path: string): Promise<Facts> {
  const facts: Facts = {};
  using file = new LineFile(path);
  const pacer = new Pacer();
  let turn: Turn = { pieces: [] };

  for (const row of liveBranch(file, { offset: file.size })) {
    if (pacer.isDue) await pacer.pause();
    if (row.kind === "lost") continue;
    const { entry } = row;
    facts.contextTokens ??= contextAfter(entry);
    if (row.kind === "side") continue;
    const sentId = sentIdOf(entry);
    facts.lastPromptId ??= sentId;
    if (turn.reply) turn.promptId ??= sentId;
    if (!turn.opening) {
      if (isReply(entry)) turn.reply ??= entry;
      if (toolResultsOf(entry).length > 0) turn.hasCalls = true;
      if (isReply(entry) && !turn.hasCalls) turn.pieces.unshift(entry);
      if (isApiError(entry) || isFallback(entry)) turn.wentWrong = true;
      if (startsTurn(entry)) turn = turn.reply && !turn.wentWrong ? { ...turn, opening: entry } : { pieces: [] };
    }
    // A turn that the CLI began by itself answers a message further back.
    if (turn.opening && turn.promptId) break;
  }
  return turn.opening ? { ...facts, lastAnswer: toAnswer(turn) } : facts;
}
