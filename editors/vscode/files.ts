import { realpathSync } from "node:fs";
import { isAbsolute, relative, sep } from "node:path";
import { commands, Range, TabInputWebview, type TextDocumentShowOptions, Uri, ViewColumn, window } from "vscode";

/** The way from a folder to a path inside it, with `/`. */
export function pathWithin(folder: string, path: string): string | undefined {
  const way = relative(folder, path).replaceAll(sep, "/");
  return way.split("/")[0] === ".." || isAbsolute(way) ? undefined : way;
}

/** The host gives real paths. Where the workspace was opened through a link, VS Code would take one for another file. */
export function workspaceUri(path: string, project: Uri): Uri {
  const way = pathWithin(realpathSync.native(project.fsPath), path);
  return way ? Uri.joinPath(project, way) : Uri.file(path);
}

/** At that line, and not over the panel's own tab. */
export function placing(line: number | undefined): TextDocumentShowOptions {
  const { all, activeTabGroup } = window.tabGroups;
  const group = [activeTabGroup, ...all].find(({ activeTab }) => !(activeTab?.input instanceof TabInputWebview));
  return {
    viewColumn: group?.viewColumn ?? ViewColumn.Beside,
    selection: line ? new Range(line - 1, 0, line - 1, 0) : undefined,
  };
}

export async function openFile(path: string, line: number | undefined, project: Uri): Promise<void> {
  await commands.executeCommand("vscode.open", workspaceUri(path, project), placing(line));
}
