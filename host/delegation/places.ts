import { unwatchFile, watchFile } from "node:fs";
import type { Harness } from "../harnesses/harness.ts";
import type { Place } from "../harnesses/process/program.ts";
import { runRemote, testRemote } from "../harnesses/process/remote_commands.ts";
import { quote } from "../harnesses/process/ssh.ts";
import type { Host } from "../host.ts";
import type { HarnessCatalog, PlaceState } from "../protocol/children.ts";
import type { HarnessEntry } from "../protocol/harnesses.ts";
import { BUILT_IN } from "../protocol/models.ts";
import type { HarnessId } from "../protocol/models.ts";
import { problem, toProblem } from "../protocol/problem.ts";
import type { Remote } from "../protocol/settings.ts";
import { policyFiles } from "../store/policy.ts";
import { localGit, readCheckout } from "./git.ts";
import { readRemoteCheckout, type RemoteRunner } from "./remote_changes.ts";

type Survey = Pick<PlaceState, "checkout" | "problem"> & { installed: HarnessId[] };

/** All that is remembered of one place, for as long as its settings stay as `definition` has them. */
interface Memory {
  definition: string;
  survey?: Survey;
  surveying?: Promise<void>;
  catalogs: PlaceState["catalogs"];
  fetching: Map<HarnessId, Promise<void>>;
}

export interface Inspection {
  /** Absent for this machine. */
  remote?: string;
  harness?: HarnessId;
  /** Takes nothing from memory. */
  refresh?: boolean;
  withoutCatalog?: boolean;
}

const POLICY_POLL_MS = 1000;

/** Finds out what this machine and the saved remotes have, on demand, and publishes it. */
export class Places {
  readonly #host: Host;
  /** By remote name; this machine has none. */
  readonly #memories = new Map<string | undefined, Memory>();
  #watchesPolicy = false;

  constructor(host: Host) {
    this.#host = host;
    host.settings.onChange(() => this.#forgetRedefined());
  }

  savedRemote(name: string | undefined): Remote | undefined {
    return this.#host.settings.values.remotes.find((remote) => remote.name === name);
  }

  /** What a child can run on. */
  get harnessIds(): HarnessId[] {
    return [BUILT_IN, ...this.#harnesses.map(({ id }) => id)];
  }

  async locate(harness: Harness, remote?: Remote, folder = this.#host.project): Promise<Place> {
    return remote ? { cwd: folder, env: this.#host.env, remote } : await this.#host.trust.place(harness, folder);
  }

  remoteRunner(remote: Remote, signal?: AbortSignal): RemoteRunner {
    return (words) => runRemote(remote, this.#host.env, words.map(quote).join(" "), signal);
  }

  /** Looks at a place afresh, and fetches the named harness's catalog unless it is known. Failures become state. */
  async inspect(
    { remote, harness, refresh, withoutCatalog }: Inspection,
  ): Promise<void> {
    const saved = this.savedRemote(remote);
    if (remote !== undefined && !saved) return;
    this.#watchPolicy();
    const memory: Memory = this.#memories.get(remote) ??
      { definition: this.#definition(remote), catalogs: {}, fetching: new Map() };
    this.#memories.set(remote, memory);

    // Asking a remote what it has starts each of its CLIs, so a "yes" is remembered.
    const { installed = [] } = memory.survey ?? {};
    const stillTrue = !refresh && (harness ? installed.includes(harness) : installed.length > 0);
    await (memory.surveying ??= this.#survey(saved, stillTrue ? installed : undefined)
      .catch((error): Survey => ({ installed: [], problem: toProblem(error) }))
      .then((survey) => {
        Object.assign(memory, { survey, surveying: undefined });
        this.#publish();
      }));

    if (!harness || harness === BUILT_IN || withoutCatalog) return;
    if (!this.#entries(memory.survey!, remote).some(({ id, enabled }) => id === harness && enabled)) return;
    const known = memory.catalogs[harness];
    if ((refresh || !known || known.problem) && !memory.fetching.has(harness)) {
      memory.fetching.set(
        harness,
        this.fetchCatalog(harness, saved).then((catalog) => {
          memory.catalogs = { ...memory.catalogs, [harness]: catalog };
          memory.fetching.delete(harness);
          this.#publish();
        }),
      );
    }
    await memory.fetching.get(harness);
  }

  /** @throws {DockError} If the remote cannot be used. */
  async test(remote?: Remote): Promise<Pick<PlaceState, "harnesses" | "checkout">> {
    const survey = await this.#survey(remote);
    return {
      harnesses: this.#entries(survey, remote && (remote.name || remote.destination)),
      checkout: survey.checkout,
    };
  }

  async fetchCatalog(harness: HarnessId, remote?: Remote): Promise<HarnessCatalog> {
    try {
      const adapter = this.#host.harnesses.get(harness);
      const { models, cliDefaultModelId } = await adapter.catalog(await this.locate(adapter, remote));
      return { models, defaultModelId: cliDefaultModelId };
    } catch (error) {
      return { models: [], problem: toProblem(error) };
    }
  }

  close(): void {
    for (const { path } of policyFiles(this.#host)) unwatchFile(path, this.#publish);
  }

  /** A child never has more rights than its parent, which not every harness can promise. */
  get #harnesses(): Harness[] {
    return this.#host.harnesses.all.filter(({ capabilities }) => capabilities.holdsModes);
  }

  async #survey(remote: Remote | undefined, known?: HarnessId[]): Promise<Survey> {
    const { project, env, harnesses } = this.#host;
    const idsOf = (isThere: (harness: Harness) => boolean): HarnessId[] => {
      const ids = this.#harnesses.filter(isThere).map(({ id }) => id);
      return ids.length > 0 ? [BUILT_IN, ...ids] : [];
    };
    if (!remote) {
      return {
        installed: idsOf((each) => !harnesses.whyNotInstalled(each)),
        checkout: await readCheckout(localGit(project, env)),
      };
    }
    const run = this.remoteRunner(remote);
    if (known) return { installed: known, checkout: await readRemoteCheckout(run) };
    const [found, checkout] = await Promise.all([
      testRemote(remote, env, this.#harnesses.map(({ command }) => command)),
      readRemoteCheckout(run),
    ]);
    return { installed: idsOf((harness) => found.some(({ command }) => command === harness.command)), checkout };
  }

  #entries(survey: Survey, remote: string | undefined): HarnessEntry[] {
    const { harnesses } = this.#host;
    const policy = harnesses.policy();
    return this.harnessIds.map((id): HarnessEntry => {
      const displayName = harnesses.nameOf(id);
      const missing = remote === undefined
        ? problem("harnessNotInstalled", displayName)
        : survey.problem ?? problem("harnessNotOnRemote", displayName, remote);
      const reason = policy.get(id) ?? (survey.installed.includes(id) ? undefined : missing);
      return { id, displayName, enabled: !reason, reason, capabilities: harnesses.find(id)?.capabilities };
    }).sort((first, second) => Number(second.enabled) - Number(first.enabled));
  }

  #definition(remote: string | undefined): string {
    const paths = Object.entries(this.#host.settings.values).filter(([key]) => key.endsWith("Path"));
    return JSON.stringify(remote === undefined ? paths : [this.savedRemote(remote)]);
  }

  #forgetRedefined(): void {
    for (const [remote, { definition }] of this.#memories) {
      if (definition === this.#definition(remote)) continue;
      this.#memories.delete(remote);
      this.#publish();
    }
  }

  /** Polls, since neither the files nor their folders need exist. */
  #watchPolicy(): void {
    if (this.#watchesPolicy || !this.#host.attended) return;
    this.#watchesPolicy = true;
    for (const { path } of policyFiles(this.#host)) {
      watchFile(path, { interval: POLICY_POLL_MS, persistent: false }, this.#publish);
    }
  }

  readonly #publish = (): void => {
    const places = [...this.#memories].flatMap(([remote, { survey, catalogs }]): PlaceState[] => {
      if (!survey) return [];
      const { checkout, problem } = survey;
      return [{ remote, harnesses: this.#entries(survey, remote), catalogs, checkout, problem }];
    });
    this.#host.publish({ children: { places } });
  };
}
