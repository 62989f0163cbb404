import type { ToolResult } from "../protocol/items.ts";

/** What the model reads when a person refuses a call. */
export function denialText(reason: string | undefined): string {
  return reason ? `The user denied this: ${reason}` : "The user denied this.";
}

/** The transcript keeps only that text, so a refusal is known by it. */
export function readDenial(text: string): ToolResult["denied"] {
  const match = /^The user denied this(?:\.|: (.+))$/s.exec(text);
  return match ? { reason: match[1] ?? "" } : undefined;
}
