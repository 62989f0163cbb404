import type { Agent, Choice, Selection, SelectionPatch } from "../harnesses/harness.ts";
import type { LastAnswer } from "../harnesses/transcripts.ts";
import { isLevel, type Level, type PermissionMode } from "../protocol/models.ts";
import { DockError, dockError } from "../protocol/problem.ts";
import type { SessionInfo } from "../protocol/session.ts";
import { defaultModel } from "../rules/default_settings.ts";
import { clampLevel, findModel } from "../rules/models.ts";
import type { Coordinator } from "./coordinator.ts";
import type { EventLog } from "./event_log.ts";
import type { Services } from "./services.ts";
import type { MemoryPatch, SessionMemory } from "./session_memory.ts";

/** Below this no model's window is at stake, so a switch need not ask for one. */
const LARGE_CONTEXT_TOKENS = 100_000;

type Needs = Pick<Services, "settings" | "catalogs" | "harnesses">;
type Effective = Pick<SessionInfo, "modelId" | "thinkingLevel">;

/** A session's own model, thinking level and permission mode, which no default and no resume may change. */
export class SessionSelection {
  readonly #services: Needs;
  readonly #log: EventLog;
  readonly #memory: SessionMemory;
  readonly #life: Pick<Coordinator, "state" | "hold" | "dispatch">;
  /** What the turn under way goes on getting, where the next one will get something else. */
  #thisTurn?: Effective;
  /** Whether an agent that is still there has said what it runs on. */
  #isReported = false;
  /** The mode of an agent that was started ahead of the first prompt. It is not kept, as nobody has chosen it. */
  #startedIn?: PermissionMode;
  /** Set while its mode comes from an earlier run or from a terminal. Aborts once a mode is chosen here. */
  #inherited?: AbortController;

  constructor(
    services: Needs,
    log: EventLog,
    memory: SessionMemory,
    life: Pick<Coordinator, "state" | "hold" | "dispatch">,
  ) {
    this.#services = services;
    this.#log = log;
    this.#memory = memory;
    this.#life = life;
    if (memory.values.permissionMode === "bypassPermissions") this.#inherited = new AbortController();
  }

  /** Whether it would bypass its checks without anyone having chosen that since it was loaded. */
  get inheritsBypass(): boolean {
    return this.#inherited !== undefined && this.#memory.values.permissionMode === "bypassPermissions";
  }

  /** Aborts when a choice replaces the inherited mode. */
  get modeChosen(): AbortSignal {
    return this.#inherited?.signal ?? AbortSignal.abort();
  }

  /** The mode that a new process is asked for; nothing leaves it to the harness. */
  get askedMode(): PermissionMode | undefined {
    const { values, hasBegun } = this.#memory;
    return values.permissionMode ?? (!hasBegun && this.#services.settings.values.permissionMode || undefined);
  }

  /** For a session that follows on from another: what was chosen there needs no confirming here. */
  followOn(earlier: SessionSelection): void {
    if (!earlier.inheritsBypass) this.#inherited = undefined;
  }

  /** A thread that has not begun does, until the header chooses. */
  get followsDefault(): boolean {
    const { model, nativeId } = this.#memory.thread;
    return !nativeId && model === undefined;
  }

  /** What the session will keep, chosen or not. */
  get choice(): Choice {
    const { model, modelId, chosenLevel, thinkingLevel, nativeId } = this.#memory.thread;
    if (!nativeId) return this.askedOf(this.#memory.harness);
    return {
      model: model || modelId || "",
      level: chosenLevel ?? (isLevel(thinkingLevel) ? thinkingLevel : undefined),
    };
  }

  /** What a new process of a harness is asked for. */
  askedOf(harness: string): Choice {
    const { model, chosenLevel, nativeId } = this.#memory.values.threads[harness] ?? {};
    return {
      model: model ?? (nativeId ? "" : defaultModel(this.#services.settings.values, harness)),
      level: chosenLevel,
    };
  }

  /** What the catalog says that a model's name stands for. */
  expectedModelId(model: string, harness = this.#memory.harness): string | undefined {
    const { models, cliDefaultModelId } = this.#services.catalogs.of(harness).current;
    const entry = findModel(models, model);
    return model ? entry?.resolvedId : cliDefaultModelId;
  }

  /** Shows the current choices. Until a new thread's agent has reported, the catalog stands in for it. */
  publish(extra: Partial<SessionInfo> = {}): void {
    const { harness, thread, values, hasBegun } = this.#memory;
    const { model } = this.choice;
    const { models, cliDefaultPermissionMode = "default" } = this.#services.catalogs.of(harness).current;
    const permissionMode = values.permissionMode ?? this.#startedIn ?? this.askedMode ?? cliDefaultPermissionMode;
    const [isPlanning, plansWith] = [permissionMode === "plan", models.find(({ id }) => id === model)?.plansWith];
    const runs = isPlanning && plansWith || model;
    // What an agent that has gone reported is of the mode that it was in.
    const isOfOtherMode = plansWith && isPlanning !== (thread.modelId === this.expectedModelId(plansWith));
    const isReported = this.#isReported || thread.nativeId && !isOfOtherMode;
    const { modelId = this.expectedModelId(runs), thinkingLevel } = isReported ? thread : {};
    const next = { modelId, thinkingLevel };
    const now = this.#thisTurn ?? next;
    const { context } = { ...this.#log.view.info, ...extra };
    this.#log.updateInfo({
      harness,
      model,
      chosenLevel: thread.chosenLevel,
      ...now,
      nextTurn: now.modelId === modelId && now.thinkingLevel === thinkingLevel ? undefined : next,
      permissionMode,
      isNew: !hasBegun,
      ...extra,
      context: context && { tokens: context.tokens, window: thread.contextWindow },
    });
  }

  /** @throws {DockError} If a policy bars the model. */
  requireAllowed(model: string | undefined): void {
    const barred = this.#services.catalogs.whyBarred(this.#memory.harness, model);
    if (barred) throw new DockError(barred);
  }

  async setModel(model: string, confirmed = false): Promise<void> {
    this.requireAllowed(model || this.expectedModelId(""));
    const tokens = this.#log.view.info.context?.tokens ?? 0;
    if (!confirmed && tokens > LARGE_CONTEXT_TOKENS) {
      const window = await this.contextWindow(model);
      if (window && tokens > window) throw dockError("contextTooLarge", tokens, window);
    }
    const thread = { model, modelId: this.expectedModelId(model), thinkingLevel: undefined, contextWindow: undefined };
    // The harness's own default is not what a process that was started on another model goes back to.
    const named = model || this.expectedModelId("") || "";
    await this.#change({ model: named }, { thread }, { model: this.choice.model });
    this.#log.updateInfo({ lastTurnUsage: {} });
  }

  async setLevel(level: Level | undefined): Promise<void> {
    const offered = this.levels;
    if (level && offered?.length === 0) throw dockError("harnessHasNoLevels", this.#harnessName);
    const chosenLevel = level && offered ? clampLevel(level, offered) : level;
    const before = { level: this.#memory.thread.chosenLevel ?? null };
    await this.#change({ level: chosenLevel ?? null }, { thread: { chosenLevel, thinkingLevel: undefined } }, before);
  }

  async setPermissionMode(permissionMode: PermissionMode): Promise<void> {
    await this.#change({ permissionMode }, { permissionMode }, { permissionMode: this.#log.view.info.permissionMode });
    this.#inherited?.abort();
    this.#inherited = undefined;
  }

  /** The levels that any of the harness's models has; nothing while its catalog is unknown. */
  get levels(): Level[] | undefined {
    const { models } = this.#services.catalogs.of(this.#memory.harness).current;
    return models.length > 0 ? [...new Set(models.flatMap(({ levels }) => levels))] : undefined;
  }

  /** A model's window, where the harness can tell. */
  async contextWindow(model: string, harness = this.#memory.harness): Promise<number | undefined> {
    const catalog = this.#services.catalogs.of(harness);
    if (this.#services.harnesses.get(harness).probe) {
      return await catalog.withProbe((probe) => probe.contextWindow(model));
    }
    return findModel(catalog.current.models, model || catalog.current.cliDefaultModelId)?.contextWindow;
  }

  /** Once there is an agent, only what it reports is shown. */
  reported({ modelId, thinkingLevel, contextWindow, permissionMode, pinned }: Selection): void {
    this.#isReported = true;
    const known = this.#memory.thread;
    const { process } = this.#life.state;
    // A mode that waits for a restart is not yet the one that the agent reports.
    const awaitsRestart = process.is !== "none" && process.due === "restart";
    const hasOwnMode = this.#memory.hasBegun || this.#memory.values.permissionMode !== undefined;
    this.#startedIn = permissionMode;
    this.#memory.note({
      ...permissionMode && hasOwnMode && !awaitsRestart && { permissionMode },
      thread: {
        modelId,
        thinkingLevel,
        contextWindow: contextWindow ?? (modelId === known.modelId ? known.contextWindow : undefined),
        ...pinned?.model !== undefined && { model: pinned.model },
        ...pinned?.level && { chosenLevel: pinned.level },
      },
    });
    this.publish();
  }

  /** The harness runs the rest of this turn on another model. That shows, and is not kept. */
  switched(modelId: string): void {
    this.#thisTurn = { modelId, thinkingLevel: undefined };
    this.publish();
  }

  agentGone(): void {
    this.#isReported = false;
    this.#startedIn = undefined;
    this.publish();
  }

  turnEnded(): void {
    this.#thisTurn = undefined;
    this.publish();
  }

  /** Where the session went on elsewhere, its last answer there wins. */
  adopt(answer: LastAnswer | undefined): void {
    const memory = this.#memory;
    const own = memory.thread;
    if (!answer || own.knownPrompts?.includes(answer.promptId)) return;
    const seen = { knownPrompts: memory.knowing(answer.promptId), knownUntil: undefined };
    if (answer.at <= (own.knownUntil ?? -1)) return memory.note({ thread: seen });
    const thinkingLevel = answer.level ?? "omit";
    if (answer.permissionMode && answer.permissionMode !== memory.values.permissionMode) {
      this.#inherited ??= new AbortController();
    }
    memory.note({
      ...answer.permissionMode && { permissionMode: answer.permissionMode },
      thread: {
        ...seen,
        model: answer.modelId === own.modelId ? own.model : "",
        modelId: answer.modelId,
        chosenLevel: thinkingLevel === own.thinkingLevel ? own.chosenLevel : answer.level,
        thinkingLevel,
      },
    });
  }

  get #harnessName(): string {
    return this.#services.harnesses.nameOf(this.#memory.harness);
  }

  /** Tells the agent, if there is one, and then keeps the choice. `undo` is for a choice that cannot be kept. */
  #change(patch: SelectionPatch, kept: MemoryPatch, undo: SelectionPatch): Promise<void> {
    return this.#life.hold(async (agent) => {
      const selection = await agent?.select(patch);
      try {
        // A model or a level is a choice of its harness too.
        this.#memory.save({ ...kept, ...kept.thread && { harness: this.#memory.harness } });
      } catch (error) {
        await agent?.select(undo);
        throw error;
      }
      if (agent && this.#life.state.turn.is === "running") this.#keepForThisTurn(patch, selection);
      if (selection === "restart") this.#life.dispatch({ type: "due", due: "restart" });
      if (selection && selection !== "restart") this.reported(selection);
      else this.publish();
    });
  }

  #keepForThisTurn(patch: SelectionPatch, next: Awaited<ReturnType<Agent["select"]>> | undefined): void {
    const { modelId, thinkingLevel } = this.#log.view.info;
    const { switchesMidTurn } = this.#services.harnesses.find(this.#memory.harness)?.capabilities ?? {};
    const isLevelChange = patch.level !== undefined;
    if (!switchesMidTurn || typeof next !== "object" || isLevelChange && !next.isLevelImmediate) {
      this.#thisTurn = { modelId, thinkingLevel };
    } else if (this.#thisTurn) {
      this.#thisTurn = {
        modelId: isLevelChange ? modelId : next.modelId,
        thinkingLevel: next.isLevelImmediate ? next.thinkingLevel : thinkingLevel,
      };
    }
  }
}
