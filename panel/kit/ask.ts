import { signal, watch } from "@lit-labs/signals";
import { html, type LitElement, nothing, render, type TemplateResult } from "lit";
import { button, helpBox, hint, textField } from "./controls.ts";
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

export interface TextQuestion extends Question {
  fieldLabel: string;
  value?: string;
  /** Takes the text, or says why not. The dialog then stays open. */
  tryText?(text: string): Promise<string | undefined> | string | undefined;
}

/** Asks for one line of text, and gives it trimmed; undefined where it is cancelled or left empty. */
export function askText(parent: LitElement, question: TextQuestion): Promise<string | undefined> {
  const { label, text, words, fieldLabel, value = "", tryText } = question;
  const refusal = signal<unknown>(nothing);
  let typed = value;
  let trying: Promise<void> | undefined;
  return openDialog<string>(parent, { label, closeLabel: words.close }, (close) => {
    async function tryTyped(answer: string): Promise<void> {
      const reason = answer && await tryText?.(answer);
      if (reason) refusal.set(helpBox("error", reason));
      else close(answer || undefined);
    }
    const submit = (): unknown => trying ??= tryTyped(typed.trim()).finally(() => trying = undefined);
    return html`
      ${textField({ label: fieldLabel, value, onInput: (now) => typed = now, onEnter: submit })}
      ${text && hint(text)}
      ${watch(refusal)}
      ${actions(question, close, submit)}
    `;
  });
}
