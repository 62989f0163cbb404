import hljs from "highlight.js/lib/core";
import { html, type TemplateResult } from "lit";
import { findGrammar } from "./grammars.ts";

/** Longer code stays plain, since highlighting it would stall the page. */
const LONGEST_CODE = 60_000;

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

/** Gives nothing where the language is unknown. */
export async function tokenize(code: string, languageOrFileName: string): Promise<Token[] | undefined> {
  const grammar = findGrammar(languageOrFileName);
  const language = grammar?.names[0];
  if (!grammar || !language || code.length > LONGEST_CODE) return undefined;
  if (!highlighter.getLanguage(language)) highlighter.registerLanguage(language, (await grammar.load()).default);
  // The emitter's tree spares us parsing the HTML that highlight.js would write.
  const { _emitter } = highlighter.highlight(code, { language, ignoreIllegals: true });
  return tokensOf((_emitter as unknown as { root: Scoped }).root);
}

export function renderToken(token: Token): TemplateResult | string {
  // deno-fmt-ignore
  return token.class ? html`<span class=${token.class}>${token.text}</span>` : token.text;
}

/** The code as spans for a template; as it is where the language is unknown. */
export async function highlight(code: string, languageOrFileName: string): Promise<unknown> {
  return (await tokenize(code, languageOrFileName))?.map(renderToken) ?? code;
}
