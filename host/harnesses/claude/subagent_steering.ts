import type { HookJSONOutput, PreToolUseHookInput } from "@anthropic-ai/claude-agent-sdk";
import pLimit from "p-limit";
import { type CatalogReport, isLevel } from "../../protocol/models.ts";
import type { Settings } from "../../protocol/settings.ts";
import { DEFAULT_SETTINGS } from "../../rules/default_settings.ts";
import { findModel, isSameType } from "../../rules/models.ts";
import type { Environment } from "../../store/place.ts";
import type { OpenOptions } from "../harness.ts";
import { AgentTypes } from "./agent_types.ts";
import { apiModelId, type ClaudeCli, usersEnv } from "./claude_cli.ts";
import { inEnglish } from "../run_tool.ts";
import { chooseSubagent, HOOK_MODELS, inFamily, type SubagentCase, type SubagentChoice } from "./subagent_choice.ts";
import { isForced, liveSubagentEnv, MODEL_VARIABLE } from "./subagent_env.ts";

interface AgentCall {
  description?: string;
  subagent_type?: string;
  model?: string;
  effort?: string;
}

export interface Decision extends SubagentChoice {
  requestedModel?: string;
  /** Strictly rising, so that it orders launches that the CLI announces out of turn. */
  startedAt: number;
}

export interface Explainer {
  /** Set where the launch's own say cannot change it. */
  settledModelId?: string;
  explain(modelId?: string): Decision;
}

export const DEFAULT_TYPE = "general-purpose";
const FORK_REFUSAL = "Forks are off while the user forces a subagent model, because a fork always keeps the parent's " +
  "model. Start an ordinary subagent and put the context that it needs into its prompt.";

const refusal = (permissionDecisionReason?: string): HookJSONOutput => (
  { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason } }
);

/** Makes one CLI's subagents run on what the settings say, through its variables and the Agent hook. */
export class SubagentSteering {
  readonly #options: Pick<OpenOptions, "place" | "subagents" | "gate">;
  readonly #cli: ClaudeCli;
  readonly #catalog: CatalogReport;
  readonly #types: AgentTypes;
  readonly #oneAtATime = pLimit(1);
  readonly #decisions = new Map<string, Decision>();
  /** The settings that the CLI's variables match, which is what a launch must be judged by. A plain child has none. */
  #settings: Settings = DEFAULT_SETTINGS;
  #usersEnv: Environment = {};
  #sentEnv?: string;
  #lastStart = 0;

  constructor(options: Pick<OpenOptions, "place" | "subagents" | "gate">, cli: ClaudeCli, catalog: CatalogReport) {
    this.#options = options;
    this.#cli = cli;
    this.#catalog = catalog;
    this.#types = new AgentTypes(cli, options.place);
  }

  /** Brings the CLI up to the current settings and agent files. Its next launch follows them. */
  apply(): Promise<void> {
    return this.#oneAtATime(async () => {
      const { place, subagents } = this.#options;
      const settings = subagents.settings?.();
      this.#usersEnv = usersEnv(place.remote ? {} : place.env, await this.#cli.settings());
      await this.#types.refresh();
      if (!settings) return;
      const env = liveSubagentEnv(settings, this.#catalog.models, this.#usersEnv);
      // Forced with no model, subagents run on their parent's.
      if (this.#options.gate?.whyBarred(env[MODEL_VARIABLE]!)) env[MODEL_VARIABLE] = "";
      if (JSON.stringify(env) !== this.#sentEnv) await this.#cli.query.applyFlagSettings({ env });
      this.#sentEnv = JSON.stringify(env);
      this.#settings = settings;
    });
  }

  /** The same, where either has changed. */
  async upToDate(): Promise<void> {
    await this.#oneAtATime(() => this.#types.refresh());
    const settings = this.#options.subagents.settings?.();
    if (settings && settings !== this.#settings) await this.apply();
  }

  /** The Agent hook. */
  async beforeLaunch(input: PreToolUseHookInput, signal: AbortSignal): Promise<HookJSONOutput> {
    const call = input.tool_input as AgentCall;
    const request = { model: call.model, level: isLevel(call.effort) ? call.effort : undefined };
    const choose = (picked?: string): SubagentChoice =>
      chooseSubagent({ ...this.#caseOf(call.subagent_type, input.model), request, hooked: true, picked });
    const isBarredFork = (): boolean => choose().source === "fork" && isForced(this.#settings);

    await this.upToDate();
    if (isBarredFork()) return refusal(FORK_REFUSAL);
    const barred = choose().candidates.find(({ source }) => source === "request")?.note;
    if (barred) return refusal(inEnglish(barred));
    const admission = await this.#options.subagents.admit({
      name: call.description ?? DEFAULT_TYPE,
      modelId: () => this.#modelIdOf(choose(), input.model),
      pickableModels: () => HOOK_MODELS.filter((model) => choose(model).source === "fanOut"),
    }, signal);
    if (!admission.allowed) return refusal(admission.reason);

    // The settings may have changed while a card was open.
    await this.upToDate();
    if (isBarredFork()) return refusal(FORK_REFUSAL);
    const choice = choose(admission.pickedModel);
    this.#decisions.set(input.tool_use_id, { ...choice, requestedModel: call.model, startedAt: this.#now() });
    if (Object.keys(choice.rewrite).length === 0) return {};
    return { hookSpecificOutput: { hookEventName: "PreToolUse", updatedInput: { ...call, ...choice.rewrite } } };
  }

  /** What was decided for a launch that has just happened; nothing for one that the Agent hook never saw. */
  takeDecision(toolId: string | undefined): Decision | undefined {
    const decision = this.#decisions.get(toolId ?? "");
    this.#decisions.delete(toolId ?? "");
    return decision;
  }

  /**
   * Why a launch that the Agent hook never saw runs on its model, under the settings of this moment. The CLI does not
   * say whether a workflow's script or a skill's file named one, so a model that nothing else accounts for is theirs.
   */
  explainer(type: string, parentModelId: string | undefined, namedBy: "request" | "agentFile"): Explainer {
    const launch = { ...this.#caseOf(type, parentModelId), request: {}, hooked: false };
    const unnamed = chooseSubagent(launch);
    const expected = this.#modelIdOf(unnamed, parentModelId);
    const startedAt = this.#now();
    const isSettled = unnamed.source === "force";
    return {
      settledModelId: isSettled ? expected : undefined,
      explain(model = expected) {
        if (isSettled || model === expected) return { ...unnamed, startedAt };
        const named = namedBy === "request" ? { request: { model } } : { definition: { model, custom: true } };
        return { ...chooseSubagent({ ...launch, ...named }), startedAt };
      },
    };
  }

  /** Holds an agent whose model is settled before the guard. The CLI takes no refusal here, so it is stopped instead. */
  async admitStarted(
    { agentId, name, modelId }: { agentId: string; name: string; modelId?: string },
    signal: AbortSignal,
  ): Promise<"allowed" | "denied" | "withdrawn"> {
    const applicant = { name, modelId: () => modelId, pickableModels: () => [] };
    if ((await this.#options.subagents.admit(applicant, signal)).allowed) return "allowed";
    const verdict = signal.aborted ? "withdrawn" : "denied";
    // An agent or a CLI that has gone needs no stopping.
    await this.#cli.query.stopTask(agentId).catch(() => {});
    return verdict;
  }

  #modelIdOf({ model }: SubagentChoice, parentModelId: string | undefined): string | undefined {
    if (!model) return parentModelId;
    const { models } = this.#catalog;
    // A CLI that runs on a model's full id may list that in place of the alias.
    const entry = findModel(models, model) ?? models.find(({ resolvedId }) => inFamily(resolvedId, model));
    return apiModelId(entry?.resolvedId ?? model);
  }

  #now(): number {
    return this.#lastStart = Math.max(Date.now(), this.#lastStart + 1);
  }

  #caseOf(asked = DEFAULT_TYPE, parentModelId: string | undefined): Omit<SubagentCase, "request" | "hooked"> {
    const { models } = this.#catalog;
    const types = this.#types.all;
    const definition = types.find(({ name }) => name === asked) ?? types.find(({ name }) => isSameType(name, asked));
    const type = definition?.name ?? (isSameType(asked, "fork") ? "fork" : asked);
    return {
      settings: this.#settings,
      models,
      type,
      definition,
      parent: { modelId: parentModelId },
      usersEnv: this.#usersEnv,
      whyBarred: this.#options.gate?.whyBarred,
    };
  }
}
