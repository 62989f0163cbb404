import { signal } from "@lit-labs/signals";
import { html, nothing, type TemplateResult } from "lit";
import { totalTokens } from "../../host/protocol/delegation.ts";
import type { Period, UsageReport } from "../../host/protocol/usage.ts";
import { describeCost } from "../../host/rules/figures.ts";
import css from "../../styles/usage/usage.css?inline";
import { choicesOf, helpBox, hint, popup } from "../kit/controls.ts";
import { define, styles } from "../kit/element.ts";
import { formatTokens } from "../state/format.ts";
import { StoreElement } from "../state/store_element.ts";
import { dayBudget } from "./day_budget.ts";
import "./day_chart.ts";
import { planLimits } from "./plan_limits.ts";
import { savingsAdvice } from "./savings.ts";
import "./split_table.ts";

/** Nothing tells the host of a terminal's requests, or another host's. */
const REFRESH_MS = 15_000;
const SPLITS = ["model", "agentType", "harness", "project", "session"] as const;

/** What was spent, by whom and on what, in terminals too. */
export class DockUsage extends StoreElement {
  static override styles = styles(css);
  #filter = signal({ period: "thirtyDays" as Period, allProjects: true });
  #report = signal<UsageReport | undefined>(undefined);
  #basis = "";
  #loading?: Promise<void>;
  #stale = false;
  #refresh?: ReturnType<typeof setInterval>;

  override connectedCallback(): void {
    super.connectedCallback();
    this.#refresh = setInterval(() => document.hidden || this.#reload(), REFRESH_MS);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    clearInterval(this.#refresh);
  }

  override willUpdate(): void {
    const { budgets } = this.store.settings.get();
    const basis = JSON.stringify([this.#filter.get(), this.store.host.get()!.usage?.revision, budgets]);
    if (basis !== this.#basis) this.#reload();
    this.#basis = basis;
  }

  /** One request at a time: what changes meanwhile goes into the next. */
  #reload(): void {
    this.#stale = true;
    this.#loading ??= this.#loadWhileStale().finally(() => this.#loading = undefined);
  }

  async #loadWhileStale(): Promise<void> {
    while (this.#stale) {
      this.#stale = false;
      this.#report.set(await this.store.run("usage.report", this.#filter.get()) ?? this.#report.get());
    }
  }

  #renderToolbar(): TemplateResult {
    const words = this.t.usage;
    const filter = this.#filter.get();
    const indexing = this.store.host.get()!.usage?.indexing;
    const scope = popup({
      label: words.scope,
      value: filter.allProjects ? "all" : "here",
      choices: choicesOf(words.scopes),
      onChange: (scope) => this.#filter.set({ ...filter, allProjects: scope === "all" }),
    });
    const progress = indexing && html`<label class="row grow hint">
      ${words.reading(Math.floor(100 * indexing.done / indexing.total))}
      <progress class="grow" max=${indexing.total} value=${indexing.done}></progress>
    </label>`;
    return html`<div class="toolbar">${scope}${progress}</div>`;
  }

  #renderPeriods({ totals }: UsageReport): TemplateResult {
    const { t, store } = this;
    const filter = this.#filter.get();
    return html`<div class="periods" role="group" aria-label=${t.usage.period}>${
      choicesOf(t.usage.periods).map(({ value: period, label }) =>
        html`
          <button aria-pressed=${period === filter.period} @click=${() => this.#filter.set({ ...filter, period })}>
            <span class="hint">${label}</span>
            <strong>${describeCost(totals[period], t.usage)}</strong>
            <span class="hint">${t.shell.tokens(formatTokens(totalTokens(totals[period]), store.language.get()))}</span>
          </button>
        `
      )
    }</div>`;
  }

  #renderSplits(report: UsageReport): unknown {
    const { period, allProjects } = this.#filter.get();
    if (totalTokens(report.totals[period]) === 0) {
      return this.store.host.get()!.usage?.indexing ? nothing : hint(this.t.usage.nothing);
    }
    return html`<div class="splits">${
      SPLITS.filter((split) => allProjects || split !== "project").map((split) =>
        html`<dock-split-table class=${split} .store=${this.store} .split=${split} .report=${report}></dock-split-table>`
      )
    }</div>`;
  }

  #renderNotes({ totals, damagedLines }: UsageReport): TemplateResult {
    const words = this.t.usage;
    const hasPlan = Object.keys(this.store.host.get()!.usage?.plans ?? {}).length > 0;
    return html`<div class="stack">
      ${totals[this.#filter.get().period].unpricedTokens > 0 ? helpBox("info", words.setPrices) : nothing}
      ${hint(words.estimates)} ${hasPlan ? hint(words.apiEquivalent) : nothing}
      ${damagedLines > 0 ? hint(words.damaged(damagedLines)) : nothing}
    </div>`;
  }

  #renderReport(report: UsageReport): TemplateResult {
    const { store } = this;
    return html`
      ${this.#renderPeriods(report)}
      ${report.dayBudget ? dayBudget(store, report.dayBudget) : nothing}
      ${planLimits(store)}
      ${totalTokens(report.totals.thirtyDays) > 0
        ? html`<dock-day-chart .store=${store} .days=${report.days}></dock-day-chart>`
        : nothing}
      ${savingsAdvice(store, report.savings)}
      ${this.#renderSplits(report)}
      ${this.#renderNotes(report)}
    `;
  }

  override render(): TemplateResult {
    const report = this.#report.get();
    const problem = this.store.host.get()!.usage?.problem;
    return html`
      ${this.#renderToolbar()}
      <div class="scroller">
        <div class="page">
        ${problem ? helpBox("error", this.store.describe(problem)) : nothing}
        ${report ? this.#renderReport(report) : hint(this.t.shell.loading)}
        </div>
      </div>
    `;
  }
}
define("dock-usage", DockUsage);
