import { addUsage, type Delegation, type DelegationStatus, type Usage } from "../../protocol/delegation.ts";
import type { ToolItem } from "../../protocol/items.ts";
import type { HarnessId } from "../../protocol/models.ts";
import type { AgentEvent } from "../harness.ts";
import type { Journal } from "./profile.ts";

/** What OpenCode adds to the end of a subagent's call. */
interface RawOutput {
  metadata?: { model?: { modelID?: string } };
}

/** The records of the agents that an agent starts inside itself. ACP shows each as one tool call, and nothing within. */
export class Subagents {
  /** By the id of the call's item. */
  readonly #running = new Map<string, Delegation>();

  constructor(private readonly parts: { harness: HarnessId; journal?: Journal; emit(event: AgentEvent): void }) {}

  start({ id: toolId, input }: ToolItem): void {
    if (this.#running.has(toolId)) return;
    const type = String(input.subagent_type);
    const delegation: Delegation = {
      id: toolId,
      toolId,
      name: typeof input.prompt === "string" && typeof input.description === "string" ? input.description : type,
      type,
      harness: this.parts.harness,
      status: "running",
      task: typeof input.prompt === "string" ? input.prompt : "",
      source: "harness",
      candidates: [{ source: "harness", won: true }],
      startedAt: Date.now(),
    };
    this.#running.set(toolId, delegation);
    this.parts.emit({ type: "delegation", delegation });
  }

  end(toolId: string, status: DelegationStatus, told: { result?: string; rawOutput?: unknown } = {}): void {
    const record = this.#running.get(toolId);
    if (!record) return;
    this.#running.delete(toolId);
    const { journal, emit } = this.parts;
    const { requests = [], items = [], ...stored } = journal?.readSubagent() ?? {};
    const delegationId = record.id;
    for (const item of items) emit({ type: "item", item, delegationId });
    for (const request of requests) emit({ type: "request", request: { ...request, delegationId } });
    const modelId = requests.at(-1)?.modelId ?? (told.rawOutput as RawOutput | undefined)?.metadata?.model?.modelID;
    const usage = requests.reduce<Usage | undefined>((sum, each) => addUsage(sum, each.usage), undefined);
    const delegation = { ...record, result: told.result, ...stored, status, modelId, usage, endedAt: Date.now() };
    emit({ type: "delegation", delegation });
  }

  endAll(status: DelegationStatus): void {
    for (const toolId of this.#running.keys()) this.end(toolId, status);
  }
}
