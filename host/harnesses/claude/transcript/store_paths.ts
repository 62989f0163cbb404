import { existsSync, readdirSync, renameSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { unlessUnreadable } from "../../../store/unreadable.ts";
import type { Place } from "../../process/program.ts";
import type { Label } from "../../transcripts.ts";
import { claudeConfigFolder, readConfigText, selfAndAncestors } from "../config_files.ts";
import { readLabel, sideFolder } from "./session_label.ts";

/** A longer folder name may be cut and given a hash, which depends on the CLI's version and the file system. */
const UNCUT_NAME_LENGTH = 126;
const WORKTREES = join(".claude", "worktrees");

export const SESSION_ID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

export const namesIn = (folder: string): string[] => unlessUnreadable(() => readdirSync(folder)) ?? [];

/** What the store calls a working folder. Many folders share one name. */
export const storeNameOf = (folder: string): string => folder.replace(/[^a-zA-Z0-9]/g, "-");

export function storeFolder({ cwd, env }: Place): string {
  return resolve(cwd, claudeConfigFolder(env), "projects");
}

/** The names that a folder can have in the store, since its path may be spelled composed or not. */
const storeNamesOf = (folder: string): string[] => [...new Set([folder.normalize(), folder].map(storeNameOf))];

function isNameOf(name: string, folder: string): boolean {
  return storeNamesOf(folder).some((own) =>
    own.length <= UNCUT_NAME_LENGTH ? name === own : name.startsWith(own.slice(0, UNCUT_NAME_LENGTH))
  );
}

function isSameFolder(one: string, other: string): boolean {
  const comparable = (path: string): string => (Deno.build.os === "windows" ? path.toLowerCase() : path).normalize();
  return comparable(one) === comparable(other);
}

/** The folders of the store that are named after the project. Other projects may share them. */
export function ownFolders(place: Place): string[] {
  const store = storeFolder(place);
  const names = storeNamesOf(place.cwd);
  const isCut = names.some((name) => name.length > UNCUT_NAME_LENGTH);
  return (isCut ? namesIn(store).filter((name) => isNameOf(name, place.cwd)) : names)
    .map((name) => join(store, name))
    .filter((folder) => existsSync(folder));
}

/** The project's own folders, then those into which the CLI moves a session that enters a worktree. */
export function listedFolders(place: Place): string[] {
  const above = selfAndAncestors(place.cwd);
  // The CLI's own worktrees are told by name, since they may have gone. Any other is one that git still knows.
  const prefixes = above.map((folder) => storeNameOf(join(folder, WORKTREES)).slice(0, UNCUT_NAME_LENGTH));
  const known = above.map((folder) => join(folder, ".git", "worktrees"))
    .flatMap((folder) => namesIn(folder).map((name) => dirname(readConfigText(join(folder, name, "gitdir")).trim())));
  const store = storeFolder(place);
  const names = namesIn(store).filter((name) =>
    prefixes.some((prefix) => name.startsWith(prefix)) || known.some((worktree) => isNameOf(name, worktree))
  );
  return [...new Set([...ownFolders(place), ...names.map((name) => join(store, name))])];
}

/** The files of the store that have this session's name, the project's own first. */
export function* filesNamed(place: Place, sessionId: string): Generator<string> {
  if (!SESSION_ID.test(sessionId)) return;
  const within = (folders: string[]): string[] =>
    folders.map((folder) => join(folder, `${sessionId}.jsonl`)).filter((path) => existsSync(path));
  const own = ownFolders(place);
  yield* within(own);
  const store = storeFolder(place);
  yield* within(namesIn(store).map((name) => join(store, name)).filter((folder) => !own.includes(folder)));
}

/** Gives nothing for a file that is no conversation of this project, or cannot be read. */
export function projectLabel({ cwd: project }: Place, path: string, modifiedAt: number): Label | undefined {
  const read = unlessUnreadable(() => readLabel(path));
  if (read?.cwd === undefined) return undefined;
  const { title, cwd, startedIn = cwd, hasLeftWorktree, updatedAt = modifiedAt, modelId } = read;
  const label: Label = { title, updatedAt, ...modelId && { modelId } };
  if (isSameFolder(cwd, project)) return label;

  if (isSameFolder(dirname(cwd), join(project, WORKTREES)) || isSameFolder(startedIn, project)) {
    return { ...label, movedTo: cwd, ...existsSync(cwd) && !hasLeftWorktree && { folder: cwd } };
  }
  // What lies in the project's folder is from before it was renamed, unless another project shares that folder.
  const name = basename(dirname(path));
  return isNameOf(name, project) && !(isNameOf(name, cwd) && existsSync(cwd)) ? label : undefined;
}

/** A CLI that died early in the first turn leaves a file with no message, for which the next would refuse the id. */
export function setAsideUnstarted(place: Place, sessionId: string): void {
  for (const folder of ownFolders(place)) {
    const path = join(folder, `${sessionId}.jsonl`);
    if (existsSync(path) && readLabel(path).cwd === undefined) renameSync(path, `${path}.unstarted`);
  }
}

export function subagentFolder(transcriptPath: string): string {
  return join(sideFolder(transcriptPath), "subagents");
}

export function subagentTranscript(transcriptPath: string, agentId: string): string {
  return join(subagentFolder(transcriptPath), `agent-${agentId}.jsonl`);
}

/** Each run of a workflow keeps its agents in a folder that is named after it. */
export function workflowFolders(transcriptPath: string): string[] {
  const folder = join(subagentFolder(transcriptPath), "workflows");
  return namesIn(folder).map((runId) => join(folder, runId));
}

/** The transcript of a subagent, a workflow's too. Some versions kept it beside the session's. */
export function subagentFile(transcriptPath: string, agentId: string): string | undefined {
  if (/[\\/]/.test(agentId)) return undefined;
  return [subagentFolder(transcriptPath), dirname(transcriptPath), ...workflowFolders(transcriptPath)]
    .map((folder) => join(folder, `agent-${agentId}.jsonl`)).find((file) => existsSync(file));
}

/** Where a subagent's transcript is just now. It moves with its session, into a worktree's folder and back. */
export function findSubagentTranscript(place: Place, sessionId: string, agentId: string): string | undefined {
  return filesNamed(place, sessionId).map((path) => subagentFile(path, agentId)).find(Boolean);
}
