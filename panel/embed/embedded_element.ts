import css from "../../styles/embed/element.css?inline";
import { DockStore } from "../state/dock_store.ts";
import { WebSocketTransport } from "../state/transport.ts";
import { PortTransport } from "./port_transport.ts";
import { socketUrl } from "../../host/protocol/socket_url.ts";
import type { BridgePort, ConnectedElement } from "./types/elements.d.ts";

/** A public element: it owns a store, and keeps that connected for as long as the element is in a page. */
export class EmbeddedElement extends HTMLElement implements ConnectedElement {
  static observedAttributes = ["url", "language", "theme"];

  protected readonly store = new DockStore();
  protected readonly content: HTMLElement;
  #port?: BridgePort;
  #connectedTo?: BridgePort | string;

  constructor(contentTag: string) {
    super();
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    const shadow = this.attachShadow({ mode: "open" });
    shadow.adoptedStyleSheets = [sheet];
    this.content = shadow.appendChild(Object.assign(document.createElement(contentTag), { store: this.store }));
  }

  get url(): string {
    return this.getAttribute("url") ?? "";
  }

  set url(url: string) {
    this.setAttribute("url", url);
  }

  get port(): BridgePort | undefined {
    return this.#port;
  }

  set port(port: BridgePort | undefined) {
    this.#port = port;
    this.#followConnection();
  }

  get language(): ConnectedElement["language"] {
    return (["en", "ja"] as const).find((each) => each === this.#word("language")?.split("-")[0]) ?? "auto";
  }

  set language(language: ConnectedElement["language"]) {
    this.setAttribute("language", language);
  }

  get theme(): ConnectedElement["theme"] {
    return (["dark", "light"] as const).find((each) => each === this.#word("theme")) ?? "auto";
  }

  set theme(theme: ConnectedElement["theme"]) {
    this.setAttribute("theme", theme);
  }

  connectedCallback(): void {
    // A property that was set before the element was defined hides its accessor.
    for (const name of ["url", "port", "language", "theme"] as const) {
      if (!Object.hasOwn(this, name)) continue;
      const value = this[name];
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
    this.#followConnection();
  }

  disconnectedCallback(): void {
    // An element that is being moved is back by then.
    queueMicrotask(() => this.#followConnection());
  }

  attributeChangedCallback(): void {
    const { language, theme } = this;
    this.store.override({
      language: language === "auto" ? undefined : language,
      theme: theme === "auto" ? undefined : theme,
    });
    this.#followConnection();
  }

  #word(attribute: string): string | undefined {
    return this.getAttribute(attribute)?.trim().toLowerCase();
  }

  #followConnection(): void {
    const target = this.isConnected ? this.#port ?? this.url : undefined;
    if (target === this.#connectedTo) return;
    this.#connectedTo = target;
    if (!target) this.store.disconnect();
    else if (typeof target !== "string") this.store.connect(new PortTransport(target));
    else this.store.connect(new WebSocketTransport(socketUrl(target)));
  }
}
