import {
  type ActiveSession,
  client,
  type ClientApp,
  type ClientContext,
  type PromptResponse,
  PROTOCOL_VERSION,
  RequestError,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
} from "@agentclientprotocol/sdk";
import { dockError, problem } from "../../protocol/problem.ts";
import { type Conversation, runAgent, signedOut } from "../agent_run.ts";
import { permits } from "../permission_gate.ts";
import { messageStream } from "../process/json_rpc.ts";
import { runRemote } from "../process/remote_commands.ts";
import type { CliStart } from "../process/running_cli.ts";
import { supervise, type Supervisor } from "../supervise_task.ts";
import type { AgentOptions, Harness, Place } from "../task_harness.ts";
import { policyFor } from "./policy.ts";
import { announcesRetry, applyUpdate, callOf } from "./updates.ts";

/** What Gemini CLI adds to ACP's replies. */
interface Models {
  currentModelId: string;
  availableModels: { modelId: string; name: string; description?: string }[];
}
interface Spending {
  usage?: { inputTokens: number; outputTokens: number; cachedReadTokens?: number; thoughtTokens?: number };
  _meta?: { quota?: { model_usage?: { model: string }[] } };
}

const AUTH_REQUIRED = -32000;

const isAlias = (model: string): boolean => /^(auto(-.*)?|pro|flash|flash-lite)$/.test(model);

async function openSession(
  app: ClientApp,
  place: Place,
  { start, over }: Supervisor,
  file?: CliStart["file"],
): Promise<{ agent: ClientContext; session: ActiveSession; models?: Models }> {
  // Without the variable it starts a second copy of itself, which costs time and 145 MB.
  const process = start({ args: ["--acp", "--approval-mode=default"], env: { GEMINI_CLI_NO_RELAUNCH: "true" }, file });
  const { agent } = app.connect(messageStream(process));
  const [cwd] = await Promise.all([
    place.remote ? runRemote(place.remote, place.env, 'printf %s "$PWD"', over) : place.cwd,
    agent.request("initialize", { protocolVersion: PROTOCOL_VERSION, clientCapabilities: {} }),
  ]);
  const session = await agent.buildSession(cwd).start();
  return { agent, session, models: (session.newSessionResponse as { models?: Models }).models };
}

function rethrowRefusal(error: unknown, place: Place): never {
  if (!(error instanceof RequestError)) throw error;
  if (error.code === AUTH_REQUIRED || error.code === 401) throw signedOut("gemini", place);
  const details = (error.data as { details?: string } | undefined)?.details;
  throw dockError("harnessFailed", "Gemini CLI", details ?? error.message);
}

async function answer(
  options: AgentOptions,
  { toolCall, options: choices }: RequestPermissionRequest,
  signal: AbortSignal,
): Promise<RequestPermissionResponse> {
  const { name, input } = callOf(toolCall);
  const edits = toolCall.content?.flatMap((each) => each.type === "diff" ? [each.path] : []);
  const kind = await permits(options, { tool: name, input, edits }, signal) ? "allow_once" : "reject_once";
  const choice = choices.find((each) => each.kind === kind);
  return { outcome: choice ? { outcome: "selected", optionId: choice.optionId } : { outcome: "cancelled" } };
}

async function runPrompt(session: ActiveSession, prompt: string, conversation: Conversation): Promise<PromptResponse> {
  // Gemini CLI would run such a task as one of its own commands, which no policy covers.
  const text = /^\s*[/$]/.test(prompt) ? `Task: ${prompt}` : prompt;
  // The queue of updates also carries the reply, or the failure, after all that came before it.
  session.prompt(text).catch(() => {});
  let isRetrying = false;
  while (true) {
    const message = await session.nextUpdate();
    // It also reports a normal end when it has given up on a broken stream. Only a whole reply brings a token count.
    if (message.kind === "stop" && isRetrying) throw dockError("harnessGaveUp", "Gemini CLI");
    if (message.kind === "stop") return message.response;
    if (announcesRetry(message.update)) isRetrying = true;
    if (message.update.sessionUpdate === "usage_update") isRetrying = false;
    applyUpdate(conversation, message.update);
  }
}

async function runTask(options: AgentOptions, supervisor: Supervisor, conversation: Conversation): Promise<void> {
  const app = client().onRequest(
    "session/request_permission",
    ({ params }) => answer(options, params, supervisor.over),
  );
  const content = policyFor(options.permissionMode, options.denyRules);
  const policy = { option: "--admin-policy", name: "policy.toml", content };
  const { agent, session, models } = await openSession(app, options.place, supervisor, policy);
  if (options.model) await agent.request("session/set_model", { sessionId: session.sessionId, modelId: options.model });
  supervisor.ready();

  // Under `auto` or another alias, only the reply says which model ran.
  const selected = options.model || models?.currentModelId;
  const expected = selected && !isAlias(selected) ? selected : undefined;
  options.onSelection({ modelId: expected, thinkingLevel: "omit" });

  const response = await runPrompt(session, options.prompt, conversation);
  const { usage, _meta } = response as Spending;
  // It books a task's first call to the model that ran, and later calls to the selection, whatever that became.
  const ran = _meta?.quota?.model_usage?.findLast(({ model }) => model !== expected && !isAlias(model))?.model;
  if (ran) {
    const warning = expected ? problem("harnessChangedModel", "Gemini CLI", expected, ran) : undefined;
    options.onSelection({ modelId: ran, thinkingLevel: "omit", warning });
  }
  if (usage) {
    const cacheReadTokens = usage.cachedReadTokens ?? 0;
    const outputTokens = usage.outputTokens + (usage.thoughtTokens ?? 0);
    const inputTokens = usage.inputTokens - cacheReadTokens;
    options.onUsage({ inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens: 0 });
  }
  if (response.stopReason !== "end_turn") throw dockError("harnessFailed", "Gemini CLI", response.stopReason);
}

export const geminiHarness: Harness = {
  id: "gemini",
  models: (place) =>
    supervise("gemini", { place }, async (supervisor) => {
      const { models } = await openSession(client(), place, supervisor).catch((error) => rethrowRefusal(error, place));
      return (models?.availableModels ?? []).map(({ modelId, name, description }) => ({
        id: modelId,
        displayName: name,
        description,
        levels: [],
      }));
    }),
  run: (options) =>
    runAgent("gemini", options, (supervisor, conversation) => {
      return runTask(options, supervisor, conversation).catch((error) => rethrowRefusal(error, options.place));
    }),
};
