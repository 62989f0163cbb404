import * as z from "zod/mini";
import { LIMITS } from "./limits.ts";
import { LEVELS } from "./models.ts";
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

export const settingsSchema = z.object({
  /** For new sessions. */
  harness: harnessIdSchema,
  /** The default model on Claude Code. */
  model: modelIdSchema,
  /** The default models on the other harnesses. */
  harnessModels: z.record(harnessIdSchema, modelIdSchema),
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

export interface SettingsState {
  values: Settings;
  path: string;
  /** Why the file cannot be read. While this is set, nothing is saved. */
  problem?: Problem;
}
