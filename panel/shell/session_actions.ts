// What the menu and the header do beyond a single call. Loaded on first use.
import { html, nothing } from "lit";
import { type Problem, toProblem } from "../../host/protocol/problem.ts";
import type { SessionTab } from "../../host/protocol/session.ts";
import { hasContent } from "../chat/composer/composer.ts";
import "../delegation/spend.ts";
import { askText, confirm, openDialog } from "../kit/ask.ts";
import { hint } from "../kit/controls.ts";
import "../permissions/permission_list.ts";
import type { SessionStore } from "../state/session_store.ts";
import type { StoreElement } from "../state/store_element.ts";
import "./mcp_servers.ts";
import "./shortcut_list.ts";
import { wouldEnd } from "../running/would_end.ts";

function wordsOf({ store }: StoreElement) {
  return store.messages.get()!.shell;
}

export function show(parent: StoreElement, label: string, content: unknown): void {
  openDialog(parent, { label, closeLabel: wordsOf(parent).close }, () => content);
}

export async function renameSession(parent: StoreElement, session: { id: string; title: string }): Promise<void> {
  const words = wordsOf(parent);
  const question = { label: words.rename, fieldLabel: words.title, accept: words.rename, value: session.title, words };
  const { store } = parent;
  const tryText = (title: string): Promise<string | undefined> =>
    store.call("history.rename", { sessionId: session.id, title })
      .then(() => undefined, (error) => store.describe(toProblem(error)));
  await askText(parent, { ...question, tryText });
}

/** A session with a title stays in History, and its draft with it. */
async function wouldLoseDraft({ store }: StoreElement, { id, title }: SessionTab): Promise<boolean> {
  if (title) return false;
  const session = store.sessionOf(id);
  if (!session.view.get()) await session.open();
  return hasContent(session.draft.get());
}

export async function closeTab(parent: StoreElement, tab: SessionTab): Promise<void> {
  const { id, activity, jobs } = tab;
  const { typed } = parent.store.messages.get()!;
  const words = wordsOf(parent);
  const more = wouldEnd(parent.store.messages.get()!, jobs);
  const isBusy = activity !== "idle" || jobs;
  const losesDraft = await wouldLoseDraft(parent, tab);
  const question = isBusy
    ? {
      text: words.closeBusyTab,
      more: [more, losesDraft ? hint(typed.closeWithDraft) : nothing],
      accept: words.stopAndClose,
    }
    : losesDraft && { text: typed.closeWithDraft, accept: typed.discardAndClose };
  if (!question || await confirm(parent, { label: words.closeTab, words, ...question })) {
    await parent.store.run("session.close", { sessionId: id });
  }
}

export async function confirmSmallerWindow(parent: StoreElement, warning: Problem): Promise<boolean> {
  await parent.store.loadProblemWording();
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

export async function exportMarkdown(
  parent: StoreElement,
  { id, title }: Pick<SessionTab, "id" | "title">,
): Promise<void> {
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

export function showPermissions(parent: StoreElement, session: SessionStore): void {
  show(
    parent,
    wordsOf(parent).permissions,
    html`<dock-permission-list .store=${parent.store} .session=${session}></dock-permission-list>`,
  );
}

export function showShortcuts(parent: StoreElement): void {
  show(parent, wordsOf(parent).shortcuts.title, html`<dock-shortcut-list .store=${parent.store}></dock-shortcut-list>`);
}
