import pLimit from "p-limit";
import type { Harness, Probe } from "../harnesses/harness.ts";
import type { Place } from "../harnesses/process/program.ts";
import type { Catalog, CatalogReport, ModelEntry } from "../protocol/models.ts";
import { dockError, toProblem } from "../protocol/problem.ts";

/** A probe is kept this long after its last use, since previews come in bursts while settings change. */
const PROBE_LINGER_MS = 1000;

export interface CatalogSource {
  cached?: CatalogReport;
  /** @throws {DockError} If the harness is unknown or forbidden. */
  locate(): Promise<{ harness: Harness; place: Place }>;
  isBarred(model: string): boolean;
  save(report: CatalogReport): void;
  changed(): void;
}

/** A session's CLI lists that session's model too, even in place of its alias. Other sessions must not see that. */
function sharedModels(reported: ModelEntry[], known: ModelEntry[], sessionModel: string | undefined): ModelEntry[] {
  if (sessionModel === undefined || known.length === 0) return reported;
  return reported.flatMap((model) => {
    if (known.some(({ id }) => id === model.id)) return model;
    const displaced = known.find(({ id, resolvedId }) =>
      resolvedId === model.resolvedId && !reported.some((each) => each.id === id)
    );
    return displaced ?? (model.id === sessionModel || model.id === model.resolvedId ? [] : model);
  });
}

/** One harness's models, agent types and commands for the project: cached, and renewed by whatever starts next. */
export class HarnessCatalog {
  readonly #source: CatalogSource;
  readonly #probeUses = pLimit(1);
  readonly #closing = new AbortController();
  #current: Catalog;
  #refreshing?: Promise<void>;
  #isFresh = false;
  #probe?: Probe;
  #linger?: ReturnType<typeof setTimeout>;

  constructor(source: CatalogSource) {
    this.#source = source;
    this.#current = { models: [], agentTypes: [], commands: [], hookModels: [], refreshing: false, ...source.cached };
  }

  get current(): Catalog {
    return this.#current;
  }

  /** The one way in which the catalog changes, whether it was asked for or a session on `sessionModel` reports. */
  accept(report: Partial<CatalogReport>, sessionModel?: string): void {
    const { models: known } = this.#current;
    this.#isFresh = true;
    // A session's CLI that was told of barred models leaves them out, and moves their aliases to others.
    const isNarrowed = sessionModel !== undefined && known.some(({ id }) => this.#source.isBarred(id));
    const models = isNarrowed ? known : sharedModels(report.models ?? known, known, sessionModel);
    this.#update({ ...report, models, problem: undefined });
    const { refreshing: _refreshing, problem: _problem, ...cached } = this.#current;
    this.#source.save(cached);
  }

  /** Asks a short-lived CLI. A failure keeps the cached lists and shows as the catalog's `problem`. */
  refresh(): Promise<void> {
    return this.#refreshing ??= this.#refresh().finally(() => this.#refreshing = undefined);
  }

  /** Refreshes unless a CLI has reported since the host started. */
  async ready(): Promise<void> {
    if (!this.#isFresh && !this.#closing.signal.aborted) await this.refresh();
  }

  /** For a harness whose program has changed. */
  expire(): void {
    this.#isFresh = false;
  }

  /**
   * Lends the probe, to one caller at a time.
   * @throws {DockError} If the harness has none.
   */
  withProbe<Result>(use: (probe: Probe) => Promise<Result> | Result): Promise<Result> {
    return this.#probeUses(async () => {
      clearTimeout(this.#linger);
      const { harness, place } = await this.#source.locate();
      if (!harness.probe) throw dockError("harnessLacksSubagentSettings", harness.name);
      try {
        return await use(this.#probe ??= await harness.probe(place, this.#closing.signal));
      } finally {
        this.#linger = setTimeout(() => this.#endProbe(), PROBE_LINGER_MS);
      }
    });
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.all([this.#endProbe(), this.#refreshing]);
    clearTimeout(this.#linger);
  }

  async #refresh(): Promise<void> {
    this.#update({ refreshing: true });
    try {
      await this.#endProbe();
      const { harness, place } = await this.#source.locate();
      // A preview often follows, and then finds the probe still there.
      const report = harness.probe
        ? this.withProbe(({ catalog }) => catalog)
        : harness.catalog(place, this.#closing.signal);
      this.accept(await report);
    } catch (error) {
      this.#update({ problem: toProblem(error) });
    }
    this.#update({ refreshing: false });
  }

  #endProbe(): Promise<void> {
    return this.#probeUses(async () => {
      clearTimeout(this.#linger);
      const probe = this.#probe;
      this.#probe = undefined;
      await probe?.close();
    });
  }

  #update(patch: Partial<Catalog>): void {
    this.#current = { ...this.#current, ...patch };
    this.#source.changed();
  }
}
