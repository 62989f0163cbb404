// Runs in the web view: the element, or a notice in its place.
import "agent-dock";
import type { FromPage, Notice, ToPage } from "../page_messages.ts";

declare function acquireVsCodeApi(): { postMessage(message: unknown): void };

const vscode = acquireVsCodeApi();
const post: (message: FromPage) => void = vscode.postMessage;
const dock = document.querySelector("agent-dock")!;
const box = document.querySelector("main")!;

function create<Tag extends "p" | "pre" | "button" | "progress">(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
): HTMLElement {
  return Object.assign(document.createElement(tag), properties);
}

function showNotice(notice: Notice | undefined): void {
  box.hidden = !notice;
  dock.hidden = !!notice;
  if (!notice) return box.replaceChildren();
  const { text, detail, isBusy, actions = [] } = notice;
  box.replaceChildren(
    create("p", { textContent: text, role: isBusy ? "status" : "alert" }),
    ...isBusy ? [create("progress", { ariaLabel: text })] : [],
    ...detail ? [create("pre", { textContent: detail })] : [],
    ...actions.map(({ label }, index) =>
      create("button", { textContent: label, onclick: () => post({ kind: "action", index }) })
    ),
  );
}

function followTheme(): void {
  dock.theme = document.body.matches(".vscode-light, .vscode-high-contrast-light") ? "light" : "dark";
}

new MutationObserver(followTheme).observe(document.body, { attributeFilter: ["class"] });
followTheme();

addEventListener("message", ({ data }: MessageEvent<ToPage>) => {
  if (data.kind === "notice") showNotice(data.notice);
  if (data.kind !== "compose") return;
  for (const context of data.contexts) dock.addContext(context);
  dock.focusComposer();
});
addEventListener("focus", () => post({ kind: "focused" }));
// VS Code would act on the panel's own keys as well: Ctrl+F in the editor, Alt+H in the menu bar.
dock.addEventListener("keydown", (event) => event.defaultPrevented && event.stopPropagation());
dock.addEventListener("open-file", async (event) => {
  event.preventDefault();
  const path = await dock.locateFile(event.detail.path);
  if (path) post({ kind: "openFile", path, line: event.detail.line });
});
dock.addEventListener("open-diff", ({ detail }) => post({ kind: "openDiff", diff: detail }));
dock.watchStatus((status) => post({ kind: "status", status }));
dock.port = {
  postMessage: vscode.postMessage,
  addEventListener: (type, listener) => addEventListener(type, listener),
  removeEventListener: (type, listener) => removeEventListener(type, listener),
};
post({ kind: "loaded" });
