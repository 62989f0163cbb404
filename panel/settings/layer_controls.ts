import { html, nothing, type TemplateResult } from "lit";
import type { LayeredKey } from "../../host/protocol/settings.ts";
import { problem } from "../../host/protocol/problem.ts";
import { LAYERS, layersSetting, mergeLayers } from "../../host/rules/settings_layers.ts";
import { button, choicesOf, field, helpBox, hint, popup } from "../kit/controls.ts";
import type { DockStore } from "../state/dock_store.ts";
import { LayerEditor } from "./layer_editor.ts";

/** Picks the layer that the form edits, and says what that layer is for. */
export function layerPicker(store: DockStore): TemplateResult {
  const words = store.messages.get()!.layers;
  const editor = LayerEditor.of(store);
  const picker = popup({
    label: words.editing,
    value: editor.layer.get(),
    choices: choicesOf(words.names),
    onChange: (layer) => editor.layer.set(layer),
  });
  const ignored = Object.values(editor.layers.get()).filter(({ ignored }) => ignored.length > 0)
    .map(({ ignored, path }) => problem("settingsIgnored", ignored.join(", "), path));
  // Until it is dismissed, the same notice stands above the form.
  const isNoticed = store.host.get()!.projectNotices?.some(({ code }) => code === "settingsIgnored");
  return html`
    ${field(words.editing, picker)}
    ${hint(words.hints[editor.layer.get()])}
    ${isNoticed ? nothing : ignored.map((each) => helpBox("warning", store.describe(each)))}
  `;
}

/**
 * Where a value comes from, for the line below its control. Nothing for the user's own while no other layer has a say.
 * @param harness For a key that holds default models.
 */
export function origin(store: DockStore, key: LayeredKey, label: string, harness?: string): unknown {
  const words = store.messages.get()!.layers;
  const editor = LayerEditor.of(store);
  const [layers, edited] = [editor.layers.get(), editor.layer.get()];
  const setting = layersSetting(layers, key, harness);
  const strongest = setting.at(-1) ?? "user";
  const inForce = mergeLayers(layers);
  const value = key === "harnessModels" ? inForce[key][harness!] : inForce[key];
  const shown = typeof value === "boolean" ? value ? words.on : words.off : value === "" ? words.empty : String(value);
  const isOverridden = LAYERS.indexOf(strongest) > LAYERS.indexOf(edited);
  const above = isOverridden
    ? html`<p class="hint origin overridden">${words.overridden(shown, words.sources[strongest])}</p>`
    : nothing;
  if (edited === "user") return above;

  const source = setting.findLast((layer) => LAYERS.indexOf(layer) <= LAYERS.indexOf(edited));
  if (source !== edited) {
    return html`<p class="hint origin">${source ? words.from(words.sources[source]) : words.byDefault}</p>${above}`;
  }
  const reset = button({ label: words.reset, name: words.resetOf(label), onClick: () => editor.reset(key, harness) });
  return html`<div class="row origin own"><span class="hint grow">${words.setHere}</span>${reset}</div>${above}`;
}

/** The per-type rows that are in force from other layers than the one being edited. */
export function otherLayersRows(store: DockStore): unknown {
  const words = store.messages.get()!.layers;
  const editor = LayerEditor.of(store);
  const layers = editor.layers.get();
  return mergeLayers(layers).agentModelOverrides.map(({ name, model }) => {
    const layer = layersSetting(layers, "agentModelOverrides", name).at(-1)!;
    return layer === editor.layer.get()
      ? nothing
      : html`<p class="hint origin">${words.row(name, model || words.empty, words.sources[layer])}</p>`;
  });
}
