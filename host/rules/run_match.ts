import type { RunConfig } from "../protocol/children.ts";
import { BUILT_IN, isLevel, type Level, LEVELS, type ThinkingLevel } from "../protocol/models.ts";
import { type RunChoices, withSessionModel } from "./run_choices.ts";

/** What a tool call asks for. An absent or empty field inherits. */
export interface RunWish {
  harness?: RunConfig["harness"] | "";
  modelId?: string;
  mode?: RunConfig["mode"] | "";
  remote?: string;
  worktree?: boolean;
}

export type RunField = "harness" | "place" | "model" | "worktree";

/** Fills a call's empty fields from the active config. A model is never inherited from another harness. */
export function resolveWish(
  wish: RunWish,
  active: RunConfig | undefined,
  choices: Pick<RunChoices, "sessionModel" | "remotes">,
): RunConfig {
  const harness = wish.harness || active?.harness || BUILT_IN;
  const mode = wish.mode || (wish.remote ? "remote" : active?.mode ?? "local");
  const onlyRemote = choices.remotes.length === 1 ? choices.remotes[0] : undefined;
  const remote = mode === "remote" ? wish.remote || active?.remote || onlyRemote : undefined;
  const worktree = wish.worktree ?? (mode === "local" && active?.worktree);
  const modelId = wish.modelId || (harness === active?.harness ? active.modelId : "");
  return withSessionModel(
    { harness, modelId, mode, ...(remote ? { remote } : {}), ...(worktree ? { worktree } : {}) },
    choices,
  );
}

/** Where a config departs from the approved one. Adding a worktree only takes rights away, so it is no departure. */
export function differences(approved: RunConfig, config: RunConfig): RunField[] {
  const departs: Record<RunField, boolean> = {
    harness: config.harness !== approved.harness,
    place: config.mode !== approved.mode || (config.mode === "remote" && config.remote !== approved.remote),
    model: config.modelId !== approved.modelId,
    worktree: Boolean(approved.worktree) && !config.worktree,
  };
  return (Object.keys(departs) as RunField[]).filter((field) => departs[field]);
}

/** A parent with no level counts as `off`. */
export function isAboveParent(requested: Level, parent: ThinkingLevel | undefined): boolean {
  return LEVELS.indexOf(requested) > LEVELS.indexOf(isLevel(parent) ? parent : "off");
}
