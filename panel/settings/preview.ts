import { signal } from "@lit-labs/signals";
import { html, type TemplateResult } from "lit";
import type { PreviewRow } from "../../host/protocol/models.ts";
import { type Problem, toProblem } from "../../host/protocol/problem.ts";
import css from "../../styles/settings/preview.css?inline";
import { modelLabel } from "../delegation/label.ts";
import { helpBox, hint } from "../kit/controls.ts";
import { define, styles } from "../kit/element.ts";
import { StoreElement } from "../state/store_element.ts";

/** What each agent type would run on now, as the host works it out. */
export class DockPreview extends StoreElement {
  static override styles = styles(css);
  #answer = signal<{ basis: string; rows: PreviewRow[]; problem?: Problem } | undefined>(undefined);
  #basis = "";

  override willUpdate(): void {
    const { settings, policy, catalog } = this.store.host.get()!;
    const info = this.store.session.get()?.info.get();
    const basis = JSON.stringify([
      settings.layers,
      policy,
      catalog,
      info?.id,
      info?.model,
      info?.modelId,
      info?.chosenLevel,
      info?.thinkingLevel,
    ]);
    if (basis === this.#basis) return;
    this.#basis = basis;
    this.store.call("catalog.preview", { sessionId: info?.id })
      .then((rows) => ({ rows }), (error) => ({ rows: [], problem: toProblem(error) }))
      .then((answer) => basis === this.#basis && this.#answer.set({ basis, ...answer }));
  }

  #renderRow(row: PreviewRow): TemplateResult {
    const { t } = this;
    const label = modelLabel(row, t);
    const notes = row.candidates.flatMap(({ note }) => note ? hint(this.store.describe(note)) : []);
    const { layer } = row.candidates.find(({ won }) => won) ?? {};
    const source = [t.delegation.sources[row.source], layer && t.layers.from(t.layers.sources[layer])].filter(Boolean)
      .join(" · ");
    return html`
      <li>
        <strong class="ellipsis" title=${row.type}>${row.type}</strong>
        <div class="grow">
          <div class="wraps">${label}</div>
          ${hint(row.orchestratorMayChoose ? `${source} · ${t.settings.mayChoose}` : source)}
          ${notes}
        </div>
      </li>
    `;
  }

  override render(): TemplateResult {
    const { t } = this;
    const answer = this.#answer.get();
    if (!answer) return hint(t.shell.loading);
    if (answer.problem) return helpBox("warning", this.store.describe(answer.problem));
    return html`
      ${hint(this.store.session.get() ? t.settings.previewSession : t.settings.previewNew)}
      <ul aria-label=${t.settings.preview} aria-busy=${answer.basis !== this.#basis}>
        ${answer.rows.map((row) => this.#renderRow(row))}
      </ul>
    `;
  }
}
define("dock-preview", DockPreview);
