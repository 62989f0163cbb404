import { Lexer, type MarkedOptions, type MarkedToken, type Token, Tokenizer, type Tokens } from "marked";

// Some of marked's rules take quadratic time, and nested quotes exponential. So each step is paid for before it
// is taken, at its worst cost, in steps of about one character looked at.

/** What a text may spend on its blocks, and as much again on what is in them. */
function stepsAllowed(source: string): number {
  return Math.min(50_000 + 1200 * source.length, 8_000_000);
}

const CALL_STEPS = 1000;
const TOKEN_STEPS = 300;
const CHARACTER_STEPS = 12;
const DEEPEST_NESTING = 24;
/** Each may start a search to the end of its paragraph. */
const MARKS = /\*\*?|[_~`[<\\@(!]|:\/\/|www\./g;
/** Rules try such a run again from each of its characters. */
const LONG_RUNS = /\s{100,}|[`~#]{100,}/g;
/** The rules for addresses do the same. */
const LONG_WORDS = /[!-~]{100,}/g;

function runSteps(text: string): number {
  return text.matchAll(LONG_RUNS).reduce((steps, [run]) => steps + run.length ** 2, 0);
}

function inlineSteps(text: string): number {
  const marks = text.match(MARKS)?.length ?? 0;
  const unbroken = text.match(LONG_WORDS)?.join("").length ?? 0;
  return CALL_STEPS + (marks + text.split("\n").length) * TOKEN_STEPS + runSteps(text) +
    text.length * (CHARACTER_STEPS + marks / 2 + unbroken / 4);
}

/** The start of the line at which the text's length and its long runs have used up its steps. */
function affordableEnd(source: string): number {
  let steps = stepsAllowed(source);
  const longest = Math.floor(steps / CHARACTER_STEPS);
  const run = source.matchAll(LONG_RUNS).find(([run]) => (steps -= run.length ** 2) < 0);
  const end = Math.min(run?.index ?? Infinity, longest);
  return end < source.length ? source.slice(0, end).lastIndexOf("\n") + 1 : source.length;
}

export interface BoundedTokens {
  tokens: MarkedToken[];
  /** The end of the text, where its blocks cost too much to read. */
  unread: string;
  /** Whether all was read, with no paragraph left as plain text. */
  isWhole: boolean;
}

/** Tells the lexer of each block that it starts on, since marked tries `space` first. */
export class BoundedTokenizer extends Tokenizer {
  override space(source: string): Tokens.Space | undefined {
    (this.lexer as BoundedLexer).startBlock(source);
    return super.space(source);
  }

  override blockquote(source: string): Tokens.Blockquote | undefined {
    // It calls itself, on all the lines that are left.
    if (/^ {0,3}>/.test(source)) (this.lexer as BoundedLexer).startQuote(source);
    return super.blockquote(source);
  }
}

function untilBlankLine(source: string): string {
  const end = source.indexOf("\n\n", 1);
  return end < 0 ? source : source.slice(0, end);
}

class BoundedLexer extends Lexer {
  #blockSteps = 0;
  #inlineSteps = 0;
  #depth = 0;
  #unread = "";
  #isWhole = true;

  read(text: string): BoundedTokens {
    const source = text.replace(/\r\n?/g, "\n");
    this.#blockSteps = this.#inlineSteps = stepsAllowed(source);
    const end = affordableEnd(source);
    const tokens = this.lex(source.slice(0, end)).slice() as MarkedToken[];
    const unread = this.#unread + source.slice(end);
    return { tokens, unread, isWhole: this.#isWhole && !unread };
  }

  #payForBlock(steps: number): void {
    this.#blockSteps -= CALL_STEPS + steps;
    if (this.#blockSteps < 0 || this.#depth > DEEPEST_NESTING) throw new RangeError("Markdown too costly to read");
  }

  startBlock(source: string): void {
    if (this.#depth === 1) this.#unread = source;
    // Some rules look ahead for an underline or a closing mark. A list is found before they are tried.
    this.#payForBlock(/^ {0,3}(?:[-+*]|\d{1,9}[.)]) /.test(source) ? 0 : untilBlankLine(source).length / 2);
  }

  startQuote(source: string): void {
    this.#payForBlock(untilBlankLine(source).length * CHARACTER_STEPS);
  }

  override blockTokens<List extends Token[]>(source: string, tokens = [] as Token[] as List, clipped?: boolean): List {
    this.#depth++;
    try {
      if (this.#depth > 1) this.#payForBlock(source.length * CHARACTER_STEPS + runSteps(source));
      super.blockTokens(source, tokens, clipped);
      if (this.#depth === 1) this.#unread = "";
    } catch (error) {
      // The blocks before this one stand.
      if (this.#depth > 1) throw error;
    } finally {
      this.#depth--;
    }
    return tokens;
  }

  /** A table asks for this once for each cell, also for those that its rows leave out. */
  override inline(source: string, tokens?: Token[]): Token[] {
    this.#payForBlock(0);
    return super.inline(source, tokens);
  }

  override inlineTokens(source: string, tokens: Token[] = []): Token[] {
    const steps = inlineSteps(source);
    if (steps > this.#inlineSteps || this.#depth > DEEPEST_NESTING) {
      this.#isWhole = false;
      tokens.push({ type: "escape", raw: source, text: source });
      return tokens;
    }
    this.#inlineSteps -= steps;
    this.#depth++;
    super.inlineTokens(source, tokens);
    this.#depth--;
    return tokens;
  }
}

/** Lexes GitHub's Markdown with bounded work, whatever the text. */
export function lexBounded(
  source: string,
  options: Pick<MarkedOptions, "breaks"> & { tokenizer?: BoundedTokenizer } = {},
): BoundedTokens {
  return new BoundedLexer({ gfm: true, tokenizer: new BoundedTokenizer(), ...options }).read(source);
}
