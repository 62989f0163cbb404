import * as z from "zod/mini";
import type { HostTool } from "../harness.ts";
import { HOST_SERVER, WAIT_FOR_PERSON_SECONDS } from "../run_tool.ts";
import type { AppServer } from "./app_server.ts";

const callSchema = z.object({
  id: z.string(),
  tool: z.string(),
  args: z.record(z.string(), z.unknown()),
  /** The caller's model, and the id of the thread at the top. */
  model: z.string(),
  rootId: z.string(),
});
const CALL_TEMPLATE =
  '{id="${tool_use_id}",tool="${tool_name}",args="${tool_input}",model="${model}",rootId="${session_id}"}';

export type HeldCall = z.infer<typeof callSchema> & { threadId?: string; signal: AbortSignal };

/** Holds the tool calls whose names match until `run` has given the hook's output. */
export interface Hook {
  name: string;
  matcher: string;
  run(call: HeldCall): Promise<object>;
}

/** A hook that calls a tool of the host's, and waits for it. */
export function toolHook(tool: string, input: string): string {
  return `{type="mcp_tool",server="${HOST_SERVER}",tool="${tool}",timeout=${WAIT_FOR_PERSON_SECONDS},input=${input}}`;
}

/** The arguments that give one process these hooks. They are saved nowhere. */
export function hookArgs(hooks: Hook[]): string[] {
  const groups = hooks.map(({ name, matcher }) => `{matcher="${matcher}",hooks=[${toolHook(name, CALL_TEMPLATE)}]}`);
  return ["-c", `hooks.PreToolUse=[${groups.join(",")}]`];
}

/** A hook's call has no item, so it goes by its thread's id. */
export function toolIdOf({ meta }: { meta?: Record<string, unknown> }): string | undefined {
  return (meta?.callId ?? meta?.threadId) as string | undefined;
}

export function hookTool({ name, run }: Hook): HostTool & { unlisted: true } {
  return {
    name,
    description: "",
    unlisted: true,
    input: callSchema,
    run: async (call: HeldCall, { toolId: threadId, signal }) =>
      JSON.stringify(await run({ ...call, threadId, signal })),
  };
}

/**
 * Codex runs a hook only once its hash is trusted. This is the config that trusts ours, and no other, for one thread.
 * Nothing where hooks are turned off.
 */
export async function trustHooks(server: AppServer) {
  const { data } = await server.call("hooks/list", {});
  const ours = data.flatMap(({ hooks }) => hooks)
    .filter((hook) =>
      hook.enabled && hook.source === "sessionFlags" && "server" in hook && hook.server === HOST_SERVER
    );
  const state = Object.fromEntries(ours.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]));
  return ours.length > 0 ? { "hooks.state": state } : undefined;
}
