import { signal } from "@lit-labs/signals";

/** Scrolling down to within this many pixels of the end counts as reaching it. */
const NEAR_END = 24;

/** Keeps a scroller at its end while the reader is there, and otherwise keeps the row being read in place. */
export class ScrollKeeper {
  readonly following = signal(true);
  /** Whether the last row drawn is the conversation's last. */
  drawsEnd = true;
  readonly #resizes = new ResizeObserver(() => this.settle());
  #anchor?: { row: Element; offset: number };
  #scrollTop = 0;

  /** `list` holds the rows. `onSettled` hears of every scroll and every change of size. */
  constructor(readonly scroller: HTMLElement, readonly list: HTMLElement, private readonly onSettled: () => void) {
    scroller.addEventListener("scroll", () => this.settle(), { passive: true });
  }

  get roomBelow(): number {
    return this.scroller.scrollHeight - this.scroller.scrollTop - this.scroller.clientHeight;
  }

  /** Call after each render. Observing anew settles in this frame, even where the total size is unchanged. */
  watch(): void {
    this.release();
    this.#resizes.observe(this.scroller);
    this.#resizes.observe(this.list.parentElement!);
  }

  /** Call on coming back into a page, which has reset the position. */
  resume(): void {
    this.scroller.scrollTop = this.#scrollTop;
    this.watch();
  }

  release(): void {
    this.#resizes.disconnect();
  }

  follow(): void {
    this.following.set(true);
    this.scroller.scrollTop = this.scroller.scrollHeight;
    this.#remember();
  }

  /** Stops following until the reader is at the end again. */
  hold(): void {
    this.following.set(false);
  }

  /** Scrolls so that what is now at `clientY` lies a third of the way down, and stays there. */
  bringIntoView(clientY: number): void {
    const { scroller } = this;
    this.hold();
    scroller.scrollTop += clientY - scroller.getBoundingClientRect().top - scroller.clientHeight / 3;
    this.#remember();
  }

  settle(): void {
    const { scroller } = this;
    if (scroller.clientHeight === 0) return;
    const moved = scroller.scrollTop - this.#scrollTop;
    // Content that shrinks pulls the position up with it, which is not the reader's doing.
    const pulledUp = moved < 0 && this.roomBelow <= 1;
    if (moved < 0 && !pulledUp) this.following.set(false);
    else if (this.drawsEnd && this.roomBelow <= (moved > 0 ? NEAR_END : 1)) this.following.set(true);

    if (this.following.get()) scroller.scrollTop = scroller.scrollHeight;
    else if (this.#anchor?.row.isConnected) {
      const drift = this.#offsetOf(this.#anchor.row) - this.#anchor.offset;
      if (Math.abs(drift) >= 0.5) scroller.scrollTop = (pulledUp ? this.#scrollTop : scroller.scrollTop) + drift;
    }
    this.#remember();
    this.onSettled();
  }

  #offsetOf(row: Element): number {
    return row.getBoundingClientRect().top - this.list.parentElement!.getBoundingClientRect().top;
  }

  #remember(): void {
    const { top } = this.scroller.getBoundingClientRect();
    const row = [...this.list.children].find((each) => each.getBoundingClientRect().bottom > top);
    this.#anchor = row && { row, offset: this.#offsetOf(row) };
    this.#scrollTop = this.scroller.scrollTop;
  }
}
