import * as z from "zod/mini";
import type { Admission, HostTool, SubagentRules } from "../harness.ts";
import { HOST_SERVER, WAIT_FOR_PERSON_SECONDS } from "../run_tool.ts";
import type { AppServer } from "./app_server.ts";
import type { Setup } from "./catalog.ts";
import { type Spawn, spawnName } from "./items.ts";
import { readLaunch, type SpawnArguments } from "./subagent_record.ts";

const GATE_TOOL = "admit_subagent";

/** A hook that has Codex call the gate, and wait for it, before each `spawn_agent`. It is saved nowhere. */
export const GATE_HOOK_ARGS = [
  "-c",
  `hooks.PreToolUse=[{matcher="spawn_agent$",hooks=[{type="mcp_tool",server="${HOST_SERVER}",tool="${GATE_TOOL}",` +
  `timeout=${WAIT_FOR_PERSON_SECONDS},input={id="\${tool_use_id}",model="\${model}",args="\${tool_input}"}}]}]`,
];

/** Codex runs a hook only once its hash is trusted. This trusts ours, for one thread, and no other. */
export async function trustGateHook(
  server: AppServer,
): Promise<Record<string, Record<string, { trusted_hash: string }>>> {
  const { data } = await server.call("hooks/list", {});
  const hook = data.flatMap(({ hooks }) => hooks).find((each) =>
    each.source === "sessionFlags" && "tool" in each && each.tool === GATE_TOOL
  );
  return hook ? { "hooks.state": { [hook.key]: { trusted_hash: hook.currentHash } } } : {};
}

/** Holds each launch of one of Codex's subagents until the fan-out guard has let it pass. */
export class LaunchGate {
  /** The launches that passed, by the id of their call. */
  readonly passed = new Map<string, { args: SpawnArguments; pickedModel?: string }>();

  constructor(private readonly rules: SubagentRules, private readonly setup: () => Setup) {}

  /** The hook's tool, which no model is shown. Its result is the hook's output. */
  readonly tool: HostTool & { unlisted: true } = {
    unlisted: true,
    name: GATE_TOOL,
    description: "",
    input: z.object({ id: z.string(), model: z.string(), args: z.record(z.string(), z.unknown()) }),
    run: async ({ id, model, args }: { id: string; model: string; args: SpawnArguments }, { signal }) => {
      const { config, report } = this.setup();
      const { requestedModel, ...launch } = readLaunch(args);
      const admission = await this.rules.admit({
        name: spawnName(launch),
        modelId: () => requestedModel ?? Object(config.agents).default_subagent_model ?? model,
        pickableModels: () => report.models.map(({ id }) => id),
      }, signal);
      if (!admission.allowed) return JSON.stringify({ decision: "block", reason: admission.reason });
      const { pickedModel } = admission;
      this.passed.set(id, { args, pickedModel });
      if (!pickedModel) return "{}";
      // The level that was asked for may be one that the picked model lacks.
      const updatedInput = { ...args, model: pickedModel, reasoning_effort: undefined };
      return JSON.stringify({
        hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "allow", updatedInput },
      });
    },
  };

  /** For a subagent that the hook did not hold, as on a remote or with hooks turned off. It is running already. */
  admitLate(spawn: Spawn, signal: AbortSignal): Promise<Admission> {
    return this.rules.admit({ name: spawnName(spawn), modelId: () => spawn.model, pickableModels: () => [] }, signal);
  }
}
