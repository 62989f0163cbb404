import { html, type TemplateResult } from "lit";
import type { Standing } from "../../host/protocol/budgets.ts";
import { formatUsd } from "../../host/rules/figures.ts";
import type { DockStore } from "../state/dock_store.ts";

/** How much of today's budget is spent. */
export function dayBudget(store: DockStore, { usd, spentUsd, isAtLeast }: Standing): TemplateResult {
  const words = store.messages.get()!.usage;
  const { title, spent } = words.dayBudget;
  const cost = isAtLeast ? words.atLeast(formatUsd(spentUsd)) : formatUsd(spentUsd);
  // A budget of 0 allows nothing.
  const percent = usd > 0 ? 100 * spentUsd / usd : 100;
  return html`
    <section class="plan" aria-label=${title}>
      <ul>
        <li>
          <h3>${title}</h3>
          <span class="hint">${spent(cost, formatUsd(usd))}</span>
          <meter aria-label=${title} max="100" high="80" optimum="0" value=${percent}></meter>
          <span>${Math.floor(percent)}%</span>
        </li>
      </ul>
    </section>
  `;
}
