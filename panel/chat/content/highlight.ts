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

function renderScoped(node: Scoped): unknown {
  if (typeof node === "string") return node;
  const children = node.children.map(renderScoped);
  const [name] = SCOPES.find(([, scopes]) => scopes.test(node.scope ?? "")) ?? [];
  return name ? span(name, children) : children;
}

function span(name: string, children: unknown): TemplateResult {
  // deno-fmt-ignore
  return html`<span class="syntax-${name}">${children}</span>`;
}

/** The code as spans for a template, coloured by `syntax.css`; as it is where the language is unknown. */
export async function highlight(code: string, languageOrFileName: string): Promise<unknown> {
  const grammar = findGrammar(languageOrFileName);
  const language = grammar?.names[0];
  if (!grammar || !language || code.length > LONGEST_CODE) return code;
  if (!highlighter.getLanguage(language)) highlighter.registerLanguage(language, (await grammar.load()).default);
  // The emitter's tree spares us parsing the HTML that highlight.js would write.
  const { _emitter } = highlighter.highlight(code, { language, ignoreIllegals: true });
  return renderScoped((_emitter as unknown as { root: Scoped }).root);
}
