import type { PromptResponse, UsageUpdate } from "@agentclientprotocol/sdk";
import type { Usage } from "../../protocol/delegation.ts";
import type { AgentEvent, OpenOptions, Selection } from "../harness.ts";
import type { Journal, Profile } from "./profile.ts";
import type { SessionConfig } from "./session_config.ts";
import type { Turn } from "./turn.ts";

const NO_TOKENS: Usage = { inputTokens: 0, outputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0 };

/** ACP gives a session's whole cost, and only after a turn. A later process goes on from what the last one said. */
const costsSoFar = new Map<string, number>();

/** What agents add to a prompt's response, ahead of the standard. */
export interface Spending {
  usage?: {
    inputTokens: number;
    outputTokens: number;
    thoughtTokens?: number;
    cachedReadTokens?: number;
    cachedWriteTokens?: number;
  };
}

export function usageOf(response: PromptResponse | undefined): Usage | undefined {
  const { usage } = (response ?? {}) as Spending;
  if (!usage?.inputTokens && !usage?.outputTokens) return undefined;
  return {
    inputTokens: usage.inputTokens,
    outputTokens: usage.outputTokens + (usage.thoughtTokens ?? 0),
    cacheReadTokens: usage.cachedReadTokens ?? 0,
    cacheWriteTokens: usage.cachedWriteTokens ?? 0,
  };
}

interface MeterParts {
  harness: string;
  sessionId: string;
  profile: Profile;
  options: OpenOptions;
  journal?: Journal;
  emit(event: AgentEvent): void;
}

/** Reports what a session's requests cost, and which model they really went to. */
export class Meter {
  /** The model that last answered under an alias, since that alias was chosen. */
  routedTo?: string;
  readonly #parts: MeterParts;
  readonly #key: string;
  /** The agent's own id for the model, and its meaning, as the turn began or as they were changed in it. */
  #asked: (Selection & { model: string })[] = [];
  #reportedModel?: string;
  #unbookedCost?: number;

  constructor(parts: MeterParts) {
    this.#parts = parts;
    this.#key = `${parts.harness}/${parts.sessionId}`;
    if (!parts.options.resume) costsSoFar.set(this.#key, 0);
  }

  beginTurn(config: SessionConfig): void {
    this.#asked = [];
    this.#reportedModel = undefined;
    this.noteSelection(config);
  }

  noteSelection({ model, selection }: SessionConfig): void {
    this.#asked.push({ ...selection, model });
  }

  /** Another model has been chosen, so what has answered so far says nothing of it. */
  forgetAnswers(): void {
    this.routedTo = this.#reportedModel = undefined;
  }

  takeUsage({ used, size, cost }: UsageUpdate): void {
    // After a failed request the count is 0, though the conversation is as long as it was.
    if (used > 0) this.#parts.emit({ type: "context", tokens: used, window: size || undefined });
    if (cost?.currency !== "USD") return;
    const before = costsSoFar.get(this.#key);
    costsSoFar.set(this.#key, cost.amount);
    if (before !== undefined && cost.amount >= before) {
      this.#unbookedCost = (this.#unbookedCost ?? 0) + cost.amount - before;
    }
  }

  readJournal(turn: Turn): void {
    const { requests = [], calls = [] } = this.#parts.journal?.read() ?? {};
    for (const call of calls) turn.refineCall(call);
    for (const request of requests) {
      this.#noteModel(request.modelId);
      this.#parts.emit({ type: "request", request });
    }
  }

  /** Without a journal, a whole prompt counts as one request. There is no response where it failed. */
  endPrompt(response: PromptResponse | undefined): void {
    const { profile, journal, harness, emit } = this.#parts;
    if (journal) return;
    const { model, modelId: expected, thinkingLevel } = this.#asked[0]!;
    const { usage = usageOf(response), modelId: ran } = response && profile.spendingOf?.(response, expected) || {};
    const costUsd = this.#unbookedCost;
    this.#unbookedCost = undefined;
    if (ran) this.#noteModel(ran);
    if (!usage && !costUsd) return;
    const spent = { ...usage ?? NO_TOKENS, ...costUsd !== undefined && { costUsd } };
    const modelId = ran ?? expected ?? (model || harness);
    emit({ type: "request", request: { id: crypto.randomUUID(), modelId, thinkingLevel, usage: spent } });
  }

  #noteModel(ran: string): void {
    const { modelId: expected, model, ...selection } = this.#asked.at(-1)!;
    if (ran === this.#reportedModel || this.#asked.some(({ modelId }) => modelId === ran)) return;
    this.#reportedModel = ran;
    if (expected) return this.#parts.emit({ type: "model_switched", from: expected, to: ran });
    // Under an alias only a reply says which model ran, and the next turn is to be routed anew.
    this.routedTo = ran;
    this.#parts.emit({ type: "selection", selection: { ...selection, modelId: ran, pinned: { model } } });
  }
}
