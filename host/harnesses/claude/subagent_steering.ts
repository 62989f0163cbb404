import type { HookJSONOutput, PreToolUseHookInput } from "@anthropic-ai/claude-agent-sdk";
import pLimit from "p-limit";
import type { Delegation } from "../../protocol/delegation.ts";
import { type CatalogReport, isLevel } from "../../protocol/models.ts";
import type { Settings } from "../../protocol/settings.ts";
import { DEFAULT_SETTINGS } from "../../rules/default_settings.ts";
import { findModel, isSameType } from "../../rules/models.ts";
import type { Environment } from "../../store/place.ts";
import type { OpenOptions } from "../harness.ts";
import { withAgentFiles } from "./agent_files.ts";
import { type ClaudeCli, usersEnv } from "./claude_cli.ts";
import { chooseSubagent, HOOK_MODELS, type SubagentCase, type SubagentChoice } from "./subagent_choice.ts";
import { isForced, liveSubagentEnv } from "./subagent_env.ts";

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

const DEFAULT_TYPE = "general-purpose";
const FORK_REFUSAL = "Forks are off while the user forces a subagent model, because a fork always keeps the parent's " +
  "model. Start an ordinary subagent and put the context that it needs into its prompt.";

const refusal = (permissionDecisionReason?: string): HookJSONOutput => (
  { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason } }
);

/** Makes one CLI's subagents run on what the settings say, through its variables and the Agent hook. */
export class SubagentSteering {
  readonly #options: Pick<OpenOptions, "place" | "subagents">;
  readonly #cli: ClaudeCli;
  readonly #catalog: CatalogReport;
  readonly #oneAtATime = pLimit(1);
  readonly #decisions = new Map<string, Decision>();
  /** The settings that the CLI's variables match, which is what a launch must be judged by. A plain child has none. */
  #settings: Settings = DEFAULT_SETTINGS;
  #usersEnv: Environment = {};
  #sentEnv?: string;
  #lastStart = 0;

  constructor(options: Pick<OpenOptions, "place" | "subagents">, cli: ClaudeCli, catalog: CatalogReport) {
    this.#options = options;
    this.#cli = cli;
    this.#catalog = catalog;
  }

  /** Brings the CLI up to the current settings. Its next launch follows them. */
  apply(): Promise<void> {
    return this.#oneAtATime(async () => {
      const { place, subagents } = this.#options;
      const settings = subagents.settings?.();
      this.#usersEnv = usersEnv(place.remote ? {} : place.env, await this.#cli.settings());
      if (!settings) return;
      const env = liveSubagentEnv(settings, this.#catalog.models, this.#usersEnv);
      if (JSON.stringify(env) !== this.#sentEnv) await this.#cli.query.applyFlagSettings({ env });
      this.#sentEnv = JSON.stringify(env);
      this.#settings = settings;
    });
  }

  /** The Agent hook. */
  async beforeLaunch(input: PreToolUseHookInput, signal: AbortSignal): Promise<HookJSONOutput> {
    const call = input.tool_input as AgentCall;
    const request = { model: call.model, level: isLevel(call.effort) ? call.effort : undefined };
    const choose = (picked?: string): SubagentChoice =>
      chooseSubagent({ ...this.#caseOf(call.subagent_type, input.model), request, hooked: true, picked });
    const isBarredFork = (): boolean => choose().source === "fork" && isForced(this.#settings);

    await this.#upToDate();
    if (isBarredFork()) return refusal(FORK_REFUSAL);
    const admission = await this.#options.subagents.admit({
      name: call.description ?? DEFAULT_TYPE,
      modelId: () => {
        const { model } = choose();
        return model ? findModel(this.#catalog.models, model)?.resolvedId ?? model : input.model;
      },
      pickableModels: () => choose(HOOK_MODELS[0]).source === "fanOut" ? HOOK_MODELS : [],
    }, signal);
    if (!admission.allowed) return refusal(admission.reason);

    // The settings may have changed while a card was open.
    await this.#upToDate();
    if (isBarredFork()) return refusal(FORK_REFUSAL);
    const choice = choose(admission.pickedModel);
    this.#decisions.set(input.tool_use_id, { ...choice, requestedModel: call.model, startedAt: this.#now() });
    if (Object.keys(choice.rewrite).length === 0) return {};
    return { hookSpecificOutput: { hookEventName: "PreToolUse", updatedInput: { ...call, ...choice.rewrite } } };
  }

  /** What was decided for a launch that has just happened, or what applied to one that the hook never saw. */
  takeDecision(toolId: string, type: string | undefined, parent: Pick<Delegation, "modelId">): Decision {
    const decision = this.#decisions.get(toolId);
    this.#decisions.delete(toolId);
    return decision ??
      {
        ...chooseSubagent({ ...this.#caseOf(type, parent.modelId), request: {}, hooked: false }),
        startedAt: this.#now(),
      };
  }

  async #upToDate(): Promise<void> {
    await this.#oneAtATime(() => {});
    const settings = this.#options.subagents.settings?.();
    if (settings && settings !== this.#settings) await this.apply();
  }

  #now(): number {
    return this.#lastStart = Math.max(Date.now(), this.#lastStart + 1);
  }

  #caseOf(asked = DEFAULT_TYPE, parentModelId: string | undefined): Omit<SubagentCase, "request" | "hooked"> {
    const { models, agentTypes } = this.#catalog;
    const types = withAgentFiles(this.#options.place, agentTypes);
    const definition = types.find(({ name }) => name === asked) ?? types.find(({ name }) => isSameType(name, asked));
    const type = definition?.name ?? (isSameType(asked, "fork") ? "fork" : asked);
    return {
      settings: this.#settings,
      models,
      type,
      definition,
      parent: { modelId: parentModelId },
      usersEnv: this.#usersEnv,
    };
  }
}
