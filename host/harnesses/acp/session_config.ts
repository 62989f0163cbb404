import type { SessionConfigOption, SessionModeState } from "@agentclientprotocol/sdk";
import { isLevel, type Level, type ModelEntry, PERMISSION_MODES, type PermissionMode } from "../../protocol/models.ts";
import { type DockError, dockError } from "../../protocol/problem.ts";
import { clampLevel, findModel } from "../../rules/models.ts";
import type { Selection } from "../harness.ts";
import type { Connection } from "./connection.ts";
import type { ModelFacts } from "./profile.ts";

/** What opening a session tells of its settings. `models` and `modes` are the older forms of `configOptions`. */
export interface ConfigReport {
  configOptions?: SessionConfigOption[] | null;
  modes?: SessionModeState | null;
  models?: { currentModelId: string; availableModels: { modelId: string; name: string; description?: string }[] };
}

/** One of the agent's settings, in whichever form it came. */
interface Setting {
  current: string;
  choices: { value: string; name: string; description?: string | null }[];
  /** The method and parameters that change it. */
  change(value: string): [string, object];
}

type Category = "model" | "thought_level" | "mode";

/** The modes that take rights away, which only the agent's own mode of that name can hold it to. */
const RESTRICTING: readonly string[] = ["plan", "dontAsk"] satisfies PermissionMode[];

/** An agent tells a model's levels only while that model is selected. By the agent's own id for the model. */
interface Learned {
  levels: Map<string, Level[]>;
  /** The value that the level had before anyone chose one. */
  defaultLevels: Map<string, string>;
}

/** What one process has told holds for the next, by the agent's name. */
const learned = new Map<string, Learned>();

function levelOf(value: string): Level | undefined {
  const name = value.toLowerCase();
  return name === "none" ? "off" : isLevel(name) ? name : undefined;
}

/** A session's model, level and mode, as the agent last reported them. */
export class SessionConfig {
  #settings: Partial<Record<Category, Setting>> = {};
  readonly #levels: Learned["levels"];
  readonly #defaultLevels: Learned["defaultLevels"];

  constructor(
    private readonly connection: Connection,
    private readonly sessionId: string,
    private readonly describeModel: (id: string) => ModelFacts,
    { models, modes, configOptions }: ConfigReport,
  ) {
    const known = learned.get(connection.program.name) ?? { levels: new Map(), defaultLevels: new Map() };
    learned.set(connection.program.name, known);
    this.#levels = known.levels;
    this.#defaultLevels = known.defaultLevels;
    this.#settings.model = models && {
      current: models.currentModelId,
      choices: models.availableModels.map(({ modelId, ...rest }) => ({ value: modelId, ...rest })),
      change: (modelId) => ["session/set_model", { modelId }],
    };
    this.#settings.mode = modes
      ? {
        current: modes.currentModeId,
        choices: modes.availableModes.map(({ id, name }) => ({ value: id, name })),
        change: (modeId) => ["session/set_mode", { modeId }],
      }
      : undefined;
    this.takeOptions(configOptions ?? []);
  }

  /** The agent's own id for the model. Empty where it tells none. */
  get model(): string {
    return this.#settings.model?.current ?? "";
  }

  get models(): ModelEntry[] {
    const choices = this.#settings.model?.choices ?? [];
    // A provider's name that all of them start with only pushes the version out of a narrow picker.
    const provider = /^[^/]+\//.exec(choices[0]?.name ?? "")?.[0] ?? "";
    const shared = choices.every(({ name }) => name.startsWith(provider)) ? provider.length : 0;
    return choices.map(({ value, name, description }) => ({
      id: value,
      displayName: name.slice(shared),
      description: description ?? undefined,
      ...this.describeModel(value),
      levels: this.#levels.get(value) ?? [],
      defaultLevel: levelOf(this.#defaultLevels.get(value) ?? ""),
    }));
  }

  get selection(): Selection {
    const level = this.#settings.thought_level?.current ?? "default";
    return {
      modelId: this.model ? this.describeModel(this.model).resolvedId : undefined,
      thinkingLevel: level === "default" ? "omit" : levelOf(level),
      entry: findModel(this.models, this.model),
    };
  }

  /** Set while the agent is in a mode of its own that takes rights away. */
  get restriction(): PermissionMode | undefined {
    const mode = this.#settings.mode?.current ?? "";
    return RESTRICTING.includes(mode) ? mode as PermissionMode : undefined;
  }

  takeOptions(options: SessionConfigOption[]): void {
    this.#settings = { ...this.#settings, thought_level: undefined };
    for (const category of ["model", "thought_level", "mode"] as const) {
      const option = options.find((each) => each.category === category);
      if (option?.type !== "select") continue;
      this.#settings[category] = {
        current: option.currentValue,
        choices: option.options.flatMap((each) => "group" in each ? each.options : [each]),
        change: (value) => ["session/set_config_option", { configId: option.id, value }],
      };
    }
    this.#levels.set(
      this.model,
      this.#settings.thought_level?.choices.flatMap(({ value }) => levelOf(value) ?? []) ?? [],
    );
  }

  takeMode(modeId: string): void {
    if (this.#settings.mode) this.#settings.mode.current = modeId;
  }

  /** Notes that the level is the one that the agent gives this model by itself. */
  noteDefaultLevel(): void {
    const level = this.#settings.thought_level?.current;
    if (level) this.#defaultLevels.set(this.model, level);
  }

  /** Selects each model whose levels are not known yet, for as long as is given, and then goes back. */
  async learnLevels(milliseconds: number): Promise<void> {
    const { model } = this;
    const level = this.#settings.thought_level?.current;
    const deadline = Date.now() + milliseconds;
    for (const { id } of this.models) {
      if (!this.#levels.has(id) && Date.now() < deadline) await this.setModel(id);
    }
    await this.setModel(model);
    if (level) await this.#change("thought_level", level);
  }

  /** @throws {DockError} `acpModelRefused`. */
  async setModel(model: string): Promise<void> {
    if (model === this.model || model === this.selection.modelId) return;
    const refuse = (detail: string): DockError =>
      dockError("acpModelRefused", this.connection.program.name, model, detail);
    if (!this.#settings.model) throw refuse("");
    await this.#change("model", findModel(this.models, model)?.id ?? model, refuse);
    this.noteDefaultLevel();
  }

  /** Clamps the level to what the model has. With none, goes back to the model's default. */
  async setLevel(level: Level | undefined): Promise<void> {
    const values = this.#settings.thought_level?.choices.map(({ value }) => value) ?? [];
    const clamped = level && clampLevel(level, this.#levels.get(this.model) ?? []);
    const fallback = this.#defaultLevels.get(this.model) ?? "default";
    const value = values.find((each) => clamped ? levelOf(each) === clamped : each === fallback);
    if (value) await this.#change("thought_level", value);
  }

  /** @throws {DockError} `modeRefused`, if the agent cannot be held to the mode. */
  checkMode(mode: PermissionMode): void {
    if (!RESTRICTING.includes(mode) || this.#settings.mode?.choices.some(({ value }) => value === mode)) return;
    throw dockError("modeRefused", mode, "", this.connection.program.name);
  }

  /**
   * Enters the agent's own mode for one that takes rights away. For any other, leaves it in one where it asks.
   * @throws {DockError} `modeRefused`.
   */
  async setMode(mode: PermissionMode): Promise<void> {
    const refuse = (detail: string): DockError => dockError("modeRefused", mode, detail);
    const values = this.#settings.mode?.choices.map(({ value }) => value) ?? [];
    if (RESTRICTING.includes(mode)) return await this.#change("mode", mode, refuse);
    const isOurs = (value = ""): boolean => PERMISSION_MODES.includes(value as PermissionMode);
    if (!isOurs(this.#settings.mode?.current)) return;
    const asking = values.includes("default") ? "default" : values.find((value) => !isOurs(value));
    if (asking) await this.#change("mode", asking, refuse);
  }

  async #change(category: Category, value: string, refuse?: (detail: string) => DockError): Promise<void> {
    const setting = this.#settings[category];
    if (!setting || setting.current === value) return;
    const [method, params] = setting.change(value);
    const { sessionId, connection } = this;
    const reply = await connection.request<ConfigReport | null>(method, { sessionId, ...params }, refuse);
    setting.current = value;
    if (reply?.configOptions) this.takeOptions(reply.configOptions);
  }
}
