import { html, type LitElement, render, type TemplateResult } from "lit";
import { button, hint, textField } from "./controls.ts";
import "./dialog.ts";
import type { DockDialog } from "./dialog.ts";

/** Opens a dialog in `parent`, and resolves to what its content closes it with; undefined where it is dismissed. */
export function openDialog<Result = void>(
  parent: LitElement,
  { label, closeLabel }: { label: string; closeLabel: string },
  content: (close: (result?: Result) => void) => unknown,
): Promise<Result | undefined> {
  return new Promise((resolve) => {
    const dialog = Object.assign(document.createElement("dock-dialog") as DockDialog, { label, closeLabel });
    const close = (result?: Result): void => {
      dialog.remove();
      resolve(result);
    };
    dialog.addEventListener("close", () => close());
    render(content(close), dialog);
    parent.renderRoot.append(dialog);
  });
}

export interface Question {
  label: string;
  text?: string;
  /** Shown below the text of a confirmation. */
  more?: unknown;
  accept: string;
  words: { close: string; cancel: string };
}

function actions(
  { accept, words }: Pick<Question, "accept" | "words">,
  onCancel: () => void,
  onAccept: () => void,
): TemplateResult {
  return html`
    <div class="actions">
      ${button({ label: words.cancel, onClick: () => onCancel() })}
      ${button({ label: accept, look: "primary", onClick: onAccept })}
    </div>
  `;
}

/** Asks before something that is hard to undo. Cancel has the focus. */
export async function confirm(parent: LitElement, question: Question): Promise<boolean> {
  const { label, text, words } = question;
  return await openDialog<boolean>(
    parent,
    { label, closeLabel: words.close },
    (close) => [html`<div>${text}</div>`, question.more, actions(question, close, () => close(true))],
  ) ?? false;
}

/** Asks for one line of text, and gives it trimmed; undefined where it is cancelled or left empty. */
export function askText(
  parent: LitElement,
  { label, text, accept, words, fieldLabel, value = "" }: Question & { fieldLabel: string; value?: string },
): Promise<string | undefined> {
  let typed = value;
  return openDialog<string>(parent, { label, closeLabel: words.close }, (close) => {
    const submit = (): void => close(typed.trim() || undefined);
    return html`
      ${textField({ label: fieldLabel, value, onInput: (now) => typed = now, onEnter: submit })}
      ${text && hint(text)}
      ${actions({ accept, words }, close, submit)}
    `;
  });
}
