import { html, nothing, type TemplateResult } from "lit";
import type { Saving } from "../../host/protocol/usage.ts";
import { formatUsd } from "../../host/rules/figures.ts";
import { findModel, isSameType } from "../../host/rules/models.ts";
import { layersSetting } from "../../host/rules/settings_layers.ts";
import { button, hint } from "../kit/controls.ts";
import { overridesAreIgnored } from "../settings/choices.ts";
import type { DockStore } from "../state/dock_store.ts";

function advice(store: DockStore, { agentType, modelId, runs, costUsd, cheaper }: Saving): TemplateResult {
  const words = store.messages.get()!.usage.savings;
  const settings = store.settings.get();
  const nameOf = (id: string): string => findModel(store.catalog.get()!.models, id)?.displayName ?? id;
  const cheaperName = nameOf(cheaper.model);
  const row = settings.agentModelOverrides.find(({ name }) => isSameType(name, agentType));
  const isSet = row?.model.toLowerCase() === cheaper.model;

  function setRow(event: Event): Promise<unknown> {
    // The button goes, and the keyboard stays in its place.
    (event.target as HTMLElement).closest("li")!.focus();
    const changed = { name: agentType, ...row, model: cheaper.model };
    // A row that the project sets is overridden for this user alone.
    const { layers } = store.host.get()!.settings;
    const layer = (layersSetting(layers, "agentModelOverrides", agentType).at(-1) ?? "user") === "user"
      ? "user"
      : "personal";
    const rows = layers[layer].values.agentModelOverrides ?? [];
    const at = rows.findIndex(({ name }) => isSameType(name, agentType));
    return store.run("settings.update", {
      layer,
      agentModelOverrides: at < 0 ? [...rows, changed] : rows.with(at, changed),
    });
  }
  const outcome = overridesAreIgnored(settings) ? words.forced : words.done(agentType, cheaperName);
  return html`<li tabindex="-1">
    <span class="phrases">
      ${words.ran(agentType, nameOf(modelId), runs, formatUsd(costUsd))} ${
    words.instead(cheaperName, formatUsd(cheaper.costUsd))
  }
    </span>
    <span role="status" class="hint">${isSet ? outcome : nothing}</span>
    ${isSet ? nothing : button({ label: words.use(agentType, cheaperName), onClick: setRow })}
  </li>`;
}

export function savingsAdvice(store: DockStore, savings: Saving[]): unknown {
  const words = store.messages.get()!.usage.savings;
  return savings.length === 0 ? nothing : html`
    <section class="stack" aria-label=${words.title}>
      <h3>${words.title}</h3>
      <ul class="savings stack">${savings.map((saving) => advice(store, saving))}</ul>
      ${hint(words.caveat)}
    </section>
  `;
}
