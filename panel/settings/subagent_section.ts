import { html, nothing, type TemplateResult } from "lit";
import { field, foldout, helpBox, hint, popup, textField, toggle } from "../kit/controls.ts";
import type { StoreElement } from "../state/store_element.ts";
import { withRelativePrices } from "../usage/relative_price.ts";
import { hookRejects, overridesAreIgnored, subagentLevelChoices, subagentModelChoices } from "./choices.ts";
import { notListedHint } from "./default_models.ts";
import { modelPicker } from "./model_picker.ts";
import "./overrides.ts";
import "./preview.ts";

function subagentModelControls(parent: StoreElement): TemplateResult {
  const { store } = parent;
  const t = store.messages.get()!;
  const words = t.settings;
  const catalog = store.catalog.get()!;
  const { subagentModel: model, subagentThinkingLevel: level, forceSubagentModel: forced } = store.settings.get();
  const levels = subagentLevelChoices(catalog, store.settings.get(), t);
  const modelPopup = modelPicker(parent, {
    label: words.subagentModel,
    value: model,
    choices: withRelativePrices(
      store,
      catalog,
      model || store.settings.get().model,
      subagentModelChoices(catalog, model, t),
    ),
    takesAnyId: true,
    onChange: (subagentModel) => store.updateSettings({ subagentModel }),
  });
  const levelPopup = popup({
    label: words.subagentLevel,
    value: model && level,
    choices: levels,
    disabled: !model || levels.length === 1,
    onChange: (subagentThinkingLevel) => store.updateSettings({ subagentThinkingLevel }),
  });
  const force = toggle({
    label: words.force,
    checked: forced,
    disabled: !model,
    onChange: (forceSubagentModel) => store.updateSettings({ forceSubagentModel }),
  });
  return html`
    ${field(words.subagentModel, modelPopup)}
    ${notListedHint(store, catalog, model)}
    ${field(t.shell.thinkingLevel, levelPopup)}
    ${force}
    ${hint(!model ? words.inheritHint : forced ? words.forcedHint : words.fallbackHint)}
    ${!forced && hookRejects(catalog, model) ? helpBox("warning", words.fallbackRejected(model)) : nothing}
  `;
}

function subagentModels(parent: StoreElement): TemplateResult {
  const { store } = parent;
  const words = store.messages.get()!.settings;
  const settings = store.settings.get();
  return html`
    ${subagentModelControls(parent)}
    ${overridesAreIgnored(settings) ? helpBox("warning", words.overridesIgnored) : nothing}
    ${foldout({ label: words.perType }, html`<dock-overrides .store=${store}></dock-overrides>`)}
    ${foldout({ label: words.preview, open: true }, html`<dock-preview .store=${store}></dock-preview>`)}
    ${toggle({
      label: words.preferCheap,
      checked: settings.preferCheapSubagents,
      onChange: (preferCheapSubagents) => store.updateSettings({ preferCheapSubagents }),
    })}
    ${hint(words.preferCheapHint)}
  `;
}

export function subagentSection(parent: StoreElement): TemplateResult {
  const { store } = parent;
  const { settings: words, harnesses } = store.messages.get()!;
  const settings = store.settings.get();
  const info = store.session.get()?.info.get();
  const harness = info && store.harness(info.harness);
  const able = store.harnesses.get().filter(({ capabilities }) => capabilities?.subagentSettings);
  return html`
    ${!harness || able.includes(harness) ? subagentModels(parent) : helpBox(
      "info",
      harnesses.lacks.subagentSettings(harness.displayName, able.map(({ displayName }) => displayName).join(", ")),
    )}
    <div class="row">
      <span class="grow phrases" aria-hidden="true">${words.fanOut}</span>
      ${textField({
        label: words.fanOut,
        class: "count",
        type: "number",
        min: 0,
        value: String(settings.fanOutLimit),
        onChange: (limit) => store.updateSettings({ fanOutLimit: Number(limit) }),
      })}
    </div>
    ${hint(words.fanOutHint)}
  `;
}
