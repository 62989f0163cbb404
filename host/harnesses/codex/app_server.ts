import type { ChildProcessWithoutNullStreams } from "node:child_process";
import type { AnyMessage, ClientApp, ClientContext } from "@agentclientprotocol/sdk";
import { isLevel, type ModelEntry } from "../../protocol/models.ts";
import { messageStream } from "../process/json_rpc.ts";
import type { CodexModel } from "./protocol.ts";

/** The catalog entry for Codex's own default, whatever the user's config says. Never sent as a name. */
export const CODEX_DEFAULT = "default";

/** Greets `codex app-server`. It speaks JSON-RPC without the version field, so ACP's client serves once that is added. */
export async function connect(app: ClientApp, process: ChildProcessWithoutNullStreams): Promise<ClientContext> {
  const { readable, writable } = messageStream(process);
  const versioned = new TransformStream<AnyMessage, AnyMessage>({
    transform: (message, controller) => controller.enqueue({ ...message, jsonrpc: "2.0" }),
  });
  const server = app.connect({ writable, readable: readable.pipeThrough(versioned) }).agent;
  await server.request<unknown, unknown>("initialize", { clientInfo: { name: "agent-dock", version: "1" } });
  await server.notify("initialized");
  return server;
}

export async function listModels(server: ClientContext): Promise<CodexModel[]> {
  const models: CodexModel[] = [];
  let cursor: string | null = null;
  do {
    const page: { data: CodexModel[]; nextCursor: string | null } = await server.request("model/list", {
      cursor,
      includeHidden: true,
    });
    models.push(...page.data);
    cursor = page.nextCursor;
  } while (cursor);
  return models;
}

export function toEntry(model: CodexModel): ModelEntry {
  const { id, displayName, description, defaultReasoningEffort: level } = model;
  const levels = model.supportedReasoningEfforts.map(({ reasoningEffort }) => reasoningEffort).filter(isLevel);
  return { id, displayName, description, levels, ...isLevel(level) && { defaultLevel: level } };
}

export function toCatalog(models: CodexModel[]): ModelEntry[] {
  const own = models.filter(({ isDefault }) => isDefault).map((model) => ({
    ...toEntry(model),
    id: CODEX_DEFAULT,
    displayName: `Codex default (${model.displayName})`,
    resolvedId: model.id,
  }));
  return [...own, ...models.filter(({ hidden }) => !hidden).map(toEntry)];
}
