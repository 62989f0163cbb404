import type { Answer, PermissionRequest } from "../protocol/approvals.ts";
import type { Usage } from "../protocol/delegation.ts";
import type { Level, ModelEntry, PermissionMode, ThinkingLevel } from "../protocol/models.ts";
import type { Problem } from "../protocol/problem.ts";
import type { ConversationEvent, TurnOutcome } from "../protocol/session.ts";
import type { Remote } from "../protocol/settings.ts";
import type { Environment } from "../store/place.ts";
import type { SubagentSteering } from "./claude/subagent_steering.ts";

/** A harness that is a program of its own. */
export type CliId = "claude" | "codex" | "gemini";

/** Where a harness runs. */
export interface Place {
  /** The working folder on this machine; unused with a remote, which has its own. */
  cwd: string;
  env: Environment;
  /** The CLI that the user configured on this machine; empty to look for it. */
  configuredPath: string;
  remote?: Remote;
}

export interface AgentOptions {
  place: Place;
  prompt: string;
  /** Empty for no override of any kind. */
  model: string;
  /** A Built-in child, which gets its model as a session does. */
  builtin?: boolean;
  /** The variables that steer a Built-in child's own subagents as the session's are steered. */
  subagentEnv?: Environment;
  /** Likewise, what has the last word on each of its subagents' launches. */
  steering?: Pick<SubagentSteering, "beforeLaunch">;
  /** Picks the level once the model that will run is known. `off` or nothing sends none. */
  chooseLevel(model: ModelEntry | undefined): Level | undefined;
  /** The parent's mode and deny rules: the agent gets no more rights than these. */
  permissionMode: PermissionMode;
  denyRules: string[];
  /** Aborting stops the agent. */
  signal: AbortSignal;
  onEvent(event: ConversationEvent): void;
  /** What the model API really gets, each time more of it is known. First called once the agent has started. */
  onSelection(selection: { modelId?: string; thinkingLevel?: ThinkingLevel; warning?: Problem }): void;
  /** The total so far. */
  onUsage(usage: Usage): void;
  ask(request: PermissionRequest, signal: AbortSignal): Promise<Answer>;
}

export interface AgentReport {
  outcome: TurnOutcome;
  /** The last reply. */
  text: string;
  failure?: Problem;
}

/** A coding-agent CLI. Nothing above this interface knows its wire format. */
export interface Harness {
  id: CliId;
  /**
   * The models that the CLI reports there, with no model call.
   * @throws {DockError} If it is missing, signed out or silent.
   */
  models(place: Place): Promise<ModelEntry[]>;
  /** Runs one task to its end and leaves no process behind. A failure is a report, never a rejection. */
  run(options: AgentOptions): Promise<AgentReport>;
}
