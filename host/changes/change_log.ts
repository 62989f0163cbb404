import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import * as z from "zod/mini";
import { changeSchema } from "./file_version.ts";
import { PRIVATE } from "./repository.ts";

const changes = z.array(changeSchema);

const entrySchema = z.discriminatedUnion("kind", [
  /** A prompt went to the agent. */
  z.object({ kind: z.literal("turn"), promptId: z.string(), prompt: z.string(), at: z.number() }),
  /** A snapshot failed, so edits from here on may be missing. */
  z.object({
    kind: z.literal("gap"),
    problem: z.object({ code: z.string(), args: z.array(z.union([z.string(), z.number()])) }),
  }),
  /** What an edit tool did to a file that is ignored or lies outside the folder. Only a rewind takes it back. */
  z.object({ kind: z.literal("unlisted"), changes }),
  z.object({
    kind: z.literal("edit"),
    promptId: z.string(),
    at: z.number(),
    changes,
    /** The `.meta` of each deleted asset that still had one. Unity deletes it later, and its GUID with it. */
    metas: z.optional(changes),
  }),
  z.object({
    kind: z.literal("revert"),
    id: z.string(),
    changes,
    /** What this leaves of each turn's change to a file. With no `after`, nothing. */
    left: z.array(z.extend(changeSchema, { promptId: z.string() })),
    /** What the agent is told; absent where its conversation went back too. */
    note: z.optional(z.string()),
  }),
  /** Conflict markers were put in these files. From here on they are compared with `before`, the other side. */
  z.object({ kind: z.literal("merge"), changes }),
  /** The agent has heard of the reverts so far. */
  z.object({ kind: z.literal("told") }),
  /** The user committed some of the session's files. */
  z.object({ kind: z.literal("commit") }),
  /** The conversation and the files went back to before this prompt. */
  z.object({ kind: z.literal("rewound"), promptId: z.string() }),
  z.object({ kind: z.literal("undo"), id: z.string(), changes }),
]);
export type Entry = z.infer<typeof entrySchema>;
export type EntryOf<Kind extends Entry["kind"]> = Extract<Entry, { kind: Kind }>;

function parse(line: string): Entry[] {
  try {
    return [entrySchema.parse(JSON.parse(line))];
  } catch {
    // Cut off by a crash or a full disk, or written by a later version.
    return [];
  }
}

/** All that one session did to its folder, one JSON line for each step. Any host may add to it. */
export class ChangeLog {
  readonly path: string;
  #read = { bytes: 0, entries: [] as Entry[] };

  constructor(repositoryPath: string, readonly sessionId: string) {
    this.path = join(repositoryPath, "sessions", `${sessionId}.jsonl`);
  }

  static allIn(repositoryPath: string): ChangeLog[] {
    const folder = join(repositoryPath, "sessions");
    const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".jsonl")) : [];
    return names.map((name) => new ChangeLog(repositoryPath, basename(name, ".jsonl")));
  }

  get writtenAt(): number {
    return statSync(this.path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  }

  /** The same array for as long as nothing has been added. */
  get entries(): Entry[] {
    const size = statSync(this.path, { throwIfNoEntry: false })?.size ?? 0;
    if (size < this.#read.bytes) this.#read = { bytes: 0, entries: [] };
    if (size > this.#read.bytes) {
      const content = readFileSync(this.path);
      const added = content.subarray(this.#read.bytes).toString().split("\n").filter(Boolean).flatMap(parse);
      this.#read = { bytes: content.length, entries: [...this.#read.entries, ...added] };
    }
    return this.#read.entries;
  }

  /** The step whose files are being written or, after a crash, were. It lies beside the log until it is in it. */
  get unfinished(): Entry | undefined {
    return existsSync(this.#unfinishedPath) ? parse(readFileSync(this.#unfinishedPath, "utf8"))[0] : undefined;
  }

  set unfinished(entry: Entry | undefined) {
    if (entry) writeFileSync(this.#unfinishedPath, JSON.stringify(entry), PRIVATE);
    else rmSync(this.#unfinishedPath, { force: true });
  }

  get #unfinishedPath(): string {
    return this.path.replace(/\.jsonl$/, ".unfinished");
  }

  ofKind<Kind extends Entry["kind"]>(kind: Kind): EntryOf<Kind>[] {
    return this.entries.filter((entry): entry is EntryOf<Kind> => entry.kind === kind);
  }

  remove(): void {
    this.unfinished = undefined;
    rmSync(this.path, { force: true });
  }

  add(entry: Entry): void {
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    // The line break comes first, so that an entry which was cut off spoils no other.
    appendFileSync(this.path, `\n${JSON.stringify(entry)}`, PRIVATE);
  }
}
