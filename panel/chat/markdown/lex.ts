import type { MarkedToken, Tokens } from "marked";
import { BoundedTokenizer, lexBounded } from "../../../host/rules/bounded_lexer.ts";
import { HEAVIEST_REPLY, weightOf } from "./weight.ts";

const BOLD = /^\*\*([^\s*](?:[^*\n]*[^\s*])?)\*\*/;
const JAPANESE = /[\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]/;
const UP_TO_JAPANESE_PUNCTUATION = /^(?:https?:|www\.)[^\s\u3000-\u3011\uff01-\uff1f]*/;
/** Several names, each after a backslash. One that starts with a letter shows that these are not escapes. */
const BACKSLASHED_NAMES = /^(?:\\[\p{L}\p{N}_.@-]{1,100}){2,40}/u;

/** Markdown's rules expect spaces around bold text and after an address. Japanese has none. */
class SpacelessTokenizer extends BoundedTokenizer {
  override emStrong(source: string, masked: string, previous = ""): Tokens.Em | Tokens.Strong | undefined {
    const token = super.emStrong(source, masked, previous);
    const [raw, text] = BOLD.exec(source) ?? [];
    if (!raw || !text || !JAPANESE.test(previous + source.slice(0, raw.length + 1))) return token;
    return { type: "strong", raw, text, tokens: this.lexer.inlineTokens(text) };
  }

  override url(source: string): Tokens.Link | undefined {
    return super.url(UP_TO_JAPANESE_PUNCTUATION.exec(source)?.[0] ?? source);
  }

  /** The backslash in `Assets\_Project\Door.cs` is part of the path. */
  override inlineText(source: string): Tokens.Text | undefined {
    const token = super.inlineText(source);
    const names = token && BACKSLASHED_NAMES.exec(source.slice(token.raw.length))?.[0];
    if (!token || !names || !/\\[\p{L}\p{N}]/u.test(names)) return token;
    return { ...token, raw: token.raw + names, text: token.text + names };
  }

  /** One tilde is a range, as in `3~5秒`, or means "about". */
  override del(source: string, masked: string, previous = ""): Tokens.Del | undefined {
    return source.startsWith("~~") ? super.del(source, masked, previous) : undefined;
  }
}

/** The end of a text that costs too much to read or to draw, shown as it was written. */
export interface PlainRest {
  type: "plain";
  raw: string;
  text: string;
}

export type Block = MarkedToken | PlainRest;

export function plainRest(text: string): PlainRest {
  return { type: "plain", raw: text, text };
}

/** The blocks of a text, as far as they weigh no more than `room`; then its plain rest. */
export function lex(text: string, room = HEAVIEST_REPLY): Block[] {
  const source = text.replace(/\r\n?/g, "\n");
  const { tokens, unread } = lexBounded(source, { breaks: true, tokenizer: new SpacelessTokenizer() });
  let length = 0;
  for (const [index, token] of tokens.entries()) {
    if (token.type !== "space") room -= weightOf([token]);
    if (room < 0) {
      return [...tokens.slice(0, index), plainRest(source.slice(source.slice(0, length).lastIndexOf("\n") + 1))];
    }
    length += token.raw.length;
  }
  return unread ? [...tokens, plainRest(unread)] : tokens;
}

export function lexBlocks(source: string): Block[] {
  return lex(source).filter(({ type }) => type !== "space");
}
