import { html, nothing, type TemplateResult } from "lit";
import closeIcon from "lucide-static/icons/x.svg?raw";
import { type Delegation, isActive } from "../../host/protocol/delegation.ts";
import { toProblem } from "../../host/protocol/problem.ts";
import css from "../../styles/delegation/side_dock.css?inline";
import "../chat/transcript/transcript.ts";
import type { DockTranscript } from "../chat/transcript/transcript.ts";
import { button, foldout, helpBox, iconButton } from "../kit/controls.ts";
import { define, styles } from "../kit/element.ts";
import { focusedElement } from "../kit/focus.ts";
import { SessionElement } from "../state/store_element.ts";
import "./children/child_details.ts";
import { delegationProblems } from "./tree.ts";
import { whyThisModel } from "./why.ts";

/** One delegate in full. It is rendered anew for each delegation, takes the focus, and gives it back. */
export class DockSideDock extends SessionElement {
  static override properties = { delegation: { attribute: false } };
  static override styles = styles(css);
  declare delegation: Delegation;
  #opener = focusedElement();

  override firstUpdated(): void {
    this.session.loadDelegateItems(this.delegation.id)
      .catch((error) => this.store.report(toProblem(error)))
      .then(() => this.renderRoot.querySelector<DockTranscript>("dock-transcript")?.showResult());
    this.renderRoot.querySelector<HTMLElement>(".close")?.focus();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    queueMicrotask(() => this.store.delegationId.get() ?? this.#opener?.focus({ preventScroll: true }));
  }

  #close = (): void => this.store.openDelegation(undefined);

  #renderHeader(): TemplateResult {
    const { store, session, delegation, t } = this;
    const stop = button({
      label: t.delegation.stop,
      name: t.delegation.stopThis,
      onClick: () => store.run("delegation.stop", { sessionId: session.id, delegationId: delegation.id }),
    });
    return html`
      <div class="toolbar">
        <dock-delegation-identity class="grow" role="heading" aria-level="2" id="identity" wraps
          .store=${store} .session=${session} .delegation=${delegation}></dock-delegation-identity>
        <div class="controls">
          ${iconButton({ label: t.shell.close, icon: closeIcon, class: "close", onClick: this.#close })}
          ${isActive(delegation) ? stop : nothing}
        </div>
      </div>
    `;
  }

  #renderFacts(): TemplateResult {
    const { store, session, delegation, t } = this;
    const words = t.delegation;
    const { child, candidates, task } = delegation;
    const waiting = helpBox(
      "warning",
      words.approvalWaiting,
      button({ label: t.shell.backToChat, onClick: this.#close }),
    );
    const details = html`
      <dock-child-details .store=${store} .session=${session} .delegation=${delegation}></dock-child-details>
    `;
    return html`
      <div class="facts stack">
        ${session.approvals.get().length > 0 ? html`<div class="when-covering">${waiting}</div>` : nothing}
        ${delegationProblems(store, delegation)}
        ${child ? details : nothing}
        ${candidates.length > 0 ? foldout({ label: words.why, open: true }, whyThisModel(store, delegation)) : nothing}
        ${foldout({ label: words.task, open: true }, html`<div class="task">${task}</div>`)}
      </div>
    `;
  }

  override render(): TemplateResult {
    const { store, session, delegation: { id, name } } = this;
    return html`
      <section aria-labelledby="identity">
        ${this.#renderHeader()}
        ${this.#renderFacts()}
        <dock-transcript label=${name} .store=${store} .session=${session} .delegationId=${id}></dock-transcript>
      </section>
    `;
  }
}
define("dock-side-dock", DockSideDock);
