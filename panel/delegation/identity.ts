import { html, nothing, type TemplateResult } from "lit";
import completedIcon from "lucide-static/icons/circle-check.svg?raw";
import queuedIcon from "lucide-static/icons/circle-dashed.svg?raw";
import interruptedIcon from "lucide-static/icons/circle-slash.svg?raw";
import stoppedIcon from "lucide-static/icons/circle-stop.svg?raw";
import failedIcon from "lucide-static/icons/circle-x.svg?raw";
import runningIcon from "lucide-static/icons/loader-circle.svg?raw";
import { type Delegation, type DelegationStatus, isActive, totalTokens } from "../../host/protocol/delegation.ts";
import { describeCost, figuresOf } from "../../host/rules/figures.ts";
import css from "../../styles/delegation/identity.css?inline";
import { harnessName } from "../harnesses/harness_name.ts";
import { badge, icon, idText } from "../kit/controls.ts";
import { define, styles } from "../kit/element.ts";
import { formatTokens } from "../state/format.ts";
import { SessionElement } from "../state/store_element.ts";
import { modelLabel } from "./label.ts";

const STATUS_ICONS: Record<DelegationStatus, [svg: string, classes: string]> = {
  queued: [queuedIcon, "dim"],
  running: [runningIcon, "info spin"],
  completed: [completedIcon, "success"],
  failed: [failedIcon, "error"],
  stopped: [stoppedIcon, "dim"],
  interrupted: [interruptedIcon, "warning"],
};

/** Who a delegate is, what it runs on and how it is doing: the face of its node and the header of its dock. */
export class DockDelegationIdentity extends SessionElement {
  static override properties = { delegation: { attribute: false }, wraps: { type: Boolean } };
  static override styles = styles(css);
  declare delegation: Delegation;
  /** Shows a long model id whole, over several lines. */
  declare wraps: boolean;
  #tick?: ReturnType<typeof setTimeout>;

  override updated(): void {
    clearTimeout(this.#tick);
    if (this.isConnected && isActive(this.delegation)) this.#tick = setTimeout(() => this.requestUpdate(), 1000);
  }

  #figures(): string {
    const { t, delegation } = this;
    const { startedAt, usage, status } = delegation;
    const endedAt = status === "running" ? Date.now() : delegation.endedAt;
    const seconds = Math.max(0, Math.round(((endedAt ?? startedAt) - startedAt) / 1000));
    return [
      endedAt && t.delegation.elapsed(Math.floor(seconds / 60), seconds % 60),
      usage && t.shell.tokens(formatTokens(totalTokens(usage), this.store.language.get())),
      usage && describeCost(figuresOf(usage), t.usage),
    ].filter(Boolean).join(" · ");
  }

  override render(): TemplateResult {
    const { t, delegation } = this;
    const { id, name, type, harness, status, activity, child } = delegation;
    const label = modelLabel(delegation, t);
    const kind = type === "child"
      ? [harnessName(this.store, harness), child?.remote].filter(Boolean).join(" @ ")
      : type;
    const state = [t.delegation.status[status], isActive(delegation) && activity].filter(Boolean).join(" · ");
    const asks = this.session.approvals.get().some(({ delegate }) => delegate?.id === id);
    return html`
      ${icon(...STATUS_ICONS[status])}
      <div class="grow">
        <div class="row">
          <strong class="name ellipsis" title=${name}>${name}</strong>
          <span class="kind hint ellipsis" title=${kind}>${kind}</span>
        </div>
        ${this.wraps ? html`<div class="model wraps" title=${label}>${label}</div>` : idText(label, "model")}
        <div class="row hint">
          ${child?.worktree?.state === "changed" ? badge(t.children.worktreeStates.changed, "warning") : nothing}
          ${asks ? badge(t.delegation.needsAnswer, "warning") : nothing}
          <span class="grow ellipsis" title=${state}>${state}</span>
          <span class="figures">${this.#figures()}</span>
        </div>
      </div>
    `;
  }
}
define("dock-delegation-identity", DockDelegationIdentity);
