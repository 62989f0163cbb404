import { html, nothing } from "lit";
import { field, hint, textField, toggle } from "../kit/controls.ts";
import { define } from "../kit/element.ts";
import { StoreElement } from "../state/store_element.ts";

/** The settings that belong to one Unity project. */
export class DockUnitySettings extends StoreElement {
  override render(): unknown {
    const unity = this.store.host.get()?.editor?.unity;
    if (!unity) return nothing;
    const words = this.t.editor.unity;
    const mcp = toggle({
      label: words.mcp,
      checked: unity.mcpEnabled,
      disabled: !unity.mcpCommand && !unity.mcpEnabled,
      onChange: (mcpEnabled) => this.store.run("editor.configureUnity", { mcpEnabled }),
    });
    const log = textField({
      label: words.log,
      value: unity.customLogPath,
      placeholder: words.logDefault,
      onChange: (customLogPath) => this.store.run("editor.configureUnity", { customLogPath }),
    });
    return html`
      <div class="stack">
        ${mcp} ${hint(unity.mcpCommand ? words.mcpHint(unity.mcpCommand) : words.mcpMissing)}
        ${field(words.log, log)} ${hint(unity.logPath ? words.following(unity.logPath) : words.noLog)}
      </div>
    `;
  }
}
define("dock-unity-settings", DockUnitySettings);
