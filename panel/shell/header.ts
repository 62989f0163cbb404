import { html, type TemplateResult } from "lit";
import type { PermissionMode } from "../../host/protocol/models.ts";
import { toProblem } from "../../host/protocol/problem.ts";
import { findModel } from "../../host/rules/models.ts";
import css from "../../styles/shell/header.css?inline";
import { choicesOf, popup } from "../kit/controls.ts";
import { define, styles } from "../kit/element.ts";
import { modelChoices, sessionLevelChoices } from "../settings/choices.ts";
import { modelPicker } from "../settings/model_picker.ts";
import { SessionElement } from "../state/store_element.ts";
import { loadActions } from "./load_actions.ts";

/** The session's title, and the three things that it can switch live. None of them touches a setting. */
export class DockHeader extends SessionElement {
  static override styles = styles(css);

  focusModel(): void {
    this.renderRoot.querySelector("select")?.focus();
  }

  async #setModel(model: string): Promise<void> {
    const change = { sessionId: this.session.id, model };
    try {
      await this.store.call("session.setModel", change);
    } catch (error) {
      const problem = toProblem(error);
      if (problem.code !== "contextTooLarge") return this.store.report(problem);
      if (!await (await loadActions()).confirmSmallerWindow(this, problem)) return;
      await this.store.run("session.setModel", { ...change, confirmed: true });
    }
  }

  async #setMode(mode: PermissionMode): Promise<void> {
    if (mode === "bypassPermissions" && !await (await loadActions()).confirmBypass(this)) return;
    await this.store.run("session.setPermissionMode", { sessionId: this.session.id, mode });
  }

  #renderLevel(): TemplateResult {
    const { store, t } = this;
    const info = this.session.info.get()!;
    const levels = sessionLevelChoices(store.catalog.get()!, info, t);
    return popup({
      label: t.shell.thinkingLevel,
      value: info.chosenLevel ?? "",
      choices: levels,
      disabled: levels.length === 1,
      onChange: (level) => store.run("session.setLevel", { sessionId: info.id, level: level || undefined }),
    });
  }

  override render(): TemplateResult {
    const words = this.t.shell;
    const { title, model, permissionMode } = this.session.info.get()!;
    const catalog = this.store.catalog.get()!;
    const value = findModel(catalog.models, model)?.id ?? model;
    const modelPopup = modelPicker(this, {
      label: words.sessionModel,
      value,
      choices: modelChoices(catalog, value, this.t),
      onChange: (model) => this.#setModel(model),
    });
    const modePopup = popup({
      label: words.permissionMode,
      value: permissionMode,
      choices: choicesOf(words.modes),
      onChange: (mode) => this.#setMode(mode),
    });
    return html`
      <div class="toolbar">
        <h2 class="grow ellipsis" title=${title}>${title || words.untitled}</h2>
        <div class="row">${modelPopup}</div>
        <div class="row">${this.#renderLevel()}${modePopup}</div>
      </div>
    `;
  }
}
define("dock-header", DockHeader);
