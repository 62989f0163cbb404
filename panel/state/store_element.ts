import type { CSSResult, PropertyDeclarations, PropertyValues } from "lit";
import type { Capabilities, HarnessEntry } from "../../host/protocol/harnesses.ts";
import type { Catalog } from "../../host/protocol/models.ts";
import type { Messages } from "../../l10n/en.ts";
import root from "../../styles/kit/root.css?inline";
import tokens from "../../styles/tokens.css?inline";
import { DockElement, styles } from "../kit/element.ts";
import { ignoreHeldCommands } from "../kit/one_action.ts";
import type { DockStore } from "./dock_store.ts";
import type { SessionStore } from "./session_store.ts";

/** An element that shows part of a store. It renders nothing until the language has loaded. */
export class StoreElement extends DockElement {
  static override properties: PropertyDeclarations = { store: { attribute: false } };
  declare store: DockStore;

  /** The strings of the current language. */
  protected get t(): Messages {
    return this.store.messages.get()!;
  }

  protected override shouldUpdate(_changed: PropertyValues): boolean {
    return this.store?.messages.get() !== undefined;
  }
}

/** An element that shows part of one session, which has loaded. */
export class SessionElement extends StoreElement {
  static override properties: PropertyDeclarations = { session: { attribute: false } };
  declare session: SessionStore;

  /** The harness that the session is on. */
  protected get harness(): HarnessEntry {
    return this.store.harness(this.session.info.get()!.harness);
  }

  protected get can(): Capabilities {
    return this.harness.capabilities ?? {};
  }

  protected get catalog(): Catalog {
    return this.store.catalogOf(this.harness.id);
  }

  protected get agentName(): string {
    return this.harness.agentName ?? this.harness.displayName;
  }
}

/** `styles` for an outermost element: with the tokens, and with nothing inherited from the page. */
export function rootStyles(...sheets: string[]): CSSResult[] {
  return styles(root, tokens, ...sheets);
}

/** Setting `lang` restyles everything below, even where the value stays the same. */
export function setLanguage(element: HTMLElement, language: string): void {
  if (element.lang !== language) element.lang = language;
}

/** An outermost element, which carries the theme and the language for all inside it. */
export class RootElement extends StoreElement {
  constructor() {
    super();
    ignoreHeldCommands(this);
    // Someone who types may soon need it, and the host may have gone by then.
    this.addEventListener("input", () => this.store.loadProblemWording());
  }

  protected override shouldUpdate(changed: PropertyValues): boolean {
    if (!this.store) return false;
    this.setAttribute("theme", this.store.theme.get());
    setLanguage(this, this.store.language.get());
    return super.shouldUpdate(changed);
  }
}
