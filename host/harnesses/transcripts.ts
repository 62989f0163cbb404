import type { Delegation } from "../protocol/delegation.ts";
import type { Item, Page } from "../protocol/items.ts";
import type { Level, PermissionMode } from "../protocol/models.ts";
import type { Problem } from "../protocol/problem.ts";
import type { Draft } from "../protocol/prompt.ts";
import type { ConversationEvent } from "../protocol/session.ts";
import type { Place } from "./process/program.ts";

/** A harness's own store of conversations. `place.cwd` is the project's folder. Nothing here calls a model. */
export interface Transcripts {
  /** Whether a stored item has the id that it had live. Where not, the host keeps its own copy of what it showed. */
  keepsItemIds: boolean;
  /** Cheap, and in no order. Some may turn out not to be the project's, which their `label` tells. */
  list(place: Place): Transcript[];
  /** One of the project's conversations. */
  find(place: Place, nativeId: string): Transcript | undefined;
  /** Why the harness could not store a turn now, where it would go on without a word. */
  whyUnwritable?(place: Place, nativeId?: string): Problem | undefined;
  /** The processes that have the conversation open. */
  holders?(place: Place, nativeId: string): { pid: number; idle: boolean }[];
  /** The arguments that resume a conversation in a terminal, and the variables that find its store. */
  resumeInTerminal(place: Place, nativeId: string): { args: string[]; env: Record<string, string> };
}

/** What a list of sessions shows. */
export interface Label {
  /** Empty where there is no prompt yet. */
  title: string;
  /** When its last message was written, in milliseconds since the epoch. */
  updatedAt: number;
  /** What its last reply was asked of. */
  modelId?: string;
  /** The folder to go on in, where that is not the project's own, such as a worktree that it entered. */
  folder?: string;
  /** The folder that it last moved to, even if that has gone. */
  movedTo?: string;
}

export interface LastAnswer {
  /** The last message, typed or the host's, before it. */
  promptId: string;
  /** Milliseconds since the epoch. */
  at: number;
  modelId: string;
  level?: Level;
  permissionMode?: PermissionMode;
  /** What came before its last item, where it ran into the output limit and was continued. */
  earlierPieces?: string;
}

/** What a resume needs to know. */
export interface Facts {
  /** The conversation's last message, typed or the host's, answered or not. */
  lastPromptId?: string;
  /** The last answered turn, leaving out turns on which the harness failed or switched model by itself. */
  lastAnswer?: LastAnswer;
  contextTokens?: number;
}

/** Says whether a stretch of a file, as it is stored, may hold something that is looked for. */
export type Sieve = (stored: string) => boolean;

/** One stored conversation, as its file was when it was found. */
export interface Transcript {
  nativeId: string;
  path: string;
  size: number;
  modifiedAt: number;
  /** Nothing where the file is no conversation of this project. */
  label(): Label | undefined;
  facts(): Promise<Facts>;
  /**
   * The conversation without what was rewound, as short runs of items, the last run first. Each run's `before` is a
   * cursor from which the rest can be read later; the conversation's first run has none.
   * @param sieve Lets a reader leave out the items of what it rules out.
   * @throws {DockError} `badHistoryCursor`.
   */
  runs(before?: string, sieve?: Sieve): AsyncIterable<Page>;
  /** For an index that reads only what was appended: each whole line's events from a byte on, and where it ends. */
  eventsFrom(offset: number): Iterable<{ events: ConversationEvent[]; end: number }>;
  /** Whether the message with this id was written down, be it shown or not, and rewound or not. */
  holds(messageId: string): boolean;
  /** The records of its subagents, in launch order. None of them is running. */
  delegations?(): Promise<Delegation[]>;
  /** A subagent's conversation, without its task. */
  subagentItems?(record: Delegation): Promise<Item[] | undefined>;
  /** Names it for the harness's own terminal too. */
  rename?(title: string): Promise<void> | void;
  /** A stored prompt, and whether the conversation begins with it. There with `rewind` or `fork`. */
  findPrompt?(promptId: string): Promise<{ draft: Draft; isFirst: boolean } | undefined>;
  /** Ends the conversation just before a prompt that is not its first, in a terminal too. No agent has it open. */
  rewind?(promptId: string): Promise<void>;
  /** Whether a prompt came in the middle of a turn, and would reach the model in spite of a rewind. */
  cannotRewindTo?(promptId: string): boolean;
  /** Like `rewind`, for the entry that an earlier Agent Dock noted as the end of a rewound conversation. */
  endAt?(entryId: string): void;
  /** Copies it, whole or up to just before a prompt that is not its first, and gives the copy's id. */
  fork?(beforePromptId?: string): Promise<string>;
}
