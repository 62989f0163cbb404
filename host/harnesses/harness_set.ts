import type { HarnessEntry } from "../protocol/harnesses.ts";
import { BUILT_IN } from "../protocol/models.ts";
import type { HarnessId } from "../protocol/models.ts";
import { DockError, dockError, type Problem, problem, toProblem } from "../protocol/problem.ts";
import type { Settings } from "../protocol/settings.ts";
import { FIRST_HARNESS } from "../rules/default_settings.ts";
import type { HostPlace } from "../store/place.ts";
import { policyFiles, readPolicy } from "../store/policy.ts";
import type { Adapter, Harness } from "./harness.ts";
import * as registry from "./registry.ts";

/** The harnesses that the adapters make of the settings, and which of them may run. */
export class HarnessSet {
  readonly #place: HostPlace;
  readonly #settings: { values: Settings };
  readonly #adapters: Adapter[];

  constructor(place: HostPlace, settings: { values: Settings }, adapters: Adapter[] = Object.values(registry)) {
    this.#place = place;
    this.#settings = settings;
    this.#adapters = adapters;
  }

  /** Where two have the same id, the first. */
  get all(): Harness[] {
    return this.#listed.filter(({ id }, index, all) =>
      id !== BUILT_IN && all.findIndex((each) => each.id === id) === index
    );
  }

  /** Nothing for one that is no longer in the settings, whose sessions still open. */
  find(id: HarnessId): Harness | undefined {
    return this.all.find((harness) => harness.id === id);
  }

  nameOf(id: HarnessId): string {
    return id === BUILT_IN ? "Built-in" : this.find(id)?.name ?? id;
  }

  /** @throws {DockError} If there is no such harness. */
  get(id: HarnessId): Harness {
    const harness = this.find(id);
    if (!harness) throw dockError("harnessUnknown", id, this.all.map((each) => each.id).join(", "));
    return harness;
  }

  /**
   * A harness for what goes on, or with `isNew` for a session to begin on or move to. In a policy, Claude Code's id has
   * always left sessions that exist alone, along with their Built-in children; `builtin` beside it ends those too.
   * @throws {DockError} If there is no such harness, or a policy forbids it.
   */
  allowed(id: HarnessId, { isNew = false } = {}): Harness {
    const policy = this.policy();
    const forbidden = policy.get(id);
    if (forbidden && (isNew || id !== FIRST_HARNESS || policy.has(BUILT_IN))) throw new DockError(forbidden);
    return this.get(id);
  }

  /** The harnesses that other settings would give, to try one that is not saved yet. */
  with(patch: Partial<Settings>): HarnessSet {
    return new HarnessSet(this.#place, { values: { ...this.#settings.values, ...patch } }, this.#adapters);
  }

  /** Why each forbidden harness is forbidden. */
  policy(): Map<HarnessId, Problem> {
    const own = new Set(this.with({ acpAgents: [] }).all.map(({ id }) => id));
    const named = [BUILT_IN, ...this.all.map(({ id }) => id)];
    return readPolicy(
      policyFiles(this.#place),
      named.map((id) => ({ id, name: this.nameOf(id), isUserAgent: id !== BUILT_IN && !own.has(id) })),
    );
  }

  whyNotInstalled(harness: Harness): Problem | undefined {
    try {
      harness.find(this.#place.env);
    } catch (error) {
      return toProblem(error);
    }
  }

  /** What a session can run on here. */
  entries(): HarnessEntry[] {
    const policy = this.policy();
    const seen = new Set([BUILT_IN]);
    return this.#listed.map((harness, index) => {
      const { id, name: displayName, agentName, capabilities } = harness;
      if (seen.has(id)) {
        return { id: `${id}#${index}`, displayName, enabled: false, reason: problem("harnessIdTaken", id) };
      }
      seen.add(id);
      const reason = policy.get(id) ?? (this.whyNotInstalled(harness) && problem("harnessNotInstalled", displayName));
      return { id, displayName, enabled: !reason, reason, agentName, capabilities };
    });
  }

  get #listed(): Harness[] {
    return this.#adapters.flatMap((adapter) => adapter(this.#settings.values));
  }
}
