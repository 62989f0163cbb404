import process from "node:process";
import type {
  Options,
  Query,
  SDKControlInitializeResponse,
  SDKUserMessage,
  Settings,
} from "@anthropic-ai/claude-agent-sdk";
import {
  type CatalogReport,
  isLevel,
  type ModelEntry,
  type PermissionMode,
  type ThinkingLevel,
} from "../../protocol/models.ts";
import type { Environment } from "../../store/place.ts";
import type { Supervisor } from "../process/supervisor.ts";
import { offeredCommands } from "./commands.ts";
import { HOOK_MODELS } from "./subagent_choice.ts";

// The SDK's warnings are advice for programmers, and would land among the errors on a command's stderr.
process.removeAllListeners("warning");

/** The reply to `get_settings`, which the SDK's types leave out. */
export interface AppliedSettings {
  effective: Settings;
  sources: { source: string; settings: Settings }[];
  applied: { model: string; effort: string | null };
}

export type StartReport = SDKControlInitializeResponse & { current_permission_mode?: PermissionMode; pid?: number };

export interface Effective {
  modelId: string;
  thinkingLevel: ThinkingLevel;
}

export function modelEntries({ models }: Pick<StartReport, "models">): ModelEntry[] {
  return models.map(({ value, displayName, description, resolvedModel, supportedEffortLevels = [] }) => ({
    id: value,
    displayName,
    description,
    resolvedId: resolvedModel,
    // The CLI says so only once it runs in that mode.
    ...value === "haiku" && { plansWith: "sonnet" },
    levels: supportedEffortLevels.filter(isLevel),
  }));
}

export function isSignedIn({ account }: Pick<StartReport, "account">): boolean {
  const present = (source?: string): boolean => !!source && source !== "none";
  const otherProvider = (account.apiProvider ?? "firstParty") !== "firstParty";
  return otherProvider ||
    [account.tokenSource, account.apiKeySource, account.email, account.subscriptionType].some(present);
}

export function catalogReport(start: StartReport): CatalogReport {
  return {
    models: modelEntries(start),
    agentTypes: start.agents.map(({ name, description, model }) => ({ name, description, model })),
    commands: offeredCommands(start.commands),
    hookModels: HOOK_MODELS,
    signedIn: isSignedIn(start),
    cliVersion: start.claude_code_version,
  };
}

/** A suffix such as `[1m]` picks a context window; the API gets the id without it. */
export function apiModelId(model: string): string {
  return model.replace(/\[\w+\]$/, "");
}

export function selectionOf({ applied }: AppliedSettings): Effective {
  return { modelId: apiModelId(applied.model), thinkingLevel: isLevel(applied.effort) ? applied.effort : "omit" };
}

/** The variables as the user set them: their environment, under their Claude Code settings, without our flags. */
export function usersEnv(env: Environment, { sources }: Pick<AppliedSettings, "sources">): Environment {
  const layers = sources.filter(({ source }) => source !== "flagSettings").map(({ settings }) => settings.env);
  return Object.assign({}, env, ...layers);
}

/** One Claude Code process under the Agent SDK, with its input held open. */
export interface ClaudeCli {
  query: Query;
  start: StartReport;
  send(message: SDKUserMessage): void;
  settings(): Promise<AppliedSettings>;
}

/**
 * The process may be on another machine. So `env` holds only what is to be added there, and no option may name a
 * local file.
 * @param mayBeHeld Whether a hook may be holding a request. A closed input would let that request go.
 */
export async function startClaude(
  supervisor: Supervisor,
  options: Options & { env: Environment },
  mayBeHeld?: () => boolean,
): Promise<ClaudeCli> {
  // Loaded only here, on first use: the SDK is large, and its licence keeps it out of our bundle.
  const sdk = await import("@anthropic-ai/claude-agent-sdk/core");
  const { readable, writable } = new TransformStream<SDKUserMessage, SDKUserMessage>();
  const input = writable.getWriter();
  const query = sdk.query({
    prompt: readable,
    options: {
      // Works with every CLI version; neither holds a secret.
      settingsDelivery: "argv",
      mcpServersDelivery: "argv",
      ...options,
      // The SDK would put an interpreter before a script's path; ours is started as it was found.
      pathToClaudeCodeExecutable: "claude",
      spawnClaudeCodeProcess: ({ args, env }) => supervisor.start({ args, env: env as Environment }),
    },
  });
  const close = (): void => query.close();
  supervisor.over.addEventListener("abort", () => mayBeHeld?.() ? supervisor.gone.then(close) : close());
  return {
    query,
    start: await query.initializationResult(),
    // A CLI that has gone is noticed where its output ends.
    send: (message) => void input.write(message).catch(() => {}),
    settings: () => (query as Query & { getSettings(): Promise<AppliedSettings> }).getSettings(),
  };
}
