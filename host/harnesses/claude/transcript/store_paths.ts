import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import type { HostPlace } from "../../../store/place.ts";
import { claudeConfigFolder } from "../config_files.ts";
import { readLabel, type SessionLabel, sideFolder } from "./session_label.ts";

/** A longer folder name may be cut and given a hash, which depends on the CLI's version and the file system. */
const UNCUT_NAME_LENGTH = 126;

export const SESSION_ID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

/** The folders of Claude Code's store that can hold this project's sessions. Other projects may share them. */
export function projectFolders({ project, env }: HostPlace): string[] {
  const store = resolve(project, claudeConfigFolder(env), "projects");
  if (!existsSync(store)) return [];
  const names = [...new Set([project.normalize(), project].map((path) => path.replace(/[^a-zA-Z0-9]/g, "-")))];
  const found = names.flatMap((name) =>
    name.length <= UNCUT_NAME_LENGTH
      ? name
      : readdirSync(store).filter((each) => each.startsWith(name.slice(0, UNCUT_NAME_LENGTH)))
  );
  return [...new Set(found)].map((name) => join(store, name)).filter((folder) => existsSync(folder));
}

export function belongsTo({ project }: HostPlace, { cwd }: SessionLabel): boolean {
  const comparable = (path: string): string => (Deno.build.os === "windows" ? path.toLowerCase() : path).normalize();
  return cwd !== undefined && comparable(cwd) === comparable(project);
}

/** The transcript of one of this project's sessions. */
export function findTranscript(place: HostPlace, sessionId: string): string | undefined {
  if (!SESSION_ID.test(sessionId)) return undefined;
  return projectFolders(place)
    .map((folder) => join(folder, `${sessionId}.jsonl`))
    .find((path) => existsSync(path) && belongsTo(place, readLabel(path)));
}

export function subagentFolder(transcriptPath: string): string {
  return join(sideFolder(transcriptPath), "subagents");
}

export function subagentTranscript(transcriptPath: string, agentId: string): string {
  return join(subagentFolder(transcriptPath), `agent-${agentId}.jsonl`);
}
