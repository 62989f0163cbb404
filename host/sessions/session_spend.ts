import type { AgentEvent } from "../harnesses/harness.ts";
import { addUsage, totalTokens, type Usage } from "../protocol/delegation.ts";
import type { EventLog } from "./event_log.ts";
import type { SessionMemory } from "./session_memory.ts";

type ByModel = Record<string, Usage>;

/** What was added between two readings of the CLI's totals. A CLI that was killed starts again from less. */
export function growth(before: ByModel, after: ByModel): ByModel {
  const goesOn = Object.entries(before).every(([model, usage]) =>
    after[model] && totalTokens(after[model]) >= totalTokens(usage)
  );
  const added = Object.entries(after).map(([model, usage]) =>
    [model, goesOn ? addUsage(usage, before[model], -1) : usage] as const
  );
  return Object.fromEntries(added.filter(([, usage]) => totalTokens(usage) > 0));
}

/** What a session has spent: by its harness's running totals where that gives any, else by its requests. */
export class SessionSpend {
  readonly #requests = new Map<string, { modelId: string; usage: Usage }>();
  #hasTotals = false;

  constructor(private readonly log: EventLog, private readonly memory: SessionMemory) {}

  onEvent(event: AgentEvent): void {
    if (event.type === "request") this.#requests.set(event.request.id, event.request);
    if (event.type === "totals") {
      const { reportedTotals } = this.memory.values;
      // The first totals of a session from a terminal hold its earlier turns too.
      const isInherited = !reportedTotals && this.memory.thread.hadTranscript;
      const added = growth(reportedTotals ?? {}, event.totals);
      this.#hasTotals = true;
      if (Object.keys(added).length > 0) this.memory.note({ reportedTotals: event.totals });
      this.#add(added, isInherited ? this.#requested : added);
    }
    if (event.type !== "turn_ended" && event.type !== "closed") return;
    if (!this.#hasTotals) this.#add(this.#requested, this.#requested);
    this.#requests.clear();
    if (event.type === "closed") this.#hasTotals = false;
  }

  get #requested(): ByModel {
    const sums: ByModel = {};
    for (const { modelId, usage } of this.#requests.values()) sums[modelId] = addUsage(sums[modelId], usage);
    return sums;
  }

  #add(added: ByModel, lastTurnUsage: ByModel): void {
    if (Object.keys(added).length === 0) return;
    const spend = { ...this.memory.values.spend };
    for (const [model, usage] of Object.entries(added)) spend[model] = addUsage(spend[model], usage);
    this.memory.note({ spend });
    this.log.updateInfo({ spend, lastTurnUsage });
  }
}
