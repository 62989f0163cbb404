import { problem } from "../protocol/problem.ts";
import type { RewindPreview } from "../protocol/session_commands.ts";
import { listPaths } from "../rules/path_list.ts";
import { ChangeLog, type Entry } from "./change_log.ts";
import type { FolderWatch } from "./folder_watch.ts";
import { filesNote } from "./revert_notes.ts";
import type { Plan, Reverts } from "./reverts.ts";

/** Takes back all that a session has done to its files from one prompt on. What others did meanwhile stays. */
export class FileRewind {
  private constructor(
    private readonly watch: FolderWatch,
    private readonly log: ChangeLog,
    private readonly reverts: Reverts,
    private readonly start: number,
  ) {}

  /** Nothing where the snapshots do not cover all since that prompt. */
  static to(promptId: string, watch: FolderWatch, log: ChangeLog, reverts: Reverts): FileRewind | undefined {
    const start = log.entries.findIndex((entry) => entry.kind === "turn" && entry.promptId === promptId);
    const isCovered = start >= 0 && !log.entries.slice(start).some(({ kind }) => kind === "gap");
    return isCovered ? new FileRewind(watch, log, reverts, start) : undefined;
  }

  async preview(titleOf: (sessionId: string) => string | undefined): Promise<RewindPreview> {
    const { writes, refused } = await this.#plan();
    const rows = await this.watch.diffs.rows(writes.map((write) => ({ ...write, isNew: !write.before })));
    const files = writes.map(({ path }) => path).sort();
    const warnings = this.#othersSince(new Set([...files, ...refused.keys()])).map(({ log, paths }) =>
      problem("rewindSharedFile", titleOf(log.sessionId) || (log.ofKind("turn")[0]?.prompt ?? ""), listPaths(paths))
    );
    if (refused.size > 0) warnings.push(problem("rewindLeaves", listPaths([...refused.keys()])));
    return {
      canRewindFiles: true,
      files,
      insertions: rows.reduce((sum, { added }) => sum + added, 0),
      deletions: rows.reduce((sum, { removed }) => sum + removed, 0),
      deleted: writes.filter(({ after }) => !after).map(({ path }) => path),
      warnings,
    };
  }

  /** Gives the files that kept their changes. An agent that still remembers making them is told. */
  async carryOut({ tellsAgent }: { tellsAgent: boolean }): Promise<string[]> {
    let notRestored: string[] = [];
    await this.watch.change(async () => {
      const { writes, refused } = await this.#plan();
      notRestored = [...refused.keys()];
      if (writes.length === 0) return [];
      const paths = writes.map(({ path }) => path);
      const turns = this.#entries.filter((entry) => entry.kind === "turn");
      const left = this.reverts.droppedFrom(paths, (id) => turns.some(({ promptId }) => promptId === id));
      const note = filesNote(paths, { isWhole: false });
      const id = crypto.randomUUID();
      return await this.reverts.carryOut({
        kind: "revert",
        id,
        changes: writes,
        left,
        note: tellsAgent ? note : undefined,
      });
    });
    return notRestored;
  }

  get #entries(): Entry[] {
    return this.log.entries.slice(this.start);
  }

  async #plan(): Promise<Plan> {
    const steps = await this.watch.net.ofAll(this.#entries);
    const plan = await this.reverts.plan(steps.filter(({ isMixed }) => !isMixed), true);
    for (const { path, isMixed } of steps) if (isMixed) plan.refused.set(path, "laterEditsOverlap");
    return plan;
  }

  /** The other sessions, open or not, that have changed any of these files since the prompt. */
  #othersSince(files: Set<string>): { log: ChangeLog; paths: string[] }[] {
    const since = this.#entries.find((entry) => entry.kind === "turn")!.at;
    return ChangeLog.allIn(this.watch.repository.path)
      .filter((log) => log.sessionId !== this.log.sessionId && log.writtenAt >= since)
      .map((log) => {
        const changes = log.ofKind("edit").filter(({ at }) => at >= since).flatMap(({ changes }) => changes);
        return { log, paths: [...new Set(changes.map(({ path }) => path)).intersection(files)] };
      }).filter(({ paths }) => paths.length > 0);
  }
}
