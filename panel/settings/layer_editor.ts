import { computed, signal } from "@lit-labs/signals";
import { toProblem } from "../../host/protocol/problem.ts";
import type { LayeredKey, Settings, SettingsLayer, SettingsState } from "../../host/protocol/settings.ts";
import { FIRST_HARNESS } from "../../host/rules/default_settings.ts";
import { mergeLayers } from "../../host/rules/settings_layers.ts";
import type { DockStore } from "../state/dock_store.ts";
import { withDefaultModel } from "./choices.ts";

type Patch = Partial<Pick<Settings, LayeredKey>>;

/** Which layer of the settings a form edits, and what it shows of that layer. */
export class LayerEditor {
  static readonly #editors = new WeakMap<DockStore, LayerEditor>();

  static of(store: DockStore): LayerEditor {
    if (!this.#editors.has(store)) this.#editors.set(store, new LayerEditor(store));
    return this.#editors.get(store)!;
  }

  readonly layer = signal<SettingsLayer>("user");
  readonly #unsaved = signal<{ layer: SettingsLayer; patch: Patch }[]>([]);

  /** The host's, with this page's changes that are still on their way. */
  readonly layers = computed<SettingsState["layers"]>(() =>
    this.#unsaved.get().reduce(
      (layers, { layer, patch }) => ({
        ...layers,
        [layer]: { ...layers[layer], values: { ...layers[layer].values, ...patch } },
      }),
      this.store.host.get()!.settings.layers,
    )
  );
  /** What holds as far as this layer. Of the per-type rows, only its own. */
  readonly values = computed<Settings>(() => ({
    ...mergeLayers(this.layers.get(), this.layer.get()),
    agentModelOverrides: this.#own.agentModelOverrides ?? [],
  }));

  private constructor(private readonly store: DockStore) {}

  async update(patch: Patch, unset?: LayeredKey[]): Promise<void> {
    const { store } = this;
    const change = { layer: this.layer.get(), patch };
    this.#unsaved.set([...this.#unsaved.get(), change]);
    await store.call("settings.update", { ...patch, layer: change.layer, unset }).catch((error) => {
      // A file that cannot be read has a notice of its own, which goes once the file is mended.
      if (!store.host.get()?.settings.problem) store.report(toProblem(error));
    });
    this.#unsaved.set(this.#unsaved.get().filter((each) => each !== change));
  }

  setDefaultModel(harness: string, model: string): Promise<void> {
    const harnessModels = this.#own.harnessModels ?? {};
    // Over another layer, leaving the model to the harness is a choice too.
    const keepsEmpty = this.layer.get() !== "user" && harness !== FIRST_HARNESS;
    return this.update(
      keepsEmpty
        ? { harnessModels: { ...harnessModels, [harness]: model } }
        : withDefaultModel({ harnessModels }, harness, model),
    );
  }

  /** Lets the layers below decide again. `harness` is for a default model. */
  reset(key: LayeredKey, harness = FIRST_HARNESS): Promise<void> {
    if (key !== "model" && key !== "harnessModels") return this.update({}, [key]);
    const { [harness]: _model, ...harnessModels } = this.#own.harnessModels ?? {};
    const unset: LayeredKey[] = key === "model" ? [key] : [];
    return Object.keys(harnessModels).length > 0
      ? this.update({ harnessModels }, unset)
      : this.update({}, [...unset, "harnessModels"]);
  }

  get #own(): Partial<Settings> {
    return this.layers.get()[this.layer.get()].values;
  }
}
