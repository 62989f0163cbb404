// deno-fmt-ignore-file: white space inside these templates would show.
import { html, nothing } from "lit";
import type { DockStore } from "../../state/dock_store.ts";
import "./diff_view.ts";
import { revealHidden } from "./tool_text.ts";

type Input = Record<string, unknown>;

function fields(input: Input): unknown {
  const entries = Object.entries(input);
  if (entries.length === 0) return nothing;
  const show = (value: unknown): string => typeof value === "string" ? value : JSON.stringify(value, null, 2) ?? "";
  return html`<dl class="fields">${entries.map(([name, value]) =>
    html`<dt>${name}</dt><dd>${revealHidden(show(value))}</dd>`)}</dl>`;
}

export interface ToolInputOptions {
  /** For an approval, where nothing may be folded away. */
  full?: boolean;
  unfolded?: boolean;
}

/** All that a call asks for, but for its file's path and its description. Styled by `tool_input.css`. */
export function toolInput(store: DockStore, name: string, input: Input, options: ToolInputOptions = {}): unknown {
  const diff = (oldText: string, newText: string): unknown =>
    html`<dock-diff .store=${store} .oldText=${oldText} .newText=${newText} .full=${options.full}
      .unfolded=${options.unfolded}></dock-diff>`;
  if (name === "Bash" && typeof input.command === "string") {
    const { command, description: _, ...rest } = input;
    return html`<pre class="command">${revealHidden(command)}</pre>${fields(rest)}`;
  }
  if (name === "Edit" && typeof input.old_string === "string" && typeof input.new_string === "string") {
    return diff(input.old_string, input.new_string);
  }
  if (name === "Write" && typeof input.content === "string") return diff("", input.content);
  const { file_path: _, ...rest } = input;
  return fields(typeof input.file_path === "string" ? rest : input);
}
