import { html, nothing, type TemplateResult } from "lit";
import unityIcon from "lucide-static/icons/box.svg?raw";
import fixIcon from "lucide-static/icons/wrench.svg?raw";
import { toProblem } from "../../host/protocol/problem.ts";
import type { Attachment, Draft } from "../../host/protocol/prompt.ts";
import { consoleText, isCompileError } from "../../host/rules/console_text.ts";
import css from "../../styles/unity/bar.css?inline";
import { button, icon, SEVERITY_ICONS } from "../kit/controls.ts";
import { define, styles } from "../kit/element.ts";
import { StoreElement } from "../state/store_element.ts";

/** The Unity project's name and version, and the errors of its latest compile. */
export class DockUnityBar extends StoreElement {
  static override properties = { asking: { state: true } };
  static override styles = styles(css);
  declare private asking?: boolean;

  async #errors(): Promise<Attachment | undefined> {
    const errors = (await this.store.run("editor.console", {}))?.filter(isCompileError);
    if (errors?.length) return { kind: "text", label: this.t.editor.unity.errorsLabel, text: consoleText(errors) };
  }

  #withoutErrors(draft: Draft): Draft {
    const { errorsLabel } = this.t.editor.unity;
    return { ...draft, attachments: draft.attachments.filter(({ label }) => label !== errorsLabel) };
  }

  async #attach(): Promise<void> {
    const errors = await this.#errors();
    const session = this.store.session.get();
    if (!errors || !session) return;
    const { text, attachments } = this.#withoutErrors(session.draft.get());
    session.setDraft({ text, attachments: [...attachments, errors] });
  }

  async #askForFix(): Promise<void> {
    const session = this.store.session.get();
    if (this.asking || !session) return;
    this.asking = true;
    try {
      const errors = await this.#errors();
      if (!errors) return;
      const draft = this.#withoutErrors(session.draft.get());
      await session.send({ text: this.t.editor.unity.fixPrompt, attachments: [errors] });
      // Sending empties the composer, but what was typed there was not part of this request.
      session.setDraft(draft);
    } catch (error) {
      this.store.report(toProblem(error));
    } finally {
      this.asking = false;
    }
  }

  #renderErrors(count: number): TemplateResult {
    const words = this.t.editor.unity;
    return html`
      ${button({
        label: words.errors(count),
        title: words.attachErrors,
        icon: SEVERITY_ICONS.error,
        class: "errors",
        onClick: () => this.#attach(),
      })}
      ${button({ label: words.fix, icon: fixIcon, onClick: () => this.#askForFix() })}
    `;
  }

  override render(): unknown {
    const unity = this.store.host.get()?.editor?.unity;
    if (!unity) return nothing;
    const version = this.t.editor.unity.version(unity.version);
    return html`
      ${icon(unityIcon, "dim")}
      <span class="project grow ellipsis" title="${unity.name} · ${version}">
        ${unity.name} <span class="dim">${version}</span>
      </span>
      <span class="row" aria-live="polite">${unity.errorCount > 0
        ? this.#renderErrors(unity.errorCount)
        : nothing}</span>
    `;
  }
}
define("dock-unity-bar", DockUnityBar);
