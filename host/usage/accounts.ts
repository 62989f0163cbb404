import { isDeepStrictEqual } from "node:util";
import { type Problem, toProblem } from "../protocol/problem.ts";
import type { UsageState } from "../protocol/usage.ts";
import type { Services } from "../sessions/services.ts";
import { Indexer } from "./indexer.ts";
import { Ledger } from "./ledger.ts";
import { loadUsageLogs } from "./logs.ts";

/** The pages hear of changes at most this often. */
const PUBLISH_MS = 500;
const INDEX_DELAY_MS = 1500;
/** A report waits for this much to be read. Past it, progress shows and the figures grow meanwhile. */
const QUIET_BYTES = 2 * 1024 * 1024;

type Needs = Pick<Services, "project" | "dataDir" | "env" | "settings" | "harnesses" | "state" | "publish">;

/** A host's ledger, what fills it from files, and what the pages know of both. Nothing is opened until it is needed. */
export class Accounts {
  readonly ledger: Ledger;
  readonly indexer: Indexer;
  readonly project: string;
  readonly #host: Needs;
  #state: UsageState = { revision: 0, rates: {}, plans: {} };
  #catalogs = { listed: [] as unknown, read: Promise.resolve() };
  #indexTimer?: ReturnType<typeof setTimeout>;
  #catalogTimer?: ReturnType<typeof setTimeout>;
  #timer?: ReturnType<typeof setTimeout>;
  #isClosed = false;

  constructor(host: Needs) {
    const { dataDir, env, settings, harnesses } = this.#host = host;
    this.project = host.project;
    this.ledger = new Ledger({
      dataDir,
      prices: () => settings.values.prices,
      report: (problem) => this.#report(problem),
    });
    this.indexer = new Indexer(this.ledger, { env, logs: () => loadUsageLogs(harnesses) });
    this.ledger.onChange(() => {
      // A write has succeeded. That a ledger was set aside stays to be read.
      if (this.#state.problem?.code !== "ledgerSetAside") this.#report(undefined);
      this.#publishSoon();
    });
    settings.onChange(({ prices }, before) => isDeepStrictEqual(prices, before.prices) || this.ledger.changed({}));
  }

  get isIndexing(): boolean {
    return this.#state.indexing !== undefined;
  }

  /** Reads what terminals have spent. It resolves once that is done or, with much to read, once progress shows. */
  catchUp(): Promise<void> {
    if (this.#state.indexing) return Promise.resolve();
    return new Promise((resolve) => {
      const progress = (done: number, total: number): void => {
        if (total <= QUIET_BYTES) return;
        this.#state = { ...this.#state, indexing: { done, total } };
        if (done === 0) this.#publish();
        resolve();
      };
      this.indexer.catchUp(progress).catch((error) => this.fail(error)).then(() => {
        if (this.#state.indexing) {
          this.#state = { ...this.#state, indexing: undefined };
          this.#publish();
        }
        resolve();
      });
    });
  }

  /** The same for a list of sessions, once the session that is picked from it will have opened. */
  catchUpSoon(): void {
    if (this.#isClosed) return;
    this.#indexTimer ??= setTimeout(() => this.catchUp().then(() => this.#indexTimer = undefined), INDEX_DELAY_MS);
  }

  /** Takes in the rates that the catalogs state. */
  readCatalogs(): Promise<void> {
    const listed = Object.entries(this.#host.state.harnesses?.catalogs ?? {})
      .flatMap(([id, catalog]) => catalog?.models.length ? { id, models: catalog.models } : []);
    if (isDeepStrictEqual(listed, this.#catalogs.listed)) return this.#catalogs.read;
    const reading = listed.map(async ({ id, models }) => {
      const log = await this.#host.harnesses.find(id)?.usageLog?.();
      await this.ledger.stateRates(models.map((model) => [model.resolvedId ?? model.id, log?.statedRates?.(model)]));
    });
    this.#catalogs = { listed, read: Promise.all(reading).then(() => {}, (error) => this.fail(error)) };
    return this.#catalogs.read;
  }

  /** The same, once a page that has just opened has been served. */
  readCatalogsSoon(): void {
    clearTimeout(this.#catalogTimer);
    if (!this.#isClosed) this.#catalogTimer = setTimeout(() => this.readCatalogs(), PUBLISH_MS);
  }

  /** Shows why the ledger cannot be used. Work goes on without it. */
  fail(error: unknown): void {
    this.#report(toProblem(error));
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    clearTimeout(this.#catalogTimer);
    clearTimeout(this.#indexTimer);
    await this.indexer.close();
    this.ledger.close();
  }

  #report(problem: Problem | undefined): void {
    if (this.#isClosed || isDeepStrictEqual(problem, this.#state.problem)) return;
    this.#host.publish({ usage: this.#state = { ...this.#state, problem } });
  }

  #publishSoon(): void {
    if (!this.#isClosed) this.#timer ??= setTimeout(() => this.#publish(), PUBLISH_MS);
  }

  #publish(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#isClosed) return;
    try {
      const models = Object.values(this.#host.state.harnesses?.catalogs ?? {}).flatMap((catalog) => catalog!.models);
      const rates = this.ledger.ratesOf(models.map(({ resolvedId, id }) => resolvedId ?? id));
      this.#state = { ...this.#state, revision: this.#state.revision + 1, rates, plans: this.ledger.plans() };
      this.#host.publish({ usage: this.#state });
    } catch (error) {
      this.fail(error);
    }
  }
}
