import { html, nothing, type TemplateResult } from "lit";
import { formatUsd } from "../../host/rules/figures.ts";
import { choicesOf, hint } from "../kit/controls.ts";
import { numberField } from "../kit/number_field.ts";
import type { DockStore } from "../state/dock_store.ts";

export function budgetSection(store: DockStore): TemplateResult {
  const { budgets: words, typed } = store.messages.get()!;
  const rows = choicesOf(words.fields).map(({ value: key, label }) => {
    const cap = store.host.get()!.policy?.budgets[key];
    const input = numberField({
      label,
      words: typed.number,
      mayBeEmpty: true,
      min: 0,
      placeholder: cap ? String(cap.usd) : words.off,
      value: String(store.settings.get().budgets[key] ?? ""),
      onChange(usd) {
        const { [key]: _earlier, ...others } = store.settings.get().budgets;
        return store.updateSettings({ budgets: usd === undefined ? others : { ...others, [key]: usd } });
      },
    });
    const note = cap && words.caps[cap.owner](formatUsd(cap.usd), cap.reason);
    return html`${input}${cap ? html`<p class="hint origin overridden" title=${cap.path}>${note}</p>` : nothing}`;
  });
  return html`${rows}${hint(words.hint)}${hint(words.overshoot)}`;
}
