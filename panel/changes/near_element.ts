import { nothing, type PropertyDeclarations } from "lit";
import type { ChangedFile } from "../../host/protocol/changes.ts";
import { StoreElement } from "../state/store_element.ts";
import type { Review } from "./review.ts";

const observers = new WeakMap<Element, IntersectionObserver>();

/** A part of a changed file that is drawn only while it is near the screen. The view around it styles it. */
export abstract class NearElement extends StoreElement {
  static override properties: PropertyDeclarations = {
    review: { attribute: false },
    file: { attribute: false },
    isNear: { state: true },
  };
  declare review: Review;
  declare file: ChangedFile;
  declare protected isNear: boolean;
  #observer?: IntersectionObserver;

  protected abstract renderNear(): unknown;

  override connectedCallback(): void {
    super.connectedCallback();
    const root = this.closest(".files")!;
    const handle = (entries: IntersectionObserverEntry[]): void =>
      entries.forEach((entry) => (entry.target as NearElement).#moved(entry));
    this.#observer = observers.get(root) ?? new IntersectionObserver(handle, { root, rootMargin: "200px 0px" });
    observers.set(root, this.#observer);
    this.#observer.observe(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#observer?.unobserve(this);
  }

  /** Draws it wherever it is, so that it can take the focus. */
  async show(): Promise<void> {
    this.isNear = true;
    this.style.height = "";
    await this.updateComplete;
  }

  #moved({ isIntersecting, boundingClientRect }: IntersectionObserverEntry): void {
    if (isIntersecting) return void this.show();
    if (!this.isNear || this.matches(":focus-within")) return;
    // In a file that the browser skips, it has no height to keep.
    if (boundingClientRect.height > 0) this.style.height = `${boundingClientRect.height}px`;
    this.isNear = false;
  }

  override createRenderRoot(): HTMLElement {
    return this;
  }

  override render(): unknown {
    this.toggleAttribute("drawn", Boolean(this.isNear));
    return this.isNear ? this.renderNear() : nothing;
  }
}
