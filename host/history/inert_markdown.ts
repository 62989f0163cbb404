import type { MarkedToken, Token } from "marked";
import { lexBounded } from "../rules/bounded_lexer.ts";

/** What starts HTML or an image. `<https://…>` is only a link. */
const MARK = /\\?(?:<(?!https?:\/\/)(?=[a-z/!?])|!(?=\[))/gi;
/** A character reference may spell such a scheme too. */
const SCRIPT_ADDRESS = /^\s*(javascript|vbscript|data):|^[^/?#]*&/i;
/** A line of code that is not found has cost a search to the end. */
const MOST_MISSES = 100;

const countMarks = (text: string): number => text.match(MARK)?.length ?? 0;
/** A backslash would not do: an address just before it takes it in. */
const escapeMarks = (text: string): string => text.replace(MARK, (mark) => mark.endsWith("<") ? "&lt;" : "&#33;");

export function fenced(text: string, language = ""): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest: number, run) => Math.max(longest, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

/** A reply that was stopped inside a code block would turn the rest of the export into code. */
function withFenceClosed(reply: string): string {
  let open: string | undefined;
  for (const [, fence = "", rest = ""] of reply.matchAll(/^(`{3,}|~{3,}(?!~))([^`\n]*)$/gm)) {
    if (!open) open = fence;
    else if (fence.startsWith(open) && !rest.trim()) open = undefined;
  }
  return open ? `${reply}\n${open}` : reply;
}

/** The tokens and all within them, in the text's order. marked's `walkTokens` takes quadratic time. */
function flattened(tokens: Token[]): MarkedToken[] {
  return (tokens as MarkedToken[]).flatMap((token) => {
    if (token.type === "list") return [token, ...flattened(token.items)];
    const holders = token.type === "table" ? [token.header, ...token.rows].flat() : "tokens" in token ? [token] : [];
    return [token, ...holders.flatMap((holder) => flattened(holder.tokens ?? []))];
  });
}

/** Indented code does not count: after a list it would be a paragraph. */
function codeIn(tokens: Token[]): string[] {
  return flattened(tokens)
    .filter((token) => token.type === "codespan" || (token.type === "code" && !token.codeBlockStyle))
    .map(({ raw }) => raw);
}

/** The lexer gives no positions, so each line of code is looked for in turn. */
function escapedOutsideCode(markdown: string): string {
  let [done, from] = ["", 0];
  let misses = 0;
  for (const line of codeIn(lexBounded(markdown).tokens).flatMap((code) => code.split("\n"))) {
    const at = markdown.indexOf(line, from);
    if (at < 0 && ++misses > MOST_MISSES) break;
    if (at < 0) continue;
    done += escapeMarks(markdown.slice(from, at)) + line;
    from = at + line.length;
  }
  return done + escapeMarks(markdown.slice(from));
}

function isInert(markdown: string): boolean {
  // The heading shows that nothing is left open for what follows.
  const { tokens, isWhole } = lexBounded(`${markdown}\n\n# End`);
  const addresses = new Set(flattened(tokens).flatMap((token) => "href" in token ? token.href : []));
  const hasScript = addresses.values().some((address) => SCRIPT_ADDRESS.test(address));
  const marksInCode = codeIn(tokens).reduce((sum, code) => sum + countMarks(code), 0);
  return isWhole && !hasScript && tokens.at(-1)?.type === "heading" && countMarks(markdown) === marksInCode;
}

/** A reply in which HTML is text and an image is a link. One that cannot be made so is shown as its source. */
export function inertMarkdown(reply: string): string {
  if (!/[<[]|```|~~~/.test(reply)) return reply;
  const escaped = escapedOutsideCode(withFenceClosed(reply.trimStart()));
  return isInert(escaped) ? escaped : fenced(reply);
}
