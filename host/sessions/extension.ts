import type { AgentEvent, HostTool, McpServers, Message, NextRequest, ToolCall } from "../harnesses/harness.ts";
import type { Approval, PermissionRequest } from "../protocol/approvals.ts";
import type { HarnessId } from "../protocol/models.ts";
import type { Problem } from "../protocol/problem.ts";
import type { SessionEvent } from "../protocol/session.ts";
import type { RewindPreview } from "../protocol/session_commands.ts";

/** Which agent an event comes from: the session's own, or one of its children. */
export interface AgentSource {
  harness: HarnessId;
  nativeId: string;
  /** The child's delegation id. */
  childId?: string;
}

export type SessionRequest = NextRequest & Omit<AgentSource, "nativeId">;

/** Why work may not go on, and whose: the session's turn, one delegate, or the turn and every delegate. */
export interface Halt {
  problem?: Problem;
  whom: "turn" | "all" | { delegationId: string };
}

export interface RewindOptions {
  dryRun: boolean;
  /** The conversation goes back too, so the model will not remember the edits. */
  withConversation?: boolean;
}

export type FilesRewound = RewindPreview & { notRestored?: string[] };

/** The host's words for the model. `sent` is called once they have gone. */
export interface ContextNote {
  text: string;
  sent(): void;
}

/** What a feature adds to one session. The first three are read at each start of an agent. */
export interface SessionExtension {
  systemPrompt?(): string | undefined;
  tools?(): HostTool[];
  mcpServers?(): McpServers;
  /** Adds to a permission card before it is shown. */
  amendPermission?(
    request: PermissionRequest,
    delegate: Approval["delegate"],
  ): Promise<PermissionRequest> | PermissionRequest;
  /** Awaited once, after the session's view has been restored and before anyone sees it. */
  opened?(): Promise<void> | void;
  onEvent?(event: SessionEvent): void;
  onAgentEvent?(event: AgentEvent, source: AgentSource): void;
  /** Awaited before an agent is started or readied for a message. The session still takes commands meanwhile. */
  beforeStart?(message: Message, signal: AbortSignal): Promise<void> | void;
  /** Awaited before each model request, as far as a harness can hold one. */
  beforeRequest?(request: SessionRequest, signal: AbortSignal): Promise<Halt | undefined>;
  /** Whether `beforeRequest` goes by what has been spent. */
  isMetered?(): boolean;
  /** Awaited before a message goes to the agent. Throwing puts it back in the draft. */
  beforeTurn?(message: Message, signal: AbortSignal): Promise<void> | void;
  /** What is to go ahead of this message. */
  context?(message: Message): ContextNote | undefined;
  /** Awaited before each tool call of the session or of a delegate, on a harness that can hold one. */
  beforeTool?(call: ToolCall): Promise<void> | void;
  /** Awaited after a person has allowed a call, before its agent hears of that. */
  afterAllow?(): Promise<void> | void;
  /** Puts back the files from before a prompt. Gives nothing to leave that to the agent. */
  rewindFiles?(promptId: string, options: RewindOptions): Promise<FilesRewound | undefined>;
  /** These files of its worktree now hold conflict markers against the same paths in `otherFolder`. */
  conflictsMarked?(paths: string[], otherFolder: string): Promise<void>;
  /** Stops a delegation if it is this feature's own, and says whether it was. */
  stopDelegation?(delegationId: string): Promise<boolean>;
  close?(): Promise<void> | void;
}
