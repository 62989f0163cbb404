import { MATCHES_PER_ITEM } from "../../host/protocol/limits.ts";

/** The text with full and half width evened out, as the host searches it, and where each of its units came from. */
function evenedOut(text: string): { even: string; origins: number[] } {
  let even = "";
  const origins: number[] = [];
  for (const { 0: letter, index } of text.matchAll(/.[\p{M}ﾞﾟ]*/gsu)) {
    even += letter.normalize("NFKC");
    while (origins.length < even.length) origins.push(index);
  }
  return { even, origins };
}

/** Where a query stands in a text, in any letter case, width and spacing. */
export function matchSpans(query: string, text: string): [start: number, end: number][] {
  if (!query) return [];
  const escaped = query.normalize("NFKC").replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const pattern = new RegExp(escaped.replace(/\s+/g, "\\s+"), "gi");
  const { even, origins } = evenedOut(text);
  return [...even.matchAll(pattern)].slice(0, MATCHES_PER_ITEM)
    .map(({ index, 0: match }) => [origins[index]!, origins[index + match.length] ?? text.length]);
}
