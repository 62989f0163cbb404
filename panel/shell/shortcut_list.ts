import { html, type TemplateResult } from "lit";
import css from "../../styles/shell/shortcut_list.css?inline";
import { define, styles } from "../kit/element.ts";
import { StoreElement } from "../state/store_element.ts";

export class DockShortcutList extends StoreElement {
  static override styles = styles(css);

  override render(): TemplateResult {
    const { shell } = this.t;
    const words = shell.shortcuts;
    // On a Mac, Option alone types a character.
    const [command, alt] = navigator.userAgent.includes("Mac") ? ["Cmd", "Ctrl+Option"] : ["Ctrl", "Alt"];
    const sendsOnEnter = this.store.settings.get().sendKey === "enter";
    const shortcuts = [
      [words.send, sendsOnEnter ? "Enter" : `${command}+Enter`],
      [words.newLine, sendsOnEnter ? "Shift+Enter" : "Enter"],
      [words.escape, "Esc"],
      [words.recall, "↑"],
      [words.mention, "@"],
      [words.command, "/"],
      [words.find, `${command}+F`],
      [words.ends, "Home / End"],
      [words.request, `${alt}+A`],
      [shell.sessionModel, `${alt}+M`],
      [words.nextMode, `${alt}+P`],
      [shell.newSession, `${alt}+N`],
      [shell.closeTab, `${alt}+W`],
      [words.previousTab, `${alt}+J`],
      [words.nextTab, `${alt}+K`],
      [shell.history, `${alt}+H`],
      [shell.settings, `${alt}+S`],
      [words.title, `${alt}+/`],
    ];
    return html`<dl>${
      shortcuts.map(([action, keys]) =>
        html`
          <dt class="phrases">${action}</dt>
          <dd><kbd>${keys}</kbd></dd>
        `
      )
    }</dl>`;
  }
}
define("dock-shortcut-list", DockShortcutList);
