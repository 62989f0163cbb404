import * as z from "zod/mini";
import type { Delegation, Usage } from "../protocol/delegation.ts";
import type { Item } from "../protocol/items.ts";
import { type CatalogReport, LEVELS, MODEL_SOURCES, PERMISSION_MODES } from "../protocol/models.ts";
import type { Problem, ProblemCode } from "../protocol/problem.ts";
import { attachmentSchema, draftSchema } from "../protocol/prompt.ts";

const maybe = z.optional;
const text = z.string();
const texts = z.array(text);
const number = z.number();
const flag = maybe(z.literal(true));
/** Keeps the keys that it does not know, so that a field added to the protocol is stored before it is named here. */
const open = <Shape extends z.core.$ZodLooseShape>(shape: Shape): z.ZodMiniObject<Shape> =>
  z.looseObject(shape) as unknown as z.ZodMiniObject<Shape>;

const level = z.enum(LEVELS);
const thinkingLevel = z.enum([...LEVELS, "omit"]);
const permissionMode = z.enum(PERMISSION_MODES);
const source = z.enum(MODEL_SOURCES);
/** Any code is taken: one that is no longer raised, or not yet, still has to show. */
const problem: z.ZodMiniType<Problem> = z.object({
  code: text as z.ZodMiniType<ProblemCode>,
  args: z.array(z.union([text, number])),
});
/** A text among its attachments is the key of an `attachment` record. */
const draft = z.extend(draftSchema, { attachments: z.array(z.union([text, attachmentSchema])) });
const prompt = z.extend(draft, { id: text });

const usage: z.ZodMiniType<Usage> = open({
  inputTokens: number,
  outputTokens: number,
  cacheReadTokens: number,
  cacheWriteTokens: number,
  costUsd: maybe(number),
});

const item: z.ZodMiniType<Item> = z.discriminatedUnion("kind", [
  open({ kind: z.literal("prompt"), id: text, text, attachments: z.array(attachmentSchema) }),
  open({ kind: z.enum(["text", "thinking"]), id: text, text, streaming: flag }),
  open({
    kind: z.literal("tool"),
    id: text,
    name: text,
    input: z.record(text, z.unknown()),
    result: maybe(open({ text, isError: z.boolean() })),
  }),
  open({ kind: z.literal("notice"), id: text, severity: z.enum(["info", "warning", "error"]), problem }),
  open({ kind: z.literal("compaction"), id: text, tokensBefore: maybe(number) }),
  open({ kind: z.literal("output"), id: text, text }),
]);

const delegation: z.ZodMiniType<Delegation> = open({
  id: text,
  name: text,
  type: text,
  harness: text,
  status: z.enum(["queued", "running", "completed", "failed", "stopped", "interrupted"]),
  task: text,
  modelId: maybe(text),
  thinkingLevel: maybe(thinkingLevel),
  source: maybe(source),
  candidates: z.array(open({ source, model: maybe(text), won: z.boolean(), note: maybe(problem) })),
  warning: maybe(problem),
  levelWarning: maybe(problem),
  failure: maybe(problem),
  startedAt: number,
  endedAt: maybe(number),
  usage: maybe(usage),
  child: maybe(open({ remote: maybe(text), droppedRules: maybe(texts), reported: flag })),
});

const catalog: z.ZodMiniType<CatalogReport> = open({
  models: z.array(open({ id: text, displayName: text, resolvedId: maybe(text), levels: z.array(level) })),
  agentTypes: z.array(open({ name: text, description: text })),
  commands: z.array(open({ name: text, description: text, argumentHint: text })),
  hookModels: z._default(texts, []),
});

/** A session's conversation on one harness, and what that harness forgets about it. */
const thread = z.partial(z.object({
  /** The harness's own id for it, from its first message on. */
  nativeId: text,
  /** Set once the harness has stored it, so that a missing transcript means a lost conversation. */
  hadTranscript: z.boolean(),
  /** The exact string that was chosen. Absent while it follows the default; empty where the harness decided. */
  model: text,
  modelId: text,
  chosenLevel: level,
  thinkingLevel,
  contextWindow: number,
  /** The latest messages whose answers the choices above account for. Any other answer came from elsewhere. */
  knownPrompts: texts,
  /** The transcript's last item that the session's own items cover. */
  afterItemId: text,
  /** Set while a turn's items go into the session's own, and `afterItemId` has yet to move past them. */
  isRecording: z.boolean(),
  /**
   * Where the session's own items begin that it has not been told of, and how many tokens they may take. `resentId` is
   * a prompt among them that it has already, since that failed here before it was sent elsewhere.
   */
  missed: z.object({ from: number, tokens: number, resentId: maybe(text) }),
  /** The wake-ups that the user has stopped. */
  stoppedWakeUps: z.array(z.object({ id: text, label: text })),
  /** From format 1: answers until this time are accounted for, and a rewind ended the conversation at this entry. */
  knownUntil: number,
  leaf: text,
}));

const session = z.object({
  project: text,
  /** Absent while a new session follows the default. */
  harness: maybe(text),
  /** By harness. */
  threads: z.record(text, thread),
  permissionMode: maybe(permissionMode),
  /** The deny rules that it had on the harnesses that it has left. */
  denyRules: maybe(texts),
  /** Those that it may work in besides its own. */
  folders: maybe(texts),
  /** Set where it works in a worktree of ours. That stays known after the worktree has been removed. */
  worktree: maybe(z.object({ id: text, folder: text, branch: text })),
  /** Set where no transcript holds the title. */
  title: maybe(text),
  /** Of its last message or hand-over, in milliseconds since the epoch. */
  updatedAt: maybe(number),
  /** Counts the changes to the conversation, by which one host notices another's. */
  revision: maybe(number),
  /** From format 1, until the ledger has taken it in. */
  spend: maybe(z.record(text, usage)),
});

/** One record, so that a prompt moves between draft, queue and agent in one step and is never in two or none. */
const outbox = z.object({
  draft,
  queue: z.array(prompt),
  /** With the agent, and not known to be in its transcript yet. */
  sent: maybe(prompt),
  /** The latest accepted ids, to know a prompt that a client sends again. */
  acceptedIds: texts,
  /** What the host last put back into the draft, and how many times it has done so. */
  returned: maybe(z.object({ count: number, draft })),
});

const runConfig = z.object({
  harness: text,
  modelId: text,
  mode: z.enum(["local", "remote"]),
  remote: maybe(text),
  worktree: maybe(z.boolean()),
});

const shellRun = z.object({
  id: text,
  command: text,
  startedAt: number,
  output: z.object({ text, isCut: maybe(z.boolean()) }),
  end: maybe(z.object({ outcome: z.enum(["completed", "failed", "stopped"]), at: number, exitCode: maybe(number) })),
  /** The prompt that told the model of it. */
  promptId: maybe(text),
});

/** Every kind of record in `agent-dock.db`. Each comment names the owner, then any key. */
export const RECORDS = {
  /** Session. */
  session,
  /** Session. */
  outbox,
  /** Session; a hash of it. One that its outbox holds. */
  attachment: attachmentSchema,
  /** Session. `sent` took the first `count` of them to the agent, and is not known to be in its transcript yet. */
  reports: z.object({ waiting: texts, sent: maybe(z.object({ id: text, count: number })) }),
  /** Session; the delegation's id. */
  delegation,
  /** A session or delegation whose conversation no transcript holds; the item's id. */
  item,
  /** Session. The active run config, and the deny rules that each harness may run without. */
  runConsent: z.object({ config: maybe(runConfig), droppedRules: z.record(text, maybe(texts)) }),
  /** Session; the run's id. A `!command`. */
  shellRun,
  /** Session; a process id. Marks that process as some host's own. */
  cli: z.literal(true),
  /** Project; `harness:nativeId`. The session that a thread belongs to. */
  thread: z.object({ harness: text, nativeId: text, sessionId: text }),
  /** Project; the session's id. */
  tab: z.object({ id: text, title: text, unread: z.boolean(), branch: maybe(text) }),
  /** Project; its id. */
  worktree: z.object({
    id: text,
    /** The folder that it was made from, and its own counterpart of that. */
    from: text,
    folder: text,
    path: text,
    branch: text,
    /** The commit that it started from. */
    base: text,
    sessionId: maybe(text),
    /** Set for a child's. */
    childName: maybe(text),
    /** The files in which conflicts were marked for an agent. */
    conflicts: maybe(texts),
  }),
  /** Project. A session's id. */
  lastSeen: text,
  /** Project; the session's id, which is also the value. */
  archived: text,
  /** Project; the harness. */
  catalog,
  /** Project; the harness. */
  trust: z.literal(true),
  /** A session, or nobody for the day's; the budget, and its day or delegate. It holds while the setting is `from`. */
  budgetRaise: z.object({ from: maybe(number), usd: number }),
  /** Nobody; a model's id. It may run under a budget without a price. */
  unpricedLeave: z.literal(true),
  /** Project. The notices about its settings file that the user has acknowledged. */
  seenProjectNotices: z.array(problem),
  /** Project. */
  workbench_layout: text,
  /** A Unity project's root. */
  unity: z.partial(z.object({ mcpEnabled: z.boolean(), customLogPath: text })),
};

export type RecordKind = keyof typeof RECORDS;
export type Stored<Kind extends RecordKind> = z.infer<(typeof RECORDS)[Kind]>;
export type SessionRecord = Stored<"session">;
export type Thread = z.infer<typeof thread>;

/** One script for each format version of the database, oldest first. */
export const MIGRATIONS = [
  `CREATE TABLE records (
    kind TEXT NOT NULL, owner TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, UNIQUE (kind, owner, key)
  )`,
  // In format 1 every session was one thread on Claude Code, under the session's id. A patch drops keys that are null.
  `UPDATE records SET value = json_patch('{}', json_object(
    'project', value -> 'project', 'harness', 'claude', 'permissionMode', value -> 'permissionMode',
    'spend', value -> 'spend',
    'threads', json_object('claude', json_object(
      'nativeId', CASE WHEN value ->> 'started' OR value ->> 'hadTranscript' THEN owner END,
      'hadTranscript', value -> 'hadTranscript', 'model', value -> 'model', 'modelId', value -> 'modelId',
      'chosenLevel', value -> 'chosenLevel', 'thinkingLevel', value -> 'thinkingLevel',
      'contextWindow', value -> 'contextWindow', 'knownUntil', value -> 'currentAt', 'leaf', value -> 'leaf'
    ))
  )) WHERE kind = 'session' AND json_valid(value);
  UPDATE records SET key = 'claude' WHERE kind = 'trust';
  UPDATE records SET kind = 'item' WHERE kind = 'childItem'`,
];
