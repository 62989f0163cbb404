import { ATTACHMENT_TYPE } from "../chat/composer/transfer.ts";
import { attachmentFor } from "../embed/context.ts";
import type { Context, OpenFileDetail } from "../embed/types/elements.d.ts";

export interface Selection {
  /** What the Inspector should show. */
  file?: OpenFileDetail;
  /** What the chat should get. */
  context?: Context;
  /** Whether the chip stays when something else is selected in that window. */
  keep?: boolean;
}

/** Fired by a window in which the user selected something. */
export class SelectionEvent extends Event {
  constructor(readonly selection: Selection) {
    super("dock-selection", { bubbles: true });
  }
}

export function isAdding({ ctrlKey, metaKey, shiftKey }: MouseEvent | KeyboardEvent): boolean {
  return ctrlKey || metaKey || shiftKey;
}

/** Lets the chat take what is being dragged. */
export function startDrag({ dataTransfer }: DragEvent, context: Context): void {
  dataTransfer!.setData(ATTACHMENT_TYPE, JSON.stringify(attachmentFor(context)));
  dataTransfer!.effectAllowed = "copy";
}
