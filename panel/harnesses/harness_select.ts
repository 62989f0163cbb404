import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { HarnessEntry } from "../../host/protocol/harnesses.ts";
import type { HarnessId } from "../../host/protocol/models.ts";
import { changeHandler } from "../kit/controls.ts";
import type { DockStore } from "../state/dock_store.ts";
import { harnessIcon } from "./harness_icon.ts";

export interface HarnessSelectOptions {
  label: string;
  value: HarnessId;
  /** By default what a session can run on, which is looked at again when the select gets the focus. */
  entries?: HarnessEntry[];
  /** Once its result settles, the select shows `value` again. */
  onChange(harness: HarnessId): unknown;
}

/** A native select, with icons and two-line reasons where the browser lets a select be styled. */
export function harnessSelect(store: DockStore, options: HarnessSelectOptions): TemplateResult {
  const { label, value, entries = store.harnesses.get(), onChange } = options;
  const name = ({ id, displayName }: HarnessEntry): TemplateResult =>
    html`${harnessIcon(id)}<span class="ellipsis">${displayName}</span>`;
  const chosen = entries.find(({ id }) => id === value) ?? store.harness(value);
  return html`
    <select class="popup harness" aria-label=${label} title="${label}: ${chosen.displayName}" data-value=${value}
      @change=${changeHandler(onChange)} @focus=${() => options.entries ?? store.run("harness.inspect", {})}>
      <button type="button">${name(chosen)}</button>
      ${(entries.includes(chosen) ? entries : [...entries, chosen]).map((entry) =>
        html`
          <option value=${entry.id} ?disabled=${!entry.enabled} .selected=${live(entry === chosen)}>
            ${name(entry)} ${entry.reason ? html`<small>${store.describe(entry.reason)}</small>` : nothing}
          </option>
        `
      )}
    </select>
  `;
}
