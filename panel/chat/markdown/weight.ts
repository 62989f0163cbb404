import type { MarkedToken, Token } from "marked";
import { LAID_OUT_AT_ONCE } from "../content/pieces.ts";
import { splitAtFiles } from "./links.ts";

/** The most that one reply may weigh. */
export const HEAVIEST_REPLY = 6000;

/** This many characters take about as long to lay out as one element. */
const CHARACTERS_AN_ELEMENT = 16;
/** A code block is a component with a button. */
const CODE_BLOCK = 30;

/** A streaming list or table is weighed again with each new row. */
const weights = new WeakMap<Token, number>();

function ownWeight(token: MarkedToken): number {
  switch (token.type) {
    case "list":
      return weightOf(token.items);
    case "table":
      return [token.header, ...token.rows].flat().reduce((sum, cell) => sum + 2 + weightOf(cell.tokens), 0);
    case "code":
      return CODE_BLOCK + Math.min(token.text.length, LAID_OUT_AT_ONCE) / CHARACTERS_AN_ELEMENT / 4;
    case "link":
    case "image":
      // One long definition may serve many links.
      return 2 + token.href.length / CHARACTERS_AN_ELEMENT + weightOf(token.tokens);
    case "codespan":
      return 1 + token.text.length / CHARACTERS_AN_ELEMENT;
  }
  if ("tokens" in token && token.tokens) return weightOf(token.tokens);
  const size = token.raw.length / CHARACTERS_AN_ELEMENT;
  if (token.type !== "text" || size > HEAVIEST_REPLY) return size;
  // File references become links, and each entity is parsed.
  return size + splitAtFiles(token.text).length + token.text.split("&").length - 2;
}

/** What drawing the tokens costs: at least the number of elements that they become. */
export function weightOf(tokens: readonly Token[]): number {
  return tokens.reduce((sum, token) => {
    if (!weights.has(token)) weights.set(token, 1 + ownWeight(token as MarkedToken));
    return sum + weights.get(token)!;
  }, 0);
}
