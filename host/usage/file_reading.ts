import type { FileMemo, Found, StoredRequest, UsageLog } from "../harnesses/usage_log.ts";
import { totalTokens, type Usage } from "../protocol/delegation.ts";
import type { HarnessId } from "../protocol/models.ts";
import { LineFile, MAX_LINE_BYTES } from "../store/line_file.ts";
import { unlessUnreadable } from "../store/unreadable.ts";

const SAMPLE_BYTES = 48;
const READING_BYTES = 256 * 1024;
const CHUNK_BYTES = 48 * 1024;
/** Noting a file takes about as long as writing this many entries. */
const ENTRIES_FOR_A_FILE = 5;
const NEWLINE = 10;

export type UsageLogs = Map<HarnessId, UsageLog>;

export interface ChangedFile {
  harness: HarnessId;
  path: string;
  size: number;
  modifiedAt: number;
  progress?: Progress;
}

/** How far a file has been read. */
export interface Progress {
  readTo: number;
  /** The bytes before that place. If they have changed, the file was written anew. */
  sample: string;
  damaged: number;
  memo: FileMemo;
}

/** What some of a file's lines held. */
export interface Reading extends Found {
  file: Omit<ChangedFile, "progress">;
  bytes: number;
  progress: Progress;
  /** The file ends in the middle of a line, which is read again once there is more. */
  isTorn: boolean;
  isDone: boolean;
}

const isCount = (value: number): boolean => Number.isSafeInteger(value) && value >= 0;

function isSound({ inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens, costUsd = 0 }: Usage): boolean {
  return isCount(inputTokens) && isCount(cacheReadTokens) && isCount(cacheWriteTokens) && isCount(outputTokens) &&
    Number.isFinite(costUsd) && costUsd >= 0;
}

function isSoundRequest({ id, at, modelId, usage, longCacheWriteTokens }: StoredRequest): boolean {
  return typeof id === "string" && typeof modelId === "string" && isCount(at) && isSound(usage) &&
    isCount(longCacheWriteTokens ?? 0);
}

const decoder = new TextDecoder();

function sampleBefore(file: LineFile, offset: number): string {
  return offset > file.size ? "" : file.read(Math.max(0, offset - SAMPLE_BYTES), offset).toString("base64");
}

/** The next lines as one text, which is quicker than one by one. It is absent for a line too long to load. */
function nextLines(file: LineFile, start: number, hasLines: boolean): { text?: string; end: number } {
  if (!hasLines) {
    return {
      text: file.size > MAX_LINE_BYTES ? undefined : decoder.decode(file.read(0, file.size)),
      end: file.size,
    };
  }
  const chunk = file.read(start, start + CHUNK_BYTES);
  const length = chunk.lastIndexOf(NEWLINE) + 1;
  if (length > 0) return { text: decoder.decode(chunk.subarray(0, length)), end: start + length };
  const [line] = file.forward(start);
  return { text: line?.bytes && decoder.decode(line.bytes), end: line?.end ?? file.size };
}

/** Adds what a line holds to `found`, and says whether the line was sound. */
function readLine(log: UsageLog, line: string, memo: FileMemo, found: Found): boolean {
  const inLine: Found = { requests: [] };
  let isWhole = true;
  try {
    log.read(line, memo, inLine);
  } catch {
    isWhole = false;
  }
  for (const request of inLine.requests) {
    if (!isSoundRequest(request)) isWhole = false;
    else if (totalTokens(request.usage) > 0) {
      // Each block of a reply repeats it, with the count so far.
      const last = found.requests.at(-1);
      const repeats = last?.id === request.id && last.usage.outputTokens <= request.usage.outputTokens;
      if (repeats) Object.assign(last, request, { at: last.at });
      else found.requests.push(request);
    }
  }
  if (inLine.totals && !Object.values(inLine.totals.byModel).every(isSound)) return false;
  found.totals = inLine.totals ?? found.totals;
  found.plan = inLine.plan ?? found.plan;
  return isWhole;
}

/** Reads on from where the last reading ended, to the file's end or for a few milliseconds. */
function readOn(log: UsageLog, { progress: before, ...changed }: ChangedFile): Reading {
  const { path } = changed;
  using file = new LineFile(path);
  const hasLines = path.endsWith(".jsonl");
  const goesOn = hasLines && before && before.sample === sampleBefore(file, before.readTo);
  const progress = goesOn ? structuredClone(before) : { readTo: 0, sample: "", damaged: 0, memo: log.begin(path) };
  const reading: Reading = { file: changed, bytes: 0, requests: [], progress, isTorn: false, isDone: true };
  const limit = progress.readTo + READING_BYTES;

  while (progress.readTo < Math.min(limit, file.size)) {
    const { text, end } = nextLines(file, progress.readTo, hasLines);
    const lines = text === undefined ? [] : hasLines ? text.split("\n") : [text];
    let damaged = Number(text === undefined);
    for (const line of lines) if (line !== "" && !readLine(log, line, progress.memo, reading)) damaged++;
    // Only the file's last line can lack its newline, and that one comes alone.
    reading.isTorn = damaged > 0 && lines.length === 1;
    if (reading.isTorn) break;
    progress.damaged += damaged;
    reading.bytes += end - progress.readTo;
    progress.readTo = end;
  }
  reading.isDone = reading.isTorn || progress.readTo >= file.size;
  progress.sample = sampleBefore(file, progress.readTo);
  return reading;
}

/** Reads what is new in the files, in order. One that has gone or is closed to us is left out. */
export function* readFiles(logs: UsageLogs, files: ChangedFile[]): Generator<Reading> {
  for (const file of files) {
    let reading: Reading | undefined;
    do {
      const progress = reading?.progress ?? file.progress;
      reading = unlessUnreadable(() => readOn(logs.get(file.harness)!, { ...file, progress }));
      if (reading) yield reading;
    } while (reading && !reading.isDone);
  }
}

/** Gathers readings until they hold about this many entries or bytes, each of which is written in one go. */
export function* inBatches(
  readings: Iterable<Reading>,
  limits: { entries: number; bytes: number },
): Generator<Reading[]> {
  let [batch, entries, bytes] = [[] as Reading[], 0, 0];
  for (const reading of readings) {
    batch.push(reading);
    entries += reading.requests.length + ENTRIES_FOR_A_FILE;
    bytes += reading.bytes;
    if (entries < limits.entries && bytes < limits.bytes) continue;
    yield batch;
    [batch, entries, bytes] = [[], 0, 0];
  }
  if (batch.length > 0) yield batch;
}
