import { Lexer, type MarkedToken, Tokenizer, type Tokens } from "marked";

const BOLD = /^\*\*([^\s*](?:[^*\n]*[^\s*])?)\*\*/;
const JAPANESE = /[\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]/;
const UP_TO_JAPANESE_PUNCTUATION = /^(?:https?:|www\.)[^\s\u3000-\u3011\uff01-\uff1f]*/;

/** Markdown's rules expect spaces around bold text and after an address. Japanese has none. */
class SpacelessTokenizer extends Tokenizer {
  override emStrong(source: string, masked: string, previous = ""): Tokens.Em | Tokens.Strong | undefined {
    const token = super.emStrong(source, masked, previous);
    const [raw, text] = BOLD.exec(source) ?? [];
    if (!raw || !text || !JAPANESE.test(previous + source.slice(0, raw.length + 1))) return token;
    return { type: "strong", raw, text, tokens: this.lexer.inlineTokens(text) };
  }

  override url(source: string): Tokens.Link | undefined {
    return super.url(UP_TO_JAPANESE_PUNCTUATION.exec(source)?.[0] ?? source);
  }
}

export function lex(source: string): MarkedToken[] {
  try {
    return Lexer.lex(source, { gfm: true, breaks: true, tokenizer: new SpacelessTokenizer() }) as MarkedToken[];
  } catch {
    // Nesting too deep for the stack. Shown as it is, the text is at least not lost.
    return [{ type: "html", raw: source, text: source, block: true, pre: false }];
  }
}

export function lexBlocks(source: string): MarkedToken[] {
  return lex(source).filter(({ type }) => type !== "space");
}
