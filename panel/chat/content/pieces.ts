/** Of a longer text, the browser lays out only the pieces near the view. */
export const LAID_OUT_AT_ONCE = 10_000;
const PIECE_CHARACTERS = 2000;
/** A longer line goes on in the next piece. */
const LONGEST_PIECE = 10_000;

/** The text in pieces of whole lines. More text at the end changes only the last. */
export function pieces(text: string): string[] {
  const all: string[] = [];
  for (let start = 0; start < text.length; start += all.at(-1)!.length) {
    const most = text.slice(start, start + LONGEST_PIECE);
    const end = most.indexOf("\n", PIECE_CHARACTERS) + 1;
    all.push(end ? most.slice(0, end) : most.length < LONGEST_PIECE ? most : cutShort(most));
  }
  return all;
}

/** Ends after a line if it can, and never inside a character. */
function cutShort(text: string): string {
  return text.slice(0, text.lastIndexOf("\n") + 1) || text.replace(/[\ud800-\udbff]$/, "");
}
