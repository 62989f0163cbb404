import { setTimeout as delay } from "node:timers/promises";
import type { ClaudeReply } from "./claude_api.ts";

/** One model call from Codex or Gemini CLI, as the API saw it. */
export interface ChildRequest {
  model: string;
  effort?: string;
  apiKey: string;
  prompt: string;
  /** How many tool calls have been answered since that prompt. */
  step: number;
  /** Their results, oldest first. */
  toolResults: string[];
  body: unknown;
  /** Codex only: the name of the subagent that calls, and the id of the reply. */
  subagent?: string;
  replyId?: string;
}

export interface ChildReply extends Pick<ClaudeReply, "thinking" | "text" | "status" | "wordDelayMs" | "hold" | "cut"> {
  /** Codex only: how many of the 1,200 input tokens came from the cache or went into it. */
  cacheReadTokens?: number;
  cacheWriteTokens?: number;
  /** Codex only: JavaScript that calls tools, which is how its newer models do it. */
  script?: string;
  /** Codex only: more headers, such as those that tell a plan's limits. */
  headers?: Record<string, string>;
  /** Gemini only: why the reply ends, such as `SAFETY`. */
  finishReason?: string;
  /** Calls the harness's shell tool, asking to leave its sandbox where it has one. */
  command?: string;
  /** Calls the harness's tool for creating a file. */
  write?: { path: string; content: string };
  /** Calls a tool by the harness's own name for it. */
  tool?: { name: string; namespace?: string; input: object };
}

export type ChildScript = (request: ChildRequest) => ChildReply | undefined | Promise<ChildReply | undefined>;

/** A reply's text, word by word at its pace, ending when its hold does. */
export async function* wordsOf({ text, wordDelayMs, hold }: ChildReply): AsyncGenerator<string> {
  for (const word of text?.split(/(?<=[\s、。])/) ?? []) {
    if (wordDelayMs) await delay(wordDelayMs);
    yield word;
  }
  await hold;
}

export function scriptedError(status: number): Response {
  return Response.json({ error: { code: status, message: `Scripted ${status}` } }, { status });
}
