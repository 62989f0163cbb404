import { html, nothing, type TemplateResult } from "lit";
import removeIcon from "lucide-static/icons/minus.svg?raw";
import addIcon from "lucide-static/icons/plus.svg?raw";
import { problem } from "../../host/protocol/problem.ts";
import type { ModelOverride } from "../../host/protocol/settings.ts";
import { findModel, isSameType } from "../../host/rules/models.ts";
import css from "../../styles/settings/overrides.css?inline";
import { button, field, helpBox, hint, popup } from "../kit/controls.ts";
import { define, styles } from "../kit/element.ts";
import { StoreElement } from "../state/store_element.ts";
import { withRelativePrices } from "../usage/relative_price.ts";
import { hookModelChoices, hookRejects, levelChoices, typeChoices } from "./choices.ts";
import { LayerEditor } from "./layer_editor.ts";

/** The table of per-type models. */
export class DockOverrides extends StoreElement {
  static override styles = styles(css);

  get #rows(): ModelOverride[] {
    return LayerEditor.of(this.store).values.get().agentModelOverrides;
  }

  #save(agentModelOverrides: ModelOverride[]): Promise<void> {
    return LayerEditor.of(this.store).update({ agentModelOverrides });
  }

  #isTaken(type: string): boolean {
    return this.#rows.some(({ name }) => isSameType(name, type));
  }

  /** The button that was pressed may be gone or disabled afterwards, so the focus moves on to `selector`. */
  async #saveAndFocus(rows: ModelOverride[], selector: string): Promise<void> {
    this.#save(rows);
    await this.updateComplete;
    [...this.renderRoot.querySelectorAll<HTMLElement>(selector)].at(-1)?.focus();
  }

  #typePopup(row: ModelOverride, types: string[], onChange: (name: string) => unknown): TemplateResult {
    const words = this.t.settings;
    const own = types.find((type) => isSameType(type, row.name));
    const choices = types.map((type) => ({ value: type, label: type, disabled: type !== own && this.#isTaken(type) }));
    return popup({
      label: words.agentType,
      class: "override-name",
      value: own ?? "",
      choices: own ? choices : [{ value: "", label: words.notSet }, ...choices],
      onChange,
    });
  }

  #renderRow(row: ModelOverride, index: number, types: string[]): TemplateResult {
    const { t } = this;
    const catalog = this.store.catalog.get()!;
    const change = (patch: Partial<ModelOverride>) => this.#save(this.#rows.with(index, { ...row, ...patch }));
    const levels = levelChoices(findModel(catalog.models, row.model), row.thinkingLevel ?? "", t.settings.notSet, t);
    const modelPopup = popup({
      label: t.settings.modelFor(row.name),
      class: "override-model",
      value: row.model,
      choices: withRelativePrices(this.store, catalog, row.model, hookModelChoices(catalog, row.model, t)),
      onChange: (model) => change({ model }),
    });
    const remove = button({
      label: t.settings.remove,
      class: "override-remove",
      icon: removeIcon,
      iconOnly: true,
      onClick: () => this.#saveAndFocus(this.#rows.toSpliced(index, 1), ".add"),
    });
    const levelPopup = popup({
      label: t.settings.levelFor(row.name),
      value: row.thinkingLevel ?? "",
      choices: levels,
      onChange: (level) => change({ thinkingLevel: level || undefined }),
    });
    // Only a file edited by hand names a type twice.
    const warning = this.#rows.findIndex(({ name }) => isSameType(name, row.name)) < index
      ? t.settings.repeatedType
      : hookRejects(catalog, row.model) && this.store.describe(problem("hookRejectsModel", row.model));
    return html`
      <div class="override stack" role="group" aria-label=${row.name}>
        <div class="override-row">${this.#typePopup(row, types, (name) => change({ name }))}${modelPopup}${remove}</div>
        ${levels.length > 1 ? field(t.shell.thinkingLevel, levelPopup) : nothing}
        ${warning ? helpBox("warning", warning) : nothing}
      </div>
    `;
  }

  override render(): TemplateResult {
    const types = typeChoices(this.store.catalog.get()!.agentTypes, this.#rows);
    const unused = types.find((type) => !this.#isTaken(type));
    const add = button({
      label: this.t.settings.add,
      class: "add",
      icon: addIcon,
      disabled: unused === undefined,
      onClick: () => this.#saveAndFocus([...this.#rows, { name: unused!, model: "" }], ".override-name"),
    });
    return html`
      <div class="stack">
        ${hint(this.t.settings.perTypeHint)}
        ${this.#rows.map((row, index) => this.#renderRow(row, index, types))}
        <div class="actions">${add}</div>
      </div>
    `;
  }
}
define("dock-overrides", DockOverrides);
