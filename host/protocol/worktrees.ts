import * as z from "zod/mini";
import { returning } from "./command.ts";

/** A git worktree that the host made, for a session or a child. */
export interface WorktreeEntry {
  /** For a child's, the child's id. */
  id: string;
  path: string;
  branch: string;
  /** The session that works in it, or whose child did. Absent where that is no longer known. */
  sessionId?: string;
  /** The session's title, or the child's name. */
  name: string;
  isChilds: boolean;
  /** `gone`: its folder has been removed. `busy`: an agent is working in it. */
  state: "gone" | "busy" | "ready";
  /** How many files Apply would bring. */
  changedFiles: number;
  /** How many files and folders it holds that git ignores, which Apply leaves there. */
  ignoredFiles: number;
}

/** With any conflict, nothing was changed. */
export interface ApplyResult {
  applied: string[];
  conflicts: string[];
}

const worktree = z.object({ worktreeId: z.string().check(z.regex(/^[\w-]+$/)) });

export const worktreeCommands = {
  /** Opens a tab on a new session in a worktree of its own. */
  "worktrees.createSession": returning<{ sessionId: string }>()(z.object({})),
  "worktrees.list": returning<WorktreeEntry[]>()(z.object({})),
  /** Brings what has changed there since the last time into the folder that it was made from, uncommitted. */
  "worktrees.apply": returning<ApplyResult>()(worktree),
  /** Marks the conflicts in the worktree's own files, and sends its session this prompt with a list of them. */
  "worktrees.resolve": returning<{ sessionId: string }>()(z.extend(worktree, { prompt: z.string() })),
  /** Deletes its folder and its branch. */
  "worktrees.remove": returning()(worktree),
};
