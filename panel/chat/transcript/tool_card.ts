import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import type { ToolItem, ToolResult } from "../../../host/protocol/items.ts";
import { toolKind } from "../../../host/rules/tool_kind.ts";
import contentCss from "../../../styles/chat/content.css?inline";
import todosCss from "../../../styles/chat/todos.css?inline";
import css from "../../../styles/chat/tool_card.css?inline";
import inputCss from "../../../styles/chat/tool_input.css?inline";
import { define, styles } from "../../kit/element.ts";
import { SessionElement } from "../../state/store_element.ts";
import { fileLink } from "../content/file_link.ts";
import "../content/output.ts";
import { toolInput } from "../content/tool_input.ts";
import { givenAnswers, isDeclinedLaunch, toolSubject, toolTitle } from "../content/tool_text.ts";
import "../markdown/markdown.ts";
import { todoList } from "./todo_list.ts";
import { writtenTodos } from "./todos.ts";
import type { Job } from "../../../host/protocol/jobs.ts";
import { jobOutput, jobTime } from "../../running/parts.ts";

type Status =
  | "running"
  | "unfinished"
  | "denied"
  | "failed"
  | "done"
  | "inBackground"
  | "scheduled"
  | "wasInBackground"
  | "stopped";

/** Whether what the tool did is worth reading without a click. */
function startsOpen(name: string): boolean {
  return ["command", "edit"].includes(toolKind(name)) ||
    ["TodoWrite", "ExitPlanMode", "AskUserQuestion"].includes(name);
}

/** One tool call and its result. */
export class DockTool extends SessionElement {
  static override properties = {
    item: { attribute: false },
    job: { attribute: false },
    running: { type: Boolean },
    found: { type: Boolean },
    chosenOpen: { state: true },
  };
  static override styles = styles(contentCss, inputCss, todosCss, css);
  declare item: ToolItem;
  /** What the call started, while that runs and for a while after. */
  declare job?: Job;
  /** Whether the turn that could still bring a result is running. */
  declare running: boolean;
  /** Set while Find points here, which opens all that is folded. */
  declare found: boolean;
  declare private chosenOpen?: boolean;

  override willUpdate(changed: PropertyValues): void {
    if (changed.has("found") && this.found) this.chosenOpen = true;
  }

  override render(): TemplateResult {
    const { name, result } = this.item;
    const { job } = this;
    const open = this.chosenOpen ?? Boolean(job?.isForeground || (result && (result.isError || startsOpen(name))));
    const status = this.#status;
    const { toolStatus, toolNames } = this.t.chat.transcript;
    const { inBackground, scheduled, wasInBackground, stopped } = this.t.running;
    const statusLabel = { ...toolStatus, inBackground, scheduled, wasInBackground, stopped }[status];
    const title = new Map(Object.entries(toolNames)).get(name) ?? toolTitle(name, this.t.children.tools);
    return html`
      <div class="row head">
        <button type="button" class="ellipsis" aria-expanded=${open} @click=${() => this.chosenOpen = !open}>
          ${title}
        </button>
        <span class="grow ellipsis dim">${this.#renderSubject(open)}</span>
        ${job ? jobTime(this, job) : nothing}
        <span class="status ${status}" role="img" aria-label=${statusLabel} title=${statusLabel}></span>
      </div>
      ${open ? html`<div class="body">${this.#renderInput()}${this.#renderOutcome()}</div>` : nothing}
    `;
  }

  get #status(): Status {
    const { job, item: { name, result } } = this;
    if (job?.end) return job.end.outcome === "completed" ? "done" : job.end.outcome;
    if (job && !job.isForeground) return job.kind === "wakeUp" ? "scheduled" : "inBackground";
    if (result?.isBackground) return "wasInBackground";
    if (!result) return this.running ? "running" : "unfinished";
    if (result.denied || isDeclinedLaunch(name, result.text)) return "denied";
    if (result.wasStopped) return "stopped";
    return result.isError ? "failed" : "done";
  }

  #renderSubject(open: boolean): unknown {
    const { name, input, result } = this.item;
    if (name === "ExitPlanMode" || (toolKind(name) === "command" && open && !input.description)) return nothing;
    if (name === "TaskUpdate") return `#${input.taskId} ${this.#todoStatus(String(input.status))}`;
    if (typeof input.file_path !== "string") return toolSubject(name, input);
    const hunk = result?.hunks?.[0];
    const line = hunk ? hunk.newStart + Math.max(0, hunk.lines.findIndex((text) => text[0] !== " ")) : input.offset;
    return fileLink(this.store, { path: input.file_path, line: Number(line) || undefined });
  }

  #todoStatus(status: string): string {
    const labels: Record<string, string | undefined> = this.t.chat.transcript.todoStatus;
    return labels[status] ?? "";
  }

  #renderInput(): unknown {
    const { store, found, item: { name, input, result } } = this;
    if (result?.hunks?.length) {
      return html`<dock-diff .store=${store} .path=${input.file_path} .hunks=${result.hunks} .unfolded=${found}></dock-diff>`;
    }
    if (name === "TodoWrite") return todoList(writtenTodos(input), this.t.chat.transcript);
    if (name === "ExitPlanMode" && typeof input.plan === "string") {
      return html`<dock-markdown .store=${store} .text=${input.plan}></dock-markdown>`;
    }
    return toolInput(store, name, this.#answers ?? input, { unfolded: found });
  }

  get #answers(): Record<string, string> | undefined {
    const { name, input, result } = this.item;
    return name === "AskUserQuestion" && result ? result.answers ?? givenAnswers(input, result.text) : undefined;
  }

  /** Whether the card says all without the result, which is worded for the model. */
  get #speaksForItself(): boolean {
    const { name, input } = this.item;
    if (name === "ExitPlanMode") return typeof input.plan === "string";
    return toolKind(name) === "edit" || name === "TodoWrite" || !!this.#answers;
  }

  #renderOutcome(): unknown {
    const { job, found, item: { result } } = this;
    // The result of such a call only tells the model where to look.
    const onlyStarted = result?.isBackground && !found;
    if (result && !onlyStarted) return this.#renderResult(result);
    return job?.hasOutput ? jobOutput(this, job) : nothing;
  }

  #renderResult({ text, isError, denied, wasStopped, note, images = [] }: ToolResult): unknown {
    if (wasStopped && !this.found) return nothing;
    if (denied) return html`<p class="refusal">${this.t.chat.transcript.denied(denied.reason)}</p>`;
    const quiet = !isError && !this.found && this.#speaksForItself;
    const output = text.replace(/^<tool_use_error>|<\/tool_use_error>$/g, "");
    return [
      note ? html`<p class="refusal">${this.t.chat.transcript.planNote(note)}</p>` : nothing,
      quiet || !output.trim() ? nothing : html`
        <dock-output class=${isError ? "failed" : ""} .store=${this.store} .text=${output}
          .unfolded=${this.found}></dock-output>
      `,
      images.map(({ mediaType, base64 }) =>
        html`<img alt=${this.t.chat.transcript.toolImage} src="data:${mediaType};base64,${base64}">`
      ),
    ];
  }
}
define("dock-tool", DockTool);
