import type { CanUseTool, PermissionResult, PermissionUpdate } from "@anthropic-ai/claude-agent-sdk";
import type { Answer, ApprovalRequest, Question } from "../../protocol/approvals.ts";
import { denialText } from "../denial.ts";

type Call = Parameters<CanUseTool>[2];

/** What "always allow" grants: the CLI's rules for this call or, where it offers none, its other suggestions. */
function grants({ suggestions = [], suppressAlwaysAllowRule }: Call): PermissionUpdate[] {
  if (suppressAlwaysAllowRule) return [];
  const rules = suggestions.filter(({ type }) => type === "addRules");
  return rules.length > 0 ? rules : suggestions;
}

function describeGrant(update: PermissionUpdate): string[] {
  if ("rules" in update) {
    return update.rules.map(({ toolName, ruleContent }) => ruleContent ? `${toolName}(${ruleContent})` : toolName);
  }
  return "directories" in update ? update.directories : [update.mode];
}

/** The card for a tool call that the CLI wants a person to decide. */
export function approvalRequest(tool: string, input: Record<string, unknown>, call: Call): ApprovalRequest {
  if (tool === "AskUserQuestion") return { kind: "question", questions: input.questions as Question[] };
  if (tool === "ExitPlanMode") return { kind: "plan", plan: typeof input.plan === "string" ? input.plan : "" };
  return {
    kind: "permission",
    tool,
    input,
    reason: call.decisionReason,
    alwaysAllows: grants(call).flatMap(describeGrant),
  };
}

export function permissionResult(answer: Answer, input: Record<string, unknown>, call: Call): PermissionResult {
  if (answer.decision === "reply") return { behavior: "allow", updatedInput: { ...input, answers: answer.answers } };
  if (answer.decision !== "allow") {
    return { behavior: "deny", message: denialText(answer.decision === "deny" ? answer.reason?.trim() : undefined) };
  }
  const mode = answer.permissionMode;
  const updatedPermissions: PermissionUpdate[] = [
    ...answer.always ? grants(call) : [],
    ...mode ? [{ type: "setMode", mode, destination: "session" } as const] : [],
  ];
  return { behavior: "allow", updatedInput: input, updatedPermissions };
}
