import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { HarnessEntry } from "../../../host/protocol/harnesses.ts";
import type { HarnessId } from "../../../host/protocol/models.ts";
import type { Problem } from "../../../host/protocol/problem.ts";
import { harnessIcon } from "./harness_icon.ts";

export interface HarnessSelectOptions {
  label: string;
  value: HarnessId;
  entries: HarnessEntry[];
  describe(problem: Problem): string;
  onChange(harness: HarnessId): void;
}

/** A native select, with icons and two-line reasons where the browser lets a select be styled. */
export function harnessSelect({ label, value, entries, describe, onChange }: HarnessSelectOptions): TemplateResult {
  const name = (entry: HarnessEntry): TemplateResult => html`${harnessIcon(entry.id)}<span>${entry.displayName}</span>`;
  const chosen = entries.find(({ id }) => id === value);
  return html`
    <select
      class="popup harness"
      aria-label=${label}
      @change=${(event: Event) => onChange((event.target as HTMLSelectElement).value as HarnessId)}
    >
      <button type="button">${chosen ? name(chosen) : nothing}</button>
      ${entries.map((entry) =>
        html`
          <option value=${entry.id} ?disabled=${!entry.enabled} .selected=${live(entry.id === value)}>
            ${name(entry)} ${entry.reason ? html`<small>${describe(entry.reason)}</small>` : nothing}
          </option>
        `
      )}
    </select>
  `;
}
