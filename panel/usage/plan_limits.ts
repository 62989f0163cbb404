import { html, nothing, type TemplateResult } from "lit";
import type { PlanWindow } from "../../host/protocol/usage.ts";
import { harnessName } from "../harnesses/harness_name.ts";
import { badge } from "../kit/controls.ts";
import type { DockStore } from "../state/dock_store.ts";
import { formatMoment } from "../state/format.ts";

const DAY_MINUTES = 24 * 60;

function renderWindow(store: DockStore, { minutes, scope, usedPercent, resetsAt }: PlanWindow): TemplateResult {
  const words = store.messages.get()!.usage.plan;
  const length = !minutes
    ? words.limit
    : minutes < DAY_MINUTES
    ? words.hours(Math.round(minutes / 60))
    : words.days(Math.round(minutes / DAY_MINUTES));
  const name = scope ? `${length} (${scope})` : length;
  if (resetsAt && resetsAt < Date.now()) {
    return html`<li><span>${name}</span><span class="hint">${words.hasReset}</span></li>`;
  }
  return html`
    <li>
      <span>${name}</span>
      <span class="hint">${resetsAt ? words.resets(formatMoment(resetsAt, store.language.get())) : nothing}</span>
      <meter aria-label=${name} max="100" high="80" optimum="0" value=${usedPercent}></meter>
      <span>${Math.round(usedPercent)}%</span>
    </li>
  `;
}

/** How full each subscription's windows were when its harness last said. */
export function planLimits(store: DockStore): unknown {
  const words = store.messages.get()!.usage.plan;
  return Object.entries(store.host.get()!.usage?.plans ?? {}).map(([harness, plan]) => {
    if (!plan?.windows.length && !plan?.isOnExtraUsage) return nothing;
    const title = words.title(harnessName(store, harness));
    return html`
      <section class="plan stack" aria-label=${title}>
        <div class="row">
              <h3 class="grow">${title}</h3>
              ${plan.isOnExtraUsage ? badge(words.extraUsage, "warning") : nothing}
              <span class="hint">${words.asOf(formatMoment(plan.at, store.language.get()))}</span>
            </div>
        <ul>${plan.windows.map((window) => renderWindow(store, window))}</ul>
      </section>
    `;
  });
}
