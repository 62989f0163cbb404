// The parts of `codex app-server generate-ts` that the adapter reads.

export interface CodexModel {
  id: string;
  displayName: string;
  description: string;
  hidden: boolean;
  isDefault: boolean;
  defaultReasoningEffort: string;
  supportedReasoningEfforts: { reasoningEffort: string }[];
}

export interface FileChange {
  path: string;
  kind: { type: "add" | "delete" } | { type: "update"; move_path: string | null };
  /** The whole text of an added or deleted file; hunks otherwise. */
  diff: string;
}

export type ThreadItem =
  & { id: string }
  & (
    | { type: "agentMessage"; text: string }
    | { type: "reasoning"; summary: string[] }
    | { type: "commandExecution"; command: string; status: string; aggregatedOutput: string | null }
    | { type: "fileChange"; changes: FileChange[]; status: string }
    | {
      type: "mcpToolCall";
      server: string;
      tool: string;
      status: string;
      arguments: Record<string, unknown> | null;
      result: { content: { text?: string }[] } | null;
      error: { message: string } | null;
    }
    | { type: "webSearch"; query: string }
    | { type: "subAgentActivity"; kind: string; agentPath: string; model: string | null }
    | { type: "contextCompaction" }
  );

export interface TurnError {
  message: string;
  codexErrorInfo: string | Record<string, { httpStatusCode?: number | null }> | null;
}

export interface Turn {
  status: "completed" | "interrupted" | "failed";
  error: TurnError | null;
}

export interface TokenUsage {
  /** Includes the cached tokens. */
  inputTokens: number;
  cachedInputTokens: number;
  outputTokens: number;
}

type Notice<Method, Params> = { method: Method; params: Params & { threadId: string } };

export type Notification =
  | Notice<"item/started" | "item/completed", { item: ThreadItem }>
  | Notice<"item/agentMessage/delta" | "item/reasoning/summaryTextDelta", { itemId: string; delta: string }>
  | Notice<"thread/tokenUsage/updated", { tokenUsage: { total: TokenUsage } }>
  | Notice<"model/rerouted", { fromModel: string; toModel: string }>
  | Notice<"error", { error: TurnError; willRetry: boolean }>
  | Notice<"turn/completed", { turn: Turn }>;

export interface ApprovalParams {
  itemId: string;
  reason?: string | null;
  command?: string | null;
  cwd?: string | null;
  /** A folder that accepting would open for the rest of the run. */
  grantRoot?: string | null;
}

export interface ElicitationParams {
  serverName: string;
  message: string;
  _meta: { codex_approval_kind?: string; tool_params?: Record<string, unknown> } | null;
}

export interface StartedThread {
  thread: { id: string };
  model: string;
  reasoningEffort: string | null;
}
