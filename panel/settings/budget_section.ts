import { html, nothing, type TemplateResult } from "lit";
import { formatUsd } from "../../host/rules/figures.ts";
import { choicesOf, field, hint, textField } from "../kit/controls.ts";
import type { DockStore } from "../state/dock_store.ts";

export function budgetSection(store: DockStore): TemplateResult {
  const words = store.messages.get()!.budgets;
  const rows = choicesOf(words.fields).map(({ value: key, label }) => {
    const cap = store.host.get()!.policy?.budgets[key];
    const input = textField({
      label,
      type: "number",
      isAmount: true,
      min: 0,
      placeholder: cap ? String(cap.usd) : words.off,
      value: String(store.settings.get().budgets[key] ?? ""),
      onChange(text) {
        const { [key]: _earlier, ...others } = store.settings.get().budgets;
        return store.updateSettings({ budgets: text ? { ...others, [key]: Number(text) } : others });
      },
    });
    const note = cap && words.caps[cap.owner](formatUsd(cap.usd), cap.reason);
    return html`${field(label, input)}${
      cap ? html`<p class="hint origin overridden" title=${cap.path}>${note}</p>` : nothing
    }`;
  });
  return html`${rows}${hint(words.hint)}${hint(words.overshoot)}`;
}
