const SUBJECT_FIELDS = ["subject", "description", "command", "pattern", "query", "url", "skill"];

/** `mcp__unity__read_console` reads as "unity: read_console". */
export function toolTitle(name: string): string {
  return name.replace(/^mcp__(.+?)__/, "$1: ");
}

/** One line on what a call is about, for any tool. */
export function toolSubject(input: Record<string, unknown>): string {
  const values = [...SUBJECT_FIELDS.map((name) => input[name]), ...Object.values(input)];
  const subject = values.find((value) => typeof value === "string" && value.trim()) as string | undefined;
  return subject?.slice(0, 300).replace(/\s+/g, " ").trim() ?? "";
}

/** Spells out characters that would hide or reorder part of a command. */
export function revealHidden(text: string): string {
  return text.replace(
    /(?![\n\t]|\r\n)[\p{Cc}\p{Bidi_Control}\u200b]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
