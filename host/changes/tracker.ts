import type { Host } from "../host.ts";
import type { Approval, PermissionRequest } from "../protocol/approvals.ts";
import type { ChangesState, ChangeSummary } from "../protocol/changes.ts";
import { type Problem, problem, toProblem } from "../protocol/problem.ts";
import { listPaths } from "../rules/path_list.ts";
import type { Session } from "../sessions/session.ts";
import type { FileRow } from "./diffs.ts";
import { withExistingFile } from "./existing_file.ts";
import { FolderWatch } from "./folder_watch.ts";
import { SessionChanges } from "./session_changes.ts";
import { namedPath, WorkFollower } from "./work_follower.ts";

export interface Tracked {
  session: Session;
  watch: FolderWatch;
  changes: SessionChanges;
  follower: WorkFollower;
  branch?: string;
}

/** The changes of a host's open sessions, by the folders that they work in, and what the bar shows of them. */
export class Tracker {
  readonly #host: Host;
  readonly #watches = new Map<string, FolderWatch>();
  readonly #tracked = new Map<Session, Tracked>();
  #publishing = Promise.resolve();

  constructor(host: Host) {
    this.#host = host;
  }

  watchOf(folder: string): FolderWatch {
    const { dataDir, env } = this.#host;
    if (!this.#watches.has(folder)) this.#watches.set(folder, new FolderWatch({ folder, dataDir, env }));
    return this.#watches.get(folder)!;
  }

  of(session: Session): Tracked {
    const { folder } = session;
    const watch = this.watchOf(folder);
    if (this.#tracked.get(session)?.watch !== watch) {
      const changes = new SessionChanges(watch, session.id, () => this.publish());
      this.#tracked.set(session, { session, watch, changes, follower: new WorkFollower(changes, folder) });
    }
    return this.#tracked.get(session)!;
  }

  async forget(session: Session): Promise<void> {
    const tracked = this.#tracked.get(session);
    this.#tracked.delete(session);
    await tracked?.changes.stopWork();
    this.publish();
  }

  /** Looks at the branch again, which all sessions of the folder share. */
  async refresh(session: Session): Promise<void> {
    if (!this.#host.attended) return;
    const tracked = this.of(session);
    const branch = await tracked.changes.branch().catch(() => undefined);
    for (const each of this.#tracked.values()) if (each.watch === tracked.watch) each.branch = branch;
    await this.publish();
  }

  publish(): Promise<void> {
    return this.#publishing = this.#publishing.then(async () => {
      if (!this.#host.attended) return;
      const state: ChangesState = {};
      for (const tracked of [...this.#tracked.values()]) {
        const summary = await this.#summarize(tracked);
        const isTelling = summary.branch || summary.problem || summary.isPreparing || tracked.changes.hasHistory;
        if (isTelling) state[tracked.session.id] = summary;
      }
      if (JSON.stringify(state) !== JSON.stringify(this.#host.state.changes ?? {})) {
        this.#host.publish({ changes: state });
      }
    });
  }

  titleOf(sessionId: string): string | undefined {
    return this.#host.state.tabs.find(({ id }) => id === sessionId)?.title;
  }

  /** Says on a card what the call would overwrite, and who else has changed that file. */
  async amend(
    session: Session,
    request: PermissionRequest,
    delegate: Approval["delegate"],
  ): Promise<PermissionRequest> {
    const worktree = session.view.delegations.find(({ id }) => id === delegate?.id)?.child?.worktree;
    const amended = await withExistingFile(request, worktree?.path ?? session.folder);
    const path = !request.place && !worktree && namedPath(session.folder, request);
    const shared = path ? await this.#sharing(this.of(session), [path]) : [];
    return shared.length > 0 ? { ...amended, warnings: [...amended.warnings ?? [], ...shared] } : amended;
  }

  async close(): Promise<void> {
    const finishesClearing = !this.#host.attended;
    await Promise.all([...this.#watches.values()].map((watch) => watch.close({ finishesClearing })));
    await this.#publishing;
  }

  async #summarize(tracked: Tracked): Promise<ChangeSummary> {
    const { changes, branch } = tracked;
    let { problem } = changes;
    const { revision } = changes;
    const rows = await changes.rows().catch((error): FileRow[] => {
      problem = toProblem(error);
      return [];
    });
    return {
      revision,
      files: rows.filter(({ asset }) => !asset).length,
      added: rows.reduce((sum, { added }) => sum + added, 0),
      removed: rows.reduce((sum, { removed }) => sum + removed, 0),
      branch,
      isPreparing: changes.isPreparing || undefined,
      warnings: await this.#sharing(tracked, pathsOf(rows)),
      problem,
    };
  }

  /** A warning for each other open session in the folder that has changed some of these files, until they are committed. */
  async #sharing(tracked: Tracked, paths: string[]): Promise<Problem[]> {
    const others = [...this.#tracked.values()].filter((each) => each !== tracked && each.watch === tracked.watch);
    const warnings = await Promise.all(others.map(async ({ session, changes }) => {
      const theirs = new Set(pathsOf(await changes.rows().catch(() => [])));
      const both = paths.filter((path) => theirs.has(path));
      const shared = tracked.branch && both.length > 0 ? await changes.uncommitted(both).catch(() => both) : both;
      return shared.length > 0 ? [problem("sharedFile", session.view.info.title, listPaths(shared))] : [];
    }));
    return warnings.flat();
  }
}

function pathsOf(rows: FileRow[]): string[] {
  return rows.flatMap(({ path, from }) => from ? [path, from] : path);
}
