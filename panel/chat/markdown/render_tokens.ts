// deno-fmt-ignore-file: white space inside these templates would show.
import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import type { MarkedToken, Token, Tokens } from "marked";
import type { Messages } from "../../../l10n/en.ts";
import type { DockStore } from "../../state/dock_store.ts";
import "../content/code_block.ts";
import { fileLink } from "../content/file_link.ts";
import { growingText } from "../content/growing_text.ts";
import { longText } from "../content/long_text.ts";
import type { Block } from "./lex.ts";
import { fileInCode, fileInLink, splitAtFiles, webAddress } from "./links.ts";

export interface RenderContext {
  store: DockStore;
  t: Messages["chat"]["content"];
  /** Whether more text may still join the token. */
  open?: boolean;
  inLink?: boolean;
}

const entityParser = document.createElement("template");

/** Only a bare entity name reaches the parser, which is the platform's one table of them. */
function decodeEntities(text: string): string {
  const decode = (entity: string): string => Object.assign(entityParser, { innerHTML: entity }).content.textContent;
  return text.replace(/&[a-z][a-z\d]{1,31};/gi, decode);
}

function renderAll(tokens: Token[], context: RenderContext): unknown[] {
  return tokens.map((token) => guard([token, context.open, context.t], () => renderToken(token as MarkedToken, context)));
}

function renderText(text: string, { store, inLink }: RenderContext): unknown {
  if (inLink) return growingText(text);
  return splitAtFiles(text)
    .map((part) => typeof part === "string" ? growingText(part) : fileLink(store, part.file, part.text));
}

function renderLink(href: string, label: unknown, { store }: RenderContext): unknown {
  const address = webAddress(href);
  if (address) return html`<a href=${address} title=${address} target="_blank" rel="noopener noreferrer">${label}</a>`;
  const file = fileInLink(href);
  return file ? fileLink(store, file, label) : label;
}

function renderList({ ordered, start, items }: Tokens.List, context: RenderContext): unknown {
  const entries = items.map((item, index) => {
    const open = context.open && index === items.length - 1;
    return guard([item, open, context.t], () => html`<li>${renderAll(item.tokens, { ...context, open })}</li>`);
  });
  return ordered ? html`<ol start=${start}>${entries}</ol>` : html`<ul>${entries}</ul>`;
}

function renderTable({ header, rows }: Tokens.Table, context: RenderContext): unknown {
  const cell = ({ header, align, tokens }: Tokens.TableCell): unknown =>
    header && tokens.length > 0
      ? html`<th class=${align ?? nothing}>${renderAll(tokens, context)}</th>`
      : html`<td class=${align ?? nothing}>${renderAll(tokens, context)}</td>`;
  const row = (cells: Tokens.TableCell[]): unknown => guard([cells, context.t], () => html`<tr>${cells.map(cell)}</tr>`);
  return html`<div class="table" role="group" tabindex="0" aria-label=${context.t.table}><table>
    <thead>${row(header)}</thead><tbody>${rows.map(row)}</tbody>
  </table></div>`;
}

/** Builds the page from the lexer's tokens, so no text of a reply is ever parsed as HTML. */
export function renderToken(token: Block, context: RenderContext): unknown {
  switch (token.type) {
    case "space":
    case "def":
      return nothing;
    case "text":
    case "paragraph":
      // One template for both, so that a list keeps its nodes when it turns from tight to loose.
      if (token.tokens) return html`<p>${renderAll(token.tokens, context)}</p>`;
      return renderText(decodeEntities(token.text), context);
    case "heading":
      // A reply's levels need not fit the page's outline, so they differ only in size.
      return html`<p class="heading depth-${token.depth}">${renderAll(token.tokens, context)}</p>`;
    case "code":
      return html`<dock-code .store=${context.store} .code=${token.text.trimEnd()} .language=${token.lang ?? ""}
        .streaming=${Boolean(context.open)}></dock-code>`;
    case "blockquote":
      return html`<blockquote>${renderAll(token.tokens, context)}</blockquote>`;
    case "list":
      return renderList(token, context);
    case "table":
      return renderTable(token, context);
    case "hr":
      return html`<hr>`;
    case "br":
      return html`<br>`;
    case "checkbox":
      return html`<span class="checkbox">${token.checked ? "☑" : "☐"}</span>`;
    case "strong":
      return html`<strong>${renderAll(token.tokens, context)}</strong>`;
    case "em":
      return html`<em>${renderAll(token.tokens, context)}</em>`;
    case "del":
      return html`<s>${renderAll(token.tokens, context)}</s>`;
    case "codespan": {
      const code = html`<code>${token.text}</code>`;
      const file = context.inLink ? undefined : fileInCode(token.text);
      return file ? fileLink(context.store, file, code) : code;
    }
    case "link": {
      const label = token.autolink ? token.text : renderAll(token.tokens, { ...context, inLink: true });
      return renderLink(token.autolink ? token.href : decodeEntities(token.href), label, context);
    }
    case "image": {
      const placeholder = html`<span class="image">${context.t.image(token.text || token.href.slice(0, 200))}</span>`;
      return context.inLink ? placeholder : renderLink(token.href, placeholder, context);
    }
    case "plain":
      return html`<p class="hint">${context.t.plainRest}</p><p class="verbatim">${longText(token.text)}</p>`;
    case "html":
      if (/^<br\s*\/?>$/i.test(token.text)) return html`<br>`;
      return token.block ? html`<p class="verbatim">${longText(token.text.trimEnd())}</p>` : token.text;
    default:
      return token.text;
  }
}
