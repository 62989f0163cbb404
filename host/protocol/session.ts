import type { Approval } from "./approvals.ts";
import type { RunConfig } from "./children.ts";
import type { Delegation, Usage } from "./delegation.ts";
import type { Item, ToolResult } from "./items.ts";
import type { Job } from "./jobs.ts";
import type { HarnessId, Level, PermissionMode, ThinkingLevel } from "./models.ts";
import type { Problem } from "./problem.ts";
import type { Draft, Prompt } from "./prompt.ts";

export interface McpServerState {
  name: string;
  status: "connected" | "failed" | "needs-auth" | "pending" | "disabled";
  error?: string;
}

export interface RateLimit {
  status: "allowed" | "warning" | "rejected";
  /** Milliseconds since the epoch. */
  resetsAt?: number;
  /** The plan's limit is reached, and requests go on as paid extra usage. */
  isOnExtraUsage?: true;
}

/** All that is true of a session apart from its conversation. */
export interface SessionInfo {
  id: string;
  harness: HarnessId;
  /** Set where it works in another folder than the project's, such as a worktree. */
  folder?: string;
  /** Set where that is a worktree which the host made. */
  worktree?: { id: string; branch: string; isGone?: true };
  /** Empty until the first prompt. */
  title: string;
  /** True until the first prompt. */
  isNew: boolean;
  connection: "none" | "connecting" | "connected";
  /** Whether the session's own turn is running; delegates may run while it is not. */
  running: boolean;
  /** The picker's value: an alias or id, or empty for the CLI's own default. */
  model: string;
  /** What the model API gets, once known. */
  modelId?: string;
  /** The picker's value; absent for the model's own default. */
  chosenLevel?: Level;
  /** What the model API gets, once known. */
  thinkingLevel?: ThinkingLevel;
  /** What was chosen during this turn and runs only from the next. The two above stay what this turn gets. */
  nextTurn?: { modelId?: string; thinkingLevel?: ThinkingLevel };
  permissionMode: PermissionMode;
  /** A changed setting waits for the turn and its delegates to end. */
  reconnectPending: boolean;
  /** Accepted prompts that have not gone to the CLI yet. */
  queue: Prompt[];
  /** The ids of those that are on their way into the running turn. */
  steering?: string[];
  /** The ids of those that wait for someone to finish editing them. */
  editing?: string[];
  /** What runs beside the turn and the delegates, and what has lately ended. */
  jobs?: Job[];
  isCompacting?: true;
  /** How often the host has put prompts back into the draft. */
  draftReturns?: number;
  /** All that followed from the last typed prompt, by model id; emptied by a model switch. */
  lastTurnUsage: Record<string, Usage>;
  /** The whole session by model id, subagents included and children left out. */
  spend: Record<string, Usage>;
  /** The same of its children, once one has spent something. */
  childSpend?: Record<string, Usage>;
  context?: { tokens: number; window?: number };
  rateLimit?: RateLimit;
  /** The turn is being retried, or has failed, because a rate limit or a quota was hit. */
  isRateLimited?: true;
  mcpServers: McpServerState[];
  /** Why a budget or a policy has stopped any of its work since the last prompt. */
  haltedBy?: Problem;
  /** For each budget over it, or over a running delegate, of which 80% or more is spent. */
  budgetWarnings?: Problem[];
  /** What is wrong now, such as a retry, a crash or another writer. The next turn clears it. */
  problem?: Problem;
  /** Another process is writing this session, so only a fork can go on. */
  writtenElsewhere?: true;
  runConfig?: RunConfig;
}

export type TurnOutcome = "completed" | "stopped" | "failed";

/** A change to a conversation: the session's own, or that of the delegation named. */
export type ConversationEvent =
  & { delegationId?: string }
  & (
    /** Adds the item, or replaces the one with its id. */
    | { type: "item"; item: Item }
    | { type: "item_removed"; itemId: string }
    | { type: "delta"; itemId: string; text: string }
    | { type: "tool_result"; itemId: string; result: ToolResult }
  );

/** All that a client learns about a session. */
export type SessionEvent =
  | ConversationEvent
  | { type: "info"; info: SessionInfo }
  | { type: "draft"; draft: Draft; /** The page that typed it, which needs no echo. */ author?: string }
  /** The draft's text alone has changed. Only a client that asked for `lean` events gets this in place of `draft`. */
  | { type: "draft_text"; text: string; author?: string }
  | { type: "approval"; approval: Approval }
  | { type: "approval_closed"; approvalId: string }
  | { type: "delegation"; delegation: Delegation }
  | { type: "turn_started" }
  | { type: "turn_ended"; outcome: TurnOutcome }
  /** The conversation was rewound, or went on elsewhere: these items replace all that a client holds. */
  | { type: "reloaded"; items: Item[]; before?: string }
  /** The tab goes on under another id, as after `/clear`. */
  | { type: "replaced"; sessionId: string };

/** A session as its events leave it. */
export interface SessionView {
  info: SessionInfo;
  draft: Draft;
  /** The conversation's end; `history.page` gives what lies `before`. */
  items: Item[];
  before?: string;
  approvals: Approval[];
  /** Flat, in launch order. */
  delegations: Delegation[];
  /** The conversations of delegates, by delegation id; `delegation.transcript` gives those not here. */
  delegateItems: Record<string, Item[]>;
}

export interface SessionTab {
  id: string;
  title: string;
  activity: "idle" | "running" | "waiting";
  /** The labels of the jobs that run in the background. They leave `activity` idle, and end with the tab. */
  jobs?: string[];
  /** A turn ended since a page last called `session.seen`. */
  unread: boolean;
  /** That of its worktree. */
  branch?: string;
}
