import * as z from "zod/mini";
import type { HostTool, RequestGate } from "../harness.ts";
import { toolHook } from "./hooks.ts";

const TOOL = "admit_request";
const requestSchema = z.object({ model: z.string(), threadId: z.string(), rootId: z.string() });

/** The arguments that make one process ask before each model request: a subagent's, a retry and a compaction too. */
export const REQUEST_HOOK_ARGS = [
  "-c",
  `hooks.PreModelRequest=[{hooks=[${
    toolHook(TOOL, '{model="${model}",threadId="${thread_id}",rootId="${session_id}"}')
  }]}]`,
];

/**
 * The tool behind that hook.
 * @param catchUp Reports the requests that any thread has finished, and gives what aborts when this thread's turn ends.
 */
export function requestHold(
  gate: RequestGate,
  catchUp: (threadId: string) => Promise<AbortSignal>,
): HostTool & { unlisted: true } {
  return {
    name: TOOL,
    description: "",
    unlisted: true,
    input: requestSchema,
    async run({ model: modelId, threadId, rootId }: z.infer<typeof requestSchema>, { signal }) {
      const over = await catchUp(threadId);
      const request = { modelId, delegationId: threadId === rootId ? undefined : threadId };
      // A subagent that gets another message may ask before its new turn has been announced.
      const isAdmitted = await gate.admit(request, over.aborted ? signal : AbortSignal.any([signal, over]));
      return JSON.stringify(isAdmitted ? {} : { decision: "block", reason: "Agent Dock has stopped this work." });
    },
  };
}
