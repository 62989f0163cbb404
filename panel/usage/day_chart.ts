import { signal } from "@lit-labs/signals";
import { html, nothing, type TemplateResult } from "lit";
import { totalTokens } from "../../host/protocol/delegation.ts";
import type { Figures, UsageReport, UsageRow } from "../../host/protocol/usage.ts";
import { describeCost, formatUsd, sumFigures } from "../../host/rules/figures.ts";
import chartCss from "../../styles/usage/day_chart.css?inline";
import tableCss from "../../styles/usage/table.css?inline";
import { button, choicesOf, popup } from "../kit/controls.ts";
import { define, styles } from "../kit/element.ts";
import { formatTokens } from "../state/format.ts";
import { StoreElement } from "../state/store_element.ts";
import { figureCells, figureHeads } from "./figure_cells.ts";

type Day = UsageReport["days"][number];

/** The models after these share the last colour. */
const NAMED_MODELS = 5;

/** Days as bars stacked by model, or the same figures as a table. */
export class DockDayChart extends StoreElement {
  static override properties = { days: { attribute: false } };
  static override styles = styles(tableCss, chartCss);
  declare days: Day[];
  #chosenMeasure = signal<"cost" | "tokens" | undefined>(undefined);
  #showsTable = signal(false);

  /** Where nothing has a price, a chart of costs would be empty. */
  get #measure(): "cost" | "tokens" {
    return this.#chosenMeasure.get() ??
      (this.days.some(({ models }) => sumFigures(models).costUsd > 0) ? "cost" : "tokens");
  }

  #dayName({ day }: Day): string {
    return new Date(`${day}T12:00`).toLocaleDateString(this.store.language.get(), { month: "short", day: "numeric" });
  }

  #renderChart(): TemplateResult {
    const { days, t } = this;
    const isCost = this.#measure === "cost";
    const size = (figures: Figures): number => isCost ? figures.costUsd : totalTokens(figures);
    const tokens = (count: number): string => formatTokens(count, this.store.language.get());
    const reading = (figures: Figures): string =>
      isCost ? describeCost(figures, t.usage) : tokens(totalTokens(figures));

    const ranked = [...Map.groupBy(days.flatMap(({ models }) => models), ({ key }) => key)]
      .map(([key, rows]) => ({ key, ...sumFigures(rows) })).sort((a, b) => size(b) - size(a));
    const rankOf = ({ key }: UsageRow): number => Math.min(NAMED_MODELS, ranked.findIndex((each) => each.key === key));
    const others = ranked.slice(NAMED_MODELS);
    const legend = others.length > 1
      ? [...ranked.slice(0, NAMED_MODELS), { key: t.usage.otherModels, ...sumFigures(others) }]
      : ranked;
    const highest = Math.max(...days.map(({ models }) => size(sumFigures(models))));

    const bar = (day: Day): TemplateResult => {
      const lines = [this.#dayName(day), ...day.models.map((row) => `${row.key}: ${reading(row)}`)];
      const pieces = day.models.filter((row) => size(row) > 0).sort((a, b) => rankOf(a) - rankOf(b)).map((row) => {
        // As a property, since the content security policy forbids the attribute.
        const style = `height: ${100 * size(row) / highest}%`;
        return html`<span class="series-${rankOf(row) + 1}" .style=${style}></span>`;
      });
      return html`<div class="bar" title=${lines.join("\n")}>${pieces}</div>`;
    };
    return html`
      <div role="img" aria-label="${t.usage.byDay}: ${t.usage[this.#measure]}">
        <div class="hint">${isCost ? formatUsd(highest) : tokens(highest)}</div>
        <div class="bars">${days.map(bar)}</div>
        <div class="axis hint">${[0, days.length >> 1, -1].map((index) =>
          html`<span>${this.#dayName(days.at(index)!)}</span>`
        )}</div>
      </div>
      <ul class="legend hint">${legend.map((row, index) =>
        html`<li class="row"><span class="swatch series-${index + 1}"></span><span>${row.key}${
          size(row) === 0 ? ` (${reading(row)})` : ""
        }</span></li>`
      )}</ul>
    `;
  }

  #renderTable(): TemplateResult {
    const { store, t } = this;
    const days = this.days.filter(({ models }) => models.length > 0).toReversed();
    return html`
      <table aria-label=${t.usage.byDay}>
        ${figureHeads(t, t.usage.splits.day)}
        ${days.map((day) =>
          html`<tbody>
            <tr class="group"><th scope="rowgroup">${this.#dayName(day)}</th>${
            figureCells(store, sumFigures(day.models))
          }</tr>
            ${
            day.models.map((row) =>
              html`<tr class="member"><th scope="row">${row.key}</th>${figureCells(store, row)}</tr>`
            )
          }
          </tbody>`
        )}
      </table>
    `;
  }

  override render(): TemplateResult {
    const words = this.t.usage;
    const showsTable = this.#showsTable.get();
    const measure = popup({
      label: words.measure,
      value: this.#measure,
      choices: choicesOf({ cost: words.cost, tokens: words.tokens }),
      onChange: (measure) => this.#chosenMeasure.set(measure),
    });
    return html`
      <div class="row">
        <h3 class="grow">${words.byDay}</h3>
        ${showsTable ? nothing : measure}
        ${button({
          label: words.asTable,
          look: "flat",
          pressed: showsTable,
          onClick: () => this.#showsTable.set(!showsTable),
        })}
      </div>
      ${showsTable ? this.#renderTable() : this.#renderChart()}
    `;
  }
}
define("dock-day-chart", DockDayChart);
