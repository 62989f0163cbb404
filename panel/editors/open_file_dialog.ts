import { html, nothing, type TemplateResult } from "lit";
import type { InstalledEditor } from "../../host/protocol/editor.ts";
import css from "../../styles/editors/open_file_dialog.css?inline";
import { highlight } from "../chat/content/highlight.ts";
import { button, helpBox, hint, textField } from "../kit/controls.ts";
import { dialog } from "../kit/dialog.ts";
import { define, styles } from "../kit/element.ts";
import type { UnopenedFile } from "../state/dock_store.ts";
import { StoreElement } from "../state/store_element.ts";
import { showMarkedLine, SOURCE_STYLES, sourceView } from "./source_view.ts";

interface Shown {
  file: UnopenedFile;
  editors: InstalledEditor[];
  source?: TemplateResult;
}

/** Where a file link leads while no editor can open it: to the file's text, and a choice of editor. */
export class DockOpenFileDialog extends StoreElement {
  static override properties = { shown: { state: true } };
  static override styles = styles(...SOURCE_STYLES, css);
  declare private shown?: Shown;
  #wanted?: UnopenedFile;
  #typed = "";

  protected override willUpdate(): void {
    const file = this.store.unopenedFile.get();
    if (file === this.#wanted) return;
    this.#wanted = file;
    this.shown = undefined;
    if (file) this.#load(file);
  }

  async #load(file: UnopenedFile): Promise<void> {
    const [editors = [], source] = await Promise.all([this.store.run("editor.installed", {}), this.#sourceOf(file)]);
    if (file !== this.#wanted) return;
    this.#typed = this.store.settings.get().editorCommand;
    this.shown = { file, editors, source };
    await this.updateComplete;
    await this.renderRoot.querySelector<StoreElement>("dock-dialog")?.updateComplete;
    showMarkedLine(this.renderRoot);
  }

  async #sourceOf({ path: linked, line, sessionId }: UnopenedFile): Promise<TemplateResult | undefined> {
    const path = await this.store.run("files.locate", { path: linked, sessionId });
    // A folder has no text, and an editor opens it all the same.
    const content = path && await this.store.call("files.read", { path, sessionId }).catch(() => undefined);
    if (!content || content.kind !== "text") return undefined;
    return sourceView({ path, line }, content.text, await highlight(content.text, path));
  }

  async #openWith(command: string, { path, line, sessionId }: UnopenedFile): Promise<void> {
    if (!command.trim()) return;
    this.store.unopenedFile.set(undefined);
    await this.store.updateSettings({ editorCommand: command.trim() });
    this.store.openFile(path, line, { inProject: !sessionId });
  }

  override render(): unknown {
    if (!this.shown) return nothing;
    const { file, editors, source } = this.shown;
    const { editor: { editors: words }, settings, shell } = this.t;
    const openTyped = (): unknown => this.#openWith(this.#typed, file);
    const label = [file.path.split(/[\\/]/).at(-1), file.line].filter(Boolean).join(":");
    const choices = editors.map(({ name, command }) =>
      button({ label: words.openIn(name), onClick: () => this.#openWith(command, file) })
    );
    const command = textField({
      label: settings.editorCommand,
      placeholder: words.custom,
      value: this.#typed,
      class: "grow",
      onInput: (typed) => this.#typed = typed,
      onEnter: openTyped,
    });
    return dialog(
      { label, closeLabel: shell.close, onClose: () => this.store.unopenedFile.set(undefined) },
      html`
        ${file.problem.code === "editorNotConfigured" ? nothing : helpBox("warning", this.store.describe(file.problem))}
        ${source}
        <div class="phrases">${editors.length > 0 ? words.choose : words.noneFound}</div>
        ${editors.length > 0 ? html`<div class="choices">${choices}</div>` : nothing}
        <div class="row">${command}${button({ label: words.open, onClick: openTyped })}</div>
        ${hint(settings.editorCommandHint)}
      `,
    );
  }
}
define("dock-open-file-dialog", DockOpenFileDialog);
