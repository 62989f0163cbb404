import { html, nothing } from "lit";
import type { Messages } from "../../l10n/en.ts";
import { helpBox } from "../kit/controls.ts";

/** Names the work that an action is about to end. */
export function wouldEnd(t: Messages, labels: string[] = []): unknown {
  if (labels.length === 0) return nothing;
  const lines = labels.map((label) => html`<div class="ellipsis" title=${label}><code>${label}</code></div>`);
  return helpBox("warning", [t.running.wouldEnd, lines]);
}
