import { isDeepStrictEqual } from "node:util";
import { type Problem, problem } from "../protocol/problem.ts";
import type { Settings, SettingsState } from "../protocol/settings.ts";
import { defaultModel, FIRST_HARNESS } from "../rules/default_settings.ts";
import { mergeLayers } from "../rules/settings_layers.ts";
import type { Services } from "./services.ts";

/** Each choice that a layer can make, as people would name it in the file. */
function choicesIn(settings: Settings): Map<string, unknown> {
  const { harness, subagentModel, subagentThinkingLevel, forceSubagentModel, preferCheapSubagents, fanOutLimit } =
    settings;
  const model = defaultModel(settings, FIRST_HARNESS);
  const single = {
    harness,
    model,
    subagentModel,
    subagentThinkingLevel,
    forceSubagentModel,
    preferCheapSubagents,
    fanOutLimit,
  };
  const models = Object.entries(settings.harnessModels).filter(([id]) => id !== FIRST_HARNESS);
  return new Map<string, unknown>([
    ...Object.entries(single),
    ...models.map(([id, model]) => [`harnessModels.${id}`, model] as const),
    ...settings.agentModelOverrides.toReversed().map(({ name, model, thinkingLevel }) =>
      [`agentModelOverrides.${name}`, [model, thinkingLevel].filter(Boolean).join(" / ")] as const
    ),
  ]);
}

/** The keys in a project's layers that have no effect. */
export function ignoredKeys({ layers }: SettingsState): Problem[] {
  return Object.values(layers).filter(({ ignored }) => ignored.length > 0)
    .map(({ path, ignored }) => problem("settingsIgnored", ignored.join(", "), path));
}

/** What runs otherwise than it would without the project's committed file. */
function changesByProject({ layers, values }: SettingsState): Problem[] {
  const without = choicesIn(mergeLayers({ ...layers, project: { ...layers.project, values: {} } }));
  const changed = [...choicesIn(values)].filter(([name, value]) => value !== (without.get(name) ?? ""));
  const list = changed.map(([name, value]) => `${name}: ${value === "" ? '""' : value}`).join(", ");
  return list ? [problem("projectSettingsApply", list)] : [];
}

/** Tells the pages what a project's settings file does, once for each thing that it comes to say. */
export class ProjectNotices {
  constructor(private readonly host: Pick<Services, "project" | "settings" | "records" | "publish">) {
    host.settings.onChange(() => this.#publish());
    this.#publish();
  }

  get unseen(): Problem[] {
    const { records, project } = this.host;
    const all = this.#all;
    const seen = all.length > 0 && records.get("seenProjectNotices", project, "") || [];
    return all.filter((notice) => !seen.some((each) => isDeepStrictEqual(each, notice)));
  }

  acknowledge(): void {
    this.host.records.putOrReport("seenProjectNotices", this.host.project, "", this.#all);
    this.#publish();
  }

  /** What the user changes here is no news to them. */
  whileEditing(edit: () => void): void {
    const hadNone = this.unseen.length === 0;
    edit();
    if (hadNone && this.unseen.length > 0) this.acknowledge();
  }

  get #all(): Problem[] {
    const { state } = this.host.settings;
    return [...changesByProject(state), ...ignoredKeys(state)];
  }

  #publish(): void {
    this.host.publish({ projectNotices: this.unseen });
  }
}
