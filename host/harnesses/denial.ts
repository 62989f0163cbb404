import type { ToolResult } from "../protocol/items.ts";

const DENIAL = /^The user denied this(?:\.|: (.+))$/s;
/** A launch is refused from a hook, whose answer the harness words as a failure of that hook. */
const FAN_OUT_DENIAL =
  /^(?:[^\n]{0,80}hook[^\n]{0,40}: )?The user did not allow more than \d+ subagents for this prompt\.(?: (.+))?$/s;

/** What the model reads when a person refuses a call. */
export function denialText(reason: string | undefined): string {
  return reason ? `The user denied this: ${reason}` : "The user denied this.";
}

/** The same for a launch beyond the fan-out limit. */
export function fanOutDenialText(limit: number, reason: string | undefined): string {
  return `The user did not allow more than ${limit} subagents for this prompt.${reason ? ` ${reason}` : ""}`;
}

/** The transcript keeps only those texts, so a refusal is known by them. */
export function readDenial(text: string): ToolResult["denied"] {
  const match = DENIAL.exec(text) ?? FAN_OUT_DENIAL.exec(text);
  return match ? { reason: match[1] ?? "" } : undefined;
}
