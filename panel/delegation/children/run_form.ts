import { signal } from "@lit-labs/signals";
import { html, nothing, type TemplateResult } from "lit";
import refreshIcon from "lucide-static/icons/refresh-cw.svg?raw";
import type { DroppedRules, RunConfig } from "../../../host/protocol/children.ts";
import { BUILT_IN } from "../../../host/protocol/models.ts";
import {
  capabilitiesOf,
  harnessOptions,
  offeredModels,
  placeOf,
  placeProblem,
  type RunChoices,
  runChoices,
} from "../../../host/rules/run_choices.ts";
import { differences, type RunField } from "../../../host/rules/run_match.ts";
import css from "../../../styles/delegation/children/run_form.css?inline";
import selectCss from "../../../styles/harnesses/harness_select.css?inline";
import { harnessSelect } from "../../harnesses/harness_select.ts";
import {
  button,
  type Choice,
  field,
  helpBox,
  hint,
  iconButton,
  idPopup,
  popup,
  textField,
  toggle,
} from "../../kit/controls.ts";
import { define, styles } from "../../kit/element.ts";
import { OTHER_MODEL } from "../../settings/choices.ts";
import { unlessBarred } from "../../settings/choices.ts";
import type { Input } from "../../state/card_input.ts";
import { SessionElement } from "../../state/store_element.ts";
import { withRelativePrices } from "../../usage/relative_price.ts";
import { checkoutLabel, configLabels, modelLabel } from "./labels.ts";
import {
  applyChange,
  canLaunch,
  editedConfig,
  type ModelOption,
  modelOptions,
  type RunChange,
  type RunEdit,
  startEdit,
} from "./run_edit.ts";

/**
 * The pickers for a run config, shared by both cards and the bar. Fires `accept`, with the config as its detail,
 * and `decline`.
 */
export class RunForm extends SessionElement {
  static override properties = {
    config: { attribute: false },
    active: { attribute: false },
    droppedRules: { attribute: false },
    acceptLabel: {},
    declineLabel: {},
    input: { attribute: false },
    refreshing: { state: true },
  };
  static override styles = styles(selectCss, css);
  /** Where the edit starts. */
  declare config: RunConfig;
  /** Differences from this config are marked. */
  declare active?: RunConfig;
  declare droppedRules?: DroppedRules;
  declare acceptLabel: string;
  declare declineLabel: string;
  /** Holds the edit, and the config that it started from. Unless one is given, the edit goes with the form. */
  declare input: Input<{ from: RunConfig; edit: RunEdit }>;
  declare private refreshing: boolean;
  #last = { subject: "", lacking: false };

  constructor() {
    super();
    this.input = signal(undefined);
  }

  get #choices(): RunChoices {
    return runChoices(this.store.host.get()!, this.session.info.get()!);
  }

  get #edit(): RunEdit {
    const kept = this.input.get();
    // A reconnect brings an equal config as a new object, which must not undo the user's edits.
    return kept && JSON.stringify(kept.from) === JSON.stringify(this.config) ? kept.edit : startEdit(this.config);
  }

  override updated(): void {
    const choices = this.#choices;
    const { config } = this.#edit;
    const subject = JSON.stringify([config.harness, config.remote, choices.localCodexModels]);
    // Something goes missing when the host restarts, a place's settings change, or a harness is enabled again.
    const lacking = !placeOf({ mode: "local" }, choices) || !placeOf(config, choices) ||
      (!placeProblem(config, choices) && !offeredModels(config, choices));
    if (subject !== this.#last.subject || (lacking && !this.#last.lacking)) this.#inspect(false);
    this.#last = { subject, lacking };
  }

  async #inspect(refresh: boolean): Promise<void> {
    const { harness, remote } = this.#edit.config;
    if (refresh) this.refreshing = true;
    await Promise.all([
      this.store.run("children.inspect", { harness, remote, refresh }),
      remote !== undefined && this.store.run("children.inspect", {}),
      refresh && harness === BUILT_IN && this.store.run("catalog.refresh", { harness: this.harness.id }),
    ]);
    if (refresh) this.refreshing = false;
  }

  #change(change: RunChange): Promise<unknown> {
    this.input.set({ from: this.config, edit: applyChange(this.#edit, change, this.#choices) });
    this.requestUpdate();
    return this.updateComplete;
  }

  async #handleModel(value: string): Promise<void> {
    if (value !== OTHER_MODEL) return void await this.#change({ type: "model", modelId: value });
    await this.#change({ type: "typedModel", text: "" });
    this.renderRoot.querySelector<HTMLElement>(".model-id")?.focus();
  }

  #marked(name: RunField, config: RunConfig, content: unknown): TemplateResult {
    const { active } = this;
    const differs = active && differences(active, config).includes(name);
    return html`<div class="setting ${differs ? "differs" : ""}">${content}${
      differs ? hint(this.t.children.differs(configLabels(this.t, active, this.#choices)[name])) : nothing
    }</div>`;
  }

  #renderPlace(config: RunConfig, choices: RunChoices): TemplateResult {
    const t = this.t.children;
    const names = new Set([...choices.remotes, config.remote ?? ""].filter(Boolean));
    return field(
      t.place,
      popup({
        label: t.place,
        value: config.remote ?? "",
        choices: [{ value: "", label: t.local }, ...[...names].map((name) => ({ value: name, label: t.remote(name) }))],
        onChange: (remote) => this.#change({ type: "place", remote: remote || undefined }),
      }),
    );
  }

  #renderModel(config: RunConfig, choices: RunChoices): TemplateResult {
    const t = this.t.children;
    const choiceOf = (option: ModelOption): Choice => {
      if (option.kind === "other") return { value: OTHER_MODEL, label: t.otherModel };
      const value = option.kind === "model" ? option.id : "";
      const { barred } = offeredModels(config, choices)?.find(({ id }) => id === value) ?? {};
      return unlessBarred({ value, label: modelLabel(this.t, { ...config, modelId: value }, choices) }, barred, this.t);
    };
    const catalog = placeOf(config, choices)?.catalogs[config.harness];
    const listed = { models: offeredModels(config, choices) ?? [], cliDefaultModelId: catalog?.defaultModelId };
    const picker = idPopup({
      label: t.model,
      value: this.#edit.typing ? OTHER_MODEL : config.modelId,
      choices: withRelativePrices(this.store, listed, config.modelId, modelOptions(this.#edit, choices).map(choiceOf)),
      onChange: (value) => this.#handleModel(value),
    });
    const typed = textField({
      label: t.modelId,
      class: "model-id",
      value: this.#edit.config.modelId,
      onInput: (text) => this.#change({ type: "typedModel", text }),
    });
    const defaultId = config.modelId === "" && catalog?.defaultModelId;
    const note = defaultId ? hint(t.defaultIsNow(defaultId)) : nothing;
    return html`${field(t.model, picker)}${this.#edit.typing ? field(t.modelId, typed) : note}`;
  }

  #renderOptIn(config: RunConfig, choices: RunChoices): unknown {
    if (!capabilitiesOf(config, choices).localModelsOptIn) return nothing;
    if (config.mode === "remote") return hint(this.t.children.codexOwnDefault);
    return toggle({
      label: this.t.children.localCodexModels,
      checked: this.store.settings.get().localCodexModels,
      onChange: (localCodexModels) => this.store.updateSettings({ localCodexModels }),
    });
  }

  #renderCheckouts(config: RunConfig, choices: RunChoices): unknown {
    const [here, there] = [placeOf({ mode: "local" }, choices), placeOf(config, choices)];
    if (config.mode !== "remote" || !here || !there || there.problem) return nothing;
    const t = this.t.children;
    const apart = here.checkout && there.checkout && here.checkout.commit !== there.checkout.commit;
    return helpBox(
      apart ? "warning" : "info",
      html`
        <dl>
          <dt>${t.local}</dt>
          <dd>${checkoutLabel(this.t, here.checkout)}</dd>
          <dt>${config.remote}</dt>
          <dd>${checkoutLabel(this.t, there.checkout)}</dd>
        </dl>
        ${apart ? t.otherCommit : t.notSynced}
      `,
    );
  }

  #renderWarnings(config: RunConfig, choices: RunChoices): TemplateResult {
    const t = this.t.children;
    const obstacle = placeProblem(config, choices);
    const catalogProblem = placeOf(config, choices)?.catalogs[config.harness]?.problem;
    const rules = this.droppedRules?.[config.harness] ?? [];
    const ruleList = html`${t.droppedRules(configLabels(this.t, config, choices).harness)}
      <ul>${rules.map((rule) => html`<li><code>${rule}</code></li>`)}</ul>`;
    const { subagentModel, forceSubagentModel } = this.store.settings.get();
    return html`
      ${obstacle ? helpBox("error", this.store.describe(obstacle)) : nothing}
      ${catalogProblem && !obstacle ? helpBox("warning", this.store.describe(catalogProblem)) : nothing}
      ${rules.length > 0 ? helpBox("warning", ruleList) : nothing}
      ${subagentModel && forceSubagentModel && this.can.subagentSettings ? hint(t.forcedModel(subagentModel)) : nothing}
    `;
  }

  #progress(config: RunConfig, choices: RunChoices): string {
    const t = this.t.children;
    if (!this.refreshing && placeProblem(config, choices)) return "";
    if (this.refreshing || !placeOf(config, choices)) return config.remote ? t.connecting(config.remote) : t.looking;
    return offeredModels(config, choices) ? "" : t.loadingModels;
  }

  override render(): TemplateResult {
    const t = this.t.children;
    const choices = this.#choices;
    const config = editedConfig(this.#edit, choices);
    const harness = harnessSelect(this.store, {
      label: t.harness,
      value: config.harness,
      entries: harnessOptions(config, choices),
      onChange: (id) => this.#change({ type: "harness", harness: id }),
    });
    const worktree = toggle({
      label: t.worktree,
      checked: config.worktree ?? false,
      disabled: config.mode === "remote",
      onChange: (checked) => this.#change({ type: "worktree", worktree: checked }),
    });
    const accept = (): boolean => this.dispatchEvent(new CustomEvent("accept", { detail: config }));
    return html`
      ${this.#marked("harness", config, field(t.harness, harness))}
      ${this.#marked("place", config, this.#renderPlace(config, choices))}
      ${this.#marked("model", config, this.#renderModel(config, choices))}
      ${this.#renderOptIn(config, choices)}
      ${this.#marked("worktree", config, worktree)}
      ${config.worktree ? helpBox("warning", t.worktreeWarning) : nothing}
      ${this.#renderCheckouts(config, choices)}
      ${this.#renderWarnings(config, choices)}
      <slot></slot>
      <div class="row footer">
        ${iconButton({ label: t.refresh, icon: refreshIcon, onClick: () => this.#inspect(true) })}
        <span class="hint grow" role="status">${this.#progress(config, choices)}</span>
        ${button({ label: this.declineLabel, onClick: () => this.dispatchEvent(new Event("decline")) })}
        ${button({
          label: this.acceptLabel,
          look: "primary",
          disabled: !canLaunch(this.#edit, choices),
          onClick: accept,
        })}
      </div>
    `;
  }
}
define("dock-run-form", RunForm);
