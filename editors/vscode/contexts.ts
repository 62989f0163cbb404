// What the commands add to the chat. Each throws an error that says why there is nothing to add.
import type { Context } from "agent-dock";
import { Buffer } from "node:buffer";
import { type Diagnostic, DiagnosticSeverity, languages, type TextEditor, type Uri, window, workspace } from "vscode";
import { pathWithin } from "./files.ts";
import { t } from "./words.ts";

const MOST_BYTES = 2 ** 20;

function activeEditor(): TextEditor {
  // With the focus in the panel's own tab, no text editor is active.
  const editor = window.activeTextEditor ?? window.visibleTextEditors[0];
  if (!editor) throw new Error(t.noEditor);
  return editor;
}

function nameOf(uri: Uri, project: Uri | undefined): string {
  return project && uri.scheme === "file" && pathWithin(project.fsPath, uri.fsPath) || uri.fsPath;
}

function textContext(label: string, text: string): Context {
  if (Buffer.byteLength(text) > MOST_BYTES) throw new Error(t.tooLarge(label));
  return { label, text };
}

/** The selected text as the editor shows it, saved or not. With none, the caret's line. */
export function selectionContexts(project: Uri | undefined): Context[] {
  const { document, selections, selection } = activeEditor();
  const chosen = selections.filter(({ isEmpty }) => !isEmpty);
  return (chosen.length > 0 ? chosen : [document.lineAt(selection.active).range]).map((range) => {
    const { start, end } = range;
    // Whole lines are selected up to the start of the next.
    const last = end.character === 0 && end.line > start.line ? end.line : end.line + 1;
    const lines = [...new Set([start.line + 1, last])].join("-");
    return textContext(`${nameOf(document.uri, project)}:${lines}`, document.getText(range));
  });
}

/** A saved file of the project goes by its path, so that an image or a PDF serves too. Any other goes as its text. */
export function fileContexts(project: Uri | undefined, uris: Uri[]): Promise<Context[]> {
  const shown = (window.tabGroups.activeTabGroup.activeTab?.input as { uri?: Uri } | undefined)?.uri;
  return Promise.all((uris.length > 0 ? uris : [shown ?? activeEditor().document.uri]).map(async (uri) => {
    const name = nameOf(uri, project);
    const isUnsaved = workspace.textDocuments.some((each) => each.isDirty && `${each.uri}` === `${uri}`);
    if (name !== uri.fsPath && !isUnsaved) return { path: name };
    return textContext(name, (await workspace.openTextDocument(uri)).getText());
  }));
}

function describe(name: string, { range: { start }, severity, source, code, message }: Diagnostic): string {
  const origin = [source, typeof code === "object" ? code.value : code].filter(Boolean).join(" ");
  const kind = DiagnosticSeverity[severity].toLowerCase();
  return `${name}:${start.line + 1}:${start.character + 1}: ${kind}: ${message}${origin && ` (${origin})`}`;
}

/** What the Problems view lists for the file, errors first. */
export function problemContexts(project: Uri | undefined): Context[] {
  const { uri } = activeEditor().document;
  const name = nameOf(uri, project);
  const problems = languages.getDiagnostics(uri).filter(({ severity }) => severity !== DiagnosticSeverity.Hint)
    .sort((one, other) => one.severity - other.severity || one.range.start.compareTo(other.range.start));
  if (problems.length === 0) throw new Error(t.noProblems(name));
  return [textContext(t.problemsLabel(name, problems.length), problems.map((each) => describe(name, each)).join("\n"))];
}
