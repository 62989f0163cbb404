import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { unlessUnreadable } from "../../../store/unreadable.ts";
import { filesBelow, pathsIn, rowMatching, type UsageLog } from "../../usage_log.ts";
import { messagesIn, type Row } from "./chat_file.ts";
import { draftOf, requestOf } from "./chat_items.ts";
import { geminiHome, readJson } from "./config_files.ts";

const USEFUL_ROW = /"(sessionId|tokens)"/;
const ROW_BEFORE_TITLE = /"(sessionId|tokens|user)"/;

/** A project's folder, from the file in which it is noted, else from the list of all of them. */
function folderOf(projectStore: string): string | undefined {
  const noted = unlessUnreadable(() => readFileSync(join(projectStore, ".project_root"), "utf8").trim());
  if (noted) return noted;
  const { projects } = readJson<{ projects: Record<string, string> }>(join(projectStore, "../../projects.json"));
  return Object.entries(projects ?? {}).find(([, name]) => name === basename(projectStore))?.[0];
}

export const usageLog: UsageLog = {
  *files(env, nativeId = "") {
    for (const project of pathsIn(join(geminiHome(env), "tmp"))) {
      for (const path of filesBelow(join(project, "chats"), (name) => /\.jsonl?$/.test(name))) {
        if (path.includes(nativeId.slice(0, 8), project.length)) yield path;
      }
    }
  },

  begin(path) {
    const name = basename(path).replace(/\.jsonl?$/, "");
    const parent = dirname(path);
    if (basename(parent) === "chats") return { nativeId: name, folder: folderOf(dirname(parent)) };
    return { nativeId: basename(parent), delegationId: name, folder: folderOf(dirname(dirname(parent))) };
  },

  read(line, memo, found) {
    const row = rowMatching<Row>(line, memo.title ? USEFUL_ROW : ROW_BEFORE_TITLE) ?? {};
    if (row.sessionId && !memo.delegationId) memo.nativeId = row.sessionId;
    for (const message of messagesIn(row)) {
      if (!memo.delegationId) memo.title ||= draftOf(message)?.text.slice(0, 1000);
      for (const request of requestOf(message)) {
        found.requests.push({ ...request, at: Date.parse(message.timestamp ?? "") });
      }
    }
  },
};
