import pLimit from "p-limit";
import { isLevel, type ModelEntry, type PermissionMode } from "../../protocol/models.ts";
import { dockError, toProblem } from "../../protocol/problem.ts";
import { findModel } from "../../rules/models.ts";
import type { Choice, OpenOptions, Selection, SelectionPatch } from "../harness.ts";
import { apiModelId, type AppliedSettings, type ClaudeCli, selectionOf } from "./claude_cli.ts";
import { effortOf } from "./spawn_options.ts";
import { inFamily } from "./subagent_choice.ts";

type RanOn = NonNullable<OpenOptions["resume"]>["ranOn"];

const detailOf = (error: unknown): string => toProblem(error).args.join(" ");

/**
 * The exact model to go back to where a resumed CLI would use another. An alias comes to name another model through a
 * variable or an update. Nothing where the CLI has not confirmed the id, or where the mode decides it.
 */
function exactModel(model: string, { modelId, thinkingLevel }: RanOn, mode?: PermissionMode): string | undefined {
  if (!model || !modelId) return modelId;
  const [, alias = "", window = ""] = /^(\w+)(\[\w+\])?$/.exec(model.toLowerCase()) ?? [];
  const isConfirmed = thinkingLevel !== undefined && mode !== "plan";
  return isConfirmed && inFamily(modelId, alias) ? modelId + window : undefined;
}

/** On the models after version 5.0 the CLI ends a turn on the level that it began with. It does not report that. */
function keepsLevelForTurn(modelId = ""): boolean {
  const [, major, minor = 0] = /claude-[a-z]+-(\d+)(?:-(\d{1,2})(?!\d))?/.exec(modelId) ?? [];
  return Number(`${major}.${minor}`) > 5;
}

/** One CLI's model, level and mode: set as they were chosen, read back, and put back where the CLI leaves them. */
export class AgentSelection {
  current: Selection = {};
  readonly #cli: ClaudeCli;
  readonly #models: ModelEntry[];
  readonly #oneAtATime = pLimit(1);
  #mode?: PermissionMode;
  /** The name under which its model was chosen; empty where the CLI decided. */
  #chosen = "";
  /** The CLI's own words for its model and level, when they were last as they should be. */
  #applied!: AppliedSettings["applied"];

  constructor(cli: ClaudeCli, models: ModelEntry[]) {
    this.#cli = cli;
    this.#models = models;
    this.#mode = cli.start.current_permission_mode;
  }

  /**
   * Before the first request. On a resume the environment, the user's settings or the last turn may have had their say.
   * @throws {DockError} If Claude Code's settings bar the model, for which it would run another without a word.
   */
  async start({ model, level }: Choice, ranOn?: RanOn): Promise<void> {
    const { query } = this.#cli;
    const pinned: Partial<Choice> = {};
    this.#chosen = model;
    // Unlike `setModel`, a flag setting makes no model call.
    if (ranOn && model) await query.applyFlagSettings({ model });
    let settings = await this.#read();
    const exact = ranOn && exactModel(model, ranOn, this.#mode);
    if (exact && ranOn.modelId !== this.current.modelId) {
      await query.applyFlagSettings({ model: this.#chosen = exact });
      if (model) pinned.model = exact;
      settings = await this.#read();
    }
    if (!level && isLevel(ranOn?.thinkingLevel) && ranOn.thinkingLevel !== this.current.thinkingLevel) {
      await query.applyFlagSettings({ effortLevel: effortOf(pinned.level = ranOn.thinkingLevel) });
      await this.#read();
    }
    if (settings.effective.availableModels && !this.#runsChosen) throw this.#barred(this.#chosen);
    this.current = { ...this.current, pinned };
  }

  select({ model, level, permissionMode }: SelectionPatch): Promise<Selection | "restart"> {
    return this.#oneAtATime(async () => {
      const { query } = this.#cli;
      // The CLI takes this mode only from its command line.
      if (permissionMode === "bypassPermissions") return this.#mode === permissionMode ? this.current : "restart";
      if (model !== undefined) {
        // A person's switch: the CLI tries a full id against the API first, and runs its model-switch hooks.
        await query.setModel(model || undefined).catch((error) => {
          throw error.errorCode === "restricted_by_org"
            ? this.#barred(model)
            : dockError("modelRefused", model, detailOf(error));
        });
        this.#chosen = model;
      }
      if (level !== undefined) await query.applyFlagSettings({ effortLevel: effortOf(level) ?? null });
      if (permissionMode) {
        await query.setPermissionMode(permissionMode).catch((error) => {
          throw dockError("modeRefused", permissionMode, detailOf(error));
        });
        this.#mode = permissionMode;
      }
      if (model === undefined) await this.#putModelBack();
      const before = this.current.modelId;
      await this.#read();
      return { ...this.current, isLevelImmediate: ![before, this.current.modelId].every(keepsLevelForTurn) };
    });
  }

  /** The CLI changes the mode too, as when a plan is approved. The alias `opusplan` then names another model. */
  modeReported(mode: PermissionMode): Promise<Selection | undefined> {
    return this.#oneAtATime(async () => {
      if (mode === this.#mode) return undefined;
      this.#mode = mode;
      const applied = this.#applied;
      await this.#read();
      // A switch that the CLI has made by itself meanwhile is still to be undone.
      this.#applied = applied;
      return this.current;
    });
  }

  /** After a command of the CLI's own that the user typed. A model that it has set is the session's from now on. */
  takeOver(): Promise<Selection> {
    return this.#oneAtATime(async () => {
      const before = this.#applied.model;
      const { applied: { model } } = await this.#read();
      if (model === before) return this.current;
      this.#chosen = model;
      return { ...this.current, pinned: { model } };
    });
  }

  /**
   * Undoes a switch that the CLI has made by itself, and gives the selection if the level has changed.
   * @throws {DockError} If the CLI's settings have come to bar the model.
   */
  verify(): Promise<Selection | undefined> {
    return this.#oneAtATime(async () => {
      // The CLI answers first and reads its settings files after, so an edit shows only in the second answer.
      await this.#cli.settings();
      const { effort } = await this.#putModelBack();
      if (effort === this.#applied.effort) return undefined;
      await this.#read();
      return this.current;
    });
  }

  get #runsChosen(): boolean {
    const chosen = apiModelId(this.#chosen).toLowerCase();
    const { modelId = "" } = this.current;
    // The CLI lists only what its settings allow.
    return ["", "default", modelId.toLowerCase()].includes(chosen) || inFamily(modelId, chosen) ||
      findModel(this.#models, this.#chosen) !== undefined;
  }

  #barred(model: string): Error {
    return dockError("modelNotAvailable", model, this.#models.map(({ id }) => id).join(", "));
  }

  async #putModelBack(): Promise<AppliedSettings["applied"]> {
    const own = this.#applied.model;
    const { applied } = await this.#cli.settings();
    if (applied.model === own) return applied;
    for (const model of new Set([this.#chosen || own, own])) {
      await this.#cli.query.applyFlagSettings({ model });
      const { applied } = await this.#cli.settings();
      if (applied.model === own) return applied;
    }
    throw this.#barred(this.#chosen || own);
  }

  async #read(): Promise<AppliedSettings> {
    const settings = await this.#cli.settings();
    // This also makes the CLI build its tools, which `startingSubagentEnv` relies on.
    const context = await this.#cli.query.getContextUsage({ detail: "summary" }).catch(() => undefined);
    // Only the context report knows which of its two models `opusplan` stands for in the current mode.
    const effective = selectionOf({
      ...settings,
      applied: { ...settings.applied, ...context && { model: context.model } },
    });
    this.#applied = settings.applied;
    this.current = {
      ...effective,
      entry: findModel(this.#models, effective.modelId),
      contextWindow: context?.rawMaxTokens,
      permissionMode: this.#mode,
    };
    return settings;
  }
}
