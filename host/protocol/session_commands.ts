import * as z from "zod/mini";
import { answerSchema } from "./approvals.ts";
import { returning } from "./command.ts";
import type { Item } from "./items.ts";
import { LEVELS, PERMISSION_MODES, type PreviewRow } from "./models.ts";
import type { Problem } from "./problem.ts";
import { draftSchema, promptSchema } from "./prompt.ts";
import type { SessionEvent, SessionView } from "./session.ts";
import { harnessIdSchema, LAYERED_KEYS, layerSchema, modelIdSchema, settingsSchema } from "./settings.ts";

const sessionId = z.guid();
const session = z.object({ sessionId });
/** The `draftReturns` that the client knew of. What came back to the draft since then is kept, not overwritten. */
const seenReturns = z.optional(z.int());

/** A place in a session's numbered events. The epoch changes when the host loads the session anew. */
const positionSchema = z.object({ epoch: z.string(), seq: z.int() });
export type Position = z.infer<typeof positionSchema>;

/** The whole view or, for a client that is only a little behind, what it missed. */
export type CatchUp = { position: Position } & ({ view: SessionView } | { missed: SessionEvent[] });

export interface RewindPreview {
  /** False where the CLI kept no copies of the files from before that prompt. */
  canRewindFiles: boolean;
  files: string[];
  insertions: number;
  deletions: number;
  /** Those of `files` that did not exist then. Absent where the agent's own copies are used, which do not tell. */
  deleted?: string[];
  /** Such as that another session has changed the same files since. */
  warnings?: Problem[];
  /** The prompt joined a running turn, so the conversation cannot be cut there. */
  joinedTurn?: true;
}

/** The files that kept their changes, such as one that has been hard-linked since. */
export type RewindResult = { notRestored: string[] } | undefined;

export interface MemoryFile {
  path: string;
  /** Absent where it is too large to show, or is no longer readable. */
  text?: string;
}

export const sessionCommands = {
  /** Opens a tab on a new session, or gives an open one that is still untouched. */
  "session.create": returning<{ sessionId: string }>()(z.object({})),
  /**
   * Opens a tab if there is none, and sends this client the session's events from here on. A `lean` client takes
   * `draft_text` events, and gets the attachments of queued prompts without their contents.
   */
  "session.open": returning<CatchUp>()(
    z.object({ sessionId, after: z.optional(positionSchema), lean: z.optional(z.boolean()) }),
  ),
  /** Closes the tab and ends what runs in it. */
  "session.close": returning()(session),
  "session.seen": returning()(session),
  /** Starts the CLI ahead of a prompt. */
  "session.warm": returning()(session),
  /** Accepts the prompt and empties the draft. During a turn it queues. */
  "session.send": returning()(z.object({
    sessionId,
    prompt: promptSchema,
    seenReturns,
    /** Has a card ask first, where a stored session would go on with its checks bypassed. */
    confirmBypass: z.optional(z.boolean()),
  })),
  "session.editQueued": returning()(z.object({ sessionId, promptId: z.uuid(), text: z.string() })),
  "session.withdraw": returning()(z.object({ sessionId, promptId: z.uuid() })),
  /**
   * Makes a queued prompt wait while this client edits it; `text` is the edit so far. It ends with no text, or when the
   * prompt is saved or withdrawn. If the client goes away, a changed prompt returns to the draft with those behind it.
   */
  "session.holdQueued": returning()(z.object({ sessionId, promptId: z.uuid(), text: z.optional(z.string()) })),
  /** Changes the draft's text, and leaves its attachments. */
  "session.saveDraftText": returning()(
    z.object({ sessionId, text: z.string(), author: z.optional(z.string()), seenReturns }),
  ),
  "session.saveDraft": returning()(
    z.object({ sessionId, draft: draftSchema, author: z.optional(z.string()), seenReturns }),
  ),
  /** Stops the turn and returns queued prompts to the draft. Background delegates go on unless `all` is set. */
  "session.stop": returning()(z.object({ sessionId, all: z.optional(z.boolean()) })),
  "session.answer": returning()(z.object({ sessionId, approvalId: z.string(), answer: answerSchema })),
  /** Fails with `contextTooLarge` where the conversation exceeds the model's window, unless `confirmed`. */
  "session.setModel": returning()(z.object({ sessionId, model: modelIdSchema, confirmed: z.optional(z.boolean()) })),
  /**
   * A new session just changes. One that has begun gets a hand-over card, and this returns once that is open. With
   * `resend`, accepting it also sends the last prompt again.
   */
  "session.setHarness": returning()(z.object({ sessionId, harness: harnessIdSchema, resend: z.optional(z.boolean()) })),
  /** The text that the open hand-over card is about. */
  "session.handOverText": returning<string>()(session),
  /** With no level, the model's own default applies. */
  "session.setLevel": returning()(z.object({ sessionId, level: z.optional(z.enum(LEVELS)) })),
  "session.setPermissionMode": returning()(z.object({ sessionId, mode: z.enum(PERMISSION_MODES) })),
  "session.reconnectMcp": returning()(z.object({ sessionId, name: z.string() })),
  /** The instruction files that the session's agent has loaded. It is started if need be. */
  "session.memoryFiles": returning<MemoryFile[]>()(session),
  "session.previewRewind": returning<RewindPreview>()(z.object({ sessionId, promptId: z.guid() })),
  /** Goes back to just before a prompt. Rewinding the conversation puts that prompt into the draft. */
  "session.rewind": returning<RewindResult>()(
    z.object({ sessionId, promptId: z.guid(), conversation: z.boolean(), files: z.boolean() }),
  ),
  /** Opens a copy in a new tab: whole, or up to just before a prompt, which becomes its draft. */
  "session.fork": returning<{ sessionId: string }>()(z.object({ sessionId, promptId: z.optional(z.guid()) })),
  "delegation.stop": returning()(z.object({ sessionId, delegationId: z.string() })),
  "delegation.transcript": returning<Item[]>()(z.object({ sessionId, delegationId: z.string() })),
  /** Writes to the user's file unless another `layer` is named. The keys in `unset` are taken out of that layer. */
  "settings.update": returning()(
    z.partial(z.extend(settingsSchema, { layer: layerSchema, unset: z.array(z.enum(LAYERED_KEYS)) })),
  ),
  /** Ends the notices about the project's file, until it comes to say something else. */
  "settings.acknowledge": returning()(z.object({})),
  "catalog.refresh": returning()(z.object({ harness: z.optional(harnessIdSchema) })),
  /** What each agent type would get in that session (with none, a new one), if the orchestrator asked for `request`. */
  "catalog.preview": returning<PreviewRow[]>()(
    z.object({ sessionId: z.optional(sessionId), request: z.optional(z.object({ model: z.optional(modelIdSchema) })) }),
  ),
};
