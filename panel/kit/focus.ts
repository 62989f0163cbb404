/** The focused element, through shadow roots. */
export function focusedElement(): HTMLElement | null {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element as HTMLElement | null;
}

/** The focused element, then all that lie around it under the outermost shadow root. */
export function focusPlace(): HTMLElement[] {
  const place: HTMLElement[] = [];
  for (let each = focusedElement(); each && each.getRootNode() !== document;) {
    place.push(each);
    each = each.assignedSlot ?? each.parentElement ?? (each.getRootNode() as ShadowRoot).host as HTMLElement;
  }
  return place;
}

const canHoldFocus = (element: HTMLElement): boolean =>
  element.checkVisibility({ visibilityProperty: true }) && !element.matches(":disabled");

/**
 * Where the control that had the focus has been removed, hidden or disabled, gives the focus to what lay around it:
 * never to another control, which the next key would work. Unless that is a stop of its own, such as a scrolling
 * list, `focus-dropped` then bubbles from it, for a view that knows a better place.
 */
export function catchFocus([control, ...around]: HTMLElement[]): void {
  const now = focusedElement();
  if (!control || (now !== control && now !== document.body) || canHoldFocus(control)) return;
  const left = around.filter(canHoldFocus);
  const stop = left.find((each) => each.matches("[tabindex='0']"));
  if (stop) return stop.focus({ preventScroll: true });
  // A `tabindex` on a shadow host would take all inside it out of the tab order.
  const box = left.find((each) => !each.shadowRoot && each.tabIndex < 0);
  if (box && !box.hasAttribute("tabindex")) {
    box.tabIndex = -1;
    box.addEventListener("blur", () => box.matches(":focus") || box.removeAttribute("tabindex"), { once: true });
  }
  box?.focus({ preventScroll: true });
  left[0]?.dispatchEvent(new Event("focus-dropped", { bubbles: true, composed: true }));
}

let watched: HTMLElement[] | undefined;

/** Called before the page changes. It looks only by the next frame, so that a view's own choice comes first. */
export function watchFocus(): void {
  const control = focusedElement();
  if (control === document.body || control === watched?.[0]) return;
  if (!watched) {
    requestAnimationFrame(() => {
      const place = watched!;
      watched = undefined;
      catchFocus(place);
    });
  }
  watched = focusPlace();
}
