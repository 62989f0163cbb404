import type { Admission, OpenOptions } from "../harness.ts";
import { inEnglish } from "../run_tool.ts";
import type { Setup } from "./catalog.ts";
import type { HeldCall, Hook } from "./hooks.ts";
import { type Spawn, spawnName } from "./items.ts";
import { readLaunch, type SpawnArguments } from "./subagent_record.ts";

/** Holds each launch of one of Codex's subagents until the fan-out guard has let it pass. */
export class LaunchGate {
  /** The launches that passed, by the id of their call. */
  readonly passed = new Map<string, { args: SpawnArguments; pickedModel?: string }>();
  readonly hook: Hook = { name: "admit_subagent", matcher: "spawn_agent$", run: (call) => this.#admit(call) };

  constructor(private readonly options: Pick<OpenOptions, "subagents" | "gate">, private readonly setup: () => Setup) {}

  /** For a subagent that the hook did not hold, as on a remote or with hooks turned off. It is running already. */
  admitLate(spawn: Spawn, signal: AbortSignal): Promise<Admission> {
    return this.options.subagents.admit({
      name: spawnName(spawn),
      modelId: () => spawn.model,
      pickableModels: () => [],
    }, signal);
  }

  async #admit({ id, model, args, signal }: HeldCall): Promise<object> {
    const { config, report } = this.setup();
    const { requestedModel, ...launch } = readLaunch(args);
    const { gate } = this.options;
    const modelId: string = requestedModel ?? Object(config.agents).default_subagent_model ?? model;
    const barred = gate?.whyBarred(modelId);
    if (barred) return { decision: "block", reason: inEnglish(barred) };
    const admission = await this.options.subagents.admit({
      name: spawnName(launch),
      modelId: () => modelId,
      pickableModels: () => report.models.map(({ id }) => id).filter((id) => !gate?.whyBarred(id)),
    }, signal);
    if (!admission.allowed) return { decision: "block", reason: admission.reason };
    const { pickedModel } = admission;
    this.passed.set(id, { args, pickedModel });
    if (!pickedModel) return {};
    // The level that was asked for may be one that the picked model lacks.
    const updatedInput = { ...args, model: pickedModel, reasoning_effort: undefined };
    return { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "allow", updatedInput } };
  }
}
