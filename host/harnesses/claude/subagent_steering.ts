import type { HookJSONOutput, PreToolUseHookInput } from "@anthropic-ai/claude-agent-sdk";
import type { Host } from "../../host.ts";
import type { Delegation } from "../../protocol/delegation.ts";
import { isLevel } from "../../protocol/models.ts";
import type { Settings } from "../../protocol/settings.ts";
import { findModel, isSameType } from "../../rules/models.ts";
import type { Session } from "../../sessions/session.ts";
import type { Environment } from "../../store/place.ts";
import { withAgentFiles } from "./agent_files.ts";
import { type ClaudeCli, usersEnv } from "./claude_cli.ts";
import { chooseSubagent, type SubagentCase, type SubagentChoice } from "./subagent_choice.ts";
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
  readonly #host: Host;
  readonly #session: Session;
  /** The settings that the CLI's variables match, which is what a launch must be judged by. */
  #settings: Settings;
  #usersEnv: Environment;
  #applying: Promise<void> = Promise.resolve();
  #sentEnv?: string;
  #lastStart = 0;
  readonly #decisions = new Map<string, Decision>();

  constructor(host: Host, session: Session, spawnedWith: Settings) {
    this.#host = host;
    this.#session = session;
    this.#settings = spawnedWith;
    this.#usersEnv = host.env;
    if (spawnedWith.subagentModel) this.#sentEnv = "";
  }

  /** Brings a running CLI up to the current settings. Its next launch follows them. */
  apply(cli: ClaudeCli): Promise<void> {
    const step = async (): Promise<void> => {
      const settings = this.#host.settings.values;
      this.#usersEnv = usersEnv(this.#host.env, await cli.settings());
      const env = liveSubagentEnv(settings, this.#host.catalog.current.models, this.#usersEnv);
      const isUntouched = this.#sentEnv === undefined && !settings.subagentModel;
      if (!isUntouched && JSON.stringify(env) !== this.#sentEnv) {
        await cli.query.applyFlagSettings({ env });
        this.#sentEnv = JSON.stringify(env);
      }
      this.#settings = settings;
    };
    const applied = this.#applying.then(step);
    this.#applying = applied.catch(() => {});
    return applied;
  }

  /** The Agent hook. */
  async beforeLaunch(input: PreToolUseHookInput, signal: AbortSignal): Promise<HookJSONOutput> {
    const call = input.tool_input as AgentCall;
    const request = { model: call.model, level: isLevel(call.effort) ? call.effort : undefined };
    const choose = (picked?: string): SubagentChoice =>
      chooseSubagent({ ...this.#launch(call.subagent_type, input.model), request, hooked: true, picked });

    await this.#applying;
    const { source, model } = choose();
    if (source === "fork" && isForced(this.#settings)) return refusal(FORK_REFUSAL);
    const modelId = model ? findModel(this.#host.catalog.current.models, model)?.resolvedId ?? model : input.model;
    const applicant = { name: call.description ?? DEFAULT_TYPE, modelId, fixedModel: source === "fork" };
    const admission = await this.#session.fanOut.admit(applicant, signal);
    if (!admission.allowed) return refusal(admission.reason);

    // Chosen again, since the settings may have changed while a card was open.
    await this.#applying;
    const choice = choose(admission.model);
    this.#decisions.set(input.tool_use_id, { ...choice, requestedModel: call.model, startedAt: this.#now() });
    if (Object.keys(choice.rewrite).length === 0) return {};
    return { hookSpecificOutput: { hookEventName: "PreToolUse", updatedInput: { ...call, ...choice.rewrite } } };
  }

  /** What was decided for a launch that has just happened, or what applied to one that the hook never saw. */
  takeDecision(toolId: string, type: string | undefined, parent: Delegation | undefined): Decision {
    const decision = this.#decisions.get(toolId);
    this.#decisions.delete(toolId);
    if (!decision) {
      const choice = chooseSubagent({ ...this.#launch(type, parent?.modelId), request: {}, hooked: false });
      return { ...choice, startedAt: this.#now() };
    }
    // While a model is forced, the CLI takes the orchestrator's wish out of the call before the hook sees it.
    const requestedModel = decision.requestedModel ?? this.#modelAsWritten(toolId, parent);
    const candidates = decision.candidates.map((each) =>
      each.source === "request" ? { ...each, model: requestedModel } : each
    );
    return { ...decision, requestedModel, candidates };
  }

  #modelAsWritten(toolId: string, caller: Delegation | undefined): string | undefined {
    const { items, delegateItems } = this.#session.view;
    const call = (caller ? delegateItems[caller.id] : items)?.findLast(({ id }) => id === toolId);
    return call?.kind === "tool" && typeof call.input.model === "string" ? call.input.model : undefined;
  }

  #now(): number {
    return this.#lastStart = Math.max(Date.now(), this.#lastStart + 1);
  }

  #launch(
    asked = DEFAULT_TYPE,
    parentModelId = this.#session.view.info.modelId,
  ): Omit<SubagentCase, "request" | "hooked"> {
    const { models, agentTypes } = this.#host.catalog.current;
    const types = withAgentFiles(this.#host, agentTypes);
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
