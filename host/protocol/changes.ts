import * as z from "zod/mini";
import { returning } from "./command.ts";
import type { DiffHunk } from "./items.ts";
import type { Problem } from "./problem.ts";

export interface ChangedFile {
  /** From the session's folder, with `/`. */
  path: string;
  status: "added" | "modified" | "deleted" | "renamed";
  added: number;
  removed: number;
  /** Where a renamed file was. */
  from?: string;
  /** Why it has no lines to show. Of an `uncopied` one, a side is too large to have been kept. */
  opaque?: "binary" | "uncopied";
  /** What it has become, where that changed. */
  isExecutable?: boolean;
  /** For a Unity `.meta`, its asset, where that is listed too. They are one row. */
  asset?: string;
  /** Names both sides, so that a revert acts on what was shown. */
  version: string;
}

export interface ChangeList {
  files: ChangedFile[];
  /** The session's turns that changed something, oldest first. */
  turns: { promptId: string; number: number; prompt: string }[];
  /** The latest revert that has not been undone, until the next edit or commit. */
  lastRevert?: { id: string; paths: string[] };
  /** Why the latest turn's changes may be missing. */
  problem?: Problem;
}

export interface FileChanges {
  path: string;
  version: string;
  hunks: DiffHunk[];
}

/** What the bar shows of one session. */
export interface ChangeSummary {
  /** Differs whenever its list may. */
  revision: number;
  files: number;
  added: number;
  removed: number;
  /** Absent outside a git repository; a commit's id where no branch is checked out. */
  branch?: string;
  /** Other open sessions that have changed the same files. */
  warnings: Problem[];
  /** A tool has been waiting a while for a snapshot. */
  isPreparing?: boolean;
  /** Why changes are not being tracked. */
  problem?: Problem;
}

/** By the id of each session that has begun. */
export type ChangesState = Record<string, ChangeSummary>;

const sessionId = z.guid();
/** The whole session or, with a prompt, that turn. */
const scope = z.object({ sessionId, promptId: z.optional(z.guid()) });
/** Made by the client, so that a command sent again after a dropped socket runs once. */
const id = z.uuid();

const revertSchema = z.extend(scope, {
  id,
  files: z.array(z.object({ path: z.string(), version: z.string() })).check(z.minLength(1)),
  /** The index of one hunk of the first file. */
  hunk: z.optional(z.int().check(z.minimum(0))),
  /** Goes ahead in a file that has changed since, where other lines did. */
  keepLaterEdits: z.optional(z.boolean()),
});
export type RevertRequest = Omit<z.infer<typeof revertSchema>, "sessionId">;

export const changesCommands = {
  "changes.list": returning<ChangeList>()(scope),
  "changes.diff": returning<FileChanges[]>()(z.extend(scope, { paths: z.array(z.string()) })),
  /** Both sides of an image or any other file, in base64. One that does not exist or was not kept is absent. */
  "changes.images": returning<{ before?: string; after?: string }>()(z.extend(scope, { path: z.string() })),
  /** Writes all or nothing, but for the files that it gives back, of which no copy was kept. */
  "changes.revert": returning<{ notReverted: string[] }>()(revertSchema),
  "changes.undoRevert": returning()(z.object({ sessionId, id })),
  /** Those of the session's files that differ from the user's last commit. */
  "changes.uncommitted": returning<string[]>()(z.object({ sessionId })),
  /** Commits these files as they are now, and nothing else. Gives a commit for each repository that they lie in. */
  "changes.commit": returning<{ commits: string[] }>()(
    z.object({ sessionId, id, paths: z.array(z.string()), message: z.string().check(z.maxLength(20_000)) }),
  ),
};
