import { html, nothing, type TemplateResult } from "lit";
import folderIcon from "lucide-static/icons/folder.svg?raw";
import type { HarnessId, PermissionMode } from "../../host/protocol/models.ts";
import { toProblem } from "../../host/protocol/problem.ts";
import type { SessionInfo } from "../../host/protocol/session.ts";
import { findModel } from "../../host/rules/models.ts";
import selectCss from "../../styles/harnesses/harness_select.css?inline";
import css from "../../styles/shell/header.css?inline";
import { modelLabel } from "../delegation/label.ts";
import { harnessSelect } from "../harnesses/harness_select.ts";
import { choicesOf, hint, icon, idText, popup } from "../kit/controls.ts";
import { define, styles } from "../kit/element.ts";
import { modelChoices, sessionLevelChoices } from "../settings/choices.ts";
import { modelPicker } from "../settings/model_picker.ts";
import { SessionElement } from "../state/store_element.ts";
import { withRelativePrices } from "../usage/relative_price.ts";
import { loadActions } from "./load_actions.ts";

/** The session's title, and the four things that it can switch live. None of them touches a setting. */
export class DockHeader extends SessionElement {
  static override styles = styles(selectCss, css);

  focusModel(): void {
    this.renderRoot.querySelector<HTMLElement>(".model")?.focus();
  }

  async #setHarness(harness: HarnessId): Promise<void> {
    this.store.report(undefined);
    await this.store.run("session.setHarness", { sessionId: this.session.id, harness });
    // A session that has begun gets a card, which another view would cover.
    if (this.session.approvals.get().length > 0) this.store.view.set("chat");
  }

  #switchIsPaid(model: string): boolean {
    const { isNew, modelId } = this.session.info.get()!;
    const { models, cliDefaultModelId } = this.catalog;
    const id = model || cliDefaultModelId;
    return Boolean(this.can.switchCostsRequest) && !isNew && (findModel(models, id)?.resolvedId ?? id) !== modelId;
  }

  async #setModel(model: string): Promise<void> {
    const change = { sessionId: this.session.id, model };
    const { displayName } = this.harness;
    if (this.#switchIsPaid(model) && !await (await loadActions()).confirmPaidSwitch(this, displayName)) return;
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
    const sessionId = this.session.id;
    if (mode === "bypassPermissions" && !await (await loadActions()).confirmBypass(this)) return;
    await this.store.run("session.setPermissionMode", { sessionId, mode });
  }

  #renderModel({ model }: SessionInfo): TemplateResult {
    const { catalog, t } = this;
    const value = findModel(catalog.models, model)?.id ?? model;
    return modelPicker(this, {
      label: t.shell.sessionModel,
      value,
      choices: withRelativePrices(this.store, catalog, value, modelChoices(catalog, value, t)),
      takesAnyId: this.can.anyModelId,
      onChange: (model) => this.#setModel(model),
    });
  }

  #renderLevel(info: SessionInfo): unknown {
    const { store, catalog, t } = this;
    const hasNone = catalog.models.length > 0 && catalog.models.every(({ levels }) => levels.length === 0);
    if (this.can.hidesLevels || (hasNone && !info.chosenLevel)) return nothing;
    const levels = sessionLevelChoices(catalog, { ...info, ...info.nextTurn }, t);
    return popup({
      label: t.shell.thinkingLevel,
      value: info.chosenLevel ?? "",
      choices: levels,
      disabled: levels.length === 1,
      onChange: (level) => store.run("session.setLevel", { sessionId: info.id, level: level || undefined }),
    });
  }

  #renderNotes(info: SessionInfo): TemplateResult {
    const { t } = this;
    const { nextTurn, folder } = info;
    return html`
      <div role="status">${nextTurn &&
        hint(t.harnesses.fromNextTurn(modelLabel({ ...info, ...nextTurn }, t), modelLabel(info, t)))}</div>
      ${folder
        ? html`<div class="row hint" role="group" aria-label=${t.harnesses.folder}>${icon(folderIcon)}${
          idText(folder)
        }</div>`
        : nothing}
    `;
  }

  override render(): TemplateResult {
    const words = this.t.shell;
    const info = this.session.info.get()!;
    const harnessPopup = harnessSelect(this.store, {
      label: this.t.harnesses.sessionHarness,
      value: info.harness,
      onChange: (harness) => this.#setHarness(harness),
    });
    const modePopup = popup({
      label: words.permissionMode,
      value: info.permissionMode,
      choices: choicesOf(words.modes),
      onChange: (mode) => this.#setMode(mode),
    });
    return html`
      <div class="toolbar">
        <h2 class="grow ellipsis" title=${info.title}>${info.title || words.untitled}</h2>
        <div class="row pickers">${harnessPopup}${this.#renderModel(info)}</div>
        <div class="row pickers">${this.#renderLevel(info)}${modePopup}</div>
      </div>
      ${this.#renderNotes(info)}
    `;
  }
}
define("dock-header", DockHeader);
