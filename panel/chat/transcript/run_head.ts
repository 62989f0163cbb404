import { html, type TemplateResult } from "lit";
import type { ToolItem } from "../../../host/protocol/items.ts";
import { toolKind } from "../../../host/rules/tool_kind.ts";
import css from "../../../styles/chat/tool_card.css?inline";
import { define, styles } from "../../kit/element.ts";
import { StoreElement } from "../../state/store_element.ts";
import { toolSubject } from "../content/tool_text.ts";
import type { ToolRun } from "./tool_runs.ts";

const MOST_SUBJECTS = 20;

function subjectOf({ name, input }: ToolItem): string {
  return typeof input.file_path === "string" ? input.file_path.split(/[\\/]/).at(-1)! : toolSubject(name, input);
}

/** The row that stands for a run of reads and searches. Fires `toggle`. */
export class DockRunHead extends StoreElement {
  static override properties = { run: { attribute: false } };
  static override styles = styles(css);
  declare run: ToolRun;

  override render(): TemplateResult {
    const t = this.t.chat.transcript;
    const { calls, isOpen } = this.run;
    const reads = calls.filter(({ name }) => toolKind(name) === "read").length;
    const subjects = [...new Set(calls.slice(0, MOST_SUBJECTS).map(subjectOf))].join(", ");
    return html`
      <div class="row head">
        <button type="button" class="ellipsis" aria-expanded=${isOpen} title=${subjects}
          @click=${() => this.dispatchEvent(new Event("toggle"))}>
          ${t.looked(reads, calls.length - reads)}
        </button>
        <span class="grow ellipsis dim">${isOpen ? "" : subjects}</span>
        <span class="status done" role="img" aria-label=${t.toolStatus.done} title=${t.toolStatus.done}></span>
      </div>
    `;
  }
}
define("dock-run-head", DockRunHead);
