import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import { repeat } from "lit/directives/repeat.js";
import downIcon from "lucide-static/icons/arrow-down.svg?raw";
import { isActive } from "../../../host/protocol/delegation.ts";
import type { Item, PromptItem } from "../../../host/protocol/items.ts";
import { toProblem } from "../../../host/protocol/problem.ts";
import chipsCss from "../../../styles/chat/chips.css?inline";
import contentCss from "../../../styles/chat/content.css?inline";
import todosCss from "../../../styles/chat/todos.css?inline";
import css from "../../../styles/chat/transcript.css?inline";
import { button } from "../../kit/controls.ts";
import { define, styles } from "../../kit/element.ts";
import { shellCards } from "../../running/shell_card.ts";
import { SessionElement } from "../../state/store_element.ts";
import { returnToComposer } from "../return_to_composer.ts";
import { endingInResult } from "./delegate_result.ts";
// Not loaded on demand: what is typed straight after Ctrl+F would land in the composer.
import "./find_bar.ts";
import type { DockFind } from "./find_bar.ts";
import { ItemWindow, type Span, STEP } from "./item_window.ts";
import { type PromptAction, promptActionsOf, rowContent } from "./rows.ts";
import "./run_head.ts";
import { ScrollKeeper } from "./scroll_keeper.ts";
import { pinnedTodos } from "./todo_list.ts";
import { currentTodos, lacksTodoStart } from "./todos.ts";
import { type Row, type ToolRun, ToolRuns } from "./tool_runs.ts";

/** Rows are drawn this many pixels beyond the view, and dropped at twice that. */
const MARGIN = 600;
/** How far back pages are loaded to find where the to-do list began. */
const MOST_ITEMS_FOR_TODOS = 2000;

const nextFrame = (): Promise<unknown> => new Promise(requestAnimationFrame);

/** A conversation, of which only the rows near the view are drawn: the session's own, or `delegationId`'s. */
export class DockTranscript extends SessionElement {
  static override properties = {
    delegationId: { attribute: false },
    label: {},
    finding: { state: true },
    foundId: { state: true },
    rewinding: { state: true },
  };
  static override styles = styles(contentCss, chipsCss, todosCss, css);
  declare delegationId?: string;
  declare label?: string;
  declare private finding: boolean;
  declare private foundId?: string;
  declare private rewinding?: { prompt: PromptItem; edit: boolean };
  readonly #window = new ItemWindow();
  readonly #runs = new ToolRuns();
  #keeper?: ScrollKeeper;
  #drawn: Span & { rows: Row[] } = { rows: [], start: 0, end: 0 };
  #pagingFailed = false;
  /** Counts jumps, so that one that waited for pages yields to a later one. */
  #jumps = 0;

  override connectedCallback(): void {
    super.connectedCallback();
    this.#keeper?.resume();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#keeper?.release();
  }

  get #items(): Item[] {
    if (!this.delegationId) return this.session.items.get();
    const items = this.session.view.get()?.delegateItems[this.delegationId] ?? [];
    return this.#result ? endingInResult(items, this.#result) : items;
  }

  get #rows(): Row[] {
    const items = this.#items;
    const last = items.at(-1);
    // The notice over the composer tells of the latest failure, with the ways on. Its row shows once that has gone.
    const info = this.delegationId ? undefined : this.session.info.get();
    const isTold = last?.kind === "notice" && last.severity === "error" && info?.problem && !info.writtenElsewhere;
    return this.#runs.rows(isTold && last.id !== this.foundId ? items.slice(0, -1) : items);
  }

  get #result(): string | undefined {
    return this.session.delegations.get().find((each) => each.id === this.delegationId && !isActive(each))?.result;
  }

  get #hasEarlier(): boolean {
    return !this.delegationId && this.session.hasEarlier.get();
  }

  get #running(): boolean {
    if (!this.delegationId) return this.session.info.get()?.running ?? false;
    return this.session.delegations.get().some((each) => each.id === this.delegationId && isActive(each));
  }

  showNewest(): void {
    this.#jumps++;
    if (!this.#keeper?.drawsEnd) this.#window.showEnd();
    this.#keeper?.follow();
    this.requestUpdate();
  }

  /** Goes back to the start of a delegate's result, where that is too long to show whole. */
  async showResult(): Promise<void> {
    await this.updateComplete;
    await nextFrame();
    const top = this.renderRoot.querySelector(".result")?.getBoundingClientRect().top;
    if (top !== undefined && top < this.getBoundingClientRect().top) await this.#show(this.#items.at(-1)!.id);
  }

  async openFind(): Promise<void> {
    this.finding = true;
    await this.updateComplete;
    this.renderRoot.querySelector<DockFind>("dock-find")?.focusField();
  }

  /** Draws an item, loading earlier pages as needed, and scrolls to it. With no id, the very first. */
  async #show(itemId?: string): Promise<Element | undefined> {
    const jump = ++this.#jumps;
    if (itemId) this.#runs.reveal(itemId);
    const indexOf = (): number => this.#rows.findIndex(({ id }) => id === itemId);
    this.#pagingFailed = false;
    // Some rows before the item have to be there too, to fill the view above it.
    while (indexOf() < STEP && this.#hasEarlier && !this.#pagingFailed && jump === this.#jumps) {
      await this.#loadEarlier();
    }
    const index = itemId ? indexOf() : 0;
    if (index < 0 || jump !== this.#jumps) return undefined;
    this.#keeper?.hold();
    this.#window.showAround(this.#rows, index);
    this.requestUpdate();
    await this.updateComplete;
    const row = this.#keeper?.list.children[index - this.#drawn.start];
    if (row) this.#keeper?.bringIntoView(row.getBoundingClientRect().top);
    return row;
  }

  #showMatch = async (itemId: string | undefined): Promise<Element | undefined> => {
    this.foundId = itemId;
    if (!itemId) return undefined;
    const row = await this.#show(itemId);
    await nextFrame();
    return row;
  };

  async #loadEarlier(): Promise<void> {
    await this.session.loadEarlier().catch((error) => {
      this.#pagingFailed = true;
      this.store.report(toProblem(error));
    });
  }

  /** Draws more rows where the view nears an edge, and drops those far from it. */
  #balance(): void {
    const { scroller, list, roomBelow } = this.#keeper!;
    // The coming render settles again, and may be a jump that these rows know nothing of.
    if (this.isUpdatePending) return;
    const view = scroller.getBoundingClientRect();
    // Dropping a row would take the selection or the focus with it.
    const spare = [...list.children].map((row) => ({ row, box: row.getBoundingClientRect() }));
    const inUse = ({ row }: { row: Element }): boolean => row.matches(":focus-within");
    const selecting = getSelection()?.type === "Range";
    const count = (rows: typeof spare): number => selecting || rows.some(inUse) ? 0 : rows.length;
    const top = scroller.scrollTop < MARGIN
      ? "grow"
      : count(spare.filter(({ box }) => box.bottom < view.top - 2 * MARGIN));
    const bottom = roomBelow < MARGIN ? "grow" : count(spare.filter(({ box }) => box.top > view.bottom + 2 * MARGIN));
    if (this.#window.adjust(this.#drawn.rows, this.#drawn, top, bottom)) this.requestUpdate();
    else if (top === "grow" && this.#hasEarlier && !this.#pagingFailed) this.#loadEarlier();
  }

  #handleKey(event: KeyboardEvent): void {
    if (event.key === "End") this.showNewest();
    else if (event.key === "Home") this.#show();
    else return;
    event.preventDefault();
  }

  /** What the reader unfolds stays where it is, though the end moves away. */
  #handleClick(event: Event): void {
    if (event.composedPath().some((target) => (target as Element).matches?.("summary, [aria-expanded=false]"))) {
      this.#keeper?.hold();
    }
  }

  #handlePromptAction = async (action: PromptAction, prompt: PromptItem): Promise<void> => {
    if (action === "fork") {
      const fork = await this.store.run("session.fork", { sessionId: this.session.id, promptId: prompt.id });
      if (fork) this.store.openSession(fork.sessionId);
      return;
    }
    await import("./rewind_dialog.ts");
    this.rewinding = { prompt, edit: action === "edit" };
  };

  async #handleRewound(): Promise<void> {
    this.rewinding = undefined;
    this.showNewest();
    await this.updateComplete;
    returnToComposer(this);
  }

  #closeFind(): void {
    this.finding = false;
    this.#showMatch(undefined);
    returnToComposer(this);
  }

  /** Once a frame, so that all changes of size are settled together before they are painted. */
  protected override async scheduleUpdate(): Promise<void> {
    if (this.hasUpdated) await nextFrame();
    super.scheduleUpdate();
  }

  override willUpdate(changed: PropertyValues): void {
    if (changed.has("session") || changed.has("delegationId")) {
      this.#window.showEnd();
      this.#keeper?.follow();
    }
  }

  override updated(): void {
    const part = (name: string): HTMLElement => this.renderRoot.querySelector(name)!;
    if (!this.#keeper) {
      this.#keeper = new ScrollKeeper(part(".scroller"), part(".rows"), () => this.#balance());
      this.requestUpdate();
    }
    this.#keeper.drawsEnd = this.#drawn.end === this.#drawn.rows.length;
    this.#keeper.watch();
    const items = this.#items;
    if (this.#hasEarlier && !this.#pagingFailed && items.length < MOST_ITEMS_FOR_TODOS && lacksTodoStart(items)) {
      this.#loadEarlier();
    }
  }

  override render(): TemplateResult {
    const t = this.t.chat.transcript;
    const { store, session } = this;
    const rows = this.#rows;
    const following = this.#keeper?.following.get() ?? true;
    const { start, end } = this.#drawn = { rows, ...this.#window.span(rows, following) };
    return html`
      ${this.finding
        ? html`
          <dock-find .store=${store} .session=${session} .showMatch=${this.#showMatch}
            .bringIntoView=${(clientY: number) => this.#keeper?.bringIntoView(clientY)} @close=${this
              .#closeFind}></dock-find>
        `
        : nothing}
      <div class="viewport">
        <div class="scroller" role="log" aria-live="off" aria-label=${this.label ??
          t.label} tabindex="0" @keydown=${this.#handleKey}
          @click=${{ handleEvent: (event: Event) => this.#handleClick(event), capture: true }}
          @recolored=${() => this.renderRoot.querySelector<DockFind>("dock-find")?.markMatches()}>
          <div class="page">
            ${start === 0 && this.#hasEarlier ? html`<p class="hint edge">${t.loading}</p>` : nothing}
            <div class="rows">${this.#renderRows(rows.slice(start, end))}</div>
            ${end === rows.length && !this.delegationId
              ? shellCards(store, session, session.info.get()?.jobs)
              : nothing}
            <p class="hint edge" role="status">${end === rows.length ? this.#renderActivity() : nothing}</p>
          </div>
        </div>
        ${following
          ? nothing
          : button({ label: t.newest, icon: downIcon, class: "newest", onClick: () => this.#handleNewest() })}
      </div>
      ${pinnedTodos(currentTodos(this.#items), t)}
      ${this.rewinding
        ? html`
          <dock-rewind .store=${store} .session=${session} .prompt=${this.rewinding.prompt}
            .edit=${this.rewinding.edit} @close=${() => this.rewinding = undefined}
            @rewound=${this.#handleRewound}></dock-rewind>
        `
        : nothing}
    `;
  }

  #handleNewest(): void {
    this.showNewest();
    this.#keeper?.scroller.focus();
  }

  #renderActivity(): unknown {
    if (!this.#running) return nothing;
    const waiting = this.session.approvals.get().some(({ delegate }) => delegate?.id === this.delegationId);
    const isCompacting = !this.delegationId && this.session.info.get()?.isCompacting;
    const words = isCompacting ? this.t.running.compacting : this.t.chat.transcript[waiting ? "waiting" : "working"];
    return html`<span class="pulse"></span>${words}`;
  }

  #renderRun(run: ToolRun): unknown {
    const toggle = (): void => {
      this.#runs.toggle(run);
      this.requestUpdate();
    };
    return guard([run.holds.size, run.isOpen], () =>
      html`
        <div class="item tool">
          <dock-run-head .store=${this.store} .run=${run} @toggle=${toggle}></dock-run-head>
        </div>
      `);
  }

  #renderRows(rows: Row[]): unknown {
    const { store, session, t } = this;
    const running = this.#running;
    const onPromptAction = this.#handlePromptAction;
    const promptActions = this.delegationId ? [] : promptActionsOf(this.can);
    const toolIds = new Set(session.delegations.get().map(({ toolId }) => toolId));
    const jobsByItem = Map.groupBy(session.info.get()?.jobs ?? [], ({ toolId, promptId }) => toolId ?? promptId);
    const resultItem = this.#result && this.#drawn.rows.at(-1);
    const openRuns = this.#drawn.rows.filter((row) => row.kind === "run").filter(({ isOpen }) => isOpen);
    return repeat(rows, ({ id }) => id, (item) => {
      if (item.kind === "run") return this.#renderRun(item);
      const isInRun = openRuns.some(({ holds }) => holds.has(item.id));
      const found = item.id === this.foundId;
      const delegates = toolIds.has(item.id);
      const isResult = item === resultItem;
      const jobs = jobsByItem.get(item.id);
      return guard(
        [item, t, running, found, delegates, isResult, isInRun, promptActions.join(), JSON.stringify(jobs)],
        () =>
          html`
            <div class="item ${item.kind} ${isInRun ? "in-run" : ""}" aria-current=${found || nothing}
              @click=${() => this.#runs.reveal(item.id)}>${rowContent(item, {
                jobs,
                store,
                session,
                t,
                running,
                found,
                delegates,
                isResult,
                promptActions,
                onPromptAction,
              })}</div>
          `,
      );
    });
  }
}
define("dock-transcript", DockTranscript);
