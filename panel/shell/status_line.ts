import { html, nothing, type TemplateResult } from "lit";
import { totalTokens } from "../../host/protocol/delegation.ts";
import type { SessionInfo } from "../../host/protocol/session.ts";
import { describeCost, sumFigures } from "../../host/rules/figures.ts";
import css from "../../styles/shell/status_line.css?inline";
import { spendByModel } from "../delegation/usage.ts";
import { badge, button } from "../kit/controls.ts";
import { define, styles } from "../kit/element.ts";
import { formatMoment, formatTokens } from "../state/format.ts";
import { SessionElement } from "../state/store_element.ts";
import { loadActions } from "./load_actions.ts";

/** The model in use, what the last turn and the session have spent, and how much room is left. */
export class DockStatusLine extends SessionElement {
  static override styles = styles(css);

  #short(tokens: number): string {
    return formatTokens(tokens, this.store.language.get());
  }

  #renderContext({ context }: SessionInfo): unknown {
    if (!context) return nothing;
    const words = this.t.shell;
    const { tokens, window } = context;
    if (!window) return html`<span title=${words.context}>${words.tokens(this.#short(tokens))}</span>`;
    const percent = Math.round(100 * tokens / window);
    return html`<span class="context row" title=${words.contextUsed(this.#short(tokens), this.#short(window))}>
      <meter aria-label=${words.context} max="100" high="80" optimum="0" value=${percent}></meter>${percent}%
    </span>`;
  }

  #renderSpend(info: SessionInfo): unknown {
    const { t, session } = this;
    const total = sumFigures(spendByModel(info).values());
    if (totalTokens(total) === 0) return nothing;
    const cost = describeCost(total, t.usage);
    const hasPlan = this.store.host.get()!.usage?.plans[info.harness] !== undefined;
    return button({
      label: total.unpricedTokens === totalTokens(total)
        ? t.usage.unpricedTokens(this.#short(totalTokens(total)))
        : hasPlan
        ? t.usage.apiEquivalentShort(cost)
        : total.unpricedTokens > 0
        ? cost
        : t.delegation.spend.estimate(cost),
      title: t.delegation.spend.title,
      look: "flat",
      onClick: () => loadActions().then(({ showSpend }) => showSpend(this, session)),
    });
  }

  #renderLastTurn({ lastTurnUsage }: SessionInfo): unknown {
    const usages = Object.entries(lastTurnUsage).map(([model, usage]) => {
      const text = `${model} (${this.#short(totalTokens(usage))})`;
      return html`<span class="ellipsis keeps-end" title=${text}><bdi dir="ltr">${text}</bdi> </span>`;
    });
    return usages.length > 0 ? html`<div class="last-turn">${this.t.shell.lastTurn}: ${usages}</div>` : nothing;
  }

  #renderAlerts({ reconnectPending, rateLimit, mcpServers }: SessionInfo): TemplateResult {
    const words = this.t.shell;
    const failedServers = mcpServers.filter(({ status }) => status === "failed").length;
    const limit = rateLimit?.isOnExtraUsage
      ? this.t.usage.plan.extraUsage
      : rateLimit && rateLimit.status !== "allowed" && words.rateLimit[rateLimit.status];
    const resetsAt = rateLimit?.resetsAt && formatMoment(rateLimit.resetsAt, this.store.language.get());
    const showServers = () => loadActions().then(({ showMcpServers }) => showMcpServers(this, this.session));
    const servers = button({ label: words.mcp.failed(failedServers), look: "flat", onClick: showServers });
    return html`<div class="alerts" role="status">
      ${reconnectPending ? html`<span title=${words.reconnectPendingHint}>${words.reconnectPending}</span>` : nothing}
      ${limit ? html`<span>${resetsAt ? words.resets(limit, resetsAt) : limit}</span>` : nothing}
      ${failedServers > 0 ? servers : nothing}
    </div>`;
  }

  override render(): TemplateResult {
    const words = this.t.shell;
    const info = this.session.info.get()!;
    const { demo } = this.store.host.get()!;
    const model = info.modelId || info.model || words.cliDefault(this.catalog.cliDefaultModelId);
    return html`<div class="line" role="group" aria-label=${words.status}>
      <div class="main row">
        ${demo ? html`<span class="row" title=${words.demoHint}>${badge(words.demo, "warning")}</span>` : nothing}
        <span class="model grow ellipsis keeps-end" title=${
      words.modelInUse(model)
    }><bdi dir="ltr">${model}</bdi></span>
        ${info.connection === "connecting" ? html`<span>${words.connecting}</span>` : nothing}
        ${this.#renderContext(info)}
        ${this.#renderSpend(info)}
      </div>
      ${this.#renderLastTurn(info)}
      ${this.#renderAlerts(info)}
    </div>`;
  }
}
define("dock-status-line", DockStatusLine);
