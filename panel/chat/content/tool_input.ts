// deno-fmt-ignore-file: white space inside these templates would show.
import { html, nothing } from "lit";
import { toolKind } from "../../../host/rules/tool_kind.ts";
import type { DockStore } from "../../state/dock_store.ts";
import "./diff_view.ts";
import { longText } from "./long_text.ts";
import { proposedChange } from "./proposed_change.ts";
import { revealHidden } from "./tool_text.ts";

type Input = Record<string, unknown>;

const MOST_FIELDS = 200;

function show(value: unknown): string {
  if (typeof value === "string") return value;
  const line = JSON.stringify(value) ?? "";
  return line.length <= 60 ? line : JSON.stringify(value, null, 2);
}

function fields(input: Input): unknown {
  const entries = Object.entries(input);
  if (entries.length === 0) return nothing;
  if (entries.length > MOST_FIELDS) return html`<pre class="command">${longText(revealHidden(show(input)))}</pre>`;
  return html`<dl class="fields">${entries.map(([name, value]) =>
    html`<dt>${name}</dt><dd>${longText(revealHidden(show(value)))}</dd>`)}</dl>`;
}

export interface ToolInputOptions {
  /** For an approval, where nothing may be folded away. */
  full?: boolean;
  unfolded?: boolean;
  /** What the call's file holds now. */
  fileText?: string;
}

/** All that a call asks for, but for its file's path and its description. Styled by `tool_input.css`. */
export function toolInput(store: DockStore, name: string, input: Input, options: ToolInputOptions = {}): unknown {
  const change = proposedChange(name, input, options.fileText);
  if (change) {
    return html`<dock-diff .store=${store} .path=${input.file_path} .oldText=${change.oldText} .newText=${change.newText}
      .wholeFile=${change.wholeFile} .full=${options.full} .unfolded=${options.unfolded}></dock-diff>`;
  }
  if (toolKind(name) === "command" && typeof input.command === "string") {
    const { command, description: _, ...all } = input;
    // A card's status says as much.
    const { run_in_background: _background, ...settled } = all;
    const rest = options.full ? all : settled;
    return html`<pre class="command">${longText(revealHidden(command))}</pre>${fields(rest)}`;
  }
  const { file_path: _, ...rest } = input;
  return fields(typeof input.file_path === "string" ? rest : input);
}
