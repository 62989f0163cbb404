import { html, nothing, type TemplateResult } from "lit";
import refreshIcon from "lucide-static/icons/refresh-cw.svg?raw";
import { findModel } from "../../host/rules/models.ts";
import { button, field, foldout, helpBox, hint, popup, textField, toggle } from "../kit/controls.ts";
import type { DockStore } from "../state/dock_store.ts";
import type { StoreElement } from "../state/store_element.ts";
import {
  hookRejects,
  modelChoices,
  overridesAreIgnored,
  subagentLevelChoices,
  subagentModelChoices,
} from "./choices.ts";
import { modelPicker } from "./model_picker.ts";
import "./overrides.ts";
import "./preview.ts";

/** A long id is cut before its mark in the picker, so the mark is repeated below. */
function notListedHint(store: DockStore, model: string): unknown {
  const { models } = store.catalog.get()!;
  const isUnknown = model && models.length > 0 && !findModel(models, model);
  return isUnknown ? hint(store.messages.get()!.settings.notListedHint) : nothing;
}

export function defaultModelSection(parent: StoreElement): TemplateResult {
  const { store } = parent;
  const words = store.messages.get()!.settings;
  const { cliVersion, refreshing, problem } = store.catalog.get()!;
  const { model } = store.settings.get();
  const picker = modelPicker(parent, {
    label: words.defaultModel,
    value: model,
    choices: modelChoices(store.catalog.get()!, model, store.messages.get()!),
    onChange: (model) => store.updateSettings({ model }),
  });
  const refresh = button({
    label: words.refresh,
    icon: refreshIcon,
    class: refreshing ? "spin" : "",
    onClick: () => store.run("catalog.refresh", {}),
  });
  return html`
    ${field(words.defaultModel, picker)}
    ${notListedHint(store, model)}
    ${hint(words.defaultModelHint)}
    <div class="row">
      <span class="hint grow">${cliVersion && words.catalogFrom(cliVersion)}</span>
      ${refresh}
    </div>
    ${problem ? helpBox("warning", store.describe(problem)) : nothing}
  `;
}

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
    choices: subagentModelChoices(catalog, model, t),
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
    ${notListedHint(store, model)}
    ${field(t.shell.thinkingLevel, levelPopup)}
    ${force}
    ${hint(!model ? words.inheritHint : forced ? words.forcedHint : words.fallbackHint)}
    ${!forced && hookRejects(catalog, model) ? helpBox("warning", words.fallbackRejected(model)) : nothing}
  `;
}

export function subagentSection(parent: StoreElement): TemplateResult {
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
