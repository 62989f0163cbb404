import type { PropertyDeclarations } from "lit";
import type { SessionStore } from "../state/session_store.ts";
import { StoreElement } from "../state/store_element.ts";

/** An element that shows part of one session. */
export class SessionElement extends StoreElement {
  static override properties: PropertyDeclarations = { session: { attribute: false } };
  declare session: SessionStore;

  /** Hands the focus to the composer, as when the control that had it is about to go. */
  protected returnToComposer(): void {
    this.dispatchEvent(new Event("compose", { bubbles: true, composed: true }));
  }
}
