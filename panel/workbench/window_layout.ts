import { type AddPanelPositionOptions, createDockview, type DockviewApi, type DockviewGroupPanel } from "dockview-core";
import { html, render } from "lit";
import dockIcon from "lucide-static/icons/bot.svg?raw";
import projectIcon from "lucide-static/icons/folder.svg?raw";
import inspectorIcon from "lucide-static/icons/info.svg?raw";
import settingsIcon from "lucide-static/icons/settings.svg?raw";
import consoleIcon from "lucide-static/icons/square-terminal.svg?raw";
import type { Messages } from "../../l10n/en.ts";
import { icon } from "../kit/controls.ts";
import { DockMenu, type MenuItem } from "../kit/menu.ts";

type Words = Messages["editor"]["workbench"];
export type WindowId = keyof Words["windows"];

const WINDOW_ICONS: Record<WindowId, string> = {
  project: projectIcon,
  inspector: inspectorIcon,
  console: consoleIcon,
  dock: dockIcon,
  settings: settingsIcon,
};

interface Home {
  position?: AddPanelPositionOptions;
  initialWidth?: number;
  initialHeight?: number;
}

/** Where each window opens, in the order that builds the default layout. */
const HOMES: Record<WindowId, Home> = {
  inspector: {},
  settings: { position: { referencePanel: "inspector" } },
  project: { position: { direction: "left" }, initialWidth: 240 },
  console: { position: { direction: "below" }, initialHeight: 190 },
  dock: { position: { direction: "right" }, initialWidth: 420 },
};
const RESIZE_STEP = 60;
/** Too narrow for windows side by side. They are stacked then, and the remembered layout is left alone. */
const NARROW = matchMedia("(width < 760px)");

export interface LayoutOptions {
  windows: Map<WindowId, HTMLElement>;
  words: Words;
  saved?: string;
  onChange(layout: string): void;
}

/** The windows' tabs, splits and sizes. */
export class WindowLayout {
  readonly #dockview: DockviewApi;
  readonly #windows: Map<WindowId, HTMLElement>;
  readonly #menus = new Map<DockviewGroupPanel, DockMenu>();
  #words: Words;

  constructor(container: HTMLElement, { windows, words, saved, onChange }: LayoutOptions) {
    this.#windows = windows;
    this.#words = words;
    this.#dockview = createDockview(container, {
      theme: { name: "unity", className: "unity-theme", gap: 2 },
      // A window stays in the page while its tab is hidden or moved, and so keeps its scroll position and focus.
      defaultRenderer: "always",
      disableFloatingGroups: true,
      announcements: false,
      disableTabsOverflowList: true,
      defaultTabComponent: "tab",
      createComponent: ({ id }) => ({ element: this.#frameOf(id as WindowId), init() {} }),
      createTabComponent: ({ id }) => {
        const element = Object.assign(document.createElement("span"), { className: "tab-label row" });
        const draw = (title?: string): unknown => render(html`${icon(WINDOW_ICONS[id as WindowId])}${title}`, element);
        return {
          element,
          init({ api, title }) {
            draw(title);
            api.onDidTitleChange(({ title }) => draw(title));
          },
        };
      },
      createRightHeaderActionComponent: (group) => {
        const element = this.#fillMenu(new DockMenu(), group);
        this.#menus.set(group, element);
        return { element, init() {}, dispose: () => this.#menus.delete(group) };
      },
    });
    const arrange = (): void => {
      this.#dockview.layout(container.clientWidth, container.clientHeight);
      this.#restore(NARROW.matches ? undefined : saved);
    };
    arrange();
    NARROW.addEventListener("change", arrange);
    this.#dockview.onDidLayoutChange(() => {
      if (!NARROW.matches) onChange(saved = JSON.stringify(this.#dockview.toJSON()));
    });
  }

  setWords(words: Words): void {
    if (words === this.#words) return;
    this.#words = words;
    this.#nameTabs();
    this.#menus.forEach((menu, group) => this.#fillMenu(menu, group));
  }

  /** Brings a window to the front, opening it if it was closed. It never covers the window that it is `sparing`. */
  show(id: WindowId, { sparing }: { sparing?: WindowId } = {}): void {
    const panel = this.#dockview.getPanel(id);
    if (!panel) return this.#add(id);
    if (!panel.api.isVisible && panel.group.activePanel?.id !== sparing) panel.api.setActive();
  }

  reset(): void {
    this.#dockview.clear();
    if (NARROW.matches) return this.#stack();
    for (const id of Object.keys(HOMES) as WindowId[]) if (this.#windows.has(id)) this.#add(id);
    // Each window that is added takes its room from the others, so the widths are set again, from the left.
    const { project: { initialWidth: left = 0 }, dock: { initialWidth: right = 0 } } = HOMES;
    this.#dockview.getPanel("project")?.api.setSize({ width: left });
    this.#dockview.getPanel("inspector")?.api.setSize({ width: this.#dockview.width - left - right });
    this.show("inspector");
  }

  #stack(): void {
    for (const id of this.#windows.keys()) if (id !== "dock") this.#add(id);
    this.#add("dock", { position: { direction: "below" }, initialHeight: this.#dockview.height * 0.6 });
    this.show("project");
  }

  #restore(saved: string | undefined): void {
    if (!saved) return this.reset();
    try {
      this.#dockview.fromJSON(JSON.parse(saved));
      this.#nameTabs();
    } catch {
      // The layout is damaged, or names a window that this project no longer has.
      this.reset();
    }
  }

  #homeOf(id: WindowId): Home {
    return NARROW.matches || (id === "settings" && !this.#dockview.getPanel("inspector")) ? {} : HOMES[id];
  }

  #add(id: WindowId, home = this.#homeOf(id)): void {
    const minimumWidth = id === "dock" || id === "settings" ? 300 : 140;
    this.#dockview.addPanel({ id, component: id, title: this.#words.windows[id], minimumWidth, ...home });
  }

  #frameOf(id: WindowId): HTMLElement {
    const frame = Object.assign(document.createElement("div"), { className: "window" });
    frame.appendChild(this.#windows.get(id)!);
    return frame;
  }

  #nameTabs(): void {
    for (const { id, api } of this.#dockview.panels) api.setTitle(this.#words.windows[id as WindowId]);
  }

  #focusActiveTab(): void {
    this.#dockview.activeGroup?.element.querySelector<HTMLElement>("[role=tab][aria-selected=true]")?.focus();
  }

  /** The menu does by keyboard what dragging does by pointer. */
  #fillMenu(menu: DockMenu, group: DockviewGroupPanel): DockMenu {
    const words = this.#words;
    const { api } = group;
    const resize = (step: number) => () => api.setSize({ width: api.width + step, height: api.height + step });
    const moves = (["left", "right", "above", "below"] as const).map((direction): MenuItem => ({
      label: words.moves[direction],
      onSelect: () => {
        group.activePanel?.api.moveTo({ group: this.#dockview.addGroup({ direction }) });
        this.#focusActiveTab();
      },
    }));
    menu.label = words.tabMenu;
    menu.items = [
      { label: words.maximize, onSelect: () => api.isMaximized() ? api.exitMaximized() : api.maximize() },
      { label: words.larger, onSelect: resize(RESIZE_STEP) },
      { label: words.smaller, onSelect: resize(-RESIZE_STEP) },
      ...moves,
      {
        label: words.closeTab,
        onSelect: () => {
          group.activePanel?.api.close();
          this.#focusActiveTab();
        },
      },
    ];
    return menu;
  }
}
