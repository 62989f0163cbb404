import type { CanUseTool, EffortLevel, Options, SDKResultMessage } from "@anthropic-ai/claude-agent-sdk";
import type { Usage } from "../../protocol/delegation.ts";
import { dockError, problem } from "../../protocol/problem.ts";
import { findModel } from "../../rules/models.ts";
import type { Environment } from "../../store/place.ts";
import { type Conversation, runAgent, signedOut } from "../agent_run.ts";
import { supervise, type Supervisor } from "../supervise_task.ts";
import type { AgentOptions, Harness } from "../task_harness.ts";
import { agentHook } from "./agent_hook.ts";
import { openQuery } from "./child_query.ts";
import { isSignedIn, modelEntries, selectionOf } from "./claude_cli.ts";
import { approvalRequest, permissionResult } from "./permissions.ts";
import { MessageMapper } from "./transcript/message_mapper.ts";

function childOptions(options: AgentOptions, over: AbortSignal): Options & { env: Environment } {
  const { model, permissionMode, denyRules } = options;
  // As a variable, the catalog's `default` entry would reach the API as a model's name.
  const asFlag = options.builtin || model === "default";
  const steering = { ...options.subagentEnv, ...model && !asFlag && { ANTHROPIC_MODEL: model } };
  const canUseTool: CanUseTool = async (tool, input, call) => {
    const request = approvalRequest(tool, input, call);
    if (request.kind !== "permission" || permissionMode === "plan") {
      return { behavior: "deny", message: "This is not allowed here. Put what you would do in your report." };
    }
    return permissionResult(await options.ask(request, AbortSignal.any([call.signal, over])), input, call);
  };
  return {
    // With nothing in the background, the first result is the last.
    env: { ...steering, CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1" },
    // The user's Claude Code settings beat the environment, and flag settings beat those.
    settings: { env: steering, permissions: { deny: denyRules }, useAutoModeDuringPlan: false },
    // In one word, so that a model that starts with a dash stays a value.
    extraArgs: model && asFlag ? { [`model=${model}`]: null } : {},
    permissionMode,
    allowDangerouslySkipPermissions: permissionMode === "bypassPermissions",
    // A child cannot leave its parent's mode, and has nobody to interview.
    disallowedTools: ["EnterPlanMode", "ExitPlanMode", "AskUserQuestion"],
    canUseTool,
    hooks: options.steering && agentHook(options.steering, over),
    systemPrompt: { type: "preset", preset: "claude_code" },
    settingSources: ["user", "project", "local"],
    includePartialMessages: true,
  };
}

function usageOf({ modelUsage, total_cost_usd }: SDKResultMessage): Usage {
  const models = Object.values(modelUsage);
  const sum = (count: (usage: typeof models[number]) => number): number =>
    models.reduce((total, usage) => total + count(usage), 0);
  return {
    inputTokens: sum((usage) => usage.inputTokens),
    outputTokens: sum((usage) => usage.outputTokens),
    cacheReadTokens: sum((usage) => usage.cacheReadInputTokens),
    cacheWriteTokens: sum((usage) => usage.cacheCreationInputTokens),
    costUsd: total_cost_usd,
  };
}

async function runTask(options: AgentOptions, supervisor: Supervisor, conversation: Conversation): Promise<void> {
  const { query, settings, send } = await openQuery(supervisor, childOptions(options, supervisor.over));
  const start = await query.initializationResult();
  if (!isSignedIn(start)) throw signedOut("claude", options.place);

  const models = modelEntries(start);
  const { applied } = await settings();
  const level = options.chooseLevel(findModel(models, applied.model.replace(/\[\w+\]$/, "")));
  if (level && level !== "off") await query.applyFlagSettings({ effortLevel: level as EffortLevel });
  const selection = selectionOf(await settings());
  supervisor.ready();
  options.onSelection(selection);
  send(options.prompt);

  const mapper = new MessageMapper();
  for await (const message of query) {
    // The child's own subagents show as its Agent calls.
    if ("parent_tool_use_id" in message && message.parent_tool_use_id) continue;
    for (const event of mapper.map(message)) conversation.emit(event);
    if (message.type === "system" && message.subtype === "api_retry") {
      // Asking again with the same key would take minutes to fail in the same way.
      if (message.error_status === 401 && message.attempt > 1) throw signedOut("claude", options.place);
      conversation.retrying("claude", String(message.error_status ?? message.error));
    }
    if ("fallback_model" in message && typeof message.fallback_model === "string") {
      const warning = problem("harnessChangedModel", "Claude Code", selection.modelId, message.fallback_model);
      // Nothing reports the level that the other model is sent.
      options.onSelection({ modelId: message.fallback_model, thinkingLevel: undefined, warning });
    }
    if (message.type !== "result") continue;
    options.onUsage(usageOf(message));
    if (!message.is_error) return;
    if (message.subtype !== "success") throw dockError("harnessFailed", "Claude Code", message.errors.join(" "));
    if (message.api_error_status === 401) throw signedOut("claude", options.place);
    throw dockError("harnessFailed", "Claude Code", message.result);
  }
  throw new Error("Its output ended before its result");
}

export const claudeHarness: Harness = {
  id: "claude",
  models: (place) =>
    supervise("claude", { place }, async (supervisor) => {
      // Listing models runs none of the folder's code.
      const { query } = await openQuery(supervisor, {
        env: {},
        settingSources: ["user"],
        settings: { disableAllHooks: true },
        strictMcpConfig: true,
      });
      return modelEntries(await query.initializationResult());
    }),
  run: (options) => runAgent("claude", options, (supervisor, log) => runTask(options, supervisor, log)),
};
