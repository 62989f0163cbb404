import type { Harness } from "../harnesses/harness.ts";
import { uncarriedRules } from "../harnesses/rights.ts";
import type { Host } from "../host.ts";
import type { RunConfig, RunRequest } from "../protocol/children.ts";
import { BUILT_IN } from "../protocol/models.ts";
import type { HarnessId, Level } from "../protocol/models.ts";
import { DockError, dockError } from "../protocol/problem.ts";
import { whyBarred } from "../rules/barred_models.ts";
import {
  hidesLocalModels,
  isKnownModel,
  offeredModels,
  placeOf,
  placeProblem,
  type RunChoices,
  runChoices,
  withSessionModel,
} from "../rules/run_choices.ts";
import { differences, isAboveParent, resolveWish, type RunWish } from "../rules/run_match.ts";
import { Declined } from "../sessions/coordinator.ts";
import type { Session } from "../sessions/session.ts";
import type { Stored } from "../store/records.ts";
import type { Places } from "./places.ts";
import { configSnapshot } from "./snapshot.ts";

/** What the user has agreed to in one session. */
type Consent = Stored<"runConsent">;

export interface RunCall extends Pick<RunRequest, "card" | "summary" | "basePrompt" | "agents"> {
  wish: RunWish;
  level?: Level;
}

export type Verdict = { config: RunConfig; harness: Harness; denyRules: string[]; droppedRules: string[] } | {
  declined: string;
};

/** Stands between a session's orchestrator and its children: nothing passes that the user has not approved. */
export class RunGate {
  readonly #host: Host;
  readonly #session: Session;
  readonly #places: Places;
  #consent: Consent;
  #sessionHarness: HarnessId;

  constructor(host: Host, session: Session, places: Places) {
    this.#host = host;
    this.#session = session;
    this.#places = places;
    this.#sessionHarness = session.view.info.harness;
    this.#consent = host.records.get("runConsent", session.id, "v1") ?? { droppedRules: {} };
    if (this.#consent.config && !session.view.info.runConfig) {
      session.log.updateInfo({ runConfig: this.#consent.config });
    }
  }

  get choices(): RunChoices {
    return runChoices(this.#host.state, this.#session.view.info);
  }

  get #active(): RunConfig | undefined {
    const { runConfig } = this.#session.view.info;
    return runConfig && withSessionModel(runConfig, this.choices);
  }

  /** Built-in means the session's harness, so an approval of it does not follow the session to another. */
  followHarness(harness: HarnessId): void {
    const hasMoved = harness !== this.#sessionHarness;
    this.#sessionHarness = harness;
    if (hasMoved && this.#consent.config?.harness === BUILT_IN) this.setConfig(undefined).catch(console.error);
  }

  /** The user's own edit of the active config or, with none, its revocation. */
  async setConfig(config: RunConfig | undefined): Promise<void> {
    if (config) await this.#check(config, { byUser: true });
    this.#keep(config ? { ...this.#consent, config: withSessionModel(config, this.choices) } : { droppedRules: {} });
    this.#session.log.updateInfo({ runConfig: this.#consent.config });
  }

  /**
   * Decides a call, through a card where one is needed. An approved plan becomes the active config.
   * @throws {DockError} If the harness, place or model cannot be had.
   */
  async decide(call: RunCall, signal: AbortSignal): Promise<Verdict> {
    const { wish, level, ...shown } = call;
    const active = this.#active;
    const config = resolveWish(wish, active, this.choices);
    await this.#check(config, { byUser: config.harness === active?.harness && config.modelId === active.modelId });

    const denyRules = await this.#session.denyRules();
    const parent = this.#session.view.info.thinkingLevel;
    const request: RunRequest = {
      kind: "run",
      ...shown,
      config,
      active,
      raisedLevel: level && isAboveParent(level, parent) ? { requested: level, parent } : undefined,
      droppedRules: Object.fromEntries(
        this.#places.harnessIds.map((id) => [id, uncarriedRules(this.#harnessOf(id), denyRules)]),
      ),
    };
    const objections = this.#objections(request);
    const needsCard = objections.length > 0 || (call.card === "plan" && this.#host.attended);
    const allow = async (allowed: RunConfig): Promise<Verdict> => {
      const harness = this.#harnessOf(allowed.harness);
      if (allowed.mode === "local" && !await this.#isTrusted(harness, signal)) {
        return { declined: `The user does not trust this folder's own config for ${harness.name}.` };
      }
      return { config: allowed, harness, denyRules, droppedRules: request.droppedRules[allowed.harness] ?? [] };
    };
    if (!needsCard) return await allow(config);
    if (!this.#host.attended) return { declined: `${objections.join(" ")} Nobody is here to approve it.` };

    const answer = await this.#session.ask(request, { signal });
    if (answer.decision !== "launch") {
      const reason = answer.decision === "deny" && answer.reason;
      return { declined: `The user declined${reason ? `: ${reason}` : "."}` };
    }
    const chosen = withSessionModel(answer.config, this.choices);
    await this.#accept(request, chosen);
    return await allow(chosen);
  }

  #harnessOf(id: HarnessId): Harness {
    return this.#host.harnesses.get(id === BUILT_IN ? this.#sessionHarness : id);
  }

  async #isTrusted({ id }: Harness, signal: AbortSignal): Promise<boolean> {
    try {
      await this.#session.opener.clear(id, signal);
      return true;
    } catch (error) {
      if (error instanceof Declined) return false;
      throw error;
    }
  }

  async #accept({ card, droppedRules }: RunRequest, config: RunConfig): Promise<void> {
    await this.#check(config, { byUser: true });
    this.#keep({
      config: card === "plan" ? config : this.#consent.config,
      droppedRules: { ...this.#consent.droppedRules, [config.harness]: droppedRules[config.harness] },
    });
    if (card === "plan") this.#session.log.updateInfo({ runConfig: config });
  }

  /** Why a call cannot go ahead on earlier approval alone, in words for the orchestrator. */
  #objections({ active, config, raisedLevel, droppedRules }: RunRequest): string[] {
    const objections: string[] = [];
    const fields = active ? differences(active, config) : [];
    if (!active) objections.push("There is no active run config (agent-dock run takes one as --run-config).");
    if (active && fields.length > 0) {
      const [asked, approved] = [config, active].map((each) => JSON.stringify(configSnapshot(each)));
      objections.push(`The call ${asked} does not match the run config ${approved} in: ${fields.join(", ")}.`);
    }
    if (raisedLevel) {
      const { requested, parent = "off" } = raisedLevel;
      objections.push(`The thinking level ${requested} is above the session's (${parent}).`);
    }
    const accepted = this.#consent.droppedRules[config.harness] ?? [];
    const rules = (droppedRules[config.harness] ?? []).filter((rule) => !accepted.includes(rule));
    if (rules.length > 0) {
      objections.push(
        `${this.#host.harnesses.nameOf(config.harness)} cannot enforce the session's deny rules: ${rules.join(", ")}.`,
      );
    }
    return objections;
  }

  /** Checks a config against what its place has now. Only the user may name a model that its harness does not list. */
  async #check(config: RunConfig, { byUser }: { byUser: boolean }): Promise<void> {
    const { harness, modelId, mode } = config;
    const remote = mode === "remote" ? config.remote ?? "" : undefined;
    const { name, capabilities } = this.#harnessOf(harness);
    if (!capabilities.holdsModes) {
      throw dockError("harnessRunsNoChildren", name, this.#places.harnessIds.slice(1).join(", "));
    }
    await this.#places.inspect({ remote, harness, withoutCatalog: modelId === "" });
    if (harness === BUILT_IN) await this.#host.catalogs.of(this.#sessionHarness).ready();

    const { choices } = this;
    const obstacle = placeProblem(config, choices);
    if (obstacle) throw new DockError(obstacle);
    const barred = whyBarred(choices.deniedModels ?? [], modelId, offeredModels(config, choices));
    if (barred) throw new DockError(barred);
    if (isKnownModel(config, choices)) return;
    const { info } = this.#session.view;
    const isOwn = [info.model, info.modelId].includes(modelId);
    if (capabilities.anyModelId ? byUser || isOwn : harness === BUILT_IN && isOwn) return;

    if (hidesLocalModels(config, choices)) throw dockError("localCodexModelsOff", modelId);
    const failure = placeOf(config, choices)?.catalogs[harness]?.problem;
    if (failure) throw new DockError(failure);
    const valid = (offeredModels(config, choices) ?? []).map(({ id }) => id).join(", ");
    throw dockError("modelNotInCatalog", modelId, this.#host.harnesses.nameOf(harness), valid);
  }

  #keep(consent: Consent): void {
    this.#consent = consent;
    this.#host.records.put("runConsent", this.#session.id, "v1", consent);
  }
}
