import type { SlashCommand } from "../../../host/protocol/models.ts";
import { mentionOf } from "../../../host/rules/mentions.ts";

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
  /** Too far from what was typed to be what Enter means. */
  isLoose?: boolean;
}

export function findTrigger(text: string, caret: number): Trigger | undefined {
  const before = text.slice(Math.max(0, caret - 300), caret);
  const end = caret + (/^[\w./-]*/.exec(text.slice(caret, caret + 300))?.[0].length ?? 0);
  if (before.length === caret && /^[/／][^\s/]*$/.test(before)) {
    return { kind: "command", query: before.slice(1), start: 0, end };
  }
  // Japanese puts no space before a mention; a Latin letter there makes it an address.
  const typed = /^.*(?<![\w.@/])[@＠](.*)$/.exec(before.slice(before.lastIndexOf("\n") + 1))?.[1];
  // A name may hold spaces, but starts with none, and is over at its closing quote.
  if (typed === undefined || /^\s|^".*"/.test(typed)) return undefined;
  return { kind: "file", query: typed.replace(/^"/, ""), start: caret - typed.length - 1, end };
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

const comparable = (text: string): string => text.normalize("NFC").toLowerCase().replaceAll("\\", "/");

/** Whether the path holds the query as typed, or its name starts that way but for one letter left out. */
function isClose(path: string, name: string, query: string): boolean {
  return path.includes(query) ||
    query.length > 2 && [...query].some((_, at) => (name.slice(0, at) + name.slice(at + 1)).startsWith(query));
}

/** After a space the sentence may have gone on, so only paths that hold each word stay, and none after a whole path. */
export function suggestFiles(paths: readonly string[], query: string, precedingCharacter: string): Suggestion[] {
  const wanted = comparable(query);
  const words = wanted.split(/\s+/);
  const keys = paths.map(comparable);
  const isOver = keys.includes(words[0]!) && !keys.some((key) => key.includes(wanted));
  // A mention is read only after white space.
  const gap = /\S/.test(precedingCharacter) ? " " : "";
  return paths.flatMap((path, index) => {
    const key = keys[index]!;
    if (words.length > 1 && (isOver || !words.every((word) => key.includes(word)))) return [];
    const nameStart = path.replace(/\/$/, "").lastIndexOf("/") + 1;
    const label = path.slice(nameStart);
    const isLoose = !isClose(key, comparable(label), wanted);
    return { label, detail: path.slice(0, nameStart), text: `${gap}${mentionOf(path)} `, isLoose };
  }).sort((a, b) => Number(a.isLoose) - Number(b.isLoose));
}
