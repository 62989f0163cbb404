// An ACP agent's arguments, variables and id, between the settings and the text of a form's fields.

const WORD = /(?:"[^"]*"|'[^']*'|[^\s"']+)+/g;

/** Splits at spaces outside quotes. Nothing is expanded, so a Windows path stays whole. Undefined with a quote open. */
export function parseArguments(line: string): string[] | undefined {
  if (line.replace(WORD, "").trim()) return undefined;
  return (line.match(WORD) ?? []).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

export function formatArguments(args: string[]): string {
  return args.map((word) => /^[^\s"']+$/.test(word) ? word : `"${word.replaceAll('"', `"'"'"`)}"`).join(" ");
}

/** Reads `NAME=value` lines as a `.env` file has them, or gives the first line that is none. */
export function parseVariables(text: string): Record<string, string> | string {
  const entries: [string, string][] = [];
  for (const line of text.split("\n").map((each) => each.trim())) {
    if (!line || line.startsWith("#")) continue;
    const [, name, value = ""] = /^(?:export\s+)?([^\s=]+)\s*=\s*(.*)$/s.exec(line) ?? [];
    if (!name) return line;
    entries.push([name, value.replace(/^(["'])(.*)\1$/s, "$2")]);
  }
  return Object.fromEntries(entries);
}

export function formatVariables(env: Record<string, string>): string {
  return Object.entries(env).map(([name, value]) => `${name}=${/^[\s"']|\s$/.test(value) ? `"${value}"` : value}`)
    .join("\n");
}

/** An id made from the first name that has Latin letters or digits, and that nobody else has. */
export function newAgentId(names: string[], taken: string[]): string {
  const stems = names.map((name) => name.toLowerCase().match(/[a-z0-9]+/g)?.join("-").slice(0, 48));
  const stem = stems.find(Boolean) ?? "agent";
  let id = stem;
  for (let count = 2; taken.includes(id); count++) id = `${stem}-${count}`;
  return id;
}
