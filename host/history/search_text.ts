import { stripVTControlCharacters } from "node:util";
import type { Sieve } from "../harnesses/transcripts.ts";
import type { Item, ToolResult } from "../protocol/items.ts";
import { dockError } from "../protocol/problem.ts";

const QUERY_CHARACTERS = 1000;
const SNIPPET_LEAD = 24;
const SNIPPET_TRAIL = 96;
/** A fenced block, inline code, or emphasis. */
const MARKUP = /^ *```[^]*?(?:^ *```|(?![^]))|`([^`\n]+)`|(\*{1,3})(?![\s*])([^*\n]{0,300}[^\s*])\2/gm;

/** Evens out what a searcher cannot tell apart: full and half width, composed characters, and runs of white space. */
export function searchable(text: string): string {
  return text.toWellFormed().normalize("NFKC").replace(/[\s\0]{2,}|[^\S ]|\0/g, " ");
}

export interface Query {
  text: string;
  /** Matches the text as it is, in any letter case. */
  pattern: RegExp;
}

/** Gives nothing for a blank query. */
export function parseQuery(typed: string): Query | undefined {
  if (typed.length > QUERY_CHARACTERS) throw dockError("queryTooLong", QUERY_CHARACTERS);
  const text = searchable(typed).trim();
  return text ? { text, pattern: new RegExp(RegExp.escape(text), "iu") } : undefined;
}

/** Rules out stored text that lacks one of the query's words, even with marks of emphasis between its letters. */
export function sieveFor({ text }: Query): Sieve {
  const words = (text.match(/[\p{L}\p{N}]{1,32}/gu) ?? []).map((word) => new RegExp([...word].join("[*`_]*"), "iu"));
  return (stored) => {
    const evened = stored.normalize("NFKC");
    return words.every((word) => word.test(evened));
  };
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value ? Object.values(value).flatMap(stringsIn) : [];
}

/** A reply without the marks that are drawn as styles, so that a phrase is found across them. */
function withoutMarkup(markdown: string): string {
  return markdown.replace(
    MARKUP,
    (block, code?: string, _marks?: string, emphasized?: string) => code ?? emphasized?.replaceAll("`", "") ?? block,
  );
}

export function resultText({ text, hunks = [] }: ToolResult): string {
  return [stripVTControlCharacters(text), ...hunks.flatMap(({ lines }) => lines)].join("\n");
}

/** All that a person can read in an item. */
export function itemText(item: Item): string {
  switch (item.kind) {
    case "prompt":
      return [item.text, ...item.attachments.map(({ label }) => label)].join("\n");
    case "tool":
      return [item.name, ...stringsIn(item.input), item.result ? resultText(item.result) : ""].join("\n");
    case "notice":
      return item.problem.args.join("\n");
    case "text":
      return withoutMarkup(item.text);
    case "output":
      return stripVTControlCharacters(item.text);
    case "compaction":
      return "";
    default:
      return item.text;
  }
}

/** The first match with some of its own line on each side. */
export function snippetOf(text: string, { pattern }: Query): string | undefined {
  const match = pattern.exec(text);
  if (!match) return undefined;
  const end = match.index + match[0].length;
  const before = text.slice(Math.max(0, match.index - 2 * SNIPPET_LEAD - 2), match.index).split("\n").at(-1)!;
  const after = text.slice(end, end + 2 * SNIPPET_TRAIL + 2).split("\n")[0]!;
  const [lead, trail] = [[...before], [...after]];
  return [
    lead.length > SNIPPET_LEAD ? "…" : "",
    ...lead.slice(-SNIPPET_LEAD),
    match[0],
    ...trail.slice(0, SNIPPET_TRAIL),
    trail.length > SNIPPET_TRAIL ? "…" : "",
  ].join("");
}
