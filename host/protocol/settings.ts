import * as z from "zod/mini";
import { LIMITS } from "./limits.ts";
import { LEVELS, PERMISSION_MODES } from "./models.ts";
import type { Problem } from "./problem.ts";

export const modelIdSchema = z.string().check(z.trim(), z.maxLength(LIMITS.modelIdCharacters), z.regex(/^\P{Cc}*$/u));

/** One of `words`, in any letter case. */
function word<const Word extends string>(words: readonly Word[]): z.ZodMiniType<Word> {
  const known = (text: string): string =>
    words.find((each) => each.toLowerCase() === text.trim().toLowerCase()) ?? text;
  return z.pipe(z.pipe(z.string(), z.transform(known)), z.enum(words));
}

const optionalLevel = word(["", ...LEVELS]);

export const harnessIdSchema = z.string().check(z.trim(), z.toLowerCase(), z.regex(/^[a-z0-9][\w.-]{0,63}$/));

/** A program that speaks ACP on its stdio. */
export const acpAgentSchema = z.looseObject({
  id: harnessIdSchema,
  name: z.optional(z.string().check(z.trim())),
  command: z.string().check(z.trim(), z.minLength(1)),
  args: z.optional(z.array(z.string())),
  env: z.optional(z.record(z.string(), z.string())),
});
export type AcpAgent = z.infer<typeof acpAgentSchema>;

const rate = z.number().check(z.minimum(0));

/** US dollars for a million tokens. Without a price of their own, cached tokens cost as much as other input. */
const priceSchema = z.strictObject({
  input: rate,
  output: rate,
  cacheRead: z.optional(rate),
  cacheWrite: z.optional(rate),
});

export const BUDGET_KEYS = ["sessionUsd", "dayUsd", "delegateUsd"] as const;
export type BudgetKey = (typeof BUDGET_KEYS)[number];

const budget = z.nullish(z.number().check(z.minimum(0)));
/** US dollars. One that is absent is off. A misspelt key is refused, since it would quietly set no limit. */
export const budgetsSchema = z.strictObject({ sessionUsd: budget, dayUsd: budget, delegateUsd: budget });

export const settingsSchema = z.object({
  /** For new sessions. */
  harness: harnessIdSchema,
  /** The default model on Claude Code. */
  model: modelIdSchema,
  /** The default models on the other harnesses. */
  harnessModels: z.record(harnessIdSchema, modelIdSchema),
  /** For new sessions; empty leaves it to the harness. */
  permissionMode: word(["", ...PERMISSION_MODES]),
  acpAgents: z.array(acpAgentSchema),
  subagentModel: modelIdSchema,
  subagentThinkingLevel: optionalLevel,
  forceSubagentModel: z.boolean(),
  agentModelOverrides: z.array(
    z.looseObject({ name: z.string().check(z.trim()), model: modelIdSchema, thinkingLevel: z.optional(optionalLevel) }),
  ),
  preferCheapSubagents: z.boolean(),
  /** Ask before more than this many delegates for one prompt; 0 never asks. */
  fanOutLimit: z.int().check(z.minimum(0)),
  /** By the id that the API gets. They win over every other source of a cost. */
  prices: z.record(modelIdSchema, priceSchema),
  localCodexModels: z.boolean(),
  remotes: z.array(z.looseObject({ name: z.string(), destination: z.string(), folder: z.string() })),
  budgets: budgetsSchema,
  language: word(["auto", "en", "ja"]),
  theme: word(["auto", "dark", "light"]),
  sendKey: word(["enter", "ctrlEnter"]),
  notifications: z.boolean(),
  /** An idle session gives up its CLI process after this long. */
  idleSeconds: z.number().check(z.positive(), z.maximum(86_400)),
  claudePath: z.string(),
  codexPath: z.string(),
  geminiPath: z.string(),
  /** The program and arguments that open a file link, with `{file}` and `{line}` filled in. */
  editorCommand: z.string(),
});

export type Settings = z.infer<typeof settingsSchema>;
export type ModelOverride = Settings["agentModelOverrides"][number];
export type Remote = Settings["remotes"][number];

/** The user's file, the project's committed one, and the user's own for this project. */
export const layerSchema = z.enum(["user", "project", "personal"]);
export type SettingsLayer = z.infer<typeof layerSchema>;

/** All that a project's two layers can set. None names a program, so a cloned repository can run none. */
export const LAYERED_KEYS = [
  "harness",
  "model",
  "harnessModels",
  "subagentModel",
  "subagentThinkingLevel",
  "forceSubagentModel",
  "agentModelOverrides",
  "preferCheapSubagents",
  "fanOutLimit",
] as const;
export type LayeredKey = (typeof LAYERED_KEYS)[number];

export interface LayerState {
  path: string;
  /** Only what its file sets. */
  values: Partial<Settings>;
  /** The keys in its file that this layer cannot set. */
  ignored: string[];
}

export interface SettingsState {
  /** What is in force. */
  values: Settings;
  /** The user's file. */
  path: string;
  layers: Record<SettingsLayer, LayerState>;
  /** Why one of the files cannot be read. Nothing is saved to that one. */
  problem?: Problem;
}
