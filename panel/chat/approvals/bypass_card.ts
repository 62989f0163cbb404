import type { BypassRequest } from "../../../host/protocol/approvals.ts";
import { helpBox, hint } from "../../kit/controls.ts";
import { define } from "../../kit/element.ts";
import { permissionWords } from "../../permissions/words.ts";
import { ApprovalCard, type CardParts } from "./card.ts";

/** Asks before a stored session goes on with its checks bypassed. */
export class DockBypassCard extends ApprovalCard<BypassRequest> {
  protected parts(): CardParts {
    const words = permissionWords(this.store);
    const { modes, bypassWarning, cancel } = this.t.shell;
    return {
      title: words.bypass,
      body: [hint(words.bypassHint), helpBox("warning", bypassWarning)],
      actions: [
        this.answerButton(modes.default, () => ({ decision: "allow", permissionMode: "default" }), { primary: true }),
        this.answerButton(words.keepBypassing, () => ({ decision: "allow" })),
        this.answerButton(cancel, this.denial),
      ],
    };
  }
}
define("dock-bypass-card", DockBypassCard);
