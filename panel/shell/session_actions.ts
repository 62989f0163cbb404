// What the menu and the header do beyond a single call. Loaded on first use.
import { html } from "lit";
import type { Problem } from "../../host/protocol/problem.ts";
import type { SessionTab } from "../../host/protocol/session.ts";
import "../delegation/spend.ts";
import { askText, confirm, openDialog } from "../kit/ask.ts";
import { hint } from "../kit/controls.ts";
import type { SessionStore } from "../state/session_store.ts";
import type { StoreElement } from "../state/store_element.ts";
import "./mcp_servers.ts";
import "./shortcut_list.ts";
import { wouldEnd } from "../running/would_end.ts";

function wordsOf({ store }: StoreElement) {
  return store.messages.get()!.shell;
}

function show(parent: StoreElement, label: string, content: unknown): void {
  openDialog(parent, { label, closeLabel: wordsOf(parent).close }, () => content);
}

export async function renameSession(parent: StoreElement, session: { id: string; title: string }): Promise<void> {
  const words = wordsOf(parent);
  const question = { label: words.rename, fieldLabel: words.title, accept: words.rename, value: session.title, words };
  const title = await askText(parent, question);
  if (title) await parent.store.run("history.rename", { sessionId: session.id, title });
}

export async function closeTab(parent: StoreElement, { id, activity, jobs }: SessionTab): Promise<void> {
  const words = wordsOf(parent);
  const more = wouldEnd(parent.store.messages.get()!, jobs);
  const question = { label: words.closeTab, text: words.closeBusyTab, more, accept: words.stopAndClose, words };
  if ((activity === "idle" && !jobs) || await confirm(parent, question)) {
    await parent.store.run("session.close", { sessionId: id });
  }
}

export function confirmSmallerWindow(parent: StoreElement, warning: Problem): Promise<boolean> {
  const words = wordsOf(parent);
  return confirm(parent, {
    label: words.smallerWindow,
    text: parent.store.describe(warning),
    accept: words.switchAnyway,
    words,
  });
}

export function confirmPaidSwitch(parent: StoreElement, harness: string): Promise<boolean> {
  const { shell: words, harnesses } = parent.store.messages.get()!;
  return confirm(parent, {
    label: harnesses.paidSwitch,
    text: harnesses.paidSwitchWarning(harness),
    accept: words.switchAnyway,
    words,
  });
}

export function confirmBypass(parent: StoreElement): Promise<boolean> {
  const words = wordsOf(parent);
  return confirm(parent, {
    label: words.permissionMode,
    text: words.bypassWarning,
    accept: words.modes.bypassPermissions,
    words,
  });
}

export async function exportMarkdown(parent: StoreElement, { id, title }: SessionTab): Promise<void> {
  const { store } = parent;
  const markdown = await store.run("history.exportMarkdown", { sessionId: id, language: store.language.get() });
  if (markdown === undefined) return;
  const href = URL.createObjectURL(new Blob([markdown], { type: "text/markdown" }));
  Object.assign(document.createElement("a"), { href, download: `${[...title || id].slice(0, 60).join("")}.md` })
    .click();
  URL.revokeObjectURL(href);
}

export async function copyTerminalCommand(parent: StoreElement, { id }: SessionTab): Promise<void> {
  const words = wordsOf(parent);
  const command = await parent.store.run("history.terminalCommand", { sessionId: id });
  if (command === undefined) return;
  const outcome = await navigator.clipboard?.writeText(command).then(() => words.commandCopied, () => undefined);
  show(parent, words.copyCommand, html`<code>${command}</code>${hint(outcome ?? words.commandNotCopied)}`);
}

export function showSpend(parent: StoreElement, session: SessionStore): void {
  const { store } = parent;
  show(
    parent,
    store.messages.get()!.delegation.spend.title,
    html`<dock-spend .store=${store} .session=${session}></dock-spend>`,
  );
}

export function showMcpServers(parent: StoreElement, session: SessionStore): void {
  const { store } = parent;
  store.run("session.warm", { sessionId: session.id });
  show(
    parent,
    wordsOf(parent).mcp.title,
    html`<dock-mcp-servers .store=${store} .session=${session}></dock-mcp-servers>`,
  );
}

export function showShortcuts(parent: StoreElement): void {
  show(parent, wordsOf(parent).shortcuts.title, html`<dock-shortcut-list .store=${parent.store}></dock-shortcut-list>`);
}
