import { type Candidate, isLevel, type Level, type ModelEntry, type ModelSource } from "../../protocol/models.ts";
import { type Problem, problem } from "../../protocol/problem.ts";
import type { Settings } from "../../protocol/settings.ts";
import { isSameType } from "../../rules/models.ts";
import type { Environment } from "../../store/place.ts";
import { FORCE_VARIABLE, isForced, MODEL_VARIABLE, subagentModelValue } from "./subagent_env.ts";

/** What the Agent tool's `model` and `effort` accept. The CLI does not report these, and any other value fails the launch. */
export const HOOK_MODELS = ["sonnet", "opus", "haiku", "fable"];
export const HOOK_LEVELS: Level[] = ["low", "medium", "high", "xhigh", "max"];

export interface AgentDefinition {
  model?: string;
  level?: Level | "omit";
  /** False for Claude Code's own types, whose `inherit` is nobody's choice. */
  custom: boolean;
  /** Says that other files define the same name. */
  clash?: Problem;
}

/** All that bears on one launch. */
export interface SubagentCase {
  settings: Settings;
  models: ModelEntry[];
  type: string;
  definition?: AgentDefinition;
  /** What the orchestrator asked for. */
  request: { model?: string; level?: Level };
  parent: { modelId?: string };
  /** The user's own environment, with their Claude Code settings' `env` over it. */
  usersEnv: Environment;
  /** False for a launch that the Agent hook never sees, such as a forked skill's or a workflow's. */
  hooked: boolean;
  /** A model that the user picked on the fan-out card. */
  picked?: string;
  whyBarred?(model: string): Problem | undefined;
}

export interface SubagentChoice {
  source: ModelSource;
  /** An alias or id; absent for the parent's own model. */
  model?: string;
  /** Absent where the CLI's default applies: the parent's level on the same model, else that model's own. */
  level?: Level | "omit";
  candidates: Candidate[];
  /** What the Agent hook writes into the call. */
  rewrite: { model?: string; effort?: Level };
  orchestratorMayChoose: boolean;
  /** The model that the user's settings ask for, whether or not they get it. */
  wanted?: string;
  /** Why the model is not the one that the settings ask for, and why the level is not. */
  warning?: Problem;
  levelWarning?: Problem;
}

interface Contender {
  source: ModelSource;
  model?: string;
  applies: boolean;
  note?: Problem;
  /** Whether it takes the hook to deliver it. */
  viaHook?: boolean;
  isBarred?: boolean;
}

const isOn = (value = ""): boolean => /^(1|true|yes|on)$/i.test(value);
export const inFamily = (modelId: string | undefined, alias: string): boolean =>
  HOOK_MODELS.includes(alias) && (modelId?.includes(`-${alias}`) ?? false);
const hookLevel = (level: string | undefined): Level | undefined =>
  !isLevel(level) ? undefined : HOOK_LEVELS.includes(level) ? level : HOOK_LEVELS[0];

function byHook(source: ModelSource, model: string, hooked: boolean): Contender {
  const alias = HOOK_MODELS.find((each) => each === model.toLowerCase());
  if (!alias) return { source, model, applies: false, note: problem("hookRejectsModel", model) };
  if (!hooked) return { source, model: alias, applies: false, note: problem("launchNotSteered", alias) };
  return { source, model: alias, applies: true, viaHook: true };
}

/** Everyone with a say, strongest first. */
function contenders(launch: SubagentCase, rowModel: string | undefined): Contender[] {
  const { settings, definition, request, parent, usersEnv, hooked, picked } = launch;
  const ours = subagentModelValue(settings.subagentModel, launch.models);
  const forced = isForced(settings);
  // Our variable hides the user's own.
  const theirs = ours ? undefined : usersEnv[MODEL_VARIABLE];
  const theyForce = !ours && isOn(usersEnv[FORCE_VARIABLE]);
  const builtInInherits = definition?.model === "inherit" && !definition.custom;
  const fileModel = builtInInherits ? undefined : definition?.model;
  const exploreModel = builtInInherits && launch.type === "Explore" && inFamily(parent.modelId, "fable") ? "opus" : "";

  const asks = (source: ModelSource, model?: string, note?: Problem): Contender =>
    model ? { source, model, applies: true, note } : { source, applies: false };
  const fallback = forced ? "" : ours;
  const list: (Contender | false)[] = [
    launch.type === "fork" && { source: "fork", model: parent.modelId, applies: true },
    asks("force", forced ? ours : undefined),
    theyForce && asks("environment", theirs || exploreModel || "inherit", problem("setByVariable", FORCE_VARIABLE)),
    !!picked && byHook("fanOut", picked, hooked),
    rowModel ? byHook("row", rowModel, hooked) : asks("row"),
    asks("request", request.model),
    { ...asks("agentFile", fileModel), note: definition?.clash },
    fallback && builtInInherits ? byHook("subagentModel", fallback, hooked) : asks("subagentModel", fallback),
    !!theirs && !theyForce && {
      source: "environment",
      model: theirs,
      applies: !builtInInherits,
      note: problem(builtInInherits ? "variableIgnored" : "setByVariable", MODEL_VARIABLE),
    },
    !!exploreModel && asks("harness", exploreModel, problem("exploreDefault")),
    { source: "parent", model: parent.modelId, applies: true },
  ];
  return list.filter((each) => each !== false);
}

/** The hook can leave a barred model out. Where the CLI would take one by itself, the parent's runs instead. */
function withoutBarred(all: Contender[], { whyBarred }: SubagentCase): Contender[] {
  let state: "open" | "decided" | "inherits" = "open";
  return all.map((each) => {
    if (!each.applies || state === "decided" || each.source === "parent" || each.source === "fork") {
      if (each.applies) state = "decided";
      return each;
    }
    if (state === "inherits") return { ...each, applies: false };
    const barred = whyBarred?.(each.model!);
    if (!barred || !each.viaHook) state = barred ? "inherits" : "decided";
    if (!barred) return each;
    const isSwapped = !each.viaHook && each.source !== "request";
    return {
      ...each,
      applies: false,
      isBarred: true,
      note: isSwapped ? problem("barredReplaced", each.model!) : barred,
    };
  });
}

/** Who runs on what. The launch and the preview both ask this, so they cannot disagree. */
export function chooseSubagent(launch: SubagentCase): SubagentChoice {
  const { settings, request, definition, parent } = launch;
  const row = settings.agentModelOverrides.find(({ name }) => isSameType(name, launch.type));
  const all = withoutBarred(contenders(launch, row?.model), launch);
  const winnerAt = all.findIndex(({ applies }) => applies);
  const winner = all[winnerAt]!;
  const { source } = winner;
  const isFork = source === "fork";

  // In a call or a definition, though not in the variable, an alias of the parent's family means the parent's model.
  const followsFamily = winner.viaHook || source === "request" || source === "agentFile";
  const inherits = isFork || source === "parent" || winner.model === "inherit" ||
    followsFamily && inFamily(parent.modelId, winner.model ?? "");

  const theirLevel = request.level ?? definition?.level;
  const wantedLevel = isFork ? undefined : hookLevel(
    source === "force" ? settings.subagentThinkingLevel : row?.thinkingLevel ||
      (source === "subagentModel" && !theirLevel ? settings.subagentThinkingLevel : undefined),
  );
  const ourLevel = launch.hooked ? wantedLevel : undefined;
  const lostLevel = launch.hooked ? undefined : chooseSubagent({ ...launch, hooked: true }).rewrite.effort;

  // Left alone, the CLI would step down to an older model of the barred one's family.
  const parentAlias = HOOK_MODELS.find((alias) => inFamily(parent.modelId, alias));
  const hookModel = winner.viaHook
    ? winner.model
    : source === "parent" && all.some((each) => each.isBarred) && parentAlias;

  const ours = all.filter((each) => each.model && ["force", "row", "subagentModel"].includes(each.source));
  const passedOver = all.find(({ isBarred }) => isBarred) ??
    ours.find((each) => isFork || all.indexOf(each) < winnerAt);
  const wanted = (passedOver ?? ours.find((each) => each === winner))?.model;
  return {
    source,
    model: inherits ? undefined : winner.model,
    level: isFork ? undefined : ourLevel ?? theirLevel,
    candidates: all.map(({ source, model, note }, index) => ({ source, model, won: index === winnerAt, note })),
    rewrite: { ...hookModel && { model: hookModel }, ...ourLevel && { effort: ourLevel } },
    orchestratorMayChoose: winnerAt >= all.findIndex((each) => each.source === "request"),
    wanted: inherits ? undefined : wanted,
    warning: passedOver && (isFork ? problem("forkKeepsParentModel", passedOver.model!) : passedOver.note),
    levelWarning: lostLevel && problem("launchNotSteered", lostLevel),
  };
}
