import type { SlashCommand } from "../../../host/protocol/models.ts";

/** The word at the caret that can be completed. `start` is the index of its `@` or `/`. */
export interface Trigger {
  kind: "file" | "command";
  query: string;
  start: number;
  end: number;
}

export interface Suggestion {
  label: string;
  detail: string;
  /** What takes the trigger's place. */
  text: string;
}

export function findTrigger(text: string, caret: number): Trigger | undefined {
  const before = text.slice(Math.max(0, caret - 300), caret);
  const end = caret + (/^[\w./-]*/.exec(text.slice(caret, caret + 300))?.[0].length ?? 0);
  if (before.length === caret && /^[/／][^\s/]*$/.test(before)) {
    return { kind: "command", query: before.slice(1), start: 0, end };
  }
  // Japanese puts no space before a mention; a Latin letter there makes it an address.
  const query = /(?<![\w.@])[@＠]([^\s@＠]*)$/.exec(before)?.[1];
  return query === undefined ? undefined : { kind: "file", query, start: caret - query.length - 1, end };
}

/** Commands whose name starts with the query come first, then those that hold it. */
export function suggestCommands(commands: readonly SlashCommand[], query: string): Suggestion[] {
  const wanted = query.toLowerCase();
  const rank = ({ name }: SlashCommand): number => [name === wanted, name.startsWith(wanted), true].indexOf(true);
  return commands
    .filter(({ name }) => name.toLowerCase().includes(wanted))
    .sort((a, b) => rank(a) - rank(b) || a.name.localeCompare(b.name))
    .map(({ name, description, argumentHint }) => ({
      label: `/${name}`,
      detail: [description, argumentHint].filter(Boolean).join("  "),
      text: `/${name} `,
    }));
}

/** Claude Code reads a mention only after white space and, unless quoted, up to a space or its last ASCII letter. */
export function suggestFile(path: string, precedingCharacter: string): Suggestion {
  const nameStart = path.replace(/\/$/, "").lastIndexOf("/") + 1;
  const gap = /\S/.test(precedingCharacter) ? " " : "";
  return {
    label: path.slice(nameStart),
    detail: path.slice(0, nameStart),
    text: `${gap}@${/\s|\W$/.test(path) ? `"${path}"` : path} `,
  };
}
