import { html } from "lit";
import type { TrustRequest } from "../../../host/protocol/approvals.ts";
import { badge, hint } from "../../kit/controls.ts";
import { setDialogsAside } from "../../kit/dialog.ts";
import { define, outermost } from "../../kit/element.ts";
import { revealHidden } from "../content/tool_text.ts";
import { ApprovalCard, type CardParts } from "./card.ts";

/** Lists the code that a folder would run, before its first session. */
export class DockTrustCard extends ApprovalCard<TrustRequest> {
  #bringDialogsBack?: () => void;

  /** A dialog can be what needs the agent, and would wait for ever in front of this card. */
  override connectedCallback(): void {
    super.connectedCallback();
    this.#bringDialogsBack = setDialogsAside(outermost(this));
    if (this.#bringDialogsBack) this.store.view.set("chat");
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#bringDialogsBack?.();
  }

  protected parts({ harness, folder, entries }: TrustRequest): CardParts {
    const t = this.t.chat.approval;
    return {
      title: t.trust,
      body: [
        hint(t.trustHint(folder, harness)),
        entries.map(({ kind, name, command }) =>
          // deno-fmt-ignore
          html`<div>${badge(t.trustKinds[kind])} ${name}</div><pre class="call command">${revealHidden(command)}</pre>`
        ),
      ],
      actions: [
        this.answerButton(t.trustFolder, () => ({ decision: "allow" }), { primary: true }),
        this.answerButton(t.deny, this.denial),
      ],
    };
  }
}
define("dock-trust-card", DockTrustCard);
