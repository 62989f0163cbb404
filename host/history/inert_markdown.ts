import { Lexer, type Token, walkTokens } from "marked";

/** What starts HTML or an image. `<https://…>` is only a link. */
const MARK = /\\?(?:<(?!https?:\/\/)(?=[a-z/!?])|!(?=\[))/gi;
/** A character reference may spell such a scheme too. */
const SCRIPT_ADDRESS = /^\s*(javascript|vbscript|data):|^[^/?#]*&/i;

const countMarks = (text: string): number => text.match(MARK)?.length ?? 0;
/** A backslash would not do: an address just before it takes it in. */
const escapeMarks = (text: string): string => text.replace(MARK, (mark) => mark.endsWith("<") ? "&lt;" : "&#33;");

export function fenced(text: string, language = ""): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest: number, run) => Math.max(longest, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

/** A reply that was stopped inside a code block would turn the rest of the export into code. */
function withFenceClosed(reply: string): string {
  let open: string | undefined;
  for (const [, fence = "", rest = ""] of reply.matchAll(/^(`{3,}|~{3,})([^`\n]*)$/gm)) {
    if (!open) open = fence;
    else if (fence.startsWith(open) && !rest.trim()) open = undefined;
  }
  return open ? `${reply}\n${open}` : reply;
}

/** Indented code does not count: after a list it would be a paragraph. */
function codeIn(tokens: Token[]): string[] {
  const code: string[] = [];
  walkTokens(tokens, (token) => {
    if (token.type === "codespan" || (token.type === "code" && !token.codeBlockStyle)) code.push(token.raw);
  });
  return code;
}

/** The lexer gives no positions, so each line of code is looked for in turn. */
function escapedOutsideCode(markdown: string): string {
  let [done, from] = ["", 0];
  for (const line of codeIn(Lexer.lex(markdown)).flatMap((code) => code.split("\n"))) {
    const at = markdown.indexOf(line, from);
    if (at < 0) continue;
    done += escapeMarks(markdown.slice(from, at)) + line;
    from = at + line.length;
  }
  return done + escapeMarks(markdown.slice(from));
}

function isInert(markdown: string): boolean {
  // The heading shows that nothing is left open for what follows.
  const tokens = Lexer.lex(`${markdown}\n\n# End`);
  let hasScript = false;
  walkTokens(tokens, (token) => void (hasScript ||= "href" in token && SCRIPT_ADDRESS.test(token.href)));
  const marksInCode = codeIn(tokens).reduce((sum, code) => sum + countMarks(code), 0);
  return !hasScript && tokens.at(-1)?.type === "heading" && countMarks(markdown) === marksInCode;
}

/** A reply in which HTML is text and an image is a link. One that cannot be made so is shown as its source. */
export function inertMarkdown(reply: string): string {
  if (!/[<[]|```|~~~/.test(reply)) return reply;
  try {
    const escaped = escapedOutsideCode(withFenceClosed(reply.trimStart()));
    if (isInert(escaped)) return escaped;
  } catch { /* Nested too deeply for the lexer. */ }
  return fenced(reply);
}
