import { html, nothing } from "lit";
import type { PermissionRequest } from "../../../host/protocol/approvals.ts";
import { toolKind } from "../../../host/rules/tool_kind.ts";
import { helpBox, hint, idText } from "../../kit/controls.ts";
import { define } from "../../kit/element.ts";
import { permissionWords } from "../../permissions/words.ts";
import { fileLink, shortPath } from "../content/file_link.ts";
import { toolInput } from "../content/tool_input.ts";
import { revealHidden, toolTitle } from "../content/tool_text.ts";
import { ApprovalCard, type CardParts } from "./card.ts";

/** It says, in English only, what the card's title says. */
const STOCK_REASON = "This command requires approval";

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

  #renderBlockedPath({ blockedPath, input, place }: PermissionRequest): unknown {
    if (!blockedPath || blockedPath === input.file_path) return nothing;
    const path = place ? blockedPath : shortPath(this.store, blockedPath);
    return hint(html`${permissionWords(this.store).blockedPath} <code>${revealHidden(path)}</code>`);
  }

  /** What "Always" grants, in one part for each place where that is kept. */
  #grants({ alwaysAllows, savedIn = {}, keptByAgent, place }: PermissionRequest): { what: string; where: string }[] {
    const words = permissionWords(this.store);
    const modes = new Map(Object.entries(this.t.shell.modes));
    const files = new Map(Object.entries(savedIn));
    const name = this.approval.delegate?.name ?? this.harness.displayName;
    const unsaved = keptByAgent ? words.keptByAgent(name) : words.untilRestart(name);
    const whereOf = (grant: string): string => {
      const file = files.get(grant);
      if (file) return words.savedIn(place ? file : shortPath(this.store, file));
      return modes.has(grant) ? words.asMode : unsaved;
    };
    return [...Map.groupBy(alwaysAllows, whereOf)].map(([where, grants]) => ({
      what: this.t.chat.approval.alwaysGrants(grants.map((grant) => modes.get(grant) ?? grant).join(", ")),
      where,
    }));
  }

  protected parts(request: PermissionRequest): CardParts {
    const { tool, input, reason, alwaysAllows, warnings = [], place, takesNoReason, defaultToNo } = request;
    const t = this.t.chat.approval;
    const { store } = this;
    const offersAlways = alwaysAllows.length > 0;
    return {
      title: this.#title(request),
      place: place && t.onRemote(place.remote, place.folder),
      body: html`
        ${warnings.map((warning) => helpBox("warning", store.describe(warning)))}
        ${this.#renderPath(request)}
        ${toolKind(tool) === "command" && input.description ? hint(String(input.description)) : nothing}
        ${input.replace_all === true ? hint(t.everyMatch) : nothing}
        <div class="call">${toolInput(store, tool, input, { full: true, fileText: request.fileText })}</div>
        ${reason && reason !== STOCK_REASON ? hint(reason) : nothing}
        ${this.#renderBlockedPath(request)}
      `,
      footer: [
        this.#grants(request).map(({ what, where }) =>
          html`<div><p class="hint grants" title=${what}>${what}</p>${idText(where, "hint")}</div>`
        ),
        takesNoReason ? nothing : this.reasonField(t.reason),
      ],
      actions: [
        this.answerButton(t.allow, () => ({ decision: "allow" }), { primary: !defaultToNo }),
        offersAlways ? this.answerButton(t.always, () => ({ decision: "allow", always: true })) : nothing,
        this.answerButton(t.deny, this.denial, { primary: defaultToNo }),
      ],
    };
  }
}
define("dock-permission-card", DockPermissionCard);
