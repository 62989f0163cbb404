// What the terminal's slash commands do here. Loaded once a message starts with a slash.
import { html } from "lit";
import type { SlashCommand } from "../../host/protocol/models.ts";
import { type DockError, dockError } from "../../host/protocol/problem.ts";
import { openDialog } from "../kit/ask.ts";
import { exportMarkdown, show, showPermissions, showShortcuts } from "../shell/session_actions.ts";
import type { SessionElement } from "../state/store_element.ts";
import "./memory_files.ts";
import "./prompt_picker.ts";
import "./session_status.ts";
import "./task_list.ts";
import { PANEL_COMMANDS, type PanelCommand } from "./typed_command.ts";
import { commandWords } from "./words.ts";

type Action = (parent: SessionElement, rest: string) => unknown;

async function resume({ store }: SessionElement, query: string): Promise<void> {
  if (!query) return store.view.set("history");
  const isId = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(query);
  if (isId) {
    // It may be none of this project's, or a harness's own id for a session that has another here.
    const opened = await store.call("session.open", { sessionId: query.toLowerCase() });
    return "view" in opened ? store.openSession(opened.view.info.id) : undefined;
  }
  const { entries: [first, second], matchInArchive } = await store.call("history.list", { query, limit: 2 });
  if (first && !second) return store.openSession(first.id);
  if (!first && !matchInArchive) throw dockError("noSuchSession", query.slice(0, 100));
  (await import("../history/history.ts")).showSearch(store, query);
}

async function plan({ store, session }: SessionElement, text: string): Promise<void> {
  await store.call("session.setPermissionMode", { sessionId: session.id, mode: "plan" });
  if (!text) return;
  const draft = session.draft.get();
  await session.send({ text, attachments: draft.attachments });
  const now = session.draft.get();
  session.setDraft({ ...now, attachments: now.attachments.filter((each) => !draft.attachments.includes(each)) });
}

const ACTIONS: Record<PanelCommand, Action> = {
  async "add-dir"(parent, path) {
    if (path) await parent.store.call("permissions.addFolder", { sessionId: parent.session.id, path });
    showPermissions(parent, parent.session);
  },
  diff: ({ store }) => store.view.set("changes"),
  export: (parent) => exportMarkdown(parent, parent.session.info.get()!),
  help: showShortcuts,
  memory(parent) {
    const { store, session } = parent;
    show(
      parent,
      commandWords(store).memory,
      html`<dock-memory-files .store=${store} .session=${session}></dock-memory-files>`,
    );
  },
  permissions: (parent) => showPermissions(parent, parent.session),
  plan,
  resume,
  rewind(parent) {
    const { store, session } = parent;
    const picker = Object.assign(document.createElement("dock-prompt-picker"), { store, session });
    picker.addEventListener("close", () => picker.remove());
    parent.renderRoot.append(picker);
  },
  status(parent) {
    const { store, session } = parent;
    show(
      parent,
      store.messages.get()!.shell.status,
      html`<dock-session-status .store=${store} .session=${session}></dock-session-status>`,
    );
  },
  tasks(parent) {
    const { store, session } = parent;
    openDialog(
      parent,
      { label: commandWords(store).tasks, closeLabel: store.messages.get()!.shell.close },
      (close) => html`<dock-task-list .store=${store} .session=${session} @left=${() => close()}></dock-task-list>`,
    );
  },
  usage: ({ store }) => store.view.set("usage"),
};

/** Why a command cannot work in this session as it is now. */
function whyNot({ store, session }: SessionElement, name: PanelCommand): DockError | undefined {
  const { harness, isNew, running } = session.info.get()!;
  const { capabilities: can = {}, displayName } = store.harness(harness);
  const isLacking = name === "add-dir" && !can.addFolders || name === "memory" && !can.memoryFiles;
  if (isLacking) return dockError("commandUnavailable", `/${name}`, displayName);
  if (isNew && (name === "export" || name === "rewind")) return dockError("nothingSentYet", `/${name}`);
  if (running && name === "rewind") return dockError("commandNeedsIdle", `/${name}`);
}

/** The harness's own commands, and those of the panel that can work now. */
export function withPanelCommands(parent: SessionElement, own: SlashCommand[]): SlashCommand[] {
  const { described, takes } = commandWords(parent.store);
  const hints: Partial<Record<PanelCommand, string>> = takes;
  const offered = PANEL_COMMANDS.filter((name) => !whyNot(parent, name) && !own.some((each) => each.name === name));
  return [...own, ...offered.map((name) => ({ name, description: described[name], argumentHint: hints[name] ?? "" }))];
}

/** @throws {DockError} If it cannot work here, or does not take what follows it. */
export async function runCommand(parent: SessionElement, name: PanelCommand, rest: string): Promise<void> {
  const refusal = whyNot(parent, name);
  if (refusal) throw refusal;
  if (rest && !(name in commandWords(parent.store).takes)) throw dockError("commandTakesNothing", `/${name}`);
  await ACTIONS[name](parent, rest);
}
