import { isLevel, type Level, type ModelEntry, type ThinkingLevel } from "../../protocol/models.ts";
import { clampLevel } from "../../rules/models.ts";
import type { Config, Model } from "./generated.ts";

/** The catalog entry for Codex's own default, whatever the user's config says. Never sent as a name. */
export const CODEX_DEFAULT = "default";

/** A level outside our scale stays unknown. */
export function thinkingLevelOf(effort: string | null | undefined): ThinkingLevel | undefined {
  if (!effort) return "omit";
  return effort === "none" ? "off" : isLevel(effort) ? effort : undefined;
}

/** Codex's models, and what the user's config makes of a choice that is left open. Codex checks no choice itself. */
export class Models {
  constructor(
    private readonly list: Model[],
    private readonly config: Config,
    /** Context windows by model id, as far as they are known. */
    readonly windows: Map<string, number>,
  ) {}

  /** The id that the API gets for a picker's value. */
  idOf(choice: string): string {
    const own = this.list.find(({ isDefault }) => isDefault)?.id ?? "";
    return choice === CODEX_DEFAULT ? own : choice || this.config.model || own;
  }

  entry(modelId: string): ModelEntry | undefined {
    const model = this.list.find(({ id }) => id === modelId);
    if (!model) return undefined;
    const { id, displayName, description } = model;
    const levels = model.supportedReasoningEfforts.map(({ reasoningEffort }) => reasoningEffort).filter(isLevel);
    const level = this.effort(id);
    const contextWindow = this.windows.get(id);
    return {
      id,
      displayName,
      description,
      levels,
      ...contextWindow && { contextWindow },
      ...isLevel(level) && { defaultLevel: level },
    };
  }

  entries({ withCodexDefault = false } = {}): ModelEntry[] {
    const offered = this.list.filter(({ hidden }) => !hidden).map(({ id }) => this.entry(id)!);
    const own = withCodexDefault && this.entry(this.idOf(CODEX_DEFAULT));
    if (!own) return offered;
    return [
      { ...own, id: CODEX_DEFAULT, displayName: `Codex default (${own.displayName})`, resolvedId: own.id },
      ...offered,
    ];
  }

  /** The effort to send for a level, or for none: the configured one then, else the model's own. */
  effort(modelId: string, level?: Level): string | undefined {
    const model = this.list.find(({ id }) => id === modelId);
    const wanted = level ?? this.config.model_reasoning_effort ?? model?.defaultReasoningEffort;
    const offered = model?.supportedReasoningEfforts.map(({ reasoningEffort }) => reasoningEffort).filter(isLevel);
    const effort = isLevel(wanted) && offered?.length ? clampLevel(wanted, offered) : wanted;
    return effort === "off" ? "none" : effort;
  }
}
