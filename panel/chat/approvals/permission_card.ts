import { html, nothing } from "lit";
import type { PermissionRequest } from "../../../host/protocol/approvals.ts";
import { helpBox, hint } from "../../kit/controls.ts";
import { define } from "../../kit/element.ts";
import { fileLink } from "../content/file_link.ts";
import { toolInput } from "../content/tool_input.ts";
import { toolTitle } from "../content/tool_text.ts";
import { ApprovalCard, type CardParts } from "./card.ts";

/** Asks whether a tool may run, showing exactly what it would do. */
export class DockPermissionCard extends ApprovalCard<PermissionRequest> {
  static override properties = { fileText: { state: true } };
  declare private fileText?: string;

  override async firstUpdated(): Promise<void> {
    const { request: { tool, input: { file_path: path } }, delegate } = this.approval;
    const remote = this.session.delegations.get().some(({ id, child }) => id === delegate?.id && child?.remote);
    if (typeof path !== "string" || remote || !["Edit", "Write"].includes(tool)) return;
    // A file that is new or outside the project cannot be read; the card then shows the call's own text.
    const file = await this.store.call("files.read", { path }).catch(() => undefined);
    if (file?.kind === "text") this.fileText = file.text;
  }

  protected parts({ tool, input, reason, alwaysAllows, warnings = [] }: PermissionRequest): CardParts {
    const t = this.t.chat.approval;
    const { store } = this;
    const offersAlways = alwaysAllows.length > 0;
    const modes = new Map(Object.entries(this.t.shell.modes));
    const grants = t.alwaysGrants(alwaysAllows.map((grant) => modes.get(grant) ?? grant).join(", "));
    return {
      title: new Map([["Bash", t.run], ["Edit", t.edit], ["Write", t.write]]).get(tool) ??
        t.use(toolTitle(tool, this.t.children.tools)),
      body: html`
        ${warnings.map((warning) => helpBox("warning", store.describe(warning)))}
        ${typeof input.file_path === "string"
          ? html`<div>${fileLink(store, { path: input.file_path })}</div>`
          : nothing}
        ${tool === "Bash" && input.description ? hint(String(input.description)) : nothing}
        ${input.replace_all === true ? hint(t.everyMatch) : nothing}
        <div class="call">${toolInput(store, tool, input, { full: true, fileText: this.fileText })}</div>
        ${reason ? hint(reason) : nothing}
      `,
      footer: [
        offersAlways ? html`<p class="hint grants" title=${grants}>${grants}</p>` : nothing,
        this.reasonField(t.reason),
      ],
      actions: [
        this.answerButton(t.allow, () => ({ decision: "allow" }), { primary: true }),
        offersAlways ? this.answerButton(t.always, () => ({ decision: "allow", always: true })) : nothing,
        this.answerButton(t.deny, this.denial),
      ],
    };
  }
}
define("dock-permission-card", DockPermissionCard);
