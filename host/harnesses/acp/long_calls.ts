import * as z from "zod/mini";
import type { HostTool } from "../harness.ts";
import { within } from "../process/running_cli.ts";

interface RunningCall {
  result: Promise<string>;
  stopper: AbortController;
}

/**
 * For an agent that gives up on a call after a fixed time. A call that would pass `seconds`, as one does while a person
 * is away from its card, answers that it is still running, and the model goes on waiting with `keep_waiting`.
 */
export function splitLongCalls(tools: HostTool[], seconds: number): HostTool[] {
  const running = new Map<string, RunningCall>();

  async function wait(ticket: string, call: RunningCall, signal: AbortSignal): Promise<string> {
    const stop = (): void => call.stopper.abort(signal.reason);
    signal.addEventListener("abort", stop);
    running.delete(ticket);
    try {
      const result = await within(seconds * 1000, call.result);
      if (result !== undefined) return result;
    } finally {
      signal.removeEventListener("abort", stop);
    }
    running.set(ticket, call);
    return `Still running. Do not repeat the call: call keep_waiting with the ticket "${ticket}" for its result.`;
  }

  const keepWaiting: HostTool = {
    name: "keep_waiting",
    description: "Goes on waiting for a call that answered that it is still running.",
    input: z.object({ ticket: z.string() }),
    run({ ticket }: { ticket: string }, { signal }) {
      const call = running.get(ticket);
      return call ? wait(ticket, call, signal) : `No call is running under the ticket "${ticket}".`;
    },
  };
  const split = tools.map((tool): HostTool => ({
    ...tool,
    run(args, { toolId, signal }) {
      const stopper = new AbortController();
      const result = Promise.try(() => tool.run(args, { toolId, signal: stopper.signal }));
      return wait(crypto.randomUUID(), { result, stopper }, signal);
    },
  }));
  return [...split, keepWaiting];
}
