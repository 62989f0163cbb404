import { html, nothing, type TemplateResult } from "lit";
import unityIcon from "lucide-static/icons/box.svg?raw";
import doneIcon from "lucide-static/icons/circle-check.svg?raw";
import waitingIcon from "lucide-static/icons/clock.svg?raw";
import listIcon from "lucide-static/icons/list.svg?raw";
import busyIcon from "lucide-static/icons/loader-circle.svg?raw";
import fixIcon from "lucide-static/icons/wrench.svg?raw";
import closeIcon from "lucide-static/icons/x.svg?raw";
import type { UnityState } from "../../host/protocol/editor.ts";
import { toProblem } from "../../host/protocol/problem.ts";
import type { Attachment } from "../../host/protocol/prompt.ts";
import css from "../../styles/unity/bar.css?inline";
import { button, icon, iconButton, SEVERITY_ICONS } from "../kit/controls.ts";
import { define, styles } from "../kit/element.ts";
import { lazy } from "../kit/lazy.ts";
import { SessionElement } from "../state/store_element.ts";
import { type Chip, type ErrorGroup, groupChip, originOf, reviewed } from "./error_chips.ts";

const withErrorList = lazy(() => import("./error_list.ts"));

const AFTER_TURN_ICONS = {
  waiting: icon(waitingIcon, "warning"),
  unknown: icon(SEVERITY_ICONS.info, "dim"),
  compiling: icon(busyIcon, "spin"),
  succeeded: icon(doneIcon, "success"),
  failed: icon(SEVERITY_ICONS.error, "error"),
};

const originOfAttachment = (attachment: Attachment): ReturnType<typeof originOf> =>
  attachment.kind === "text" ? originOf(attachment) : undefined;

/** The Unity project's name and version, its errors, and whether it has compiled what the session changed. */
export class DockUnityBar extends SessionElement {
  static override properties = { isListing: { state: true } };
  static override styles = styles(css);
  declare private isListing?: boolean;
  #isAsking = false;
  #reviewed = "";

  /** Marks the draft's chips of errors once the Console says something else. */
  protected override async updated(): Promise<void> {
    const { store, session } = this;
    const unity = store.host.get()?.editor?.unity;
    const labels = session.draft.get().attachments.filter(originOfAttachment).map(({ label }) => label);
    const state = JSON.stringify([unity?.consoleRevision, labels]);
    // A compile that is under way has not said yet what stands.
    if (state === this.#reviewed || unity?.compile === "compiling") return;
    this.#reviewed = state;
    const entries = labels.length > 0 && await store.run("editor.console", {});
    if (!entries || state !== this.#reviewed) return;
    const draft = session.draft.get();
    const attachments = draft.attachments
      .map((each) => each.kind === "text" ? reviewed(each, entries, this.t.editor.unity) : each);
    if (attachments.some((each, index) => each !== draft.attachments[index])) {
      session.setDraft({ ...draft, attachments });
    }
  }

  async #chipOf(group: ErrorGroup): Promise<Chip | undefined> {
    return groupChip(group, await this.store.run("editor.console", {}) ?? [], this.t.editor.unity);
  }

  /** Takes the group's chip out of the draft, or replaces it. */
  #setChip(group: ErrorGroup, chip?: Chip): void {
    const draft = this.session.draft.get();
    const others = draft.attachments.filter((each) => originOfAttachment(each) !== group);
    this.session.setDraft({ ...draft, attachments: chip ? [...others, { kind: "text", ...chip }] : others });
  }

  /** Sends a request of its own, and leaves the draft alone. */
  async #ask(text: string, chip: Chip | undefined | Promise<Chip | undefined>): Promise<void> {
    if (this.#isAsking) return;
    this.#isAsking = true;
    try {
      const errors = await chip;
      if (!errors) return;
      await this.session.send({ text, attachments: [{ kind: "text", ...errors }] });
      if (originOf(errors) === "compile") this.#setChip("compile");
    } catch (error) {
      this.store.report(toProblem(error));
    } finally {
      this.#isAsking = false;
    }
  }

  #renderCount(group: ErrorGroup, label: string, title: string): TemplateResult {
    const onClick = async (): Promise<void> => this.#setChip(group, await this.#chipOf(group));
    return button({ label, title, icon: SEVERITY_ICONS.error, class: "errors", onClick });
  }

  #renderErrors({ errorCount, runtimeErrorCount, compile }: UnityState): unknown {
    const words = this.t.editor.unity;
    if (errorCount + runtimeErrorCount === 0) {
      return compile === "compiling" ? html`<span class="dim">${words.compiling}</span>` : nothing;
    }
    const toggle = (): unknown => this.isListing = !this.isListing;
    const fix = (): unknown => this.#ask(words.fixPrompt, this.#chipOf("compile"));
    return html`
      ${errorCount > 0
        ? [
          this.#renderCount("compile", words.errors(errorCount), words.attachErrors),
          button({ label: words.fix, icon: fixIcon, onClick: fix }),
        ]
        : this.#renderCount("runtime", words.runtimeErrors(runtimeErrorCount), words.attachRuntimeErrors)}
      ${iconButton({ label: words.list, icon: listIcon, pressed: this.isListing ?? false, onClick: toggle })}
    `;
  }

  #renderAfterTurn({ scriptsCompiled, compile, logPath }: UnityState): unknown {
    const { id: sessionId } = this.session;
    const isCompiled = scriptsCompiled[sessionId];
    if (isCompiled === undefined || this.session.info.get()?.running) return nothing;
    const state = isCompiled ? compile : logPath ? "waiting" : "unknown";
    const dismiss = (): unknown => this.store.run("editor.dismissScripts", { sessionId });
    return html`
      <div class="after-turn row">
        ${AFTER_TURN_ICONS[state]}
        <span class="grow phrases">${this.t.editor.unity.afterTurn[state]}</span>
        ${iconButton({ label: this.t.shell.dismiss, icon: closeIcon, onClick: dismiss })}
      </div>
    `;
  }

  override render(): unknown {
    const { store } = this;
    const unity = store.host.get()?.editor?.unity;
    if (!unity) return nothing;
    const words = this.t.editor.unity;
    const version = words.version(unity.version);
    const fixOne = (chip: Chip): unknown => this.#ask(words.fixOnePrompt, chip);
    const list = html`<dock-error-list .store=${store} .onFix=${fixOne}></dock-error-list>`;
    this.toggleAttribute("yields", this.session.approvals.get().length > 0);
    return html`
      <div class="bar row">
        ${icon(unityIcon, "dim")}
        <span class="project grow ellipsis" title="${unity.name} · ${version}">
          ${unity.name} <span class="dim">${version}</span>
        </span>
        <span class="row" aria-live="polite">${this.#renderErrors(unity)}</span>
      </div>
      <div aria-live="polite">${this.#renderAfterTurn(unity)}</div>
      ${this.isListing && unity.errorCount + unity.runtimeErrorCount > 0 ? withErrorList(list) : nothing}
    `;
  }
}
define("dock-unity-bar", DockUnityBar);
