import type { Context } from "agent-dock";
import { join } from "node:path";
import { commands, type ExtensionContext, StatusBarAlignment, Uri, window, workspace } from "vscode";
import { fileContexts, problemContexts, selectionContexts } from "./contexts.ts";
import { Diffs } from "./diffs.ts";
import { openFile } from "./files.ts";
import type { FromPage } from "./page_messages.ts";
import { KEEP_PAGE, Panels, TAB, VIEW } from "./panels.ts";
import { showStatus } from "./status_bar.ts";
import { t } from "./words.ts";
import { type HostState, WorkspaceHost } from "./workspace_host.ts";

let stopHost: (() => Promise<unknown>) | undefined;

const tell = (error: Error): void => void window.showWarningMessage(error.message);

async function announce({ notice }: HostState): Promise<void> {
  const action = notice!.actions![0]!;
  if (await window.showErrorMessage(notice!.text, action.label)) await commands.executeCommand(action.command);
}

function commandsFor(host: WorkspaceHost, panels: Panels): Record<string, (...args: never[]) => unknown> {
  async function add(find: (project: Uri | undefined) => Context[] | Promise<Context[]>): Promise<void> {
    try {
      await panels.compose(await find(host.folder?.uri));
    } catch (error) {
      tell(error as Error);
    }
  }

  async function mayEndWork(): Promise<boolean> {
    const { running = 0, waiting = 0 } = panels.status ?? {};
    return running + waiting === 0 ||
      !!await window.showWarningMessage(t.wouldEndWork, { modal: true }, t.actions.endWork);
  }

  return {
    open: () => panels.compose([]),
    openTab: () => panels.openTab(),
    addSelection: () => add(selectionContexts),
    // The Explorer gives the file that was clicked, then all that are selected.
    addFile(clicked: unknown, selected: unknown): Promise<void> {
      const uris = (Array.isArray(selected) ? selected : [clicked]).filter((each) => each instanceof Uri);
      return add((project) => fileContexts(project, uris));
    },
    addProblems: () => add(problemContexts),
    restart: async () => await mayEndWork() && host.start(),
    install: () => host.install(),
    async chooseFolder(): Promise<void> {
      const folder = await window.showWorkspaceFolderPick();
      if (folder && folder.index !== host.folder?.index && await mayEndWork()) await host.choose(folder);
    },
  };
}

export function activate(context: ExtensionContext): void {
  const host = new WorkspaceHost(context);
  const diffs = new Diffs(join(context.globalStorageUri.fsPath, "diffs"));
  const panels = new Panels(host, context.extensionUri, (message: FromPage) => {
    if (message.kind === "openFile") openFile(message.path, message.line, host.folder!.uri).catch(tell);
    if (message.kind === "openDiff") diffs.open(message.diff, host.folder!.uri).catch(tell);
  });
  const item = window.createStatusBarItem("status", StatusBarAlignment.Right, 50);
  Object.assign(item, { name: "Agent Dock", command: "agentDock.open" });
  const tryAgain = (): unknown => host.state?.notice && host.start();
  stopHost = () => host.stop();

  context.subscriptions.push(
    item,
    diffs.register(),
    panels.onStatus(() => showStatus(item, panels.status)),
    host.onChange((state) => state.notice && state.hasDied && !panels.isVisible && announce(state)),
    window.registerWebviewViewProvider(VIEW, { resolveWebviewView: (view) => panels.adopt(view) }, {
      webviewOptions: KEEP_PAGE,
    }),
    window.registerWebviewPanelSerializer(TAB, {
      deserializeWebviewPanel: (tab) => Promise.resolve(panels.adopt(tab)),
    }),
    workspace.onDidGrantWorkspaceTrust(tryAgain),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("agentDock") && tryAgain()),
    workspace.onDidChangeWorkspaceFolders(() => host.state && host.hasMoved && host.start()),
    ...Object.entries(commandsFor(host, panels)).map(([name, run]) =>
      commands.registerCommand(`agentDock.${name}`, run as () => unknown)
    ),
  );
}

export async function deactivate(): Promise<void> {
  await stopHost?.();
}
