// One click or key press is one action, whatever takes the control's place afterwards.
import { DockElement } from "./element.ts";

const DOUBLE_CLICK_MS = 500;

/** Covers the spot for a moment, since the system's own double-click time may be set shorter than a person's. */
function coverSpot(click: MouseEvent): void {
  const root = click.composedPath().findLast((each) => each instanceof DockElement)?.renderRoot;
  if (!root) return;
  const cover = Object.assign(document.createElement("div"), { className: "click-cover", popover: "manual" });
  Object.assign(cover.style, { left: `${click.clientX}px`, top: `${click.clientY}px` });
  cover.onmousedown = (event) => event.preventDefault();
  cover.onpointerleave = () => cover.remove();
  setTimeout(() => cover.remove(), DOUBLE_CLICK_MS);
  root.append(cover);
  cover.showPopover();
}

/** A click handler that ignores the second half of a double click, and any click until `act`'s promise has settled. */
export function oneAction(act: (event: MouseEvent) => unknown): (event: MouseEvent) => Promise<void> {
  return async (event) => {
    const control = event.currentTarget as HTMLElement;
    if (event.detail > 1 || control.ariaDisabled) return event.stopPropagation();
    if (event.detail === 1) coverSpot(event);
    const acting = act(event);
    if (!(acting instanceof Promise)) return;
    control.ariaDisabled = "true";
    await acting.finally(() => control.ariaDisabled = null);
  };
}

/** The click handler of a link that acts and leads nowhere. A double click acts once. */
export function linkAction(act: () => void): (event: MouseEvent) => void {
  return (event) => {
    event.preventDefault();
    if (event.detail <= 1) act();
  };
}

/** Lets a held key type, move and scroll under `root`, and keeps it from giving a command again. */
export function ignoreHeldCommands(root: HTMLElement): void {
  let press: { event: KeyboardEvent; target?: EventTarget } | undefined;
  root.addEventListener("keydown", (event) => {
    const target = event.composedPath()[0] as Element;
    if (!event.repeat) return void (press = { event, target });
    if (!event.altKey && !/^(Enter|Escape|Delete|Tab)$/.test(event.key)) return;
    const isTyping = target === press?.target && target.matches("input, textarea");
    const stepsMatches = isTyping && event.key === "Enter" && target.matches("[type=search]");
    if (stepsMatches || !press?.event.defaultPrevented && (isTyping || event.key === "Tab")) return;
    event.preventDefault();
    event.stopPropagation();
  }, { capture: true });
}
