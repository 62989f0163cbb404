import type { Harness } from "../harnesses/harness.ts";
import type { Place } from "../harnesses/process/program.ts";
import type { TrustRequest } from "../protocol/approvals.ts";
import type { HostPlace } from "../store/place.ts";
import type { RecordStore } from "../store/record_store.ts";

/** Whether each harness may load the project's own config. It is kept here: theirs is not ours to write. */
export class FolderTrust {
  readonly #place: HostPlace;
  readonly #records: RecordStore;

  constructor(place: HostPlace, records: RecordStore) {
    this.#place = place;
    this.#records = records;
  }

  /** The question to ask before the harness starts in a folder; nothing where it is trusted or runs no code. */
  async openQuestion(harness: Harness, folder: string): Promise<TrustRequest | undefined> {
    const { project, env } = this.#place;
    if (this.#records.get("trust", project, harness.id)) return undefined;
    const entries = await harness.folderCode?.({ cwd: folder, env }) ?? [];
    return entries.length === 0 ? undefined : { kind: "trust", harness: harness.name, folder, entries };
  }

  async place(harness: Harness, folder: string): Promise<Place> {
    return { cwd: folder, env: this.#place.env, isTrusted: !await this.openQuestion(harness, folder) };
  }

  remember(harness: Harness): void {
    this.#records.put("trust", this.#place.project, harness.id, true);
  }
}
