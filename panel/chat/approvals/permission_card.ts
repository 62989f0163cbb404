import { html, nothing } from "lit";
import type { PermissionRequest } from "../../../host/protocol/approvals.ts";
import { toolKind } from "../../../host/rules/tool_kind.ts";
import { helpBox, hint } from "../../kit/controls.ts";
import { define } from "../../kit/element.ts";
import { fileLink } from "../content/file_link.ts";
import { toolInput } from "../content/tool_input.ts";
import { toolTitle } from "../content/tool_text.ts";
import { ApprovalCard, type CardParts } from "./card.ts";

/** Asks whether a tool may run, showing exactly what it would do. */
export class DockPermissionCard extends ApprovalCard<PermissionRequest> {
  #title({ tool, input }: PermissionRequest): string {
    const t = this.t.chat.approval;
    const kind = toolKind(tool);
    if (kind === "command") return t.run;
    if (kind === "edit" && "content" in input) return t.write;
    if (kind === "edit" && "new_string" in input) return t.edit;
    return t.use(toolTitle(tool, this.t.children.tools));
  }

  #renderPath({ input: { file_path: path }, place }: PermissionRequest): unknown {
    if (typeof path !== "string") return nothing;
    // A link would open this machine's file of that name.
    return html`<div>${place ? html`<code>${path}</code>` : fileLink(this.store, { path })}</div>`;
  }

  protected parts(request: PermissionRequest): CardParts {
    const { tool, input, reason, alwaysAllows, warnings = [], place, takesNoReason } = request;
    const t = this.t.chat.approval;
    const { store } = this;
    const offersAlways = alwaysAllows.length > 0;
    const modes = new Map(Object.entries(this.t.shell.modes));
    const grants = t.alwaysGrants(alwaysAllows.map((grant) => modes.get(grant) ?? grant).join(", "));
    return {
      title: this.#title(request),
      place: place && t.onRemote(place.remote, place.folder),
      body: html`
        ${warnings.map((warning) => helpBox("warning", store.describe(warning)))}
        ${this.#renderPath(request)}
        ${toolKind(tool) === "command" && input.description ? hint(String(input.description)) : nothing}
        ${input.replace_all === true ? hint(t.everyMatch) : nothing}
        <div class="call">${toolInput(store, tool, input, { full: true, fileText: request.fileText })}</div>
        ${reason ? hint(reason) : nothing}
      `,
      footer: [
        offersAlways ? html`<p class="hint grants" title=${grants}>${grants}</p>` : nothing,
        takesNoReason ? nothing : this.reasonField(t.reason),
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
