import type { Token, Tokens } from "marked";
import { type Block, lex, lexBlocks, plainRest } from "./lex.ts";
import { HEAVIEST_REPLY, weightOf } from "./weight.ts";

/** An open paragraph, code block, list or table longer than this gives up its finished part. */
const LONG_BLOCK_CHARACTERS = 1000;

/** A paragraph is cut at least this far from its end, where half a link or a table's head may stand. */
const OPEN_TAIL_CHARACTERS = 200;
/** A mark in plain text that later text could still close. */
const OPEN_MARK = /[`|]|[*~]\S|(?<![\p{L}\p{N}])_\S|<[A-Za-z/!?]|\[(?![^[\]]*\][^([])/u;
/** Ends before a word that starts with a letter, so that the rest lexes as a paragraph too. */
const UP_TO_LAST_WORD = /^.*[ 。](?=\p{L})/su;

interface Cut {
  at: number;
  /** Ends the part before the cut. */
  foot: string;
  /** Makes what follows the cut lex as the same kind of block. */
  head: string;
}

function findCut(block: Block): Cut | undefined {
  if (block.type === "list") {
    const last = block.items.at(-1);
    return last && block.items.length > 1 ? { at: block.raw.lastIndexOf(last.raw), foot: "", head: "" } : undefined;
  }
  const headLines = block.type === "table" ? 2 : block.type === "code" && !block.codeBlockStyle ? 1 : 0;
  const lines = block.raw.trimEnd().split(/(?<=\n)/);
  if (headLines === 0 || lines.length < headLines + 3) return undefined;
  const foot = block.type === "code" ? /`+|~+/.exec(block.raw)?.[0] ?? "" : "";
  return { at: lines.slice(0, -2).join("").length, foot, head: lines.slice(0, headLines).join("") };
}

/** The inline tokens at a paragraph's start that no further text can change. */
function settledTokens({ raw, tokens }: Tokens.Paragraph): Token[] {
  let room = raw.length - OPEN_TAIL_CHARACTERS;
  let end = { index: 0, text: "" };
  for (const [index, token] of tokens.entries()) {
    if (room <= 0) break;
    if (token.type === "text") {
      const plain = token.raw.slice(0, room).split(OPEN_MARK, 1)[0]!;
      const text = token.raw === token.text ? UP_TO_LAST_WORD.exec(plain)?.[0] : undefined;
      if (text || tokens[index - 1]?.type === "br" && /^\p{L}/u.test(plain)) end = { index, text: text ?? "" };
      // A mark that ends this token stands right before the next.
      if (OPEN_MARK.test(token.raw + "(")) break;
    }
    room -= token.raw.length;
  }
  const { index, text } = end;
  return [...tokens.slice(0, index), ...text ? [{ ...tokens[index]!, raw: text, text }] : []];
}

/** Text on both sides of the seam becomes one token again, which keeps a selection in it. */
function joinInline(start: Token[], rest: Token[]): Token[] {
  const [last, first] = [start.at(-1), rest[0]];
  if (last?.type !== "text" || first?.type !== "text") return start.concat(rest);
  return start.slice(0, -1).concat({ ...last, text: last.text + first.text }, rest.slice(1));
}

/** The lexer drops a code block's last line break, unless that line is blank. */
function endLine(code: string): string {
  return code.endsWith("\n") ? code : code + "\n";
}

function join(start: Block | undefined, rest: Block): Block {
  // An underline turns a paragraph into a heading.
  if (start?.type === "paragraph" && (rest.type === "paragraph" || rest.type === "heading")) {
    return { ...rest, tokens: joinInline(start.tokens, rest.tokens) };
  }
  switch (start?.type === rest.type && start.type) {
    case "code":
      return { ...start as Tokens.Code, text: endLine((start as Tokens.Code).text) + (rest as Tokens.Code).text };
    case "list":
      return { ...start as Tokens.List, items: (start as Tokens.List).items.concat((rest as Tokens.List).items) };
    case "table":
      return { ...start as Tokens.Table, rows: (start as Tokens.Table).rows.concat((rest as Tokens.Table).rows) };
    default:
      return rest;
  }
}

/** Lexes Markdown as it arrives, reading again only the end that more text could still change. */
export class BlockStream {
  readonly blocks: Block[] = [];
  /** How many of `blocks` are final. */
  finished = 0;
  #open = "";
  /** The finished part of the first open block. */
  #carried?: Block;

  /** How much text the next `append` will lex again. */
  get openLength(): number {
    return this.#open.length;
  }

  /** Whether the text has become too costly to format, so that all that follows is plain. */
  get endsPlain(): boolean {
    return this.blocks.at(-1)?.type === "plain";
  }

  /** What the open end may still weigh. */
  get #room(): number {
    return HEAVIEST_REPLY - weightOf(this.blocks) - weightOf(this.#carried ? [this.#carried] : []);
  }

  append(text: string): void {
    if (this.endsPlain) return void this.blocks.push(plainRest(this.blocks.pop()!.raw + text));
    this.#open = (this.#open + text).replaceAll("\r\n", "\n");
    this.blocks.length = this.finished;
    if (text.includes("\n")) this.#finishWholeLines();
    const tokens = lex(this.#open, this.#room);
    this.#push(tokens);
    if (!this.endsPlain) return this.#finishWords(tokens);
    this.finished = this.blocks.length - 1;
    this.#open = "";
  }

  #finishWords(tokens: Block[]): void {
    // A block is finished only once a whole line follows it, and a paragraph may be one long line.
    const blocks = tokens.filter(({ type }) => type !== "space");
    const last = blocks.at(-1);
    if (last?.type !== "paragraph" || last.raw.length <= LONG_BLOCK_CHARACTERS) return;
    const settled = settledTokens(last);
    const source = settled.map(({ raw }) => raw).join("");
    const start = this.#open.lastIndexOf(last.raw);
    if (!source || start < 0 || !last.raw.startsWith(source)) return;
    this.finished = this.blocks.length - 1;
    this.#carried = join(blocks.length === 1 ? this.#carried : undefined, { ...last, tokens: settled });
    this.#open = this.#open.slice(start + source.length);
  }

  #push(tokens: Block[]): void {
    tokens.filter(({ type }) => type !== "space").forEach((token, index) => {
      if (index > 0 || !this.#carried) this.blocks.push(token);
      else this.blocks.push(...token.type === "plain" ? [this.#carried, token] : [join(this.#carried, token)]);
    });
  }

  /** Half a line can still turn into something else, as `2` into `2.`, so only whole lines decide. */
  #finishWholeLines(): void {
    const lines = this.#open.slice(0, this.#open.lastIndexOf("\n") + 1);
    const tokens = lex(lines, this.#room);
    const lastIndex = tokens.findLastIndex(({ type }) => type !== "space");
    const last = tokens[lastIndex];
    const start = last ? lines.lastIndexOf(last.raw.trimEnd()) : -1;
    if (!last || last.type === "plain" || start < 0 || lines.slice(start + last.raw.length).trim()) return;

    this.#push(tokens.slice(0, lastIndex));
    if (this.blocks.length > this.finished) this.#carried = undefined;
    this.finished = this.blocks.length;
    this.#open = this.#open.slice(lines.lastIndexOf("\n", start) + 1);

    const cut = last.raw.length > LONG_BLOCK_CHARACTERS && this.#open.startsWith(last.raw) ? findCut(last) : undefined;
    const [part] = cut ? lexBlocks(last.raw.slice(0, cut.at) + cut.foot) : [];
    if (!cut || part?.type !== last.type) return;
    this.#carried = join(this.#carried, part);
    this.#open = cut.head + this.#open.slice(cut.at);
  }
}
