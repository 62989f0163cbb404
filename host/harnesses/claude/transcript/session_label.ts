import { Buffer } from "node:buffer";
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { oneLine, promptTitle } from "../../../rules/titles.ts";
import { LineFile } from "../../../store/line_file.ts";
import { askedModelOf, type Entry, isReply } from "./entry.ts";
import { entriesMentioning, parseLine } from "./parse_line.ts";
import { promptOf, sentIdOf } from "./user_items.ts";

/** The CLI keeps writing a session's titles anew, so that they stay this close to the end of its file. */
const TAIL_BYTES = 64 * 1024;
/** How far to look for a prompt that is no slash command. */
const HEAD_BYTES = 256 * 1024;

export interface SessionLabel {
  /** Empty where the file holds no prompt. */
  title: string;
  /** The folder that the session was started in. */
  startedIn?: string;
  /** The folder that it was started in or last moved to. */
  cwd?: string;
  hasLeftWorktree?: boolean;
  /** When the last prompt or reply was written. */
  updatedAt?: number;
  modelId?: string;
}

/** The folder of a session's subagents and other side files. */
export function sideFolder(transcriptPath: string): string {
  return transcriptPath.replace(/\.jsonl$/, "");
}

function titleFile(transcriptPath: string): string {
  return join(sideFolder(transcriptPath), "custom-title.json");
}

type Head = SessionLabel & Pick<Entry, "customTitle" | "aiTitle">;

function readHead(file: LineFile): Head {
  const label: Head = { title: "" };
  for (const line of file.forward()) {
    for (const entry of parseLine(line).entries) {
      if (typeof entry.cwd === "string") label.startedIn ??= entry.cwd;
      label.customTitle ??= entry.customTitle;
      label.aiTitle ??= entry.aiTitle;
      const prompt = promptOf(entry);
      if (prompt && !prompt.text.startsWith("/")) return { ...label, title: promptTitle(prompt) };
      if (prompt) label.title ||= promptTitle(prompt);
    }
    if (label.title && line.end > HEAD_BYTES) break;
  }
  return label;
}

/** The value of the last row in the tail that has this field at its top level. */
function lastField<Field extends keyof Entry>(tail: string, field: Field): Entry[Field] | undefined {
  for (let at = tail.lastIndexOf(`"${field}"`); at > 0; at = tail.lastIndexOf(`"${field}"`, at - 1)) {
    const row = tail.slice(tail.lastIndexOf("\n", at) + 1).split("\n", 1)[0]!;
    const bytes = Buffer.from(row, "latin1");
    const value = parseLine({ start: 0, end: bytes.length, bytes }).entries[0]?.[field];
    if (value !== undefined) return value;
  }
}

function readLastMessages(file: LineFile): Pick<SessionLabel, "updatedAt" | "modelId"> {
  let updatedAt: number | undefined;
  for (const entry of entriesMentioning(file.backward(), ['"assistant"', '"user"'])) {
    if (entry.isSidechain || !(isReply(entry) || sentIdOf(entry))) continue;
    updatedAt ??= Date.parse(entry.timestamp ?? "") || undefined;
    if (isReply(entry)) return { updatedAt, modelId: askedModelOf(entry) };
  }
  return { updatedAt };
}

function titleBeside(path: string): string | undefined {
  if (!existsSync(titleFile(path))) return undefined;
  const bytes = readFileSync(titleFile(path));
  return parseLine({ start: 0, end: bytes.length, bytes }).entries[0]?.customTitle;
}

/** Reads what a list of sessions needs, from the two ends of the transcript. */
export function readLabel(path: string): SessionLabel {
  using file = new LineFile(path);
  const head = readHead(file);
  const tail = file.read(Math.max(0, file.size - TAIL_BYTES), file.size).toString("latin1");
  const given = lastField(tail, "customTitle") || titleBeside(path) || head.customTitle || lastField(tail, "aiTitle") ||
    head.aiTitle;
  const movedTo = lastField(tail, "relocatedCwd");
  return {
    title: typeof given === "string" ? oneLine(given) : head.title,
    startedIn: head.startedIn,
    cwd: typeof movedTo === "string" ? movedTo : head.startedIn,
    hasLeftWorktree: lastField(tail, "worktreeSession") === null,
    ...readLastMessages(file),
  };
}

export function appendRow(path: string, row: object): void {
  using file = new LineFile(path);
  // A torn last line must not take the new row with it.
  const separator = file.read(file.size - 1, file.size).toString() === "\n" ? "" : "\n";
  appendFileSync(path, `${separator}${JSON.stringify(row)}\n`);
}

/** Names a session in both places where Claude Code's own `/rename` does. */
export function writeTitle(path: string, sessionId: string, customTitle: string): void {
  appendRow(path, { type: "custom-title", customTitle, sessionId });
  mkdirSync(sideFolder(path), { recursive: true, mode: 0o700 });
  writeFileSync(titleFile(path), JSON.stringify({ customTitle }), { mode: 0o600 });
}
