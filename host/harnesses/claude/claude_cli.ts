import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { createRequire } from "node:module";
import process from "node:process";
import { stripVTControlCharacters } from "node:util";
import type {
  Options,
  Query,
  SDKControlInitializeResponse,
  SDKUserMessage,
  Settings,
} from "@anthropic-ai/claude-agent-sdk";
import { isLevel, type ModelEntry, type PermissionMode, type ThinkingLevel } from "../../protocol/models.ts";
import { DockError, dockError, type Problem, problem } from "../../protocol/problem.ts";
import type { CatalogReport } from "../../sessions/catalog_service.ts";
import type { Environment } from "../../store/place.ts";
import { type CliCommand, findCli } from "../process/find_cli.ts";
import { endProcess, spawnGuarded } from "../process/guarded_process.ts";

// The SDK's warnings are advice for programmers, and would land among the errors on a command's stderr.
process.removeAllListeners("warning");

const START_SECONDS = 60;
const STDERR_TAIL = 600;

/** The reply to `get_settings`, which the SDK's types leave out. */
export interface AppliedSettings {
  effective: Settings;
  sources: { source: string; settings: Settings }[];
  applied: { model: string; effort: string | null };
}

export type StartReport = SDKControlInitializeResponse & { current_permission_mode?: PermissionMode; pid?: number };

export interface Selection {
  modelId: string;
  thinkingLevel: ThinkingLevel;
}

function bundledCli(): string | undefined {
  const { platform, arch } = process;
  try {
    const sdk = createRequire(import.meta.url).resolve("@anthropic-ai/claude-agent-sdk");
    return createRequire(sdk).resolve(
      `@anthropic-ai/claude-agent-sdk-${platform}-${arch}/claude${platform === "win32" ? ".exe" : ""}`,
    );
  } catch {
    return undefined;
  }
}

/** The configured CLI, else the user's own, else the one that came with the SDK. */
export function findClaude(configuredPath: string, env: Environment): CliCommand {
  return findCli("claude", { configuredPath, env, fallback: bundledCli });
}

export function modelEntries({ models }: Pick<StartReport, "models">): ModelEntry[] {
  return models.map(({ value, displayName, description, resolvedModel, supportedEffortLevels = [] }) => (
    { id: value, displayName, description, resolvedId: resolvedModel, levels: supportedEffortLevels.filter(isLevel) }
  ));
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
    commands: start.commands.filter(({ name }) => !name.startsWith("__"))
      .map(({ name, description, argumentHint }) => ({ name, description, argumentHint })),
    signedIn: isSignedIn(start),
    cliVersion: start.claude_code_version,
  };
}

/** A suffix such as `[1m]` picks a context window; the API gets the id without it. */
export function apiModelId(model: string): string {
  return model.replace(/\[\w+\]$/, "");
}

export function selectionOf({ applied }: AppliedSettings): Selection {
  return { modelId: apiModelId(applied.model), thinkingLevel: isLevel(applied.effort) ? applied.effort : "omit" };
}

/** The variables as the user set them: their environment, under their Claude Code settings, without our flags. */
export function usersEnv(env: Environment, { sources }: Pick<AppliedSettings, "sources">): Environment {
  const layers = sources.filter(({ source }) => source !== "flagSettings").map(({ settings }) => settings.env);
  return Object.assign({}, env, ...layers);
}

/** One Claude Code process under the Agent SDK, with its input held open. */
export class ClaudeCli {
  readonly query: Query;
  readonly #input: WritableStreamDefaultWriter<SDKUserMessage>;
  #process?: ChildProcessWithoutNullStreams;
  #reportedPid?: number;
  #stderr = "";

  /** The SDK is loaded only here, on first use: it is large, and its licence keeps it out of our bundle. */
  static async spawn(configuredPath: string, options: Options & { env: Environment }): Promise<ClaudeCli> {
    const command = findClaude(configuredPath, options.env);
    const { query } = await import("@anthropic-ai/claude-agent-sdk/core");
    return new ClaudeCli(query, command, options);
  }

  private constructor(
    query: typeof import("@anthropic-ai/claude-agent-sdk").query,
    command: CliCommand,
    options: Options,
  ) {
    const { readable, writable } = new TransformStream<SDKUserMessage, SDKUserMessage>();
    this.#input = writable.getWriter();
    this.query = query({
      prompt: readable,
      options: {
        // Works with every CLI version; neither holds a secret.
        settingsDelivery: "argv",
        mcpServersDelivery: "argv",
        ...options,
        env: command.env,
        // The SDK would put an interpreter before a script's path; ours is started as it was found.
        pathToClaudeCodeExecutable: "claude",
        spawnClaudeCodeProcess: ({ args, cwd, env }) => {
          this.#process = spawnGuarded(command.program, [...command.args, ...args], { cwd, env: env as Environment });
          this.#process.stderr?.setEncoding("utf8").on(
            "data",
            (text) => this.#stderr = (this.#stderr + text).slice(-STDERR_TAIL),
          );
          return this.#process;
        },
      },
    });
  }

  /** Claude Code's own process, which is not the one that we started where that is a wrapper. */
  get pid(): number | undefined {
    return this.#reportedPid ?? this.#process?.pid;
  }

  /** @throws {DockError} If the CLI ends or stays silent; no process is left then. */
  async started(signal: AbortSignal): Promise<StartReport> {
    const deadline = AbortSignal.timeout(START_SECONDS * 1000);
    const givenUp = AbortSignal.any([deadline, signal]);
    const end = (): void => void this.close();
    givenUp.addEventListener("abort", end);
    try {
      givenUp.throwIfAborted();
      const report: StartReport = await this.query.initializationResult();
      this.#reportedPid = report.pid;
      return report;
    } catch (error) {
      await this.close();
      throw deadline.aborted ? dockError("cliSilent", START_SECONDS) : new DockError(this.crash(error));
    } finally {
      givenUp.removeEventListener("abort", end);
    }
  }

  send(message: SDKUserMessage): void {
    // A CLI that has gone is noticed where its output ends.
    this.#input.write(message).catch(() => {});
  }

  settings(): Promise<AppliedSettings> {
    return (this.query as Query & { getSettings(): Promise<AppliedSettings> }).getSettings();
  }

  /** Why the CLI ended, in its own last words where it left any. */
  crash(error: unknown): Problem {
    const detail = stripVTControlCharacters(this.#stderr).trim() || (error instanceof Error ? error.message : "exit");
    return problem("cliCrashed", detail);
  }

  async close(): Promise<void> {
    this.query.close();
    if (this.#process) await endProcess(this.#process);
  }
}
