import { html, nothing, type TemplateResult } from "lit";
import windowsIcon from "lucide-static/icons/app-window.svg?raw";
import resetIcon from "lucide-static/icons/layout-dashboard.svg?raw";
import dockviewCss from "virtual:dockview.css?inline";
import css from "../../styles/workbench/workbench.css?inline";
import "../editors/open_file_dialog.ts";
import type { Context, OpenFileDetail } from "../embed/types/elements.d.ts";
import { button, helpBox } from "../kit/controls.ts";
import { define } from "../kit/element.ts";
import "../kit/menu.ts";
import { RootElement, rootStyles } from "../state/store_element.ts";
import { outOfDate } from "../unity/error_chips.ts";
import { DockConsoleWindow } from "./console_window.ts";
import { FileWatcher } from "./file_watcher.ts";
import { DockInspectorWindow } from "./inspector_window.ts";
import { DockProjectWindow } from "./project_window.ts";
import type { SelectionEvent } from "./selection.ts";
import { type WindowId, WindowLayout } from "./window_layout.ts";

/** An editor in Unity's likeness. It embeds the panel and the settings through their public API alone. */
export class DockWorkbench extends RootElement {
  static override styles = rootStyles(dockviewCss, css);
  /** The host's URL, for the embedded elements. */
  declare url: string;
  readonly #dock = document.createElement("agent-dock");
  readonly #inspector = new DockInspectorWindow();
  readonly #windows = new Map<WindowId, HTMLElement>();
  #layout?: WindowLayout;

  protected override async firstUpdated(): Promise<void> {
    const { store, url } = this;
    const saved = await store.run("editor.layout", {});
    const watcher = new FileWatcher(store);
    this.#dock.setAttribute("standalone", "");
    this.#windows.set("project", Object.assign(new DockProjectWindow(), { store, watcher }));
    this.#windows.set("inspector", Object.assign(this.#inspector, { store, watcher }));
    if (store.host.get()?.editor?.unity) {
      this.#windows.set("console", Object.assign(new DockConsoleWindow(), { store }));
    }
    this.#windows.set("dock", Object.assign(this.#dock, { url }));
    this.#windows.set("settings", Object.assign(document.createElement("agent-dock-settings"), { url }));
    this.#layout = new WindowLayout(this.renderRoot.querySelector(".windows")!, {
      windows: this.#windows,
      words: this.t.editor.workbench,
      saved,
      onChange: (layout) => store.run("editor.saveLayout", { layout }),
    });
    this.requestUpdate();
  }

  protected override updated(): void {
    this.#layout?.setWords(this.t.editor.workbench);
  }

  #inspect(file: OpenFileDetail, from?: WindowId): void {
    this.#layout?.show("inspector", { sparing: from });
    this.#inspector.show(file);
  }

  #handleSelection({ selection: { file, context, keep }, target }: SelectionEvent): void {
    const from = this.#windows.keys().find((id) => this.#windows.get(id) === target)!;
    if (file) this.#inspect(file, from);
    if (!context) return;
    // The chip of each window's selection, which its next selection replaces. It outlasts the page, as the draft does.
    const key = `agent-dock selections ${this.store.host.get()!.project.path}`;
    const chips: Partial<Record<WindowId, Context>> = JSON.parse(localStorage.getItem(key) ?? "{}");
    const replaced = keep ? undefined : chips[from];
    if (replaced) this.#dock.removeContext(replaced);
    if (replaced && "text" in replaced) this.#dock.removeContext(outOfDate(replaced, this.t.editor.unity));
    this.#dock.addContext(context);
    localStorage.setItem(key, JSON.stringify(keep ? {} : { ...chips, [from]: context }));
  }

  async #handleOpenFile(event: CustomEvent<OpenFileDetail>): Promise<void> {
    // The Inspector shows the project's files; those of a worktree go to the user's editor.
    if (this.store.session.get()?.info.get()?.folder) return;
    event.preventDefault();
    const path = await this.store.run("files.locate", { path: event.detail.path });
    if (path !== undefined) this.#inspect({ ...event.detail, path });
  }

  #renderProblem(): unknown {
    const problem = this.store.problem.get();
    if (!problem) return nothing;
    const dismiss = button({ label: this.t.shell.close, onClick: () => this.store.report(undefined) });
    return helpBox("error", this.store.describe(problem), dismiss);
  }

  override render(): TemplateResult {
    const words = this.t.editor.workbench;
    const host = this.store.host.get();
    const unity = host?.editor?.unity;
    const windows = [...this.#windows.keys()].map((id) => ({
      label: words.windows[id],
      onSelect: () => this.#layout?.show(id),
    }));
    return html`
      <div class="toolbar">
        <span class="grow ellipsis">
          <b>${unity?.name ?? host?.project.name}</b>
          <span class="dim">${unity && this.t.editor.unity.version(unity.version)}</span>
        </span>
        <dock-menu label=${words.windowMenu} .icon=${windowsIcon} .items=${windows}></dock-menu>
        ${button({ label: words.resetLayout, icon: resetIcon, onClick: () => this.#layout?.reset() })}
      </div>
      ${this.#renderProblem()}
      <dock-open-file-dialog .store=${this.store}></dock-open-file-dialog>
      <div class="windows" @dock-selection=${this.#handleSelection} @open-file=${this.#handleOpenFile}></div>
      <p class="status hint ellipsis">${this.store.connection.get() === "offline" ? words.offline : words.selecting}</p>
    `;
  }
}
define("dock-workbench", DockWorkbench);
