import { html, nothing, type TemplateResult } from "lit";
import refreshIcon from "lucide-static/icons/refresh-cw.svg?raw";
import type { HarnessEntry } from "../../host/protocol/harnesses.ts";
import type { Catalog } from "../../host/protocol/models.ts";
import { defaultModel, FIRST_HARNESS } from "../../host/rules/default_settings.ts";
import { findModel } from "../../host/rules/models.ts";
import { harnessSelect } from "../harnesses/harness_select.ts";
import { button, field, helpBox, hint } from "../kit/controls.ts";
import type { DockStore } from "../state/dock_store.ts";
import type { StoreElement } from "../state/store_element.ts";
import { withRelativePrices } from "../usage/relative_price.ts";
import { modelChoices } from "./choices.ts";
import { origin } from "./layer_controls.ts";
import { LayerEditor } from "./layer_editor.ts";
import { modelPicker } from "./model_picker.ts";

export function notListedHint(store: DockStore, { models }: Catalog, model: string): unknown {
  const isUnknown = model && models.length > 0 && !findModel(models, model);
  return isUnknown ? hint(store.messages.get()!.settings.notListedHint) : nothing;
}

function modelRow(parent: StoreElement, { id, displayName, capabilities }: HarnessEntry): TemplateResult {
  const { store } = parent;
  const t = store.messages.get()!;
  const catalog = store.catalogOf(id);
  const model = defaultModel(LayerEditor.of(store).values.get(), id);
  const label = id === FIRST_HARNESS ? t.settings.defaultModel : t.settings.modelOn(displayName);
  const picker = modelPicker(parent, {
    label,
    value: model,
    choices: withRelativePrices(store, catalog, model, modelChoices(catalog, model, t)),
    takesAnyId: capabilities?.anyModelId,
    onChange: (model) => LayerEditor.of(store).setDefaultModel(id, model),
  });
  return html`
    ${field(displayName, picker)}
    ${origin(store, id === FIRST_HARNESS ? "model" : "harnessModels", label, id)}
    ${notListedHint(store, catalog, model)}
    ${catalog.problem ? helpBox("warning", store.describe(catalog.problem)) : nothing}
  `;
}

/** What new sessions start on: the harness, and a model for each harness. */
export function defaultsSection(parent: StoreElement): TemplateResult {
  const { store } = parent;
  const words = store.messages.get()!.settings;
  const editor = LayerEditor.of(store);
  const settings = editor.values.get();
  const harnesses = store.harnesses.get().filter(({ id, enabled }) =>
    enabled || id === settings.harness || defaultModel(settings, id)
  );
  const versions = harnesses.flatMap(({ id, displayName }) => {
    const { cliVersion } = store.catalogOf(id);
    return cliVersion ? `${displayName} ${cliVersion}` : [];
  });
  const harness = harnessSelect(store, {
    label: words.defaultHarness,
    value: settings.harness,
    onChange: (harness) => editor.update({ harness }),
  });
  const refresh = button({
    label: words.refresh,
    icon: refreshIcon,
    class: harnesses.some(({ id }) => store.catalogOf(id).refreshing) ? "spin" : "",
    onClick: () => harnesses.forEach(({ id }) => store.recheck(id)),
  });
  return html`
    ${field(words.defaultHarness, harness)}
    ${origin(store, "harness", words.defaultHarness)}
    <h3>${words.defaultModel}</h3>
    ${harnesses.map((entry) => modelRow(parent, entry))}
    ${hint(words.defaultModelHint)}
    <div class="row">
      <span class="hint grow">${versions.length > 0 ? words.catalogFrom(versions.join(", ")) : nothing}</span>
      ${refresh}
    </div>
  `;
}
