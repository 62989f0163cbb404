import { MATCHES_PER_ITEM } from "../../../host/protocol/limits.ts";

function textNodes(node: Node): Text[] {
  if (node instanceof Text) return [node];
  return [...((node as Element).shadowRoot ?? node).childNodes].flatMap(textNodes);
}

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

/** Every place where the text shows in an element, through shadow roots and across styled spans. */
export function rangesOf(query: string, element: Element): Range[] {
  const nodes = textNodes(element);
  let length = 0;
  const ends = nodes.map((node) => length += node.length);
  const escaped = query.normalize("NFKC").replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const pattern = new RegExp(escaped.replace(/\s+/g, "\\s+"), "gi");
  const { even, origins } = evenedOut(nodes.map(({ data }) => data).join(""));
  return [...even.matchAll(pattern)].slice(0, MATCHES_PER_ITEM).map(
    ({ index, 0: text }) => {
      const start = origins[index]!;
      const end = origins[index + text.length] ?? length;
      const first = ends.findIndex((each) => each > start);
      const last = ends.findIndex((each) => each >= end);
      const range = new Range();
      range.setStart(nodes[first]!, start - (ends[first - 1] ?? 0));
      range.setEnd(nodes[last]!, end - (ends[last - 1] ?? 0));
      return range;
    },
  );
}

function mark(name: string, ranges: Range[]): void {
  if (ranges.length > 0) CSS.highlights.set(name, new Highlight(...ranges));
  else CSS.highlights.delete(name);
}

/** Marks ranges without touching their nodes; `content.css` colours them. With none, clears the marks. */
export function markRanges(ranges: Range[], current?: Range): void {
  mark("agent-dock-match", ranges);
  mark("agent-dock-current-match", current ? [current] : []);
}
