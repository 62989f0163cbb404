import { html, nothing, type TemplateResult } from "lit";
import forkIcon from "lucide-static/icons/git-branch.svg?raw";
import editIcon from "lucide-static/icons/pencil.svg?raw";
import rewindIcon from "lucide-static/icons/undo-2.svg?raw";
import type { Capabilities } from "../../../host/protocol/harnesses.ts";
import type { Item, PromptItem } from "../../../host/protocol/items.ts";
import type { Messages } from "../../../l10n/en.ts";
import { icon, iconButton, SEVERITY_ICONS } from "../../kit/controls.ts";
import type { DockStore } from "../../state/dock_store.ts";
import type { SessionStore } from "../../state/session_store.ts";
import { attachmentChips } from "../attachment_chips.ts";
import { handOverRoute } from "../content/hand_over_route.ts";
import { longText } from "../content/long_text.ts";
import "./thinking.ts";
import "./tool_card.ts";
import type { Job } from "../../../host/protocol/jobs.ts";
import { shellCards } from "../../running/shell_card.ts";

export type PromptAction = "edit" | "rewind" | "fork";

export interface RowContext {
  store: DockStore;
  session: SessionStore;
  t: Messages;
  running: boolean;
  /** What this tool call started, or the commands that this prompt carried. */
  jobs?: Job[];
  /** Whether Find points at this row. */
  found: boolean;
  /** Whether this tool call started a delegation. */
  delegates: boolean;
  /** Whether this reply is what a delegate handed back. */
  isResult: boolean;
  promptActions: PromptAction[];
  onPromptAction(action: PromptAction, prompt: PromptItem): void;
}

const ACTION_ICONS: Record<PromptAction, string> = { edit: editIcon, rewind: rewindIcon, fork: forkIcon };

/** Rewinding is always on offer, since its dialog may restore files where the conversation cannot go back. */
export function promptActionsOf({ rewind, fork }: Capabilities): PromptAction[] {
  return ([rewind && "edit", "rewind", fork && "fork"] as const).filter((action) => !!action);
}

function promptRow(
  prompt: PromptItem,
  { t, running, found, promptActions, onPromptAction }: RowContext,
): TemplateResult {
  const action = (name: PromptAction): TemplateResult =>
    iconButton({
      label: t.chat.rewind[name],
      icon: ACTION_ICONS[name],
      disabled: running && name !== "fork",
      onClick: () => onPromptAction(name, prompt),
    });
  const long = prompt.text.length > 1500 && !found;
  // deno-fmt-ignore
  return html`
    <p class=${long ? "long" : nothing} tabindex=${long ? 0 : nothing}>${longText(prompt.text)}</p>
    ${attachmentChips(prompt.attachments, t.chat.composer.attachments)}
    ${promptActions.length > 0 ? html`<div class="row tools">${promptActions.map(action)}</div>` : nothing}
  `;
}

function delegationTree(toolId: string, { store, session }: RowContext): unknown {
  import("../../delegation/tree.ts");
  return html`<dock-delegation-tree .store=${store} .session=${session} .toolId=${toolId}></dock-delegation-tree>`;
}

export function rowContent(item: Item, context: RowContext): unknown {
  const { store, session, t, found, running, jobs } = context;
  switch (item.kind) {
    case "prompt":
      return [
        jobs ? shellCards(store, session, jobs, item.id) : nothing,
        promptRow(item, context),
        // A skill that was typed can start a subagent with no tool call.
        context.delegates ? delegationTree(item.id, context) : nothing,
      ];
    case "text":
      return html`
        ${context.isResult ? html`<h3 class="result">${t.delegation.result}</h3>` : nothing}
        <dock-markdown .store=${store} .text=${item.text} .streaming=${item.streaming}></dock-markdown>
      `;
    case "thinking":
      if (item.isNote) {
        return html`<dock-markdown class="note" .store=${store} .text=${item.text} .streaming=${item.streaming}></dock-markdown>`;
      }
      return html`<dock-thinking .store=${store} .item=${item} .found=${found}></dock-thinking>`;
    case "tool":
      if (!context.delegates) {
        return html`
          <dock-tool .store=${store} .session=${session} .job=${jobs?.[0]} .item=${item}
            .running=${running} .found=${found}></dock-tool>
        `;
      }
      return delegationTree(item.id, context);
    case "output":
      // Some commands, such as /context, print a Markdown document.
      if (/^#+ /.test(item.text)) return html`<dock-markdown .store=${store} .text=${item.text}></dock-markdown>`;
      return html`<dock-output .store=${store} .text=${item.text} unfolded></dock-output>`;
    case "notice":
      if (item.problem.code === "handedOver") {
        return html`<div class="divider" role="note" aria-label=${t.harnesses.handOver.divider}>${
          handOverRoute(store.describe(item.problem))
        }</div>`;
      }
      return html`<div class="help-box">${icon(SEVERITY_ICONS[item.severity], item.severity)}${
        store.describe(item.problem)
      }</div>`;
    case "compaction":
      return html`<div class="divider">${
        item.tokensBefore ? t.chat.transcript.compactedFrom(item.tokensBefore) : t.chat.transcript.compacted
      }</div>`;
    default:
      return nothing;
  }
}
