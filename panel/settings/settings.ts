import { html, nothing, type TemplateResult } from "lit";
import css from "../../styles/settings/settings.css?inline";
import { define } from "../kit/element.ts";
import { hostNotices } from "../shell/notices.ts";
import { RootElement, rootStyles } from "../state/store_element.ts";
import "./form.ts";

/** The settings on their own, for an editor's settings page. */
export class DockSettings extends RootElement {
  static override styles = rootStyles(css);

  override render(): TemplateResult {
    return html`
      ${hostNotices(this.store)}
      ${this.store.host.get() ? html`<dock-settings-form .store=${this.store}></dock-settings-form>` : nothing}
    `;
  }
}
define("dock-settings", DockSettings);
