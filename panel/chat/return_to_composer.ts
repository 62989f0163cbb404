/** Hands the focus to the composer of the chat around an element, as when the control that had it is about to go. */
export function returnToComposer(from: Element): void {
  from.dispatchEvent(new Event("compose", { bubbles: true, composed: true }));
}
