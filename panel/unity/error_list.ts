import { html, nothing, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import attachIcon from "lucide-static/icons/paperclip.svg?raw";
import fixIcon from "lucide-static/icons/wrench.svg?raw";
import type { ConsoleEntry } from "../../host/protocol/editor.ts";
import { isCompileError, isRuntimeError } from "../../host/rules/console_text.ts";
import css from "../../styles/unity/error_list.css?inline";
import { button, hint, icon, iconButton, SEVERITY_ICONS } from "../kit/controls.ts";
import { define, styles } from "../kit/element.ts";
import { linkAction } from "../kit/one_action.ts";
import { ConsoleElement } from "./console_element.ts";
import { type Chip, entryChip, placeOf } from "./error_chips.ts";

const MOST_ROWS = 200;

/** The errors in Unity's Console. Each opens its file, and can be attached or handed to the agent. */
export class DockErrorList extends ConsoleElement {
  static override styles = styles(css);
  declare onFix: (chip: Chip) => unknown;

  #renderPlace(entry: ConsoleEntry): unknown {
    const { path, line } = entry;
    if (!path) return nothing;
    // The log is about the project's own folder, though the session may work in a worktree.
    const open = linkAction(() => this.store.openFile(path, line, { inProject: true }));
    return html`<a class="ellipsis" href="#" title=${path} @click=${open}>${placeOf(entry)}</a>`;
  }

  #renderEntry(entry: ConsoleEntry): TemplateResult {
    const words = this.t.editor.unity;
    const chip = entryChip(entry);
    const message = entry.isUnexplained ? words.unexplained : entry.message;
    // An importer gives the cause below its message, where running code gives a stack.
    const details = isCompileError(entry) ? entry.stack : [];
    const note = entry.count > 1 ? words.repeats(entry.count) : entry.code;
    const text = html`<div class="message">${message}</div>`;
    const hasHeading = Boolean(entry.path || note);
    return html`
      <li>
        <div class="row">
          ${icon(SEVERITY_ICONS.error, "error")} ${this.#renderPlace(entry)}
          ${hasHeading ? html`<span class="grow dim">${note}</span>` : text}
          ${iconButton({
            label: words.attachOne(chip.label),
            icon: attachIcon,
            onClick: () => this.store.attach({ kind: "text", ...chip }),
          })}
          ${iconButton({ label: words.fixOne(chip.label), icon: fixIcon, onClick: () => this.onFix(chip) })}
        </div>
        ${hasHeading ? text : nothing}
        ${details.length > 0 ? html`<div class="message dim">${details.join("\n")}</div>` : nothing}
      </li>
    `;
  }

  #renderGroup(title: string, errors: ConsoleEntry[], action?: unknown): unknown {
    if (errors.length === 0) return nothing;
    return html`
      <div class="heading row"><h2 class="grow ellipsis">${title}</h2>${action}</div>
      <ul aria-label=${title}>${repeat(
        errors.slice(0, MOST_ROWS),
        ({ id }) => id,
        (each) => this.#renderEntry(each),
      )}</ul>
      ${errors.length > MOST_ROWS ? hint(this.t.editor.unity.more(errors.length - MOST_ROWS)) : nothing}
    `;
  }

  override render(): TemplateResult {
    const words = this.t.editor.unity;
    const { entries = [] } = this;
    const [compile, runtime] = [entries.filter(isCompileError), entries.filter(isRuntimeError)];
    const clear = (errors: ConsoleEntry[]): unknown =>
      errors.some(({ isClearable, code }) => isClearable || code === undefined)
        ? button({
          label: words.clear,
          title: words.clearHint,
          look: "flat",
          onClick: () => this.store.run("editor.clearConsole", {}),
        })
        : nothing;
    return html`
      ${this.#renderGroup(words.errorsLabel, compile, clear(compile))}
      ${this.#renderGroup(words.runtimeErrorsLabel, runtime, clear(runtime))}
    `;
  }
}
define("dock-error-list", DockErrorList);
