import { isDeepStrictEqual } from "node:util";
import type { HarnessSet } from "../harnesses/harness_set.ts";
import type { HarnessEntry } from "../protocol/harnesses.ts";
import type { Catalog, HarnessId } from "../protocol/models.ts";
import type { Problem } from "../protocol/problem.ts";
import type { HostState } from "../protocol/wire.ts";
import { FIRST_HARNESS } from "../rules/default_settings.ts";
import { markBarred, whyBarred } from "../rules/barred_models.ts";
import type { PolicyWatch } from "../store/policy_watch.ts";
import type { RecordStore } from "../store/record_store.ts";
import type { FolderTrust } from "./folder_trust.ts";
import { HarnessCatalog } from "./harness_catalog.ts";

interface Needs {
  project: string;
  records: RecordStore;
  harnesses: HarnessSet;
  trust: FolderTrust;
  policy: PolicyWatch;
  publish(patch: Partial<HostState>): void;
}

/** What the pages know of the harnesses: which can run, and each one's catalog. */
export class Catalogs {
  readonly #needs: Needs;
  readonly #catalogs = new Map<HarnessId, HarnessCatalog>();
  readonly #listeners = new Set<() => void>();
  #entries: HarnessEntry[];

  constructor(needs: Needs) {
    this.#needs = needs;
    this.#entries = needs.harnesses.entries();
    for (const { id } of needs.harnesses.all) if (needs.records.get("catalog", needs.project, id)) this.of(id);
    this.#publish(FIRST_HARNESS);
    needs.policy.onChange(() => this.#publish(FIRST_HARNESS));
  }

  of(id: HarnessId): HarnessCatalog {
    const { project, records, harnesses, trust } = this.#needs;
    const catalog = this.#catalogs.get(id) ?? new HarnessCatalog({
      cached: records.get("catalog", project, id),
      async locate() {
        const harness = harnesses.allowed(id);
        return { harness, place: await trust.place(harness, project) };
      },
      isBarred: (model) => this.whyBarred(id, model) !== undefined,
      save: (report) => records.putOrReport("catalog", project, id, report),
      changed: () => this.#publish(id),
    });
    this.#catalogs.set(id, catalog);
    return catalog;
  }

  /** Calls the listener after each change of a catalog. */
  onChange(listener: () => void): void {
    this.#listeners.add(listener);
  }

  /** Why a policy does not allow a model, under this name or under what the harness's catalog says it stands for. */
  whyBarred(id: HarnessId, model: string | undefined): Problem | undefined {
    return whyBarred(this.#needs.policy.state.deniedModels, model, this.of(id).current.models);
  }

  /** Looks again at what is installed and allowed. */
  inspect(): void {
    const entries = this.#needs.harnesses.entries();
    if (isDeepStrictEqual(entries, this.#entries)) return;
    this.#entries = entries;
    this.#publish();
  }

  /** For a change to which programs the harnesses are. */
  expire(): void {
    for (const catalog of this.#catalogs.values()) catalog.expire();
    this.inspect();
  }

  async close(): Promise<void> {
    await Promise.all([...this.#catalogs.values()].map((catalog) => catalog.close()));
  }

  #publish(changed?: HarnessId): void {
    const { deniedModels } = this.#needs.policy.state;
    const shown = ({ current }: HarnessCatalog): Catalog => ({
      ...current,
      models: markBarred(current.models, deniedModels),
    });
    const first = changed === FIRST_HARNESS && { catalog: shown(this.of(changed)) };
    const catalogs = Object.fromEntries([...this.#catalogs].map(([id, catalog]) => [id, shown(catalog)]));
    this.#needs.publish({ ...first, harnesses: { entries: this.#entries, catalogs } });
    if (changed) { for (const listener of this.#listeners) listener(); }
  }
}
