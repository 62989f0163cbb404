import { html, nothing, type TemplateResult } from "lit";
import { field, foldout, helpBox, hint, popup, toggle } from "../kit/controls.ts";
import { numberField } from "../kit/number_field.ts";
import type { StoreElement } from "../state/store_element.ts";
import { withRelativePrices } from "../usage/relative_price.ts";
import { hookRejects, overridesAreIgnored, subagentLevelChoices, subagentModelChoices } from "./choices.ts";
import { notListedHint } from "./default_models.ts";
import { origin, otherLayersRows } from "./layer_controls.ts";
import { LayerEditor } from "./layer_editor.ts";
import { modelPicker } from "./model_picker.ts";
import "./overrides.ts";
import "./preview.ts";

function subagentModelControls(parent: StoreElement): TemplateResult {
  const { store } = parent;
  const editor = LayerEditor.of(store);
  const t = store.messages.get()!;
  const words = t.settings;
  const catalog = store.catalog.get()!;
  const { subagentModel: model, subagentThinkingLevel: level, forceSubagentModel: forced } = editor.values.get();
  const levels = subagentLevelChoices(catalog, editor.values.get(), t);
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
    onChange: (subagentModel) => editor.update({ subagentModel }),
  });
  const levelPopup = popup({
    label: words.subagentLevel,
    value: model && level,
    choices: levels,
    disabled: !model || levels.length === 1,
    onChange: (subagentThinkingLevel) => editor.update({ subagentThinkingLevel }),
  });
  const force = toggle({
    label: words.force,
    checked: forced,
    disabled: !model,
    onChange: (forceSubagentModel) => editor.update({ forceSubagentModel }),
  });
  return html`
    ${field(words.subagentModel, modelPopup)}
    ${origin(store, "subagentModel", words.subagentModel)}
    ${notListedHint(store, catalog, model)}
    ${field(t.shell.thinkingLevel, levelPopup)}
    ${origin(store, "subagentThinkingLevel", words.subagentLevel)}
    ${force}
    ${origin(store, "forceSubagentModel", words.force)}
    ${hint(!model ? words.inheritHint : forced ? words.forcedHint : words.fallbackHint)}
    ${!forced && hookRejects(catalog, model) ? helpBox("warning", words.fallbackRejected(model)) : nothing}
  `;
}

function subagentModels(parent: StoreElement): TemplateResult {
  const { store } = parent;
  const editor = LayerEditor.of(store);
  const words = store.messages.get()!.settings;
  const settings = editor.values.get();
  return html`
    ${subagentModelControls(parent)}
    ${overridesAreIgnored(store.settings.get()) ? helpBox("warning", words.overridesIgnored) : nothing}
    ${foldout(
      { label: words.perType },
      html`<dock-overrides .store=${store}></dock-overrides>${otherLayersRows(store)}`,
    )}
    ${foldout({ label: words.preview, open: true }, html`<dock-preview .store=${store}></dock-preview>`)}
    ${toggle({
      label: words.preferCheap,
      checked: settings.preferCheapSubagents,
      onChange: (preferCheapSubagents) => editor.update({ preferCheapSubagents }),
    })}
    ${origin(store, "preferCheapSubagents", words.preferCheap)}
    ${hint(words.preferCheapHint)}
  `;
}

export function subagentSection(parent: StoreElement): TemplateResult {
  const { store } = parent;
  const editor = LayerEditor.of(store);
  const { settings: words, harnesses } = store.messages.get()!;
  const settings = editor.values.get();
  const info = store.session.get()?.info.get();
  const harness = info && store.harness(info.harness);
  const able = store.harnesses.get().filter(({ capabilities }) => capabilities?.subagentSettings);
  return html`
    ${!harness || able.includes(harness) ? subagentModels(parent) : helpBox(
      "info",
      harnesses.lacks.subagentSettings(harness.displayName, able.map(({ displayName }) => displayName).join(", ")),
    )}
    ${numberField({
      label: words.fanOut,
      words: store.messages.get()!.typed.number,
      isWhole: true,
      min: 0,
      value: String(settings.fanOutLimit),
      onChange: (fanOutLimit) => editor.update({ fanOutLimit }),
    })}
    ${origin(store, "fanOutLimit", words.fanOut)}
    ${hint(words.fanOutHint)}
  `;
}
