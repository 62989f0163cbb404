import type { Draft } from "../protocol/prompt.ts";

export const TITLE_CHARACTERS = 200;

export function oneLine(text: string): string {
  return text.trim().slice(0, TITLE_CHARACTERS).toWellFormed().replace(/\s+/g, " ").trim();
}

/** The title that a session has from its first prompt. */
export function promptTitle({ text, attachments }: Draft): string {
  return oneLine(text.trim() || (attachments[0]?.label ?? ""));
}
