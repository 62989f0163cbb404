import { setTimeout as delay } from "node:timers/promises";
import type { Probe } from "../harnesses/claude/probe.ts";
import { HOOK_MODELS } from "../harnesses/claude/subagent_choice.ts";
import type { Host } from "../host.ts";
import type { Catalog, ModelEntry } from "../protocol/models.ts";
import { toProblem } from "../protocol/problem.ts";

/** What a CLI says of itself when it starts. */
export type CatalogReport = Omit<Catalog, "hookModels" | "refreshing" | "problem">;

/** A probe is kept this long after its last use, since previews come in bursts while settings change. */
const PROBE_LINGER_MS = 1000;
const PAGE_LOAD_MS = 600;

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

/** The project's models and agent types: cached, and renewed by whatever CLI starts next. */
export class CatalogService {
  readonly #host: Host;
  #current: Catalog;
  #refreshing?: Promise<void>;
  #isFresh = false;
  #probe?: Probe;
  #probeUses: Promise<unknown> = Promise.resolve();
  #linger?: ReturnType<typeof setTimeout>;
  readonly #closing = new AbortController();

  constructor(host: Host) {
    this.#host = host;
    const cached = host.records.get<CatalogReport>("catalog", host.project, "claude");
    this.#current = { models: [], agentTypes: [], commands: [], hookModels: HOOK_MODELS, refreshing: false, ...cached };
  }

  get current(): Catalog {
    return this.#current;
  }

  /** The one way in which the catalog changes, whether a probe reports or a session on `sessionModel`. */
  accept(report: CatalogReport, sessionModel?: string): void {
    this.#isFresh = true;
    this.#update({
      ...report,
      models: sharedModels(report.models, this.#current.models, sessionModel),
      problem: undefined,
    });
    const { hookModels: _hook, refreshing: _refreshing, problem: _problem, ...cached } = this.#current;
    this.#host.records.putOrReport("catalog", this.#host.project, "claude", cached);
  }

  /** Asks a short-lived CLI. A failure keeps the cached lists and shows as the catalog's `problem`. */
  refresh(): Promise<void> {
    return this.#refreshing ??= this.#refresh().finally(() => this.#refreshing = undefined);
  }

  /** Refreshes unless a CLI has reported since the host started. */
  async ready(): Promise<void> {
    if (!this.#isFresh) await this.refresh();
  }

  /** The same for a page that has just opened, which first gets the machine to itself if the cache can fill its pickers. */
  async readySoon(): Promise<void> {
    if (this.#current.models.length > 0) await delay(PAGE_LOAD_MS);
    if (!this.#closing.signal.aborted) await this.ready();
  }

  /** Lends the probe, to one caller at a time. */
  withProbe<Result>(use: (probe: Probe) => Promise<Result> | Result): Promise<Result> {
    return this.#inTurn(async () => {
      clearTimeout(this.#linger);
      try {
        const { startProbe } = await import("../harnesses/claude/probe.ts");
        return await use(this.#probe ??= await startProbe(this.#host, this.#closing.signal));
      } finally {
        this.#linger = setTimeout(() => this.#inTurn(() => this.#endProbe()), PROBE_LINGER_MS);
      }
    });
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#inTurn(() => this.#endProbe());
  }

  async #refresh(): Promise<void> {
    this.#update({ refreshing: true });
    try {
      await this.#inTurn(() => this.#endProbe());
      this.accept(await this.withProbe((probe) => probe.report));
    } catch (error) {
      this.#update({ problem: toProblem(error) });
    }
    this.#update({ refreshing: false });
  }

  #inTurn<Result>(action: () => Promise<Result>): Promise<Result> {
    const result = this.#probeUses.then(action);
    this.#probeUses = result.catch(() => {});
    return result;
  }

  async #endProbe(): Promise<void> {
    clearTimeout(this.#linger);
    const probe = this.#probe;
    this.#probe = undefined;
    await probe?.close();
  }

  #update(patch: Partial<Catalog>): void {
    this.#current = { ...this.#current, ...patch };
    this.#host.publish({ catalog: this.#current });
  }
}
