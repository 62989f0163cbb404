import * as z from "zod/mini";
import { returning } from "./command.ts";
import type { Catalog, HarnessId } from "./models.ts";
import type { Problem } from "./problem.ts";
import { acpAgentSchema, harnessIdSchema } from "./settings.ts";

/** What a harness can do. The panel asks this, never which harness it is. Levels go by each model's catalog entry. */
export interface Capabilities {
  rewind?: true;
  rewindFiles?: true;
  fork?: true;
  /** A running turn can take a further prompt. */
  steer?: true;
  /** Its subagents follow the subagent settings, and can be previewed. */
  subagentSettings?: true;
  /** Its models think as its own config says: it neither takes a level nor tells one. */
  hidesLevels?: true;
  /** It takes model ids beyond its catalog. */
  anyModelId?: true;
  /** A model chosen during a turn runs from that turn's next request, not only from the next turn. */
  switchesMidTurn?: true;
  /** A switch of model makes a paid request, which compacts the conversation on the old one. */
  switchCostsRequest?: true;
  /** Its own config can hold deny rules, which its agents tell. */
  denyRules?: true;
  /** The reason typed on a Deny reaches the model. */
  denyReason?: true;
  /** It does nothing unasked that the permission mode would ask about. Only such a harness can run children. */
  holdsModes?: true;
  /** A session can be given further folders to work in. */
  addFolders?: true;
  /** Its agents tell which instruction files they have loaded. */
  memoryFiles?: true;
  /** Its sessions can go on in a terminal. */
  terminal?: true;
  /** On this machine, its children take a model only with the setting `localCodexModels`. */
  localModelsOptIn?: true;
}

export interface HarnessEntry {
  id: HarnessId;
  displayName: string;
  enabled: boolean;
  /** Why it is disabled. */
  reason?: Problem;
  /** What the panel calls the agent, as in "Ask Claude". */
  agentName?: string;
  capabilities?: Capabilities;
}

export interface HarnessesState {
  /** What a session can run on, in the picker's order. */
  entries: HarnessEntry[];
  /** A catalog is absent until it has been asked for, or was cached. */
  catalogs: Partial<Record<HarnessId, Catalog>>;
}

/** Asked before a conversation goes to another harness. */
export interface HandOverRequest {
  kind: "handOver";
  from: { harness: HarnessId; name: string; modelId?: string };
  /** `vendor` is absent where only the agent's own config knows. */
  to: { harness: HarnessId; name: string; vendor?: string; modelId?: string };
  /** Whether that harness has a thread of this session already, and gets only what it missed. */
  isReturn: boolean;
  /** An estimate for the text, which `session.handOverText` gives. */
  tokens: number;
  /** What is left out to keep it within half of the model's window. */
  leftOut: { toolOutputs: number; turns: number };
  /** Deny rules that the harness cannot be held to. */
  droppedRules: string[];
  /** Set where the harness decides by its own config what it asks about. */
  mayActUnasked?: true;
  /** Set where the turn or delegates that are running now will be stopped. */
  stopsWork?: true;
  /** The prompt that will be sent again. */
  resends?: string;
}

export const harnessCommands = {
  /** Looks again at what is installed and allowed, and publishes the named harness's catalog unless it is fresh. */
  "harness.inspect": returning()(z.object({ harness: z.optional(harnessIdSchema) })),
  /** Starts an ACP agent, saved or not, and says what it reports. It calls no model. */
  "harness.test": returning<{ version?: string; modelCount: number }>()(acpAgentSchema),
};
