import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import process from "node:process";
import { type Line, LineFile } from "../../../store/line_file.ts";
import type { Place } from "../../process/program.ts";
import { geminiHome, readJson } from "./config_files.ts";

export interface Part {
  text?: string;
  thought?: boolean;
  inlineData?: { mimeType?: string; data?: string };
  functionResponse?: { response?: { output?: unknown; error?: unknown } };
}

export interface StoredCall {
  id: string;
  name: string;
  args?: Record<string, unknown>;
  status?: string;
  result?: Part[];
  resultDisplay?: string | { originalContent?: string | null; newContent?: string };
}

export interface ChatMessage {
  id: string;
  /** `user` and `gemini` make the conversation. */
  type: string;
  timestamp?: string;
  content?: string | Part | (string | Part)[];
  /** What was typed, where mentions or a command made the content differ. */
  displayContent?: ChatMessage["content"];
  model?: string;
  /** `input` includes `cached`, and `output` leaves out `thoughts`. */
  tokens?: { input?: number; output?: number; cached?: number; thoughts?: number } | null;
  thoughts?: { subject?: string; description?: string }[];
  toolCalls?: StoredCall[];
}

type Patch = Pick<Partial<ChatMessage>, "id" | "content">;

/** A line of a chat file: its header, a message (which replaces one with the same id), or a change. */
export interface Row extends Partial<ChatMessage> {
  sessionId?: string;
  startTime?: string;
  kind?: string;
  messages?: ChatMessage[];
  $set?: { messages?: ChatMessage[]; agentDockRole?: string; agentDockDropped?: string };
  $patch?: Patch & { updates?: Patch[]; removeIds?: string[]; orderIds?: string[] };
  $rewindTo?: string;
}

function parseRow({ bytes }: Pick<Line, "bytes">): Row {
  try {
    return Object(JSON.parse(bytes?.toString() ?? ""));
  } catch {
    return {};
  }
}

/** The whole lines from a byte on. An older version's file is one JSON document, and so one row. */
export function* rowsFrom(path: string, offset = 0): Generator<{ row: Row; end: number }> {
  if (path.endsWith(".json")) {
    const bytes = readFileSync(path);
    if (offset < bytes.length) yield { row: parseRow({ bytes }), end: bytes.length };
    return;
  }
  using file = new LineFile(path);
  for (const line of file.forward(offset)) {
    if (line.bytes?.at(-1) === 10 || line.end < file.size) yield { row: parseRow(line), end: line.end };
  }
}

export function* rowsBackward(path: string): Generator<Row> {
  if (path.endsWith(".json")) return yield* rowsFrom(path).map(({ row }) => row);
  using file = new LineFile(path);
  for (const line of file.backward()) yield parseRow(line);
}

const listOf = <Entry>(value: Entry[] | undefined): Entry[] => Array.isArray(value) ? value.filter(Boolean) : [];

export function messagesIn(row: Row): ChatMessage[] {
  const all = row.id && !row.$patch ? [row as ChatMessage] : listOf(row.$set?.messages ?? row.messages);
  return all.filter(({ id }) => typeof id === "string")
    .map((message) => ({ ...message, thoughts: listOf(message.thoughts), toolCalls: listOf(message.toolCalls) }));
}

/** The conversation as Gemini CLI would load it. */
export function readMessages(path: string): ChatMessage[] {
  const messages = new Map<string, ChatMessage>();
  for (const { row } of rowsFrom(path)) {
    if (row.$set?.messages) messages.clear();
    for (const message of messagesIn(row)) messages.set(message.id, message);
    if (row.$rewindTo) {
      const ids = [...messages.keys()];
      for (const id of ids.slice(Math.max(0, ids.indexOf(row.$rewindTo)))) messages.delete(id);
    }
    if (!row.$patch) continue;
    const { updates, removeIds, orderIds } = row.$patch;
    for (const { id = "", content } of [row.$patch, ...listOf(updates)]) {
      const message = messages.get(id);
      if (message && content !== undefined) message.content = content;
    }
    for (const id of listOf(removeIds)) messages.delete(id);
    for (const id of listOf(orderIds)) {
      const message = messages.get(id);
      if (message && messages.delete(id)) messages.set(id, message);
    }
  }
  return [...messages.values()];
}

export function chatsFolder({ cwd, env }: Place): string | undefined {
  const { projects } = readJson<{ projects: Record<string, string> }>(join(geminiHome(env), "projects.json"));
  const name = projects?.[process.platform === "win32" ? resolve(cwd).toLowerCase() : resolve(cwd)];
  return typeof name === "string" ? join(geminiHome(env), "tmp", name, "chats") : undefined;
}

export function namesIn(folder: string | undefined): string[] {
  return folder && existsSync(folder) ? readdirSync(folder) : [];
}

/** The file of each of the project's conversations, or of the one named, by its id. */
export function chatFiles(place: Place, nativeId?: string): Map<string, string> {
  const folder = chatsFolder(place);
  const names = namesIn(folder).filter((name) =>
    /^session-.*\.jsonl?$/.test(name) && name.includes(nativeId?.slice(0, 8) ?? "")
  );
  const files = names.flatMap((name) => {
    const path = join(folder!, name);
    try {
      const [first] = rowsFrom(path);
      const { sessionId, startTime, kind } = first?.row ?? {};
      return typeof sessionId === "string" && kind !== "subagent"
        ? [{ sessionId, path, startedAt: Date.parse(startTime ?? "") }]
        : [];
    } catch {
      // It was deleted meanwhile, or is not ours to read.
      return [];
    }
  });
  // Each load leaves a later, empty file under the same id, and goes on with a `.json` file in a `.jsonl` one.
  files.sort((a, b) => b.startedAt - a.startedAt || a.path.length - b.path.length);
  return new Map(files.map(({ sessionId, path }) => [sessionId, path]));
}
