import type * as z from "zod/mini";
import type { Answer, Approval, ApprovalRequest, TrustRequest } from "../protocol/approvals.ts";
import type { Delegation, Usage } from "../protocol/delegation.ts";
import type { Capabilities } from "../protocol/harnesses.ts";
import type { Job, JobOutput } from "../protocol/jobs.ts";
import type {
  CatalogReport,
  HarnessId,
  Level,
  ModelEntry,
  PermissionMode,
  PreviewRow,
  ThinkingLevel,
} from "../protocol/models.ts";
import type { AlwaysRule } from "../protocol/permissions.ts";
import type { Problem } from "../protocol/problem.ts";
import type { Prompt } from "../protocol/prompt.ts";
import type { ConversationEvent, SessionInfo, TurnOutcome } from "../protocol/session.ts";
import type { RewindPreview } from "../protocol/session_commands.ts";
import type { Settings } from "../protocol/settings.ts";
import type { Plan } from "../protocol/usage.ts";
import type { Place, Program } from "./process/program.ts";
import type { Transcripts } from "./transcripts.ts";
import type { UsageLog } from "./usage_log.ts";

/** What the registry lists: the harnesses that one adapter makes of the settings. It must load and start nothing. */
export type Adapter = (settings: Settings) => Harness[];

/** A coding-agent CLI. Nothing above this interface knows its wire format, or which one it is. */
export interface Harness extends Program {
  id: HarnessId;
  /** What the panel calls the agent, as in "Ask Claude". */
  agentName: string;
  /** Who gets the conversation; absent where only the agent's own config knows. */
  vendor?: string;
  capabilities: Capabilities;
  /** Whether an agent of this harness can be held to one of Claude Code's deny rules. */
  carries(denyRule: string): boolean;
  /**
   * What the CLI reports of itself. It calls no model and runs none of the folder's code.
   * @throws {DockError} If the CLI is missing, signed out or silent.
   */
  catalog(place: Place, signal?: AbortSignal): Promise<CatalogReport>;
  /**
   * Starts a process with one conversation, ready for a message. It calls no model.
   * @throws {DockError} If the CLI is missing, signed out or silent, or cannot resume. No process is left then.
   */
  open(options: OpenOptions): Promise<Agent>;
  /** What the folder's own config would have this harness run. Nothing where the user's config trusts the folder. */
  folderCode?(place: Place): Promise<TrustRequest["entries"]>;
  /** The files in which its config allows calls without asking. */
  ruleFiles?(place: Place): Promise<RuleFile[]>;
  /** Absent where the harness keeps nothing that can be read. */
  transcripts?(): Promise<Transcripts>;
  /** Absent where its files do not say what it has spent. */
  usageLog?(): Promise<UsageLog>;
  /** For a harness with the capability `subagentSettings`. */
  probe?(place: Place, signal?: AbortSignal): Promise<Probe>;
}

/** One of a harness's own config files, which need not exist. Rules are in Claude Code's notation. */
export interface RuleFile {
  path: string;
  /** @throws {DockError} If it cannot be read. */
  read(): string[];
  /** @throws {DockError} If it cannot be read or written; it is then left as it was. */
  remove(rule: string): void;
}

/** What a person asks for. */
export interface Choice {
  /** An alias or id; empty to leave it to the harness. */
  model: string;
  /** Absent for the model's own default. The adapter clamps it to what the model has. */
  level?: Level;
}

/** What the model API gets, as the harness itself reports it. What it cannot tell yet is absent. */
export interface Selection {
  modelId?: string;
  thinkingLevel?: ThinkingLevel;
  /** The catalog's entry for that model, hidden ones included. */
  entry?: ModelEntry;
  contextWindow?: number;
  permissionMode?: PermissionMode;
  /** From `select`: a turn that is under way gets this level too, not only the next one. */
  isLevelImmediate?: boolean;
  /** What must be asked for from now on to get this again, as when an alias has come to mean another model. */
  pinned?: Partial<Choice>;
}

export interface SelectionPatch {
  model?: string;
  /** `null` goes back to the model's own default. */
  level?: Level | null;
  permissionMode?: PermissionMode;
}

/** A tool that the host offers a model. It is always loaded and needs no permission prompt. */
export interface HostTool {
  name: string;
  description: string;
  input: z.ZodMiniObject;
  /** Gets arguments that passed `input`, and the id of the call's item. A thrown error becomes an error result. */
  run(args: never, call: { toolId?: string; signal: AbortSignal }): Promise<string> | string;
}

export type McpServers = Record<string, { command: string; args: string[] }>;

/** One launch, or one call that launches several, on its way past the fan-out guard. */
export interface Applicant {
  name: string;
  /** What it would run on under the settings of this moment. */
  modelId(): string | undefined;
  /** Whether a model picked on the card could be delivered, under the settings of this moment. */
  pickableModels(): string[];
}

export type Admission = { allowed: true; pickedModel?: string } | { allowed: false; reason: string };

/** How the agents that a harness starts inside itself are governed. */
export interface SubagentRules {
  /** The subagent settings now. Absent for a plain child, whose subagents run as its harness decides. */
  settings?(): Settings;
  /** Waits for the fan-out guard. Every launch passes it before its first request. */
  admit(applicant: Applicant, signal: AbortSignal): Promise<Admission>;
  /** The records from before this process, since a subagent can be continued. */
  earlier: Delegation[];
}

/** A model request that is about to start. */
export interface NextRequest {
  /** Absent where the harness does not tell. */
  modelId?: string;
  /** The subagent that makes it. */
  delegationId?: string;
  /** The harness is not waiting for the answer, so only stopping it at once can keep the request from starting. */
  cannotWait?: true;
}

/** Holds an agent and its subagents to the budgets and to the policy's barred models. */
export interface RequestGate {
  /** The policy's own entries, for a harness that can enforce such a list. */
  deniedModels(): string[];
  whyBarred(model: string): Problem | undefined;
  /** Whether a budget is set, and so whether `admit` is worth any wait for the figures of the last request. */
  isMetered(): boolean;
  /**
   * Awaited before each request, as far as the harness can hold one, and after the `request` event of the one before.
   * On false the request must not start. The host has then begun to stop whoever would make it, and says why.
   */
  admit(request: NextRequest, signal: AbortSignal): Promise<boolean>;
}

export interface AskOptions {
  delegate?: Approval["delegate"];
  /** Aborting withdraws the request, which then counts as denied. */
  signal?: AbortSignal;
}

/** A tool call that is about to run. Name, id and input are those of its item. */
export interface ToolCall {
  tool: string;
  toolId?: string;
  input?: Record<string, unknown>;
  delegationId?: string;
}

export interface OpenOptions {
  place: Place;
  /** A child is no session of the project: it is not stored, asks no questions and cannot leave its mode. */
  role: "session" | "child";
  /** The id for a new conversation, where the harness lets the caller choose. */
  newId?: string;
  /** Goes on with a conversation. Where `choice` leaves model or level open, it keeps what it `ranOn`. */
  resume?: {
    nativeId: string;
    ranOn: Pick<Selection, "modelId" | "thinkingLevel">;
    /** Those that the user has stopped, which must not come back with the conversation. */
    stoppedWakeUps?: Pick<Job, "id" | "label">[];
  };
  choice: Choice;
  /** The agent gets no more than these. With no mode, the harness's own config decides where it has a say. */
  rights: { permissionMode?: PermissionMode; denyRules: string[] };
  /** The folders that it may work in besides its own, as they are now. */
  folders?(): string[];
  /** Whether anyone can answer a card. */
  attended: boolean;
  /** Added to the system prompt. */
  instructions: string[];
  tools: HostTool[];
  mcpServers: McpServers;
  subagents: SubagentRules;
  gate?: RequestGate;
  ask(request: ApprovalRequest, options: AskOptions): Promise<Answer>;
  /** Awaited before each tool call, a subagent's too, by a harness that can hold one. */
  beforeTool?(call: ToolCall): Promise<void>;
  /** Aborting ends the start, or the agent. */
  signal: AbortSignal;
}

/** What starts a turn. Only what a person typed may expand a mention or run a command; all else stays plain text. */
export interface Message extends Prompt {
  /** Who wrote `text`. Attachments are never typed. */
  author: "user" | "host";
  /** The host's own words, which the model gets first. See `host_text.ts`. */
  context?: string;
  /** Unless a model answers it, the next message's context has this one's history again, and quotes this one too. */
  isQuotedIfUnanswered?: true;
}

/** One model request, or one turn of a harness that reports no finer. A later one with the same id replaces it. */
export interface ModelRequest {
  /** The id under which the harness's transcript has it too, where it has one. */
  id: string;
  modelId: string;
  thinkingLevel?: ThinkingLevel;
  usage: Usage;
  delegationId?: string;
}

/** Why a model API refuses, where the session does something about it. */
export type Refusal = "signIn" | "rateLimit";

export interface TurnEnd {
  outcome: TurnOutcome;
  problem?: Problem;
  refusal?: Refusal;
}

/** All that comes up from an agent. A message is not echoed: its sender shows it. */
export type AgentEvent =
  | ConversationEvent
  /** For a turn that the agent begins by itself; it may be said of any other too. */
  | { type: "turn_started" }
  /** Exactly one for each message and each turn of the agent's own, unless the agent closes first. */
  | ({ type: "turn_ended" } & TurnEnd)
  /** The model API failed and is being tried again. A `context` event ends that. */
  | { type: "retrying"; problem: Problem; refusal?: Refusal }
  /** The model has answered the agent itself, or the conversation was compacted. */
  | { type: "context"; tokens?: number; window?: number }
  /** What the next request will carry has changed, or has become known, without a call of `select`. */
  | { type: "selection"; selection: Selection }
  /** The harness runs this turn on another model than its selection. That is nobody's choice, and is not kept. */
  | { type: "model_switched"; from: string; to: string }
  /** This process is no longer as it should be, and is to be replaced as soon as nothing runs in it. */
  | { type: "stale" }
  | { type: "request"; request: ModelRequest }
  /** The harness's own running totals by model id, with its cost. They may start again from less. */
  | { type: "totals"; totals: Record<string, Usage> }
  /** It runs under a subscription, which stands like this. */
  | { type: "plan"; plan: Omit<Plan, "at"> }
  /** A subagent's whole record. */
  | { type: "delegation"; delegation: Delegation }
  | { type: "work"; work: Work }
  /** A job's whole record. Its end may bring its last output. */
  | { type: "job"; job: Job; output?: JobOutput }
  | { type: "compacting"; isCompacting: boolean }
  /** The turn has taken a message from `steer`. */
  | { type: "steered"; messageId: string }
  | { type: "status"; status: Partial<Pick<SessionInfo, "title" | "rateLimit" | "mcpServers">> }
  | { type: "catalog"; catalog: Partial<CatalogReport> }
  /** The last event. With a problem, nobody asked for it. */
  | { type: "closed"; problem?: Problem };

/** What runs in an agent beside a turn. */
export type Work =
  | "none"
  /** Nothing but its own clearing up after a turn, which may lead straight to another. */
  | "finishing"
  /** A subagent. */
  | "active"
  /** Something that needs no model, such as a server that it started or a wake-up that is not due yet. */
  | "background";

/** One open conversation in a harness's process. The presence of an optional method is the capability. */
export interface Agent {
  /** The harness's own id for the conversation. */
  readonly nativeId: string;
  /** The process that the harness's store names as the conversation's holder. */
  readonly pid?: number;
  /** Whether it awaits `beforeTool` before every call that can write. */
  readonly holdsTools?: boolean;
  /** What it reported as it started. */
  readonly catalog: CatalogReport;
  /** What its first request will carry. */
  readonly selection: Selection;
  readonly events: AsyncIterable<AgentEvent>;
  /** Starts a turn. It is called only between turns, and a failure comes as that turn's end. */
  send(message: Message): void;
  /** Ends the turn as `stopped`. */
  interrupt(): Promise<void>;
  /**
   * Gives what the next turn will carry, or "restart" where only a new process takes the change. It calls no model.
   * @throws {DockError} If the harness refuses; nothing has changed then.
   */
  select(patch: SelectionPatch): Promise<Selection | "restart">;
  /** Resolves once the process has gone. */
  close(): Promise<void>;
  /**
   * Makes sure, just before a message, that it will run as selected.
   * @throws {DockError} If it would not.
   */
  prepare?(): Promise<void>;
  /** The deny rules in force, from the harness's own config too, in Claude Code's notation. */
  denyRules?(): Promise<string[]>;
  /** What "Always" has granted until this process ends. */
  grants?(): Promise<string[]>;
  /** Gives up one of its `grants`, or a rule that has left its file. Where that takes a new process, it goes `stale`. */
  revoke?(rule: AlwaysRule): Promise<void>;
  /** Takes up a change of its `folders`. */
  applyFolders?(): Promise<void>;
  /** The paths of the instruction files that it has loaded. */
  memoryFiles?(): Promise<string[]>;
  /** Offers a message to the running turn. Unless `steered` comes before that turn's end, the model never gets it. */
  steer?(message: Message): Promise<void>;
  jobOutput?(jobId: string): Promise<JobOutput>;
  stopJob?(jobId: string): Promise<void>;
  stopSubagent?(record: Delegation): Promise<void>;
  /** Takes up changed subagent settings for its next launch. */
  applySubagentSettings?(): Promise<void>;
  reconnectMcp?(name: string): Promise<void>;
  /** Puts back the files from before a prompt or, as a dry run, says which those are. */
  rewindFiles?(promptId: string, options: { dryRun: boolean }): Promise<RewindPreview & { error?: string }>;
}

/** A setting or variable of the user's that has a say in model or level. */
export interface ModelOverride {
  name: string;
  value: string;
  source: string;
}

/** A process that only answers questions: it gets no prompt, calls no model and runs none of the folder's code. */
export interface Probe {
  catalog: CatalogReport;
  overrides: ModelOverride[];
  /** What this version of the CLI cannot do. */
  problems: Problem[];
  contextWindow(model: string): Promise<number>;
  /** What each agent type would run on under this parent, if the orchestrator asked for `request`. */
  previewSubagents(
    settings: Settings,
    parent: Choice,
    request?: { model?: string },
    whyBarred?: RequestGate["whyBarred"],
  ): Promise<PreviewRow[]>;
  close(): Promise<void>;
}
