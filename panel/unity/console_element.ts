import type { PropertyDeclarations } from "lit";
import type { ConsoleEntry } from "../../host/protocol/editor.ts";
import { StoreElement } from "../state/store_element.ts";

/** An element that shows the entries of Unity's Console, and keeps them current. */
export class ConsoleElement extends StoreElement {
  static override properties: PropertyDeclarations = { entries: { state: true } };
  declare protected entries?: ConsoleEntry[];
  #loadedRevision?: number;

  protected override async willUpdate(): Promise<void> {
    const isOnline = this.store.connection.get() === "online";
    const revision = isOnline ? this.store.host.get()?.editor?.unity?.consoleRevision : undefined;
    if (revision === this.#loadedRevision) return;
    this.#loadedRevision = revision;
    this.entries = await this.store.run("editor.console", {});
  }
}
