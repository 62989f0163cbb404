import { html, type TemplateResult } from "lit";
import { BUILT_IN } from "../../../host/protocol/models.ts";
import type { Remote } from "../../../host/protocol/settings.ts";
import { harnessIcon } from "../../harnesses/harness_icon.ts";
import { define } from "../../kit/element.ts";
import { type ListWords, type Row, SavedList } from "../../settings/saved_list.ts";
import { checkoutLabel } from "./labels.ts";

type Key = "name" | "destination" | "folder";

function trimmed({ draft, saved }: Row<Remote, Key>): Remote {
  return { ...saved, name: draft.name.trim(), destination: draft.destination.trim(), folder: draft.folder.trim() };
}

/** The saved SSH destinations. A row is saved once its three fields are filled in and its name is its own. */
export class RemoteSettings extends SavedList<Remote, Key> {
  protected readonly examples = { name: "build", destination: "user@host", folder: "~/projects/game" };

  protected get words(): ListWords<Key> {
    const { remotesHint, addRemote, deleteRemote, testing, remoteName: name, destination, folder } = this.t.children;
    return { hint: remotesHint, add: addRemote, delete: deleteRemote, testing, fields: { name, destination, folder } };
  }

  protected get stored(): Remote[] {
    return this.store.settings.get().remotes;
  }

  protected save(remotes: Remote[]): Promise<void> {
    return this.store.updateSettings({ remotes });
  }

  protected nameOf({ name }: Remote): string {
    return this.t.children.remote(name);
  }

  protected draftOf({ name = "", destination = "", folder = "" }: Partial<Remote> = {}): Record<Key, string> {
    return { name, destination, folder };
  }

  protected read(row: Row<Remote, Key>, others: Remote[]): Remote | string {
    const remote = trimmed(row);
    if (!(remote.name && remote.destination && remote.folder)) return this.t.children.remoteIncomplete;
    return others.some(({ name }) => name === remote.name) ? this.t.children.remoteNameTaken(remote.name) : remote;
  }

  protected tester(row: Row<Remote, Key>): (() => Promise<unknown>) | undefined {
    const remote = trimmed(row);
    return remote.destination && remote.folder ? () => this.#test(remote) : undefined;
  }

  async #test(remote: Remote): Promise<TemplateResult> {
    const { harnesses, checkout } = await this.store.call("children.testRemote", remote);
    const t = this.t.children;
    const lines = harnesses.filter(({ id }) => id !== BUILT_IN).map(({ id, displayName, reason }) =>
      html`<li class=${reason ? "dim" : ""}>${harnessIcon(id)} ${
        reason ? this.store.describe(reason) : `${displayName}: ${t.available}`
      }</li>`
    );
    return html`${t.connected} ${checkoutLabel(this.t, checkout)}<ul>${lines}</ul>`;
  }
}
define("dock-remote-settings", RemoteSettings);
