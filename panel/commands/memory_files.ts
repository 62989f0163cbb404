import { html, nothing, type TemplateResult } from "lit";
import { type Problem, toProblem } from "../../host/protocol/problem.ts";
import type { MemoryFile } from "../../host/protocol/session_commands.ts";
import css from "../../styles/commands/memory_files.css?inline";
import { shortPath } from "../chat/content/file_link.ts";
import { button, foldout, helpBox, hint } from "../kit/controls.ts";
import { define, styles } from "../kit/element.ts";
import { SessionElement } from "../state/store_element.ts";
import { commandWords } from "./words.ts";

/** The instruction files that the session's agent has loaded, each with its text. */
export class DockMemoryFiles extends SessionElement {
  static override properties = { files: { state: true }, problem: { state: true } };
  static override styles = styles(css);
  declare private files?: MemoryFile[];
  declare private problem?: Problem;

  override firstUpdated(): void {
    this.store.call("session.memoryFiles", { sessionId: this.session.id })
      .then((files) => this.files = files, (error) => this.problem = toProblem(error));
  }

  #open(path: string): void {
    this.store.openFile(path);
    // Any trouble shows in the chat.
    this.closest("dock-dialog")?.dispatchEvent(new Event("close"));
  }

  #renderFile({ path, text }: MemoryFile, open: boolean): TemplateResult {
    const words = commandWords(this.store);
    const short = shortPath(this.store, path);
    // Only the project's own files are handed to an editor.
    const edit = short !== path && button({ label: words.openInEditor, onClick: () => this.#open(short) });
    return foldout({ label: short, open }, [
      text === undefined ? hint(words.notShown) : html`<pre>${text}</pre>`,
      edit ? html`<div class="actions">${edit}</div>` : nothing,
    ]);
  }

  override render(): unknown {
    const { files, problem, store } = this;
    if (problem) return helpBox("error", store.describe(problem));
    if (!files) return hint(this.t.shell.loading);
    if (files.length === 0) return hint(commandWords(store).noMemory(this.harness.displayName));
    return files.map((file) => this.#renderFile(file, files.length === 1));
  }
}
define("dock-memory-files", DockMemoryFiles);
