import { signal } from "@lit-labs/signals";
import { html, nothing, type TemplateResult } from "lit";
import type { SessionRow, UsageReport, UsageRow } from "../../host/protocol/usage.ts";
import css from "../../styles/usage/table.css?inline";
import { harnessName } from "../harnesses/harness_name.ts";
import { button, hint } from "../kit/controls.ts";
import { define, styles } from "../kit/element.ts";
import { formatMoment } from "../state/format.ts";
import { StoreElement } from "../state/store_element.ts";
import { figureCells, figureHeads } from "./figure_cells.ts";

const FIRST_ROWS = 6;

const folderName = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? path;

/** A period's spend by one thing, dearest first. */
export class DockSplitTable extends StoreElement {
  static override properties = { split: { attribute: false }, report: { attribute: false } };
  static override styles = styles(css);
  declare split: keyof UsageReport["splits"];
  declare report: UsageReport;
  #showsAll = signal(false);

  #renderSession({ key, title, project, lastAt }: SessionRow): TemplateResult {
    const { store, t } = this;
    const name = title || t.shell.untitled;
    const when = formatMoment(lastAt, store.language.get());
    if (project === store.host.get()!.project.path.normalize()) {
      return html`
        <button class="link" title=${name} @click=${() => store.openSession(key)}>${name}</button>
        <div class="ellipsis hint">${when}</div>
      `;
    }
    return html`
      <div title="${name}\\n${project && t.usage.otherProject(project)}">
        <div class="ellipsis">${name}</div>
        <div class="ellipsis hint">${[folderName(project), when].filter(Boolean).join(" · ")}</div>
      </div>
    `;
  }

  #renderName(row: UsageRow): unknown {
    const words = this.t.usage;
    switch (this.split) {
      case "session":
        return this.#renderSession(row as SessionRow);
      case "project":
        return html`<span title=${row.key}>${folderName(row.key) || words.unknown}</span>`;
      case "harness":
        return harnessName(this.store, row.key);
      case "agentType":
        return row.key === "main" ? words.mainAgent : row.key;
      case "model":
        return row.key;
    }
  }

  /** The button goes, so the table takes the focus. */
  #showAll(): void {
    this.#showsAll.set(true);
    this.renderRoot.querySelector("table")!.focus({ preventScroll: true });
  }

  override render(): TemplateResult {
    const { store, t, split, report } = this;
    const all = report.splits[split];
    const rows = this.#showsAll.get() || all.length === FIRST_ROWS + 1 ? all : all.slice(0, FIRST_ROWS);
    const unlisted = split === "session" && rows === all ? report.sessionCount - all.length : 0;
    return html`
      <table tabindex="-1" aria-label=${t.usage.splits[split]}>
        ${figureHeads(t, t.usage.splits[split])}
        <tbody>${rows.map((row) =>
          html`<tr><th scope="row" class=${split}>${this.#renderName(row)}</th>${figureCells(store, row)}</tr>`
        )}</tbody>
      </table>
      ${rows.length < all.length
        ? button({ label: t.usage.showAll(all.length), look: "flat", class: "dim", onClick: () => this.#showAll() })
        : nothing}
      ${unlisted > 0 ? hint(t.usage.moreSessions(unlisted)) : nothing}
    `;
  }
}
define("dock-split-table", DockSplitTable);
