import { html, nothing, type TemplateResult } from "lit";
import type { Settings } from "../../host/protocol/settings.ts";
import selectCss from "../../styles/harnesses/harness_select.css?inline";
import css from "../../styles/settings/form.css?inline";
import "../delegation/children/remote_settings.ts";
import "../editors/editor_setting.ts";
import { choicesOf, field, hint, popup, textField, toggle } from "../kit/controls.ts";
import { define, styles } from "../kit/element.ts";
import { numberField } from "../kit/number_field.ts";
import { loadActions } from "../shell/load_actions.ts";
import { StoreElement } from "../state/store_element.ts";
import "../unity/unity_settings.ts";
import "./acp_agents.ts";
import { budgetSection } from "./budget_section.ts";
import { defaultsSection } from "./default_models.ts";
import { layerPicker } from "./layer_controls.ts";
import { LayerEditor } from "./layer_editor.ts";
import { subagentSection } from "./subagent_section.ts";

const LONGEST_IDLE_SECONDS = 86_400;

function section(title: string, content: unknown): TemplateResult {
  return html`
    <section>
      <h2>${title}</h2>
      <div class="stack">${content}</div>
    </section>
  `;
}

/** Every setting, laid out like an Inspector. Each change is saved at once. */
export class DockSettingsForm extends StoreElement {
  static override styles = styles(selectCss, css);

  #popup<Key extends "language" | "theme" | "sendKey">(
    key: Key,
    labels: Record<Settings[Key], string>,
  ): TemplateResult {
    const label = this.t.settings[key];
    return field(
      label,
      popup({
        label,
        value: this.store.settings.get()[key],
        choices: choicesOf(labels),
        onChange: (value) => this.store.updateSettings({ [key]: value }),
      }),
    );
  }

  #toggle(key: "localCodexModels" | "notifications"): TemplateResult {
    return toggle({
      label: this.t.settings[key],
      checked: this.store.settings.get()[key],
      onChange: (checked) => this.store.updateSettings({ [key]: checked }),
    });
  }

  #text(
    key: `${"claude" | "codex" | "gemini"}Path`,
    label: string,
    placeholder?: string,
  ): TemplateResult {
    return field(
      label,
      textField({
        label,
        placeholder,
        value: this.store.settings.get()[key],
        onChange: async (value) => {
          await this.store.updateSettings({ [key]: value.trim() });
          // Shows at once whether the path is right, and the models of the program there.
          this.store.recheck(key.slice(0, -"Path".length));
        },
      }),
    );
  }

  #renderDefaultMode(): TemplateResult {
    const { settings: { defaultMode: label, harnessMode }, shell } = this.t;
    return field(
      label,
      popup<Settings["permissionMode"]>({
        label,
        value: this.store.settings.get().permissionMode,
        choices: [{ value: "", label: harnessMode }, ...choicesOf(shell.modes)],
        onChange: async (permissionMode) => {
          if (permissionMode === "bypassPermissions" && !await (await loadActions()).confirmBypass(this)) return;
          await this.store.updateSettings({ permissionMode });
        },
      }),
    );
  }

  #renderInterface(): TemplateResult {
    const words = this.t.settings;
    const blocked = this.store.settings.get().notifications && globalThis.Notification?.permission === "denied";
    return html`
      ${this.#popup("language", words.languages)}
      ${this.#popup("theme", words.themes)}
      ${this.#popup("sendKey", words.sendKeys)}
      ${this.#toggle("notifications")}
      ${blocked ? hint(words.notificationsBlocked) : nothing}
    `;
  }

  #renderPrograms(): TemplateResult {
    const words = this.t.settings;
    return html`
      ${choicesOf(words.paths).map(({ value, label }) => this.#text(value, label, words.pathPlaceholder))}
      <dock-editor-setting .store=${this.store}></dock-editor-setting>
      ${numberField({
        label: words.idleSeconds,
        words: this.t.typed.number,
        isWhole: true,
        min: 1,
        max: LONGEST_IDLE_SECONDS,
        value: String(this.store.settings.get().idleSeconds),
        onChange: (idleSeconds) => this.store.updateSettings({ idleSeconds }),
      })}
      ${hint(words.idleHint)}
    `;
  }

  #renderOtherAgents(): TemplateResult {
    return html`
      ${this.#toggle("localCodexModels")}
      ${hint(this.t.settings.localCodexModelsHint)}
      <h3>${this.t.children.remotes}</h3>
      <dock-remote-settings .store=${this.store}></dock-remote-settings>
    `;
  }

  /** What no project can set. */
  #renderOwnSections(): TemplateResult {
    const { store } = this;
    const words = this.t.settings;
    const unity = html`<dock-unity-settings .store=${store}></dock-unity-settings>`;
    return html`
      ${section(this.t.shell.permissions, this.#renderDefaultMode())}
      ${section(this.t.budgets.title, budgetSection(store))}
      ${section(this.t.harnesses.agents.title, html`<dock-acp-agents .store=${store}></dock-acp-agents>`)}
      ${section(words.otherAgents, this.#renderOtherAgents())}
      ${store.host.get()!.editor?.unity ? section(words.unity, unity) : nothing}
      ${section(words.interface, this.#renderInterface())}
      ${section(words.advanced, this.#renderPrograms())}
    `;
  }

  override render(): TemplateResult {
    const { store } = this;
    const { settings: words, layers } = this.t;
    const { settings } = store.host.get()!;
    const layer = LayerEditor.of(store).layer.get();
    return html`
      <section>
        <div class="stack">${layerPicker(store)}</div>
      </section>
      ${section(words.models, defaultsSection(this))}
      ${section(words.subagents, subagentSection(this))}
      ${layer === "user" ? this.#renderOwnSections() : hint(layers.onlyForUser(layers.names.user))}
      ${settings.problem ? nothing : hint(words.savedIn(settings.layers[layer].path))}
    `;
  }
}
define("dock-settings-form", DockSettingsForm);
