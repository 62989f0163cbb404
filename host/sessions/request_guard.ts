import { setTimeout as delay } from "node:timers/promises";
import type { NextRequest, RequestGate } from "../harnesses/harness.ts";
import type { HarnessId } from "../protocol/models.ts";
import type { Problem } from "../protocol/problem.ts";
import type { EventLog } from "./event_log.ts";
import type { Halt, SessionExtension, SessionRequest } from "./extension.ts";
import type { Services } from "./services.ts";

interface Parts {
  log: EventLog;
  extensions: readonly SessionExtension[];
  stop(whom: Halt["whom"]): Promise<void> | void;
}

/** Stands before each model request of a session and of its delegates, for the policy and for the features. */
export class RequestGuard {
  constructor(private readonly services: Pick<Services, "policy" | "catalogs">, private readonly parts: Parts) {}

  /** For the session's own agent or, with `childId`, for one of its children. */
  gate(harness: HarnessId, childId?: string): RequestGate {
    const { policy, catalogs } = this.services;
    return {
      deniedModels: () => policy.state.deniedModels.map(({ model }) => model),
      whyBarred: (model) => catalogs.whyBarred(harness, model),
      isMetered: () => this.parts.extensions.some((each) => each.isMetered?.()),
      admit: async (request: NextRequest, signal) => {
        // The events that the agent has sent before this have yet to be read.
        await delay(0);
        const halt = await this.#objection({ ...request, harness, childId }, signal);
        if (halt && !signal.aborted) this.halt(halt);
        return !halt && !signal.aborted;
      },
    };
  }

  /** Stops work, and says why until the next prompt. */
  halt({ problem, whom }: Halt): void {
    if (problem) this.note(problem);
    // An agent that has gone says so in its events.
    Promise.try(() => this.parts.stop(whom)).catch(() => {});
  }

  note(haltedBy: Problem | undefined): void {
    if (haltedBy || this.parts.log.view.info.haltedBy) this.parts.log.updateInfo({ haltedBy });
  }

  async #objection(request: SessionRequest, signal: AbortSignal): Promise<Halt | undefined> {
    const { harness, modelId, delegationId = request.childId } = request;
    const problem = this.services.catalogs.whyBarred(harness, modelId);
    if (problem) return { problem, whom: delegationId ? { delegationId } : "turn" };
    for (const each of this.parts.extensions) {
      const halt = await each.beforeRequest?.(request, signal);
      if (halt) return halt;
    }
  }
}
