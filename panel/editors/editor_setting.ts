import { html, nothing, type TemplateResult } from "lit";
import type { InstalledEditor } from "../../host/protocol/editor.ts";
import { field, hint, popup, textField } from "../kit/controls.ts";
import { define } from "../kit/element.ts";
import { StoreElement } from "../state/store_element.ts";

/** No command that was found is this. */
const CUSTOM = "custom";

/** The `editorCommand` setting: one of the editors that are installed, or any command. */
export class DockEditorSetting extends StoreElement {
  static override properties = { editors: { state: true } };
  declare private editors?: InstalledEditor[];

  protected override async firstUpdated(): Promise<void> {
    this.editors = await this.store.run("editor.installed", {});
  }

  #save(command: string): Promise<void> {
    return this.store.updateSettings({ editorCommand: command.trim() });
  }

  override render(): TemplateResult {
    const { editor: { editors: words }, settings } = this.t;
    const { editors = [] } = this;
    const value = this.store.settings.get().editorCommand;
    const isCustom = value !== "" && !editors.some(({ command }) => command === value);
    const choice = popup({
      label: words.label,
      value: isCustom ? CUSTOM : value,
      choices: [
        { value: "", label: words.ask },
        ...editors.map(({ name, command }) => ({ value: command, label: name })),
        ...isCustom ? [{ value: CUSTOM, label: words.custom }] : [],
      ],
      onChange: (command) => this.#save(command),
    });
    const label = settings.editorCommand;
    return html`
      <div class="stack">
        ${editors.length > 0 ? field(words.label, choice) : nothing}
        ${field(label, textField({ label, value, onChange: (command) => this.#save(command) }))}
        ${hint(settings.editorCommandHint)}
      </div>
    `;
  }
}
define("dock-editor-setting", DockEditorSetting);
