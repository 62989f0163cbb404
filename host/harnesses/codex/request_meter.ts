import { existsSync, statSync } from "node:fs";
import type { ThinkingLevel } from "../../protocol/models.ts";
import { LineFile } from "../../store/line_file.ts";
import type { ModelRequest } from "../harness.ts";
import type { ThreadTokenUsageUpdatedNotification } from "./generated.ts";
import { modelBefore, rowsMentioning, storedUsage, usageOf } from "./rollout/rows.ts";

export interface RanOn {
  modelId: string;
  thinkingLevel?: ThinkingLevel;
}

/**
 * One thread's model requests. Only the rollout has their ids, and has them before their tools have run, so it is read
 * as it grows. Where it is out of reach or keeps no such rows, the notifications of usage stand in.
 */
export class RequestMeter {
  #path?: string;
  #offset = 0;
  #hasRecords = false;
  #total?: number;
  readonly #notified: ModelRequest[] = [];
  /** What the last turn that Codex has set up runs on. */
  #turn?: { id?: string; modelId: string };
  /** The last request, where it came ahead of its turn's context. */
  #early?: ModelRequest;

  constructor(
    private readonly threadId: string,
    /** What the turn under way was given. */
    public ranOn: RanOn,
    private readonly isRemote: boolean,
    private readonly onRequest: (request: ModelRequest) => void,
  ) {}

  follow(path: string | null, { fromItsEnd = false, lastModelId = "" } = {}): void {
    if (this.isRemote || !path) return;
    this.#path = path;
    if (fromItsEnd && existsSync(path)) this.#offset = statSync(path).size;
    if (lastModelId) this.#turn = { modelId: lastModelId };
  }

  /** For a turn that Codex does not set up anew, such as a compaction that was asked for. */
  forgetTurn(): void {
    this.#turn = undefined;
  }

  notified({ turnId, tokenUsage: { total, last } }: ThreadTokenUsageUpdatedNotification): void {
    if (total.totalTokens === this.#total || last.inputTokens === 0) return;
    this.#total = total.totalTokens;
    const request = { id: `${turnId}:${total.totalTokens}`, ...this.ranOn, usage: usageOf(last) };
    if (this.isRemote) this.onRequest(request);
    else if (!this.#hasRecords) this.#notified.push(request);
  }

  read(): void {
    if (!this.#path || !existsSync(this.#path)) return;
    using file = new LineFile(this.#path);
    const whole = file.forward(this.#offset).filter(({ bytes }) => !bytes || bytes.at(-1) === 10)
      .map((line) => (this.#offset = line.end, line));
    for (const row of rowsMentioning(whole, ["token_usage_record", "turn_context", '"compacted"'])) {
      const { type, payload } = row;
      if (type === "turn_context" && payload.model) this.#turn = { id: payload.turn_id, modelId: payload.model };
      if (type === "compacted") this.#correctEarly(modelBefore(row));
      if (type !== "token_usage_record" || payload.thread_id !== this.threadId || !payload.response_id) continue;
      this.#hasRecords = true;
      // A switch of model first compacts on the old one, which Codex records under the new one's name.
      const before = this.#turn?.id === payload.turn_id ? undefined : this.#turn;
      const request = {
        id: payload.response_id,
        modelId: before?.modelId ?? payload.model ?? this.ranOn.modelId,
        thinkingLevel: this.ranOn.thinkingLevel,
        usage: storedUsage(payload.usage),
      };
      this.#early = before && request;
      this.onRequest(request);
    }
  }

  endTurn(): void {
    this.read();
    for (const request of this.#notified.splice(0)) if (!this.#hasRecords) this.onRequest(request);
  }

  #correctEarly(modelId: string | undefined): void {
    if (this.#early && modelId && modelId !== this.#early.modelId) this.onRequest({ ...this.#early, modelId });
    this.#early = undefined;
  }
}
