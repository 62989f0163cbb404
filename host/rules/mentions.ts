/** `@path`, `@"path with spaces"` or `@path#L3-9`, after white space. */
const MENTION = /(?<!\S)@(?=("(?:[^"\\\n]|\\.)+")?)(?:"([^"\n]+)"|(\S+))/g;

/** How a prompt names that file. Claude Code reads a bare name only up to a space, or to its last ASCII letter. */
export function mentionOf(path: string): string {
  // Otherwise it would name the home folder.
  const name = path.replace(/^~/, "./~");
  if (/^[\p{L}\p{N}_./-]*\w$/u.test(name)) return `@${name}`;
  return `@${/["\p{Cc}]/u.test(name) ? JSON.stringify(name) : `"${name}"`}`;
}

function unescaped(quoted = ""): string | undefined {
  try {
    return JSON.parse(quoted);
  } catch {
    return undefined;
  }
}

/** For each mention in a typed text, the names that it may stand for, the likeliest first. */
export function mentionsIn(text: string): string[][] {
  return [...text.matchAll(MENTION)].map(([, escaped, quoted, bare = ""]) => {
    // A backslash may part Windows folders. A sentence may go on right after a bare name, with punctuation or in Japanese.
    const readings = quoted
      ? [quoted, unescaped(escaped)]
      : [bare, bare.replace(/[.,;:!?)。、]$/, ""), /^.*\w/.exec(bare)?.[0], /^[!-~]*\w/.exec(bare)?.[0]];
    return [...new Set(readings.filter((each) => each !== undefined && each !== "") as string[])];
  });
}
