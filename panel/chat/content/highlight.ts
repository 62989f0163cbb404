import hljs from "highlight.js/lib/core";
import { html, type TemplateResult } from "lit";
import { findGrammar } from "./grammars.ts";

/** Longer code stays plain, since highlighting it would stall the page. */
const LONGEST_CODE = 60_000;

type Scoped = string | { scope?: string; children: Scoped[] };

const CLASSES: Record<string, string> = {
  keyword: "keyword",
  literal: "keyword",
  name: "keyword",
  meta: "keyword",
  section: "keyword",
  "selector-tag": "keyword",
  string: "string",
  regexp: "string",
  number: "number",
  comment: "comment",
  type: "type",
  built_in: "type",
  attr: "type",
  attribute: "type",
  "title.class": "type",
  title: "function",
  "selector-class": "function",
  addition: "addition",
  deletion: "deletion",
};

const highlighter = hljs.newInstance();

function renderScoped(node: Scoped): unknown {
  if (typeof node === "string") return node;
  const children = node.children.map(renderScoped);
  const name = CLASSES[node.scope ?? ""] ?? CLASSES[node.scope?.split(".")[0] ?? ""];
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
