import { NearElement } from "./near_element.ts";

interface Stop {
  /** What takes the focus. */
  target: string;
  /** The same, or the pieces that hold it once they are drawn. */
  holders: string;
}

const FILE = { target: ".name", holders: ".name" };
const HUNK = { target: ".hunk", holders: "[data-heads]" };
const LINE = { target: ".gutter", holders: "dock-diff-piece" };

const MOVES: Record<string, [Stop, forwards: boolean]> = {
  j: [FILE, true],
  k: [FILE, false],
  n: [HUNK, true],
  p: [HUNK, false],
  arrowdown: [LINE, true],
  arrowup: [LINE, false],
};

let moving = Promise.resolve();

async function move(list: Element, stop: Stop, forwards: boolean): Promise<void> {
  const focused = list.querySelector(":focus");
  const side = forwards ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const isAhead = (element: Element): boolean => !focused || Boolean(focused.compareDocumentPosition(element) & side);
  const inOrder = (all: Iterable<HTMLElement>): HTMLElement[] => forwards ? [...all] : [...all].reverse();
  for (const holder of inOrder(list.querySelectorAll<HTMLElement>(stop.holders))) {
    if (!holder.contains(focused) && !isAhead(holder)) continue;
    if (holder instanceof NearElement) await holder.show();
    const target = inOrder([holder, ...holder.querySelectorAll<HTMLElement>(stop.target)])
      .find((each) => each.matches(stop.target) && isAhead(each));
    if (!target) continue;
    target.focus({ preventScroll: true });
    // A file's head sticks to the top, so it is the file that has to come into view.
    (stop === FILE ? target.closest("li")! : target).scrollIntoView({ block: stop === LINE ? "nearest" : "start" });
    return;
  }
}

/** Moves the focus in the list of files, if the key is one for that. */
export function navigate(event: KeyboardEvent, list: Element): void {
  const [stop, forwards] = MOVES[event.key.toLowerCase()] ?? [];
  const isTyping = (event.composedPath()[0] as Element).matches("textarea, select, input:not([type=checkbox])");
  if (!stop || isTyping || event.altKey || event.ctrlKey || event.metaKey) return;
  // Until something in the list has the focus, the arrows scroll.
  if (stop === LINE && !list.querySelector(":focus")) return;
  event.preventDefault();
  moving = moving.then(() => move(list, stop, forwards!));
}
