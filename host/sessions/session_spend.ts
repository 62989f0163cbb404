import { addUsage, totalTokens, type Usage } from "../protocol/delegation.ts";
import type { Session } from "./session.ts";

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

/** What a session has spent, and how full its context is: two separate figures. */
export class SessionSpend {
  readonly #session: Session;

  constructor(session: Session) {
    this.#session = session;
  }

  turnEnded(totals: ByModel, ownUsage: Usage): void {
    const { memory, view } = this.#session;
    const { reportedTotals, hadTranscript } = memory.values;
    const added = growth(reportedTotals ?? {}, totals);
    if (Object.keys(added).length === 0) return;
    const spend = { ...memory.values.spend };
    for (const [model, usage] of Object.entries(added)) spend[model] = addUsage(spend[model], usage);
    memory.note({ spend, reportedTotals: totals });
    // The first totals of a session from a terminal hold its earlier turns too.
    const isOwnShareOnly = !reportedTotals && hadTranscript && view.info.modelId;
    this.#session.updateInfo({ spend, lastTurnUsage: isOwnShareOnly ? { [isOwnShareOnly]: ownUsage } : added });
  }

  contextChanged({ tokens = this.#session.view.info.context?.tokens }: { tokens?: number }): void {
    if (tokens !== undefined) {
      this.#session.updateInfo({ context: { tokens, window: this.#session.memory.values.contextWindow } });
    }
  }
}
