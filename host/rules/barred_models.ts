import type { ModelEntry } from "../protocol/models.ts";
import type { DeniedModel } from "../protocol/policy.ts";
import { type Problem, problem } from "../protocol/problem.ts";
import { findModel } from "./models.ts";

/** What a provider, a route, a date or a context window adds to an id, and leaves it the same model. */
const DECORATIONS = [
  /\[\w+\]$/,
  /^.*\//,
  /^([a-z-]+\.)?(anthropic|openai|google)\./,
  /@.*$/,
  /(-v\d+)?:[\w.-]+$|-v\d+$/,
  /-(latest|fast|customtools)(?=-|$)/g,
  /-preview(-\d\d-\d+)?$/,
  /-(\d{8}|\d{4}-\d\d-\d\d)$/,
];

/** A name's words and numbers: `Opus 5.6` and `us.anthropic.claude-opus-5-6-v1:0` both give `opus-5-6`. */
function plain(name: string): string {
  const bare = DECORATIONS.reduce((id, each) => id.replace(each, ""), name.normalize("NFKC").trim().toLowerCase());
  return bare.replace(/[\s._-]+/g, "-").replace(/^claude-/, "");
}

/** Whether an entry of `deniedModels` covers a model. One with no version is an alias, and covers its family. */
export function covers(denied: string, model: string): boolean {
  const [entry, id] = [plain(denied), plain(model)];
  if (!/\d/.test(entry)) return `-${id}-`.includes(`-${entry}-`) || model.toLowerCase().startsWith(`${entry}-`);
  // As in Claude Code, which would otherwise swap a model that we allow, `claude-opus-5` covers 5.5 too.
  return id === entry || /^(opus|sonnet|haiku|fable)-\d+$/.test(entry) && id.startsWith(`${entry}-`);
}

/** Why a model may not be used, under the name given or under what `models` says that name stands for. */
export function whyBarred(
  denied: readonly DeniedModel[],
  model: string | undefined,
  models: readonly ModelEntry[] = [],
): Problem | undefined {
  if (!model || denied.length === 0) return undefined;
  const entry = findModel(models, model) ?? findModel(models, model.replace(/\[\w+\]$/, ""));
  const names = [model, ...entry?.resolvedId ? [entry.resolvedId] : []];
  const rule = denied.find((each) => names.some((name) => covers(each.model, name)));
  if (!rule) return undefined;
  return problem(rule.owner === "project" ? "barredByProject" : "barredByAdministrator", model, rule.path, rule.reason);
}

/** The same models, each barred one with the reason. */
export function markBarred(models: ModelEntry[], denied: readonly DeniedModel[]): ModelEntry[] {
  return models.map((model) => {
    const barred = whyBarred(denied, model.id, [model]);
    return barred ? { ...model, barred } : model;
  });
}
