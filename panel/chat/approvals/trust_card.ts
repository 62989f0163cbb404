import { html } from "lit";
import type { TrustRequest } from "../../../host/protocol/approvals.ts";
import { badge, hint } from "../../kit/controls.ts";
import { define } from "../../kit/element.ts";
import { revealHidden } from "../content/tool_text.ts";
import { ApprovalCard, type CardParts } from "./card.ts";

/** Lists the code that a folder would run, before its first session. */
export class DockTrustCard extends ApprovalCard<TrustRequest> {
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
