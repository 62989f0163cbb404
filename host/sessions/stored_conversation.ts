import { existsSync, renameSync, statfsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { claudeConfigFolder, selfAndAncestors } from "../harnesses/claude/config_files.ts";
import { sessionHolders } from "../harnesses/claude/other_writers.ts";
import { findPrompt, holdsEntry, readPage } from "../harnesses/claude/transcript/read_page.ts";
import { readSessionFacts } from "../harnesses/claude/transcript/session_facts.ts";
import { readLabel } from "../harnesses/claude/transcript/session_label.ts";
import { findTranscript, projectFolders, subagentTranscript } from "../harnesses/claude/transcript/store_paths.ts";
import { readDelegations } from "../harnesses/claude/transcript/stored_delegations.ts";
import type { Host } from "../host.ts";
import { isActive } from "../protocol/delegation.ts";
import type { Item } from "../protocol/items.ts";
import { dockError, type Problem, problem } from "../protocol/problem.ts";
import { restoreDelegations } from "./delegation_book.ts";
import type { Session } from "./session.ts";

/** The CLI of a host that was just killed is gone within this time. */
const ORPHAN_GRACE_MS = 3000;
const HELD_ITEMS = 200;
const CLI_KIND = "cli";
/** A turn writes its request into the transcript, so it needs about this much. */
const ROOM_BYTES = 2 ** 20;

/** A session's side of its transcript, which a terminal or another host may also write to, or delete. */
export class StoredConversation {
  readonly #host: Host;
  readonly #session: Session;

  constructor(host: Host, session: Session) {
    this.#host = host;
    this.#session = session;
  }

  get path(): string | undefined {
    return findTranscript(this.#host, this.#session.id);
  }

  /** Fills the session from the transcript, in place of what it showed. */
  async load(): Promise<void> {
    const session = this.#session;
    const { path } = this;
    if (path) {
      const { title, lastAnswer, contextTokens } = await readSessionFacts(path);
      session.memory.assume({ started: true, hadTranscript: true });
      session.selection.adopt(lastAnswer);
      session.updateInfo({ title });
      session.spend.contextChanged({ tokens: contextTokens });
    } else if (session.memory.values.hadTranscript) {
      session.updateInfo({ problem: problem("sessionNotFound", session.id) });
    }
    await this.reloadItems();
    for (const delegation of restoreDelegations(this.#host, session.id, path ? await readDelegations(path) : [])) {
      // Children run on while the transcript is read again.
      if (!session.delegations.get(delegation.id)) session.emit({ type: "delegation", delegation });
    }
    session.selection.publish({ spend: session.memory.values.spend ?? {} });
  }

  async reloadItems(): Promise<void> {
    const { path } = this;
    this.#session.emit({
      type: "reloaded",
      ...path ? await readPage(path, { leaf: this.#session.leaf }) : { items: [] },
    });
  }

  /** Keeps a session that is open all day as small as one just opened: a page asks for the rest when it needs it. */
  async letGoOfOldItems(): Promise<void> {
    const { log, leaf, delegations } = this.#session;
    const { path } = this;
    // `run` sums up the whole turn, and ends.
    if (!path || !this.#host.attended) return;
    const running = new Set(delegations.all.filter(isActive).map(({ id }) => id));
    const delegateItems = Object.entries(log.view.delegateItems).filter(([id]) => running.has(id));
    log.trim({ delegateItems: Object.fromEntries(delegateItems) });

    if (log.view.items.length <= HELD_ITEMS) return;
    const { items: [first], before } = await readPage(path, { leaf });
    const start = log.view.items.findIndex(({ id }) => id === first?.id);
    if (start > 0) log.trim({ items: log.view.items.slice(start), before });
  }

  /** A delegate's conversation: a child's as its feature stored it, a subagent's from its transcript. */
  async delegateItems(delegationId: string): Promise<Item[]> {
    const { extensions, delegations, view } = this.#session;
    const stored = extensions.map((each) => each.delegationItems?.(delegationId)).find(Boolean);
    if (stored) return stored;
    const agentId = delegations.get(delegationId)?.agentId;
    const { path } = this;
    const live = view.delegateItems[delegationId] ?? [];
    const transcript = path && agentId && subagentTranscript(path, agentId);
    if (!transcript || !existsSync(transcript)) return live;
    const { items } = await readPage(transcript, { limit: Infinity });
    // The first prompt is the task, which the record holds. The transcript lags a little behind a running subagent.
    const written = items.slice(items[0]?.kind === "prompt" ? 1 : 0);
    return [...new Map([...written, ...live].map((item) => [item.id, item])).values()];
  }

  async holds(promptId: string): Promise<boolean> {
    const { path } = this;
    return path !== undefined && await findPrompt(path, promptId) !== undefined;
  }

  holdsReport(id: string): boolean {
    const { path } = this;
    return path !== undefined && holdsEntry(path, id);
  }

  /** Takes in turns that were answered elsewhere, and says whether there were any. A running CLI knows nothing of them. */
  async catchUp(): Promise<boolean> {
    const { memory } = this.#session;
    const { path } = this;
    const knownAt = memory.values.currentAt ?? 0;
    if (!path || ((await readSessionFacts(path)).lastAnswer?.at ?? 0) <= knownAt) return false;
    memory.reread();
    await this.load();
    return true;
  }

  /** A CLI that died early in the first turn leaves a file with no message, for which the next would refuse the id. */
  setAsideUnstarted(): void {
    for (const folder of projectFolders(this.#host)) {
      const path = join(folder, `${this.#session.id}.jsonl`);
      if (existsSync(path) && readLabel(path).cwd === undefined) renameSync(path, `${path}.unstarted`);
    }
  }

  /** Marks a CLI as some host's own, until the returned function is called. */
  claim(pid: number): () => void {
    const { records } = this.#host;
    records.putOrReport(CLI_KIND, this.#session.id, String(pid), true);
    return () => {
      try {
        records.delete(CLI_KIND, this.#session.id, String(pid));
      } catch { /* A mark without a process behind it does no harm. */ }
    };
  }

  /** Whether another process has the session. Another host's idle CLI does not count: that host catches up first. */
  checkWriters(): boolean {
    const isElsewhere = this.#otherWriters().length > 0;
    const { writtenElsewhere, problem: shown } = this.#session.view.info;
    if (isElsewhere) this.#session.updateInfo({ writtenElsewhere: true });
    else if (writtenElsewhere) {
      this.#session.updateInfo({
        writtenElsewhere: undefined,
        problem: shown?.code === "sessionWrittenElsewhere" ? undefined : shown,
      });
    }
    return isElsewhere;
  }

  /** On a full disk Claude Code goes on answering, and drops the transcript's lines without a word. */
  lackOfRoom(): Problem | undefined {
    const folder = selfAndAncestors(join(claudeConfigFolder(this.#host.env), "projects")).find(existsSync)!;
    const { blocks, bavail, bsize } = statfsSync(folder);
    // Some network file systems report no size at all.
    return blocks > 0 && bavail * bsize < ROOM_BYTES ? problem("transcriptDiskFull", folder) : undefined;
  }

  /** @throws {DockError} If the session was deleted, or another process has it. */
  async requireWritable(): Promise<void> {
    if (this.#session.memory.values.hadTranscript && !this.path) throw dockError("sessionNotFound", this.#session.id);
    const deadline = Date.now() + ORPHAN_GRACE_MS;
    while (this.#otherWriters().some(({ isHosts }) => isHosts) && Date.now() < deadline) await delay(100);
    if (this.checkWriters()) throw dockError("sessionWrittenElsewhere");
  }

  #otherWriters(): { isHosts: boolean }[] {
    const { id, link } = this.#session;
    // A CLI that is starting or ending here has no known id, or no mark, and would pass for another's.
    if (link.isChanging) return [];
    return sessionHolders(this.#host.env, id)
      .filter(({ pid }) => pid !== link.connection?.pid)
      .map(({ pid, idle }) => ({ idle, isHosts: this.#host.records.get(CLI_KIND, id, String(pid)) === true }))
      .filter(({ idle, isHosts }) => !(idle && isHosts));
  }
}
