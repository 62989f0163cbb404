import { signal } from "@lit-labs/signals";
import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { repeat } from "lit/directives/repeat.js";
import foldIcon from "lucide-static/icons/chevrons-down-up.svg?raw";
import splitIcon from "lucide-static/icons/columns-2.svg?raw";
import type { ChangeList, ChangeSummary } from "../../host/protocol/changes.ts";
import { toProblem } from "../../host/protocol/problem.ts";
import { listPaths } from "../../host/rules/path_list.ts";
import css from "../../styles/changes/changes.css?inline";
import fileCss from "../../styles/changes/file.css?inline";
import diffCss from "../../styles/chat/diff.css?inline";
import countsCss from "../../styles/chat/diff_counts.css?inline";
import syntaxCss from "../../styles/chat/syntax.css?inline";
import { lineCounts } from "../chat/content/diff_counts.ts";
import { button, helpBox, hint, iconButton, popup } from "../kit/controls.ts";
import { define, styles } from "../kit/element.ts";
import { isKey } from "../kit/keys.ts";
import type { SessionStore } from "../state/session_store.ts";
import { SessionElement } from "../state/store_element.ts";
import { commentsPrompt } from "./comments.ts";
import { fileSection } from "./file_section.ts";
import { navigate } from "./navigation.ts";
import { type Outcome, Review } from "./review.ts";

const SIDE_BY_SIDE_FROM_PX = 720;

const reviews = new WeakMap<SessionStore, Review>();
const wantsSplit = signal(false);

/** What a session has changed, to review, revert, comment on and commit. */
export class DockChanges extends SessionElement {
  static override properties = { isWide: { state: true } };
  static override styles = styles(syntaxCss, countsCss, diffCss, fileCss, css);
  declare private isWide: boolean;
  #loaded?: string;
  readonly #sizes = new ResizeObserver(([entry]) => this.isWide = entry!.contentRect.width >= SIDE_BY_SIDE_FROM_PX);
  #listening?: AbortController;

  override connectedCallback(): void {
    super.connectedCallback();
    this.#sizes.observe(this);
    const { signal } = this.#listening = new AbortController();
    // The view's heading, which has the focus at first, lies outside this element.
    this.parentElement?.addEventListener("keydown", (event) => navigate(event, this.#files), { signal });
    // The user may have committed in a terminal.
    addEventListener("focus", () => this.#review.loadUncommitted(), { signal });
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#sizes.disconnect();
    this.#listening?.abort();
    this.#loaded = undefined;
    this.#review.reset();
  }

  get #review(): Review {
    if (!reviews.has(this.session)) reviews.set(this.session, new Review(this.session.id, this.store.call));
    return reviews.get(this.session)!;
  }

  get #summary(): ChangeSummary | undefined {
    return this.store.host.get()?.changes?.[this.session.id];
  }

  get #files(): HTMLElement {
    return this.renderRoot.querySelector(".files")!;
  }

  override updated(): void {
    const wanted = `${this.session.id} ${this.#summary?.revision}`;
    if (wanted === this.#loaded) return;
    this.#loaded = wanted;
    const review = this.#review;
    queueMicrotask(() => Promise.all([review.load(), review.loadUncommitted()]));
  }

  /** What had the focus may have gone with a revert. The keys then go on from the file that is in view. */
  #keepFocus({ target, relatedTarget }: FocusEvent): void {
    if (relatedTarget) return;
    const section = (target as Element).closest("li");
    queueMicrotask(() => {
      if ((target as Element).isConnected) return;
      (section?.isConnected ? section.querySelector<HTMLElement>(".name")! : this.#files).focus({
        preventScroll: true,
      });
    });
  }

  async #sendComments(): Promise<void> {
    const { comments } = this.#review;
    const sent = comments.written;
    comments.set([]);
    try {
      await this.session.send(commentsPrompt(sent, this.t.changes));
      this.store.view.set("chat");
    } catch (error) {
      comments.set([...sent, ...comments.all.get()]);
      this.#review.outcome.set({ problem: toProblem(error) });
    }
  }

  #renderToolbar(list: ChangeList | undefined): TemplateResult {
    const t = this.t.changes;
    const review = this.#review;
    const [rows, files, promptId] = [review.rows.get(), list?.files ?? [], review.promptId.get()];
    const sum = (side: "added" | "removed"): number => files.reduce((total, file) => total + file[side], 0);
    const isFolded = rows.length > 0 && !rows.some(([file]) => review.isOpen(file));
    const turns = list?.turns.map((turn) => ({ value: turn.promptId, label: t.turn(turn.number, turn.prompt) })) ?? [];
    return html`
      <div class="toolbar">
        ${popup({
          label: t.scope,
          value: promptId ?? "",
          choices: [{ value: "", label: t.wholeSession }, ...turns.reverse()],
          onChange: (id) => review.showTurn(id || undefined),
        })}
        <span class="total grow">${t.files(rows.length)} ${lineCounts({
          added: sum("added"),
          removed: sum("removed"),
        })}</span>
        ${this.isWide
          ? iconButton({
            label: t.sideBySide,
            icon: splitIcon,
            pressed: wantsSplit.get(),
            onClick: () => wantsSplit.set(!wantsSplit.get()),
          })
          : nothing}
        ${iconButton({
          label: t.foldAll,
          icon: foldIcon,
          pressed: isFolded,
          onClick: () => review.setOpen(rows, isFolded && undefined),
        })}
        ${button({
          label: promptId ? t.revertTurn : t.revertAll,
          disabled: files.length === 0,
          onClick: () => review.revert(files),
        })}
      </div>
    `;
  }

  #renderOutcome(outcome: Outcome): TemplateResult {
    const t = this.t.changes;
    if ("commits" in outcome) return helpBox("info", t.committedAs(outcome.files, outcome.commits.join(", ")));
    if ("notReverted" in outcome) return helpBox("warning", t.notReverted(listPaths(outcome.notReverted)));
    const { problem, keepLaterEdits } = outcome;
    return helpBox(
      "error",
      html`<div class="output" tabindex="0">${this.store.describe(problem)}</div>`,
      keepLaterEdits && button({ label: t.keepLaterEdits, onClick: keepLaterEdits }),
    );
  }

  #renderFooter(list: ChangeList | undefined): TemplateResult {
    const t = this.t.changes;
    const review = this.#review;
    const [outcome, comments, revert] = [review.outcome.get(), review.comments.written.length, list?.lastRevert];
    const branch = this.#summary?.branch;
    return html`
      <div class="footer stack">
        ${outcome ? this.#renderOutcome(outcome) : nothing}
        ${revert
          ? html`
            <div class="row">
              <span class="hint grow" role="status">${t.reverted(listPaths(revert.paths, 2))}</span>
              ${button({ label: t.undo, onClick: () => review.undo(revert.id) })}
            </div>
          `
          : nothing}
        ${comments > 0
          ? html`
            <div class="actions">
              ${button({ label: t.discardComments, onClick: () => review.comments.set([]) })}
              ${button({ label: t.sendComments(comments), look: "primary", onClick: () => this.#sendComments() })}
            </div>
          `
          : nothing}
        ${branch && review.rows.get().some((row) => review.canCommit(row)) ? this.#renderCommit(branch) : nothing}
      </div>
    `;
  }

  #renderCommit(branch: string): TemplateResult {
    const t = this.t.changes;
    const review = this.#review;
    const rows = review.rows.get().filter((row) => review.canCommit(row));
    const ticked = review.ticked.length;
    const isReady = ticked > 0 && review.message.get().trim() !== "" && !review.isBusy.get();
    function handleKey(event: KeyboardEvent): void {
      if (isKey(event, "Enter") && (event.ctrlKey || event.metaKey) && isReady) review.commit();
    }
    return html`
      <textarea class="text-field" rows="1" aria-label=${t.message} placeholder=${t.message}
        .value=${live(review.message.get())} @keydown=${handleKey}
        @input=${({ target }: { target: HTMLTextAreaElement }) => review.setMessage(target.value)}></textarea>
      <div class="row">
        <label class="toggle grow">
          <input type="checkbox" aria-label=${t.includeAll}
            .checked=${live(ticked > 0 && ticked === rows.length)}
            @change=${({ target }: { target: HTMLInputElement }) => review.tick(rows, target.checked)}>
          <span class="hint">${review.isCommitting.get() ? t.committing : t.commitHint(ticked, branch)}</span>
        </label>
        ${button({ label: t.commit, look: "primary", disabled: !isReady, onClick: () => review.commit() })}
      </div>
    `;
  }

  override render(): TemplateResult {
    const { store } = this;
    const t = this.t.changes;
    const review = this.#review;
    const { problem, warnings = [], branch } = this.#summary ?? {};
    const [list, rows, shown] = [review.list.get(), review.rows.get(), review.drawnRows.get()];
    const context = { store, review, t, isSplit: this.isWide && wantsSplit.get(), canCommit: Boolean(branch) };
    return html`
      ${this.#renderToolbar(list)}
      <div class="files" tabindex="0" role="group" aria-label=${t.title} aria-busy=${!list || review.isBusy.get()}
        @focusout=${this.#keepFocus}>
        ${[problem ?? [], warnings].flat().map((each) => helpBox("warning", store.describe(each)))}
        <ul>${repeat(rows.slice(0, shown), ([{ path }]) => path, (row) => fileSection(row, context))}</ul>
        ${rows.length > shown && shown === review.wantedRows.get()
          ? button({ label: t.moreFiles(rows.length - shown), class: "more", onClick: () => review.showMore() })
          : nothing}
        ${problem ? nothing : hint(
          !list ? this.t.shell.loading : rows.length > 0 ? t.keys : review.promptId.get() ? t.emptyTurn : t.empty,
        )}
      </div>
      ${this.#renderFooter(list)}
    `;
  }
}
define("dock-changes", DockChanges);
