import { define } from "../kit/element.ts";
import { EmbeddedElement } from "./embedded_element.ts";

/** The settings alone, for an editor's own settings page. It opens no session. */
class AgentDockSettings extends EmbeddedElement {
  constructor() {
    super("dock-settings");
    import("../settings/settings.ts").then(() => customElements.upgrade(this.content));
  }
}
define("agent-dock-settings", AgentDockSettings);
