import { readdirSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { type Line, LineFile } from "../../../store/line_file.ts";
import { parseObject, parseRow, type Payload } from "./rows.ts";

const UUID = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}";
/** A rewind starts a new file for the thread, whose name adds an id of its own. Ids rise with time. */
const FILE_NAME = new RegExp(`^rollout-.*?(${UUID})(?:_(${UUID}))?\\.jsonl$`);
/** The header names its folder well before its instructions, which are most of it. */
const CWD_WITHIN_BYTES = 2048;

export interface RolloutFile {
  threadId: string;
  /** The thread's id, for its first file. */
  id: string;
  path: string;
}

/** One file of a conversation, as far as it belongs to it. */
export interface Segment extends RolloutFile {
  end: number;
  header: Payload;
}

/** What each day's folder held, since most of them never change again. */
const listings = new Map<string, { mtimeMs: number; files: RolloutFile[]; folders: string[] }>();
/** A folder that changed this recently could change again with no new time. */
const SETTLED_MS = 3000;

function filesIn(folder: string): RolloutFile[] {
  const stat = statSync(folder, { throwIfNoEntry: false });
  if (!stat?.isDirectory()) return [];
  let listing = listings.get(folder);
  if (listing?.mtimeMs !== stat.mtimeMs) {
    listing = { mtimeMs: stat.mtimeMs, files: [], folders: [] };
    for (const name of readdirSync(folder)) {
      const [, threadId, id = threadId] = FILE_NAME.exec(name) ?? [];
      if (threadId && id) listing.files.push({ threadId, id, path: folder + sep + name });
      else if (/^\d+$/.test(name)) listing.folders.push(folder + sep + name);
    }
    if (Date.now() - stat.mtimeMs > SETTLED_MS) listings.set(folder, listing);
  }
  return listing.files.concat(...listing.folders.map(filesIn));
}

export function readHeader(path: string): Payload {
  using file = new LineFile(path);
  const line = file.forward().find(({ bytes }) => bytes?.includes("{"));
  const row = line && parseRow(line);
  return row?.type === "session_meta" ? row.payload : {};
}

/** The folder that a rollout began in, without parsing its whole header. */
export function readFolder(path: string): string | undefined {
  using file = new LineFile(path);
  const quoted = /"cwd": ?("(?:[^"\\]|\\.)*")/.exec(file.read(0, CWD_WITHIN_BYTES).toString())?.[1];
  return quoted ? parseObject<string[]>(`[${quoted}]`)[0] : readHeader(path).cwd;
}

/** The rollouts of all projects in one Codex home, as they were when they were first asked for. */
export class RolloutStore {
  #files?: RolloutFile[];
  #threads?: Map<string, RolloutFile>;
  #names?: Map<string, { name: string; at: number }>;

  constructor(readonly home: string) {}

  /** The current file of each thread that is not archived. */
  get threads(): ReadonlyMap<string, RolloutFile> {
    if (this.#threads) return this.#threads;
    this.#threads = new Map();
    for (const file of this.#all) {
      const other = this.#threads.get(file.threadId);
      if (!other || other.id === other.threadId || (file.id !== file.threadId && file.id > other.id)) {
        this.#threads.set(file.threadId, file);
      }
    }
    return this.#threads;
  }

  /** A thread's files from before and after each rewind. */
  filesOf(threadId: string): RolloutFile[] {
    return this.#all.filter((file) => file.threadId === threadId);
  }

  /** A thread's name, as given here or in Codex, and when. */
  nameOf(threadId: string): { name: string; at: number } | undefined {
    return (this.#names ??= this.#readNames()).get(threadId);
  }

  /** A fork or a rewind copies nothing, and names the file that it goes on from. This gives them all, oldest first. */
  segmentsOf(file: RolloutFile, end: number): Segment[] {
    const segments: Segment[] = [{ ...file, end, header: readHeader(file.path) }];
    while (true) {
      const base = segments[0]!.header.history_base;
      const isIt = ({ id }: RolloutFile): boolean => id === base?.thread_id;
      if (!base || segments.some(isIt)) return segments;
      const earlier = this.#all.find(isIt) ?? filesIn(join(this.home, "archived_sessions")).find(isIt);
      if (!earlier) return segments;
      segments.unshift({ ...earlier, end: base.end_byte_offset, header: readHeader(earlier.path) });
    }
  }

  get #all(): RolloutFile[] {
    return this.#files ??= filesIn(join(this.home, "sessions"));
  }

  #readNames(): Map<string, { name: string; at: number }> {
    const names = new Map<string, { name: string; at: number }>();
    const path = join(this.home, "session_index.jsonl");
    if (!statSync(path, { throwIfNoEntry: false })) return names;
    using file = new LineFile(path);
    for (const { bytes } of file.forward()) {
      const { id, thread_name: name, updated_at = "" } = parseObject<Record<string, string>>(bytes?.toString());
      if (id && typeof name === "string") names.set(id, { name, at: Date.parse(updated_at) || 0 });
    }
    return names;
  }
}

export interface PlacedLine extends Line {
  segment: Segment;
}

export function* linesForward(segments: Segment[]): Generator<PlacedLine> {
  for (const segment of segments) {
    using file = new LineFile(segment.path);
    for (const line of file.forward()) {
      if (line.start >= segment.end) break;
      yield { ...line, segment };
    }
  }
}

export function* linesBackward(segments: Segment[]): Generator<PlacedLine> {
  for (const segment of segments.toReversed()) {
    using file = new LineFile(segment.path);
    for (const line of file.backward(segment.end)) yield { ...line, segment };
  }
}
