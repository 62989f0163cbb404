import { createHash } from "node:crypto";
import { basename, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { DockError, dockError, type Problem, toProblem } from "../protocol/problem.ts";
import {
  LAYERED_KEYS,
  type LayerState,
  type Settings,
  type SettingsLayer,
  type SettingsState,
} from "../protocol/settings.ts";
import { mergeLayers } from "../rules/settings_layers.ts";
import { LayerFile } from "./layer_file.ts";
import { pollFiles } from "./poll_files.ts";

function projectFiles(dataDir: string, project: string): LayerFile[] {
  const digest = createHash("sha256").update(project.normalize()).digest("hex").slice(0, 12);
  const name = [...basename(project).normalize().replace(/[^\p{L}\p{N}]+/gu, "-")].slice(0, 40).join("");
  return [
    new LayerFile("project", join(project, ".agent-dock", "settings.json")),
    new LayerFile("personal", join(dataDir, "projects", `${name}-${digest}.json`)),
  ];
}

const emptyLayer = (path = ""): LayerState => ({ path, values: {}, ignored: [] });

/** The user's `settings.json` under a project's two layers, all of which people may edit while the host runs. */
export class SettingsFile {
  readonly path: string;
  readonly close: () => void;
  #state: SettingsState;
  readonly #files: LayerFile[];
  readonly #listeners = new Set<(values: Settings, previous: Settings) => void>();

  constructor(dataDir: string, project?: string) {
    this.path = join(dataDir, "settings.json");
    this.#files = [new LayerFile("user", this.path), ...project ? projectFiles(dataDir, project) : []];
    const [user, shared, personal] = this.#files.map(({ path }) => path);
    const layers = { user: emptyLayer(user), project: emptyLayer(shared), personal: emptyLayer(personal) };
    this.#state = { values: mergeLayers(layers), path: this.path, layers };
    this.#reload();
    this.close = pollFiles(this.#files.map(({ path }) => path), () => this.#reload());
  }

  get state(): SettingsState {
    return this.#state;
  }

  /** What is in force. While a file cannot be read, its last values that could. */
  get values(): Settings {
    return this.#state.values;
  }

  /** For what spends money: an unreadable file must not quietly mean other models. */
  requireReadable(): void {
    this.#reload();
    if (this.#state.problem) throw new DockError(this.#state.problem);
  }

  onChange(listener: (values: Settings, previous: Settings) => void): void {
    this.#listeners.add(listener);
  }

  /**
   * Sets keys in one layer, and removes those that are undefined.
   * @throws {DockError} If the layer takes no such key, or its file cannot be read or written; nothing changes then.
   */
  update(patch: Partial<Settings>, layer: SettingsLayer = "user"): void {
    const stray = layer !== "user" && Object.keys(patch).find((key) => !LAYERED_KEYS.some((each) => each === key));
    if (stray) throw dockError("notAProjectSetting", stray);
    try {
      this.#files.find((file) => file.layer === layer)!.write(patch, `${this.path}.lock`);
    } finally {
      this.#reload();
    }
  }

  #reload(): void {
    const previous = this.#state;
    const layers = { ...previous.layers };
    let problem: Problem | undefined;
    for (const file of this.#files) {
      try {
        layers[file.layer] = file.read();
      } catch (error) {
        problem ??= toProblem(error);
      }
    }
    const state = { values: mergeLayers(layers), path: this.path, layers, ...problem && { problem } };
    if (isDeepStrictEqual(previous, state)) return;
    this.#state = state;
    for (const listener of this.#listeners) listener(this.values, previous.values);
  }
}
