import type { changesCommands, ChangesState } from "./changes.ts";
import type { childrenCommands, ChildrenState } from "./children.ts";
import type { ArgsOf, ResultOf } from "./command.ts";
import type { editorCommands, EditorSignal, EditorState } from "./editor.ts";
import type { harnessCommands, HarnessesState } from "./harnesses.ts";
import type { historyCommands, HistoryState } from "./history.ts";
import type { Catalog } from "./models.ts";
import type { permissionCommands } from "./permissions.ts";
import type { PolicyState } from "./policy.ts";
import type { Problem } from "./problem.ts";
import type { runningCommands } from "./running.ts";
import type { SessionEvent, SessionTab } from "./session.ts";
import type { sessionCommands } from "./session_commands.ts";
import type { SettingsState } from "./settings.ts";
import type { usageCommands, UsageState } from "./usage.ts";
import type { worktreeCommands } from "./worktrees.ts";

export type Commands =
  & typeof sessionCommands
  & typeof harnessCommands
  & typeof permissionCommands
  & typeof runningCommands
  & typeof historyCommands
  & typeof usageCommands
  & typeof changesCommands
  & typeof childrenCommands
  & typeof worktreeCommands
  & typeof editorCommands;
export type CommandName = keyof Commands;
export type CommandArgs<Name extends CommandName> = ArgsOf<Commands[Name]>;
export type CommandResult<Name extends CommandName> = ResultOf<Commands[Name]>;

/** What every page of a host sees. Each key is replaced whole when it changes. */
export interface HostState {
  project: { path: string; name: string };
  /** Set under `--demo`: the names of the prompts to suggest. */
  demo?: { suggestions: string[] };
  settings: SettingsState;
  /** What the project's file changes or holds in vain, until the user has acknowledged that. */
  projectNotices?: Problem[];
  policy?: PolicyState;
  /** Claude Code's. `harnesses` has every harness's. */
  catalog: Catalog;
  harnesses?: HarnessesState;
  /** The open sessions, in tab order. */
  tabs: SessionTab[];
  /** The session that a page last looked at, where a fresh page starts. */
  lastSeenSessionId?: string;
  /** Trouble outside any session, such as a database that was set aside; null once it is over. */
  problem?: Problem | null;
  history?: HistoryState;
  usage?: UsageState;
  changes?: ChangesState;
  children?: ChildrenState;
  editor?: EditorState;
  /** Goes up when a rule is revoked or a session's folders change, so that other pages list them anew. */
  permissionChanges?: number;
}

export interface ClientMessage {
  id: number;
  /** Unique to this call among all clients. A repeat of a command that changes something gets the first's answer. */
  key?: string;
  command: CommandName;
  args: unknown;
}

export type HostMessage =
  /** The first message on every connection. `level` goes up when the panel comes to need more of its host. */
  | { type: "hello"; protocol: 1; level?: number; state: HostState }
  | { type: "state"; patch: Partial<HostState> }
  | { type: "reply"; id: number; result?: unknown }
  /** The id is absent where the message was too malformed to have one. */
  | { type: "failure"; id?: number; problem: Problem }
  | { type: "event"; sessionId: string; seq: number; event: SessionEvent }
  | EditorSignal;
