import { matchSpans } from "../../state/match_spans.ts";

function textNodes(node: Node): Text[] {
  if (node instanceof Text) return [node];
  return [...((node as Element).shadowRoot ?? node).childNodes].flatMap(textNodes);
}

/** Every place where the text shows in an element, through shadow roots and across styled spans. */
export function rangesOf(query: string, element: Element): Range[] {
  const nodes = textNodes(element);
  let length = 0;
  const ends = nodes.map((node) => length += node.length);
  return matchSpans(query, nodes.map(({ data }) => data).join("")).map(([start, end]) => {
    const first = ends.findIndex((each) => each > start);
    const last = ends.findIndex((each) => each >= end);
    const range = new Range();
    range.setStart(nodes[first]!, start - (ends[first - 1] ?? 0));
    range.setEnd(nodes[last]!, end - (ends[last - 1] ?? 0));
    return range;
  });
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
