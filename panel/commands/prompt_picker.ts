import { html, nothing, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import type { PromptItem } from "../../host/protocol/items.ts";
import { toProblem } from "../../host/protocol/problem.ts";
import { promptTitle } from "../../host/rules/titles.ts";
import css from "../../styles/commands/prompt_picker.css?inline";
import { returnToComposer } from "../chat/return_to_composer.ts";
import { button, hint } from "../kit/controls.ts";
import { dialog } from "../kit/dialog.ts";
import { define, styles } from "../kit/element.ts";
import { entryAfterKey } from "../kit/keys.ts";
import { SessionElement } from "../state/store_element.ts";
import { commandWords } from "./words.ts";

/** Lists the session's prompts, newest first, and goes on to the rewind of the one picked. Fires `close`. */
export class DockPromptPicker extends SessionElement {
  static override properties = { picked: { state: true } };
  static override styles = styles(css);
  declare private picked?: PromptItem;

  #close = (): void => {
    returnToComposer(this);
    this.dispatchEvent(new Event("close"));
  };

  async #pick(prompt: PromptItem): Promise<void> {
    await import("../chat/transcript/rewind_dialog.ts");
    this.picked = prompt;
  }

  #handleKey(event: KeyboardEvent): void {
    const buttons = [...this.renderRoot.querySelectorAll<HTMLElement>(".prompt")];
    entryAfterKey(event, buttons, buttons.indexOf(event.target as HTMLElement), "vertical")?.focus();
  }

  override render(): TemplateResult {
    const { store, session, picked, t } = this;
    if (picked) {
      return html`
        <dock-rewind .store=${store} .session=${session} .prompt=${picked} @close=${this.#close}
          @rewound=${this.#close}></dock-rewind>
      `;
    }
    const words = commandWords(store);
    const prompts = session.items.get().filter((item) => item.kind === "prompt").reverse();
    const pick = (prompt: PromptItem): TemplateResult =>
      button({ label: promptTitle(prompt), class: "prompt ellipsis", onClick: () => this.#pick(prompt) });
    const loadEarlier = (): Promise<void> => session.loadEarlier().catch((error) => store.report(toProblem(error)));
    return dialog(
      { label: t.chat.rewind.rewind, closeLabel: t.shell.close, onClose: this.#close },
      html`
        ${hint(words.pickPrompt)}
        <div class="stack" @keydown=${this.#handleKey}>${repeat(prompts, ({ id }) => id, pick)}</div>
        ${session.hasEarlier.get() ? button({ label: words.earlier, onClick: loadEarlier }) : nothing}
      `,
    );
  }
}
define("dock-prompt-picker", DockPromptPicker);
