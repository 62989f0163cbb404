import { client, type ClientContext } from "@agentclientprotocol/sdk";
import type { Usage } from "../../protocol/delegation.ts";
import { isLevel, type ThinkingLevel } from "../../protocol/models.ts";
import { type DockError, dockError, problem } from "../../protocol/problem.ts";
import { type Conversation, runAgent, signedOut } from "../agent_run.ts";
import { supervise, type Supervisor } from "../supervise_task.ts";
import type { AgentOptions, Harness, Place } from "../task_harness.ts";
import { CODEX_DEFAULT, connect, listModels, toCatalog, toEntry } from "./app_server.ts";
import { answerApprovals } from "./approvals.ts";
import { toItems } from "./items.ts";
import type { FileChange, Notification, StartedThread, TokenUsage, Turn, TurnError } from "./protocol.ts";
import { remoteHomeSetup } from "./remote_home.ts";
import { threadRights, turnRights } from "./sandbox.ts";

const args = ["app-server"];

interface Thread {
  id: string;
  modelId: string;
  thinkingLevel?: ThinkingLevel;
  /** What the turn has to say for those two to hold. */
  overrides: { model?: string; effort?: string };
}

async function startThread(server: ClientContext, options: AgentOptions): Promise<Thread> {
  const { place, model } = options;
  const [models, { account, requiresOpenaiAuth }] = await Promise.all([
    listModels(server),
    server.request<{ account: unknown; requiresOpenaiAuth: boolean }>("account/read", {}),
  ]);
  if (requiresOpenaiAuth && !account) throw signedOut("codex", place);

  const wanted = model === CODEX_DEFAULT ? models.find(({ isDefault }) => isDefault)?.id : model;
  const started = await server.request<StartedThread>("thread/start", {
    ...threadRights(options.permissionMode, options.denyRules),
    ...wanted && !place.remote && { model: wanted },
  });
  const modelId = wanted || started.model;
  const known = models.find(({ id }) => id === modelId);
  const chosen = options.chooseLevel(known && toEntry(known));
  const effort = chosen === "off" ? undefined : chosen;
  const sent = effort ?? started.reasoningEffort ?? known?.defaultReasoningEffort;
  return {
    id: started.thread.id,
    modelId,
    // A level outside our scale stays unknown.
    thinkingLevel: isLevel(sent) ? sent : !sent ? "omit" : sent === "none" ? "off" : undefined,
    // A profile or a project's own config can outrank the key in a remote run's config.toml.
    overrides: { effort, model: modelId === started.model ? undefined : modelId },
  };
}

function usageOf(totals: TokenUsage[]): Usage {
  const sum = (key: keyof TokenUsage): number => totals.reduce((total, each) => total + each[key], 0);
  const cacheReadTokens = sum("cachedInputTokens");
  const inputTokens = sum("inputTokens") - cacheReadTokens;
  return { inputTokens, outputTokens: sum("outputTokens"), cacheReadTokens, cacheWriteTokens: 0 };
}

function failureOf(error: TurnError | null, place: Place): DockError {
  const info = error?.codexErrorInfo ?? "";
  const refused = info === "unauthorized" || Object.values(info).some((each) => each?.httpStatusCode === 401);
  return refused ? signedOut("codex", place) : dockError("harnessFailed", "Codex", error?.message ?? "interrupted");
}

async function runTask(options: AgentOptions, supervisor: Supervisor, conversation: Conversation): Promise<void> {
  const { place, model } = options;
  const turn = Promise.withResolvers<Turn>();
  const patches = new Map<string, FileChange[]>();
  const usageByThread = new Map<string, TokenUsage>();
  let thread: Thread | undefined = undefined;

  function receive({ method, params }: Notification): void {
    // Codex's own subagents share the connection. Their requests and spending count; their words do not.
    if (method === "item/started" && params.item.type === "fileChange") {
      patches.set(params.item.id, params.item.changes);
    }
    if (method === "thread/tokenUsage/updated") {
      options.onUsage(usageOf([...usageByThread.set(params.threadId, params.tokenUsage.total).values()]));
    }
    if (!thread || params?.threadId !== thread.id) return;
    switch (method) {
      case "item/started":
      case "item/completed":
        return toItems(params.item, method === "item/completed").forEach((item) => conversation.put(item));
      case "item/agentMessage/delta":
      case "item/reasoning/summaryTextDelta":
        return conversation.emit({ type: "delta", itemId: params.itemId, text: params.delta });
      case "model/rerouted": {
        const warning = problem("harnessChangedModel", "Codex", params.fromModel, params.toModel);
        return options.onSelection({ modelId: params.toModel, thinkingLevel: thread.thinkingLevel, warning });
      }
      case "error":
        return params.willRetry ? conversation.retrying("codex", params.error.message) : undefined;
      case "turn/completed":
        return turn.resolve(params.turn);
    }
  }

  const app = client().onNotification("*", (notification) => receive(notification as Notification));
  answerApprovals(app, options, patches, supervisor.over);
  const remoteSetup = place.remote && model
    ? await remoteHomeSetup(place.remote, place.env, model, supervisor.over)
    : undefined;
  const server = await connect(app, supervisor.start({ args, remoteSetup }));
  thread = await startThread(server, options);
  options.onSelection({ modelId: thread.modelId, thinkingLevel: thread.thinkingLevel });
  await server.request("turn/start", {
    threadId: thread.id,
    input: [{ type: "text", text: options.prompt }],
    ...thread.overrides,
    ...turnRights(options.permissionMode),
  });
  supervisor.ready();
  const { status, error } = await turn.promise;
  if (status !== "completed") throw failureOf(error, place);
}

export const codexHarness: Harness = {
  id: "codex",
  models: (place) =>
    supervise("codex", { place }, async ({ start }) => {
      return toCatalog(await listModels(await connect(client(), start({ args }))));
    }),
  run: (options) => runAgent("codex", options, (supervisor, log) => runTask(options, supervisor, log)),
};
