// Generated from codex-cli 0.177.3 by `deno run -A scripts/codex_types.ts`. Do not edit.

export type AbsolutePathBuf = string;
export type Account = { "type": "apiKey" } | { "type": "chatgpt" } | { "type": "amazonBedrock" } | { "type": "gcp" };
export type AccountRateLimitsUpdatedNotification = { rateLimits: RateLimitSnapshot };
export type AdditionalContextEntry = { value: string; kind: AdditionalContextKind; name?: string | null };
export type AdditionalContextKind = "untrusted" | "application";
export type AgentMessageDeltaNotification = { threadId: string; turnId: string; itemId: string; delta: string };
export type ApprovalsReviewer = "user" | "auto_review" | "guardian_subagent";
export type AskForApproval = "untrusted" | "on-request" | { "granular": { rules: boolean } } | "never";
export type AsyncUserInputQuestion = { title: string; options: Array<string> | null };
export type ClientInfo = { name: string; title: string | null; version: string };
export type CodexErrorInfo =
  | "contextWindowExceeded"
  | "sessionBudgetExceeded"
  | "usageLimitExceeded"
  | "apiKeySpendLimitExceeded"
  | "projectSpendLimitExceeded"
  | "organizationSpendLimitExceeded"
  | "rateLimitExceeded"
  | "flexUnavailable"
  | "serverOverloaded"
  | "modelNotFound"
  | "policyCapacityUnavailable"
  | "inferenceHookDenied"
  | "cyberPolicy"
  | "bioPolicy"
  | "misalignmentPolicyViolation"
  | "tooManyDenials"
  | { "httpConnectionFailed": { httpStatusCode: number | null } }
  | { "responseStreamConnectionFailed": { httpStatusCode: number | null } }
  | "internalServerError"
  | "unauthorized"
  | "badRequest"
  | "threadRollbackFailed"
  | "sandboxError"
  | { "responseStreamDisconnected": { httpStatusCode: number | null } }
  | { "responseTooManyFailedAttempts": { httpStatusCode: number | null } }
  | { "activeTurnNotSteerable": Record<never, never> }
  | "other"
  | string
  | { [key: string]: unknown };
export type CollabAgentTool =
  | "spawnAgent"
  | "sendInput"
  | "resumeAgent"
  | "wait"
  | "closeAgent"
  | "sendMessage"
  | "followupTask"
  | "interruptAgent"
  | "listAgents";
export type CollabAgentToolCallStatus = "inProgress" | "completed" | "failed" | "interrupted";
export type CollaborationMode = { mode: ModeKind; settings: Settings };
export type CommandExecutionApprovalDecision =
  | "accept"
  | "acceptForSession"
  | { "acceptWithExecpolicyAmendment": { execpolicy_amendment: ExecPolicyAmendment } }
  | { "applyNetworkPolicyAmendment": Record<never, never> }
  | "decline"
  | "cancel";
export type CommandExecutionApprovalKind = "command" | "humanCommand" | "writeStdin";
export type CommandExecutionOutputDeltaNotification = {
  threadId: string;
  turnId: string;
  itemId: string;
  delta: string;
};
export type CommandExecutionRequestApprovalParams = {
  kind: CommandExecutionApprovalKind;
  threadId: string;
  turnId: string;
  itemId: string;
  reason?: string | null;
  command?: string | null;
  cwd?: LegacyAppPathString | null;
  availableDecisions?: Array<CommandExecutionApprovalDecision> | null;
};
export type CommandExecutionRequestApprovalResponse = { decision: CommandExecutionApprovalDecision };
export type CommandExecutionSource = "agent" | "userShell" | "unifiedExecStartup" | "unifiedExecInteraction";
export type CommandExecutionStatus = "inProgress" | "completed" | "failed" | "declined";
export type Config = {
  model: string | null;
  review_model: string | null;
  model_context_window: bigint | null;
  approval_policy: AskForApproval | null;
  sandbox_mode: SandboxMode | null;
  web_search: WebSearchMode | null;
  tools: ToolsV2 | null;
  instructions: string | null;
  developer_instructions: string | null;
  model_reasoning_effort: ReasoningEffort | null;
  model_reasoning_summary: ReasoningSummary | null;
} & ({ [key in string]?: number | string | boolean | Array<JsonValue> | { [key in string]?: JsonValue } | null });
export type ConfigLayer = {
  name: ConfigLayerSource;
  version: string;
  config: JsonValue;
  disabledReason: string | null;
};
export type ConfigLayerSource =
  | { "type": "packagedDefaults"; file: AbsolutePathBuf }
  | { "type": "mdm"; key: string }
  | { "type": "system"; file: AbsolutePathBuf }
  | { "type": "enterpriseManaged"; id: string; name: string }
  | { "type": "user"; file: AbsolutePathBuf }
  | { "type": "project"; dotCodexFolder: AbsolutePathBuf }
  | { "type": "sessionFlags" }
  | { "type": "legacyManagedConfigTomlFromFile"; file: AbsolutePathBuf }
  | { "type": "legacyManagedConfigTomlFromMdm" };
export type ConfigReadParams = { includeLayers?: boolean; cwd?: string | null };
export type ConfigReadResponse = { config: Config; layers: Array<ConfigLayer> | null };
export type DynamicToolCallStatus = "inProgress" | "completed" | "failed";
export type ErrorNotification = { error: TurnError; willRetry: boolean; threadId: string; turnId: string };
export type ExecPolicyAmendment = Array<string>;
export type FileChangeApprovalDecision = "accept" | "acceptForSession" | "decline" | "cancel";
export type FileChangeRequestApprovalParams = {
  threadId: string;
  turnId: string;
  itemId: string;
  reason?: string | null;
  grantRoot?: string | null;
};
export type FileChangeRequestApprovalResponse = { decision: FileChangeApprovalDecision };
export type FileUpdateChange = { path: string; kind: PatchChangeKind; diff: string };
export type FunctionCallOutputBody = string | Array<FunctionCallOutputContentItem>;
export type FunctionCallOutputContentItem =
  | { "type": "input_text"; text: string }
  | { "type": "input_image" } & ({ image_url: string } | Record<never, never>)
  | { "type": "input_audio" } & (Record<never, never> | Record<never, never>)
  | { "type": "encrypted_content" };
export type GetAccountParams = Record<never, never>;
export type GetAccountResponse = { account: Account | null; requiresOpenaiAuth: boolean };
export type GrantedPermissionProfile = Record<never, never>;
export type HookErrorInfo = { path: string; message: string };
export type HookMetadata =
  & { key: string; matcher: string | null; source: HookSource; enabled: boolean; currentHash: string }
  & (
    | { command: string; async: boolean }
    | { server: string; tool: string }
    | Record<never, never>
    | Record<never, never>
  );
export type HookSource =
  | "system"
  | "user"
  | "project"
  | "mdm"
  | "sessionFlags"
  | "plugin"
  | "cloudRequirements"
  | "cloudManagedConfig"
  | "legacyManagedConfigFile"
  | "legacyManagedConfigMdm"
  | "unknown";
export type HooksListEntry = { cwd: string; hooks: Array<HookMetadata>; errors: Array<HookErrorInfo> };
export type HooksListParams = { threadId?: string | null };
export type HooksListResponse = { data: Array<HooksListEntry> };
export type ImageGenerationFailure = { "type": "usageLimitExceeded"; resetsAt: number | null };
export type ImageGenerationItem =
  & { id: string; status: string; failure: ImageGenerationFailure | null }
  & (Record<never, never> | { result: string });
export type InitializeCapabilities = { experimentalApi: boolean };
export type InitializeParams = { clientInfo: ClientInfo; capabilities: InitializeCapabilities | null };
export type InitializeResponse = { userAgent: string; codexHome: AbsolutePathBuf };
export type ItemCompletedNotification = { item: ThreadItem; threadId: string; turnId: string };
export type ItemStartedNotification = { item: ThreadItem; threadId: string; turnId: string };
export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]?: JsonValue } | null;
export type LegacyAppPathString = string;
export type McpServerElicitationAction = "accept" | "decline" | "cancel";
export type McpServerElicitationRequestParams =
  & { threadId: string; turnId: string | null; serverName: string }
  & (
    | { "mode": "openai/userVerification"; _meta: JsonValue | null; title: string; description: string }
    | { "mode": "form"; _meta: JsonValue | null; message: string }
    | { "mode": "openai/form"; _meta: JsonValue | null; message: string }
    | { "mode": "openaiForm"; _meta: JsonValue | null; message: string }
    | { "mode": "url"; _meta: JsonValue | null; message: string; url: string }
  );
export type McpServerElicitationRequestResponse = {
  action: McpServerElicitationAction;
  content: JsonValue | null;
  _meta: JsonValue | null;
};
export type McpServerStartupFailureReason = "reauthenticationRequired";
export type McpServerStartupState = "starting" | "ready" | "failed" | "cancelled";
export type McpServerStatusUpdatedNotification = {
  threadId: string | null;
  name: string;
  status: McpServerStartupState;
  error: string | null;
  failureReason: McpServerStartupFailureReason | null;
};
export type McpToolCallError = { message: string };
export type McpToolCallResult = { content: Array<JsonValue>; _meta: JsonValue | null };
export type McpToolCallStatus = "inProgress" | "completed" | "failed";
export type ModeKind = "plan" | "default";
export type Model = {
  id: string;
  model: string;
  displayName: string;
  description: string;
  hidden: boolean;
  supportedReasoningEfforts: Array<ReasoningEffortOption>;
  defaultReasoningEffort: ReasoningEffort;
  isDefault: boolean;
};
export type ModelListParams = { cursor?: string | null; limit?: number | null; includeHidden?: boolean | null };
export type ModelListResponse = { data: Array<Model>; nextCursor: string | null };
export type ModelRerouteReason = "highRiskCyberActivity";
export type ModelReroutedNotification = {
  threadId: string;
  turnId: string;
  fromModel: string;
  toModel: string;
  reason: ModelRerouteReason;
};
export type NetworkAccess = "restricted" | "enabled";
export type PatchApplyStatus = "inProgress" | "completed" | "failed" | "declined";
export type PatchChangeKind = { "type": "add" } | { "type": "delete" } | { "type": "update"; move_path: string | null };
export type PermissionGrantScope = "turn" | "session";
export type PermissionsRequestApprovalResponse = { permissions: GrantedPermissionProfile; scope: PermissionGrantScope };
export type Personality = "none" | "friendly" | "pragmatic";
export type RateLimitSnapshot = { primary: RateLimitWindow | null; secondary: RateLimitWindow | null };
export type RateLimitWindow = { usedPercent: number; resetsAt: number | null };
export type ReasoningEffort = string;
export type ReasoningEffortOption = { reasoningEffort: ReasoningEffort; description: string };
export type ReasoningSummary = "auto" | "concise" | "detailed" | "none";
export type ReasoningSummaryPartAddedNotification = { threadId: string; turnId: string; itemId: string };
export type ReasoningSummaryTextDeltaNotification = { threadId: string; turnId: string; itemId: string; delta: string };
export type ReviewStartParams = { threadId: string; target: ReviewTarget };
export type ReviewTarget = { "type": "uncommittedChanges" } | { "type": "baseBranch" } | {
  "type": "commit";
  title: string | null;
} | { "type": "custom"; instructions: string };
export type SandboxMode = "read-only" | "workspace-write" | "danger-full-access";
export type SandboxPolicy = { "type": "dangerFullAccess" } | { "type": "readOnly"; networkAccess: boolean } | {
  "type": "externalSandbox";
  networkAccess: NetworkAccess;
} | { "type": "workspaceWrite"; networkAccess: boolean };
export type SessionSource = "cli" | "vscode" | "exec" | "appServer" | { "custom": string } | {
  "subAgent": SubAgentSource;
} | "unknown";
export type Settings = {
  model: string;
  reasoning_effort: ReasoningEffort | null;
  developer_instructions: string | null;
};
export type SkillErrorInfo = { path: string; message: string };
export type SkillInterface = { displayName?: string };
export type SkillMetadata = {
  name: string;
  description: string;
  interface?: SkillInterface;
  path: LegacyAppPathString;
  scope: SkillScope;
  enabled: boolean;
};
export type SkillScope = "user" | "repo" | "system" | "admin";
export type SkillsChangedNotification = Record<string, never>;
export type SkillsListEntry = { cwd: string; skills: Array<SkillMetadata>; errors: Array<SkillErrorInfo> };
export type SkillsListParams = { forceReload?: boolean };
export type SkillsListResponse = { data: Array<SkillsListEntry> };
export type SleepItem = { id: string };
export type SubAgentActivityKind = "started" | "interacted" | "interrupted" | "completed";
export type SubAgentSource =
  | "review"
  | "compact"
  | { "thread_spawn": { parent_thread_id: ThreadId; agent_role: string | null } }
  | "memory_consolidation"
  | { "other": string };
export type Thread = {
  id: string;
  model: string | null;
  reasoningEffort: ReasoningEffort | null;
  updatedAt: number;
  status: ThreadStatus;
  path: string | null;
  cwd: AbsolutePathBuf;
  cliVersion: string;
  originator: string | null;
  source: SessionSource;
  name: string | null;
};
export type ThreadBackgroundTerminal = { itemId: string; processId: string; command: string; cwd: LegacyAppPathString };
export type ThreadBackgroundTerminalsListParams = { threadId: string; cursor?: string | null; limit?: number | null };
export type ThreadBackgroundTerminalsListResponse = {
  data: Array<ThreadBackgroundTerminal>;
  nextCursor: string | null;
};
export type ThreadBackgroundTerminalsTerminateParams = { threadId: string; processId: string };
export type ThreadCompactStartParams = { threadId: string };
export type ThreadForkParams = {
  threadId: string;
  beforeTurnId?: string | null;
  path?: string | null;
  model?: string | null;
  cwd?: string | null;
  approvalPolicy?: AskForApproval | null;
  approvalsReviewer?: ApprovalsReviewer | null;
  sandbox?: SandboxMode | null;
  permissions?: string | null;
  config?: { [key in string]?: JsonValue } | null;
  excludeTurns?: boolean;
  deferGoalContinuation?: boolean;
};
export type ThreadForkResponse = {
  thread: Thread;
  model: string;
  cwd: AbsolutePathBuf;
  instructionSources: Array<LegacyAppPathString>;
  approvalPolicy: AskForApproval;
  approvalsReviewer: ApprovalsReviewer;
  sandbox: SandboxPolicy;
  reasoningEffort: ReasoningEffort | null;
};
export type ThreadId = string;
export type ThreadInjectItemsParams = { threadId: string; items: Array<JsonValue> };
export type ThreadItem =
  & Record<never, never>
  & (
    | { "type": "userMessage"; id: string; clientId: string | null; content: Array<UserInput> }
    | { "type": "hookPrompt"; id: string }
    | { "type": "agentMessage"; id: string; text: string; questions: Array<AsyncUserInputQuestion> | null }
    | {
      "type": "functionCallOutput";
      id: string;
      name: string;
      namespace: string | null;
      output: FunctionCallOutputBody;
    }
    | { "type": "plan"; id: string; text: string }
    | { "type": "reasoning"; id: string; summary: Array<string>; content: Array<string> }
    | {
      "type": "commandExecution";
      id: string;
      command: string;
      cwd: LegacyAppPathString;
      processId: string | null;
      source: CommandExecutionSource;
      status: CommandExecutionStatus;
      aggregatedOutput: string | null;
    }
    | { "type": "fileChange"; id: string; changes: Array<FileUpdateChange>; status: PatchApplyStatus }
    | {
      "type": "mcpToolCall";
      id: string;
      server: string;
      tool: string;
      status: McpToolCallStatus;
      arguments: JsonValue;
      result: McpToolCallResult | null;
      error: McpToolCallError | null;
    }
    | {
      "type": "dynamicToolCall";
      id: string;
      namespace: string | null;
      tool: string;
      arguments: JsonValue;
      status: DynamicToolCallStatus;
    }
    | {
      "type": "collabAgentToolCall";
      id: string;
      tool: CollabAgentTool;
      status: CollabAgentToolCallStatus;
      receiverThreadIds: Array<string>;
      prompt: string | null;
      model: string | null;
      reasoningEffort: ReasoningEffort | null;
    }
    | {
      "type": "subAgentActivity";
      model: string | null;
      reasoningEffort: ReasoningEffort | null;
      id: string;
      kind: SubAgentActivityKind;
      agentThreadId: string;
      agentPath: string;
    }
    | { "type": "webSearch" } & WebSearchItem
    | { "type": "imageView"; id: string; path: LegacyAppPathString }
    | { "type": "sleep" } & SleepItem
    | { "type": "imageGeneration" } & ImageGenerationItem
    | { "type": "enteredReviewMode"; id: string; review: string }
    | { "type": "exitedReviewMode"; id: string; review: string }
    | { "type": "contextCompaction"; id: string }
  );
export type ThreadReadParams = { threadId: string };
export type ThreadReadResponse = { thread: Thread };
export type ThreadResumeParams = {
  threadId: string;
  path?: string | null;
  model?: string | null;
  cwd?: string | null;
  approvalPolicy?: AskForApproval | null;
  approvalsReviewer?: ApprovalsReviewer | null;
  sandbox?: SandboxMode | null;
  permissions?: string | null;
  config?: { [key in string]?: JsonValue } | null;
  personality?: Personality | null;
  excludeTurns?: boolean;
};
export type ThreadResumeResponse = {
  thread: Thread;
  model: string;
  cwd: AbsolutePathBuf;
  instructionSources: Array<LegacyAppPathString>;
  approvalPolicy: AskForApproval;
  approvalsReviewer: ApprovalsReviewer;
  sandbox: SandboxPolicy;
  reasoningEffort: ReasoningEffort | null;
  collaborationMode: CollaborationMode | null;
};
export type ThreadRevertParams = { threadId: string; beforeTurnId: string };
export type ThreadSetNameParams = { threadId: string; name: string };
export type ThreadSettings = {
  cwd: AbsolutePathBuf;
  approvalPolicy: AskForApproval;
  approvalsReviewer: ApprovalsReviewer;
  sandboxPolicy: SandboxPolicy;
  model: string;
  effort: ReasoningEffort | null;
  summary: ReasoningSummary | null;
  collaborationMode: CollaborationMode;
  personality: Personality | null;
};
export type ThreadSettingsUpdateParams = {
  threadId: string;
  cwd?: string | null;
  approvalPolicy?: AskForApproval | null;
  approvalsReviewer?: ApprovalsReviewer | null;
  sandboxPolicy?: SandboxPolicy | null;
  permissions?: string | null;
  model?: string | null;
  effort?: ReasoningEffort | null;
  summary?: ReasoningSummary | null;
  collaborationMode?: CollaborationMode | null;
  personality?: Personality | null;
};
export type ThreadSettingsUpdatedNotification = { threadId: string; threadSettings: ThreadSettings };
export type ThreadStartParams = {
  model?: string | null;
  cwd?: string | null;
  approvalPolicy?: AskForApproval | null;
  approvalsReviewer?: ApprovalsReviewer | null;
  sandbox?: SandboxMode | null;
  permissions?: string | null;
  config?: { [key in string]?: JsonValue } | null;
  personality?: Personality | null;
};
export type ThreadStartResponse = {
  thread: Thread;
  model: string;
  cwd: AbsolutePathBuf;
  instructionSources: Array<LegacyAppPathString>;
  approvalPolicy: AskForApproval;
  approvalsReviewer: ApprovalsReviewer;
  sandbox: SandboxPolicy;
  reasoningEffort: ReasoningEffort | null;
};
export type ThreadStatus = { "type": "notLoaded" } | { "type": "idle" } | { "type": "systemError" } | {
  "type": "active";
};
export type ThreadTokenUsage = {
  total: TokenUsageBreakdown;
  last: TokenUsageBreakdown;
  modelContextWindow: number | null;
};
export type ThreadTokenUsageUpdatedNotification = { threadId: string; turnId: string; tokenUsage: ThreadTokenUsage };
export type TokenUsageBreakdown = {
  totalTokens: number;
  inputTokens: number;
  cachedInputTokens: number;
  cacheWriteInputTokens: number;
  outputTokens: number;
};
export type ToolRequestUserInputAnswer = { answers: Array<string> };
export type ToolRequestUserInputOption = { label: string; description: string };
export type ToolRequestUserInputParams = {
  threadId: string;
  turnId: string;
  itemId: string;
  questions: Array<ToolRequestUserInputQuestion>;
};
export type ToolRequestUserInputQuestion = {
  id: string;
  header: string;
  question: string;
  isSecret: boolean;
  options: Array<ToolRequestUserInputOption> | null;
};
export type ToolRequestUserInputResponse = { answers: { [key in string]?: ToolRequestUserInputAnswer } };
export type ToolsV2 = { web_search: WebSearchToolConfig | null };
export type Turn = {
  id: string;
  items: Array<ThreadItem>;
  status: TurnStatus;
  error: TurnError | null;
  startedAt: number | null;
};
export type TurnCompletedNotification = { threadId: string; turn: Turn };
export type TurnError = { message: string; codexErrorInfo: CodexErrorInfo | null; additionalDetails: string | null };
export type TurnInterruptParams = { threadId: string; turnId: string };
export type TurnPlanStep = { step: string; status: TurnPlanStepStatus };
export type TurnPlanStepStatus = "pending" | "inProgress" | "completed";
export type TurnPlanUpdatedNotification = { threadId: string; turnId: string; plan: Array<TurnPlanStep> };
export type TurnStartParams = {
  threadId: string;
  clientUserMessageId?: string | null;
  input: Array<UserInput>;
  additionalContext?: { [key in string]?: AdditionalContextEntry } | null;
  cwd?: string | null;
  approvalPolicy?: AskForApproval | null;
  approvalsReviewer?: ApprovalsReviewer | null;
  sandboxPolicy?: SandboxPolicy | null;
  permissions?: string | null;
  model?: string | null;
  effort?: ReasoningEffort | null;
  summary?: ReasoningSummary | null;
  personality?: Personality | null;
  collaborationMode?: CollaborationMode | null;
};
export type TurnStartedNotification = { threadId: string; turn: Turn };
export type TurnStatus = "completed" | "interrupted" | "failed" | "inProgress";
export type TurnSteerParams = {
  threadId: string;
  clientUserMessageId?: string | null;
  input: Array<UserInput>;
  additionalContext?: { [key in string]?: AdditionalContextEntry } | null;
  expectedTurnId: string;
};
export type UserInput =
  | { "type": "text"; text: string }
  | { "type": "image" } & ({ url: string } | Record<never, never>)
  | { "type": "localImage"; path: string }
  | { "type": "audio" } & ({ url: string } | Record<never, never>)
  | { "type": "localAudio"; path: string }
  | { "type": "skill"; name: string; path: string }
  | { "type": "mention"; name: string; path: string };
export type WebSearchAction =
  | { "type": "search"; query: string | null }
  | { "type": "openPage"; url: string | null }
  | { "type": "findInPage"; url: string | null; pattern: string | null }
  | { "type": "other" };
export type WebSearchItem = { id: string; query: string; action: WebSearchAction | null };
export type WebSearchMode = "disabled" | "cached" | "indexed" | "live";
export type WebSearchToolConfig = Record<never, never>;
