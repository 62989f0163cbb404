import type * as wire from "./generated.ts";

/** What the host asks of `codex app-server`: each method's parameters and result. */
export interface Calls {
  "initialize": [wire.InitializeParams, wire.InitializeResponse];
  "account/read": [wire.GetAccountParams, wire.GetAccountResponse];
  "config/read": [wire.ConfigReadParams, wire.ConfigReadResponse];
  "hooks/list": [wire.HooksListParams, wire.HooksListResponse];
  "model/list": [wire.ModelListParams, wire.ModelListResponse];
  "review/start": [wire.ReviewStartParams, unknown];
  "skills/list": [wire.SkillsListParams, wire.SkillsListResponse];
  "thread/backgroundTerminals/list": [
    wire.ThreadBackgroundTerminalsListParams,
    wire.ThreadBackgroundTerminalsListResponse,
  ];
  "thread/backgroundTerminals/terminate": [wire.ThreadBackgroundTerminalsTerminateParams, unknown];
  "thread/compact/start": [wire.ThreadCompactStartParams, unknown];
  "thread/fork": [wire.ThreadForkParams, wire.ThreadForkResponse];
  "thread/inject_items": [wire.ThreadInjectItemsParams, unknown];
  "thread/name/set": [wire.ThreadSetNameParams, unknown];
  "thread/read": [wire.ThreadReadParams, wire.ThreadReadResponse];
  "thread/resume": [wire.ThreadResumeParams, wire.ThreadResumeResponse];
  "thread/revert": [wire.ThreadRevertParams, unknown];
  "thread/settings/update": [wire.ThreadSettingsUpdateParams, unknown];
  "thread/start": [wire.ThreadStartParams, wire.ThreadStartResponse];
  "turn/interrupt": [wire.TurnInterruptParams, unknown];
  "turn/start": [wire.TurnStartParams, unknown];
  "turn/steer": [wire.TurnSteerParams, unknown];
}

/** What Codex asks of the host. */
export interface Requests {
  "item/commandExecution/requestApproval": [
    wire.CommandExecutionRequestApprovalParams,
    wire.CommandExecutionRequestApprovalResponse,
  ];
  "item/fileChange/requestApproval": [wire.FileChangeRequestApprovalParams, wire.FileChangeRequestApprovalResponse];
  "item/permissions/requestApproval": [unknown, wire.PermissionsRequestApprovalResponse];
  "item/tool/requestUserInput": [wire.ToolRequestUserInputParams, wire.ToolRequestUserInputResponse];
  "mcpServer/elicitation/request": [wire.McpServerElicitationRequestParams, wire.McpServerElicitationRequestResponse];
}

export type Answerers = { [Method in keyof Requests]: (params: Requests[Method][0]) => Promise<Requests[Method][1]> };

interface Notifications {
  "account/rateLimits/updated": wire.AccountRateLimitsUpdatedNotification;
  "error": wire.ErrorNotification;
  "item/agentMessage/delta": wire.AgentMessageDeltaNotification;
  "item/commandExecution/outputDelta": wire.CommandExecutionOutputDeltaNotification;
  "item/completed": wire.ItemCompletedNotification;
  "item/reasoning/summaryPartAdded": wire.ReasoningSummaryPartAddedNotification;
  "item/reasoning/summaryTextDelta": wire.ReasoningSummaryTextDeltaNotification;
  "item/started": wire.ItemStartedNotification;
  "mcpServer/startupStatus/updated": wire.McpServerStatusUpdatedNotification;
  "model/rerouted": wire.ModelReroutedNotification;
  "skills/changed": wire.SkillsChangedNotification;
  "thread/settings/updated": wire.ThreadSettingsUpdatedNotification;
  "thread/tokenUsage/updated": wire.ThreadTokenUsageUpdatedNotification;
  "turn/completed": wire.TurnCompletedNotification;
  "turn/plan/updated": wire.TurnPlanUpdatedNotification;
  "turn/started": wire.TurnStartedNotification;
}

export type Notification = {
  [Method in keyof Notifications]: { method: Method; params: Notifications[Method] };
}[keyof Notifications];
