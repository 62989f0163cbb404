import type { Delegation, DelegationStatus } from "../../protocol/delegation.ts";
import type { ToolItem } from "../../protocol/items.ts";
import type { HarnessId } from "../../protocol/models.ts";
import type { AgentEvent } from "../harness.ts";

/** What OpenCode adds to the end of a subagent's call. */
interface RawOutput {
  metadata?: { model?: { modelID?: string } };
}

/** The records of the agents that an agent starts inside itself. ACP shows each as one tool call, and nothing within. */
export class Subagents {
  /** By the id of the call's item. */
  readonly #running = new Map<string, Delegation>();

  constructor(private readonly parts: { harness: HarnessId; emit(event: AgentEvent): void }) {}

  /** May be called again as more of the call's input is told. */
  start({ id: toolId, input }: ToolItem): void {
    const known = this.#running.get(toolId);
    const type = String(input.subagent_type);
    const task = typeof input.prompt === "string" ? input.prompt : "";
    if (known?.task === task) return;
    const delegation: Delegation = {
      id: toolId,
      toolId,
      name: task && typeof input.description === "string" ? input.description : type,
      type,
      harness: this.parts.harness,
      status: "running",
      task,
      source: "harness",
      candidates: [{ source: "harness", won: true }],
      startedAt: known?.startedAt ?? Date.now(),
    };
    this.#running.set(toolId, delegation);
    this.parts.emit({ type: "delegation", delegation });
  }

  end(toolId: string, status: DelegationStatus, told: { result?: string; rawOutput?: unknown } = {}): void {
    const record = this.#running.get(toolId);
    if (!record) return;
    this.#running.delete(toolId);
    const modelId = (told.rawOutput as RawOutput | undefined)?.metadata?.model?.modelID;
    const delegation = { ...record, result: told.result, status, modelId, endedAt: Date.now() };
    this.parts.emit({ type: "delegation", delegation });
  }

  endAll(status: DelegationStatus): void {
    for (const toolId of this.#running.keys()) this.end(toolId, status);
  }
}
