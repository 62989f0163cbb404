import { existsSync, realpathSync, statSync } from "node:fs";
import type { Delegation } from "../../../protocol/delegation.ts";
import type { Item, Page } from "../../../protocol/items.ts";
import { dockError } from "../../../protocol/problem.ts";
import type { Draft } from "../../../protocol/prompt.ts";
import type { ConversationEvent } from "../../../protocol/session.ts";
import { LineFile } from "../../../store/line_file.ts";
import type { Place, Program } from "../../process/program.ts";
import type { Facts, Label, Transcript, Transcripts } from "../../transcripts.ts";
import { CLIENT_NAMES, codexHome } from "../home.ts";
import { findPrompt, holdsMessage, readFacts, readLabel } from "./facts.ts";
import { RowMapper } from "./row_mapper.ts";
import { readRuns } from "./runs.ts";
import { linesForward, readFolder, type RolloutFile, RolloutStore, type Segment } from "./store.ts";
import { readSubagents, segmentsOfThread } from "./stored_subagents.ts";

/** The folder of each rollout that was looked into. It never changes, and most are other projects'. */
const folders = new Map<string, string>();

function realFolder(folder: string): string {
  return existsSync(folder) ? realpathSync(folder) : folder;
}

/** These three go through Codex, which keeps an index beside its files. */
const edits = () => import("../thread_edits.ts");

class Rollout implements Transcript {
  readonly nativeId: string;
  readonly path: string;
  readonly size: number;
  readonly modifiedAt: number;
  #known?: Segment[];

  constructor(
    private readonly program: Program,
    private readonly place: Place,
    private readonly store: RolloutStore,
    private readonly file: RolloutFile,
    { size, mtimeMs }: { size: number; mtimeMs: number },
  ) {
    this.nativeId = file.threadId;
    this.path = file.path;
    this.size = size;
    // Its name is kept in another file.
    this.modifiedAt = Math.max(mtimeMs, store.nameOf(file.threadId)?.at ?? 0);
  }

  /** Neither another folder's conversation, nor a child's, nor a thread that Codex started itself. */
  get isSession(): boolean {
    const folder = folders.get(this.path) ?? readFolder(this.path);
    if (folder === undefined) return false;
    folders.set(this.path, folder);
    if (!isProject(folder, this.place)) return false;
    const { originator, source } = this.#segments.at(-1)!.header;
    return originator !== CLIENT_NAMES.child && !("subagent" in Object(source) || "internal" in Object(source));
  }

  label(): Label | undefined {
    if (!this.isSession) return undefined;
    const label = readLabel(this.#segments, this.store.nameOf(this.nativeId)?.name);
    return { ...label, updatedAt: label.updatedAt || this.modifiedAt };
  }

  facts(): Promise<Facts> {
    return readFacts(this.#segments);
  }

  runs(before?: string): AsyncIterable<Page> {
    return readRuns(this.#segments, before);
  }

  *eventsFrom(offset: number): Iterable<{ events: ConversationEvent[]; end: number }> {
    const mapper = new RowMapper();
    const segment = this.#segments.at(-1)!;
    // What it goes on from lies in other files, and comes with its first line.
    let inherited = offset > 0
      ? []
      : [...linesForward(this.#segments.slice(0, -1)).flatMap((line) => mapper.map(line))];
    using file = new LineFile(this.path);
    for (const line of file.forward(offset)) {
      if (line.bytes && line.bytes.at(-1) !== 10) return;
      yield { events: [...inherited, ...mapper.map({ ...line, segment })], end: line.end };
      inherited = [];
    }
  }

  holds(messageId: string): boolean {
    const rewound = this.store.filesOf(this.nativeId).filter(({ path }) => path !== this.path)
      .flatMap((file) => this.store.segmentsOf(file, Infinity).slice(-1));
    return holdsMessage([...rewound, ...this.#segments], messageId);
  }

  delegations(): Promise<Delegation[]> {
    return readSubagents(this.store, this.#segments);
  }

  async subagentItems({ id }: Delegation): Promise<Item[] | undefined> {
    const segments = segmentsOfThread(this.store, id);
    if (!segments) return undefined;
    const items = (await Array.fromAsync(readRuns(segments))).reverse().flatMap((run) => run.items);
    return items.filter(({ kind }) => kind !== "prompt");
  }

  async rename(title: string): Promise<void> {
    await (await edits()).renameThread(this.program, this.place, this.nativeId, title);
  }

  findPrompt(promptId: string): Promise<{ draft: Draft; isFirst: boolean } | undefined> {
    return findPrompt(this.#segments, promptId);
  }

  async rewind(promptId: string): Promise<void> {
    if (this.#segments.at(-1)!.header.history_mode !== "paginated") throw dockError("codexCannotRewind");
    await (await edits()).revertThread(this.program, this.place, this.nativeId, await this.#turnOf(promptId));
  }

  async fork(beforePromptId?: string): Promise<string> {
    const turnId = beforePromptId && await this.#turnOf(beforePromptId);
    return await (await edits()).forkThread(this.program, this.place, this.nativeId, turnId);
  }

  get #segments(): Segment[] {
    return this.#known ??= this.store.segmentsOf(this.file, this.size);
  }

  async #turnOf(promptId: string): Promise<string> {
    const prompt = await findPrompt(this.#segments, promptId);
    if (!prompt) throw dockError("codexPromptStartsNoTurn");
    return prompt.turnId;
  }
}

const realFolders = new Map<string, string>();

/** Codex records the folder as the shell spelled it, links included. */
function isProject(folder: string, { cwd }: Place): boolean {
  if (!realFolders.has(folder)) realFolders.set(folder, realFolder(folder));
  return folder === cwd || realFolders.get(folder) === cwd;
}

/** Codex's rollouts, read with no process. */
export function transcriptsOf(program: Program): Transcripts {
  function open(place: Place, store: RolloutStore, file: RolloutFile | undefined): Rollout | undefined {
    const folder = file && folders.get(file.path);
    if (!file || (folder !== undefined && !isProject(folder, place))) return undefined;
    const stat = statSync(file.path, { throwIfNoEntry: false });
    return stat && new Rollout(program, place, store, file, stat);
  }

  return {
    keepsItemIds: true,
    list(place) {
      const store = new RolloutStore(codexHome(place.env));
      return [...store.threads.values()].flatMap((file) => open(place, store, file) ?? []);
    },
    find(place, nativeId) {
      const store = new RolloutStore(codexHome(place.env));
      const rollout = open(place, store, store.threads.get(nativeId));
      return rollout?.isSession ? rollout : undefined;
    },
    resumeInTerminal: ({ env: { CODEX_HOME } }, nativeId) => ({
      args: ["resume", nativeId],
      env: { ...CODEX_HOME && { CODEX_HOME } },
    }),
  };
}
