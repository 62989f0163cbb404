import { join } from "node:path";
import type { CanUseTool, PermissionResult, PermissionUpdate } from "@anthropic-ai/claude-agent-sdk";
import type { Answer, ApprovalRequest, Question } from "../../protocol/approvals.ts";
import { isInside } from "../../store/project_path.ts";
import { denialText } from "../denial.ts";
import type { Place } from "../process/program.ts";
import { claudeConfigFolder } from "./config_files.ts";
import { withNote } from "./plan_note.ts";

/** A tool call that the CLI wants a person to decide. The SDK's types leave out `decisionReasonType`. */
export type Call = Parameters<CanUseTool>[2] & {
  tool: string;
  input: Record<string, unknown>;
  place: Place;
  decisionReasonType?: string;
};

/**
 * The CLI suggests a folder or a mode beside a command's rule where its check of the paths is what asks. No rule gets
 * past that check, except for a lone command that names plain files in the session's folder.
 */
function passesPathCheck({ input, blockedPath, decisionReason, place }: Call): boolean {
  const isPlain = !decisionReason && !/[<>|&;\n]/.test(String(input.command));
  return isPlain && blockedPath !== undefined && !place.remote && isInside(place.cwd, blockedPath);
}

/** What "Always" grants: the CLI's rules or, where it has none, its other suggestions. Nothing that would not hold. */
function grants(call: Call): PermissionUpdate[] {
  const { suggestions = [], suppressAlwaysAllowRule, matchedAskRule, autoModeUnchecked, decisionReasonType } = call;
  if (suppressAlwaysAllowRule || matchedAskRule || autoModeUnchecked || decisionReasonType === "safetyCheck") return [];
  const rules = suggestions.filter(({ type }) => type === "addRules");
  if (rules.length === 0) return suggestions;
  return rules.length === suggestions.length || !("command" in call.input) || passesPathCheck(call) ? rules : [];
}

function describeGrant(update: PermissionUpdate): string[] {
  if ("rules" in update) {
    return update.rules.map(({ toolName, ruleContent }) => ruleContent ? `${toolName}(${ruleContent})` : toolName);
  }
  return "directories" in update ? update.directories : [update.mode];
}

async function fileOf({ destination }: PermissionUpdate, place: Place): Promise<string | undefined> {
  if (destination === "localSettings") return await (await import("./rule_files.ts")).localRuleFile(place);
  if (destination === "projectSettings") return join(place.cwd, ".claude/settings.json");
  if (destination === "userSettings") {
    return join(place.remote ? "~/.claude" : claudeConfigFolder(place.env), "settings.json");
  }
}

export async function approvalRequest(call: Call): Promise<ApprovalRequest> {
  const { tool, input, place, decisionReason: reason, blockedPath, defaultToNo } = call;
  if (tool === "AskUserQuestion") return { kind: "question", questions: input.questions as Question[] };
  if (tool === "ExitPlanMode") return { kind: "plan", plan: typeof input.plan === "string" ? input.plan : "" };
  const savedIn: [string, string][] = [];
  for (const update of grants(call)) {
    const file = await fileOf(update, place);
    if (file) savedIn.push(...describeGrant(update).map((rule): [string, string] => [rule, file]));
  }
  return {
    kind: "permission",
    tool,
    input,
    reason,
    alwaysAllows: grants(call).flatMap(describeGrant),
    ...savedIn.length > 0 && { savedIn: Object.fromEntries(savedIn) },
    ...blockedPath && { blockedPath },
    ...defaultToNo && { defaultToNo },
  };
}

export function permissionResult(answer: Answer, call: Call): PermissionResult {
  const { tool, input } = call;
  if (answer.decision === "reply") return { behavior: "allow", updatedInput: { ...input, answers: answer.answers } };
  if (answer.decision !== "allow") {
    return { behavior: "deny", message: denialText(answer.decision === "deny" ? answer.reason?.trim() : undefined) };
  }
  const mode = answer.permissionMode;
  const updatedPermissions: PermissionUpdate[] = [
    ...answer.always ? grants(call) : [],
    ...mode ? [{ type: "setMode", mode, destination: "session" } as const] : [],
  ];
  const note = tool === "ExitPlanMode" && answer.note?.trim();
  const updatedInput = note ? { ...input, plan: withNote(String(input.plan ?? ""), note) } : input;
  return { behavior: "allow", updatedInput, updatedPermissions };
}
