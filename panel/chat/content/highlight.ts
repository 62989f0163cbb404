import hljs from "highlight.js/lib/core";
import { html, type TemplateResult } from "lit";
import { findGrammar } from "./grammars.ts";
import { styledLongText } from "./long_text.ts";

/** Code past this stays plain. */
const LONGEST_CODE = 60_000;
/** Grammars take quadratic time on some texts, so they read no more than this at once. */
const WINDOW_CHARACTERS = 1500;
/** And so does code past this many stretches. */
const MOST_TOKENS = 8000;

type Scoped = string | { scope?: string; children: Scoped[] };

/** Which of highlight.js's scopes each class of `syntax.css` colours. The first match wins. */
const SCOPES = Object.entries({
  keyword: /^(keyword|literal|name|meta|section|selector-tag)/,
  string: /^(string|regexp)/,
  number: /^number/,
  comment: /^comment/,
  type: /^(type|built_in|attr|title\.class)/,
  function: /^(title|selector-class)/,
  addition: /^addition/,
  deletion: /^deletion/,
});

/** What opens and closes a comment or string of many lines. */
const LONG_SPANS = [["/*", "*/"], ["<!--", "-->"], ['"""', '"""'], ["'''", "'''"], ["`", "`"]] as const;

const highlighter = hljs.newInstance();

/** A stretch of code, with the class of `syntax.css` that colours it. */
export interface Token {
  text: string;
  class?: string;
}

function tokensOf(node: Scoped, outer?: string): Token[] {
  if (typeof node === "string") return [{ text: node, class: outer }];
  const [name] = SCOPES.find(([, scopes]) => scopes.test(node.scope ?? "")) ?? [];
  return node.children.flatMap((child) => tokensOf(child, name ? `syntax-${name}` : outer));
}

/** Ends a window after its last line break that lies in no comment or string, where the next can start afresh. */
function upToPlainLineEnd(tokens: Token[]): Token[] {
  const index = tokens.findLastIndex((token) => !token.class && token.text.includes("\n"));
  const text = tokens[index]?.text;
  return text ? [...tokens.slice(0, index), { text: text.slice(0, text.lastIndexOf("\n") + 1) }] : tokens;
}

/** A comment that outlasts its window goes on to its closing mark, which no later window would know to look for. */
function restOfComment(tokens: Token[], rest: string): string {
  const open = tokens.at(-1)?.class === "syntax-comment" || tokens.at(-1)?.class === "syntax-string";
  const start = tokens.findLastIndex((token) => !token.class) + 1;
  const text = tokens.slice(start).map((token) => token.text).join("");
  const [opener, closer] = LONG_SPANS.find(([opener]) => text.startsWith(opener)) ?? [];
  if (!open || !opener || !closer || text.includes(closer, opener.length)) return "";
  return rest.slice(0, rest.includes(closer) ? rest.indexOf(closer) + closer.length : undefined);
}

/** Reads the code a window at a time. What is past the limits ends it as one plain token. */
export async function tokensInWindows(code: string, read: (window: string) => Token[]): Promise<Token[]> {
  const tokens: Token[] = [];
  let at = 0;
  const add = (token: Token): void => void (tokens.push(token), at += token.text.length);
  for (let left = 2 * LONGEST_CODE; left > 0 && at < Math.min(code.length, LONGEST_CODE); left -= WINDOW_CHARACTERS) {
    if (at > 0) await new Promise((resolve) => setTimeout(resolve));
    const end = at + WINDOW_CHARACTERS;
    const found = read(code.slice(at, end));
    const kept = end < code.length ? upToPlainLineEnd(found) : found;
    if (tokens.length + kept.length >= MOST_TOKENS - 1) break;
    kept.forEach(add);
    const rest = restOfComment(kept, code.slice(at));
    if (rest) add({ ...kept.at(-1), text: rest });
  }
  return at < code.length ? [...tokens, { text: code.slice(at) }] : tokens;
}

/** Gives nothing where the language is unknown. */
export async function tokenize(code: string, languageOrFileName: string): Promise<Token[] | undefined> {
  const grammar = findGrammar(languageOrFileName);
  const language = grammar?.names[0];
  if (!grammar || !language) return undefined;
  if (!highlighter.getLanguage(language)) highlighter.registerLanguage(language, (await grammar.load()).default);
  // A task of its own, so that a screenful of code makes no long one.
  await new Promise((resolve) => setTimeout(resolve));
  return tokensInWindows(code, (window) => {
    // The emitter's tree spares us parsing the HTML that highlight.js would write.
    const { _emitter } = highlighter.highlight(window, { language, ignoreIllegals: true });
    return tokensOf((_emitter as unknown as { root: Scoped }).root);
  });
}

export function renderToken(token: Token): TemplateResult | string {
  // deno-fmt-ignore
  return token.class ? html`<span class=${token.class}>${token.text}</span>` : token.text;
}

/** The code in colour, laid out as `longText` is. Nothing where the language is unknown. */
export async function highlight(code: string, languageOrFileName: string): Promise<unknown> {
  const tokens = await tokenize(code, languageOrFileName);
  return tokens && styledLongText(tokens, renderToken);
}
