import { StoreElement } from "../../state/store_element.ts";
import { LAID_OUT_AT_ONCE } from "./pieces.ts";

/** Characters taken on since the last frame. */
let taken = 0;
const waiting: { characters: number; go: () => void }[] = [];

function take(characters: number): boolean {
  if (taken > 0 && taken + characters > LAID_OUT_AT_ONCE) return false;
  // After the frame, so that what it lays out is not added to.
  if (taken === 0) requestAnimationFrame(() => setTimeout(startOver));
  taken += characters + 1;
  return true;
}

function startOver(): void {
  taken = 0;
  // The newest first, as a conversation is read at its end.
  while (waiting.length > 0 && take(waiting.at(-1)!.characters)) waiting.pop()!.go();
}

/** Spreads long texts over frames, so that a screenful of them makes no long task. Nothing where there is room now. */
export function pace(characters: number): Promise<void> | undefined {
  return take(characters) ? undefined : new Promise((go) => waiting.push({ characters, go }));
}

/** An element whose first drawing waits for a frame with room. It fires `recolored` if it had to. */
export class PacedElement extends StoreElement {
  /** How much text it is about to draw. */
  protected get characters(): number {
    return 0;
  }

  protected override scheduleUpdate(): void | Promise<unknown> {
    const turn = this.hasUpdated ? undefined : pace(this.characters);
    if (!turn) return super.scheduleUpdate();
    // With no height meanwhile, the conversation would draw ever more rows to fill the view.
    this.style.minHeight = `${Math.min(Math.ceil(this.characters / 80), 100)}lh`;
    return turn.then(() => {
      this.style.minHeight = "";
      super.scheduleUpdate();
      this.dispatchEvent(new Event("recolored", { bubbles: true, composed: true }));
    });
  }
}
