const HOST_TOOL_PREFIX = "mcp__agent_dock__";
const SUBJECT_FIELDS = ["subject", "summary", "description", "command", "pattern", "query", "url", "skill"];

/** `mcp__unity__read_console` reads as "unity: read_console". */
export function toolTitle(name: string, hostTools: Record<string, string> = {}): string {
  const [, hostTitle] = Object.entries(hostTools).find(([tool]) => name === HOST_TOOL_PREFIX + tool) ?? [];
  return hostTitle ?? name.replace(/^mcp__(.+?)__/, "$1: ");
}

/** One line on what a call is about, for any tool. */
export function toolSubject(name: string, input: Record<string, unknown>): string {
  if (Array.isArray(input.agents) && !input.summary) return input.agents.map((agent) => agent?.name).join(", ");
  const fallbacks = name.startsWith(HOST_TOOL_PREFIX) ? [] : Object.values(input);
  const values = [...SUBJECT_FIELDS.map((field) => input[field]), ...fallbacks];
  const subject = values.find((value) => typeof value === "string" && value.trim()) as string | undefined;
  return subject?.slice(0, 300).replace(/\s+/g, " ").trim() ?? "";
}

/** Whether a call for children was declined. To the model that is an answer, so its result is no error. */
export function isDeclinedLaunch(name: string, result: string): boolean {
  return name.startsWith(HOST_TOOL_PREFIX) && result.includes('{"status":"declined"');
}

/** Spells out characters that would hide or reorder part of a command. */
export function revealHidden(text: string): string {
  return text.replace(
    /(?![\n\t]|\r\n)[\p{Cc}\p{Bidi_Control}\u200b]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Each question of an `AskUserQuestion` call with its answer, for a stored result that has them only in its wording. */
export function givenAnswers(
  { questions }: Record<string, unknown>,
  result: string,
): Record<string, string> | undefined {
  if (!Array.isArray(questions)) return undefined;
  const answers = questions.map((each) => {
    const after = result.split(`"${each?.question}"="`)[1] ?? "";
    return [String(each?.question), /^(.*?)"(?:, "|\.(?: |$))/s.exec(after)?.[1]];
  });
  return answers.every(([, answer]) => answer) ? Object.fromEntries(answers) : undefined;
}
