import { SignalWatcher } from "@lit-labs/signals";
import { type CSSResult, LitElement, type PropertyValues, unsafeCSS } from "lit";
import base from "../../styles/kit/base.css?inline";
import controls from "../../styles/kit/controls.css?inline";
import { watchFocus } from "./focus.ts";

const kitStyles = [unsafeCSS(base), unsafeCSS(controls)];

/** The kit's styles, then an element's own, for `static styles`. */
export function styles(...sheets: string[]): CSSResult[] {
  return [...kitStyles, ...sheets.map(unsafeCSS)];
}

/** Renders again whenever a signal that it read changes. */
export class DockElement extends SignalWatcher(LitElement) {
  static override styles = styles();

  protected override update(changed: PropertyValues): void {
    watchFocus();
    super.update(changed);
  }
}

/** The outermost of our elements around this one. */
export function outermost(element: DockElement): DockElement {
  const { host } = element.getRootNode() as Partial<ShadowRoot>;
  return host instanceof DockElement ? outermost(host) : element;
}

/** Defines an element unless another copy of the bundle on this page already has. */
export function define(name: string, element: CustomElementConstructor): void {
  if (!customElements.get(name)) customElements.define(name, element);
}
