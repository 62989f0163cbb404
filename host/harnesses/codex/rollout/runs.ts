import type { Item, Page } from "../../../protocol/items.ts";
import { LIMITS } from "../../../protocol/limits.ts";
import { dockError, problem } from "../../../protocol/problem.ts";
import { reduceItems } from "../../../protocol/reducer.ts";
import { Pacer } from "../../../store/pacer.ts";
import { messageOf, RowMapper } from "./row_mapper.ts";
import { parseRow, type Row } from "./rows.ts";
import { linesBackward, type PlacedLine, type Segment } from "./store.ts";

/** Past this many rows, a long turn is cut at a reply. */
const LONG_RUN_ROWS = 400;

export interface ReadRow {
  line: PlacedLine;
  row?: Row;
}

/** Cuts text that would stall a page, and says so. */
function shortened(item: Item): Item[] {
  const limit = LIMITS.promptCharacters;
  if (item.kind !== "tool" || !item.result || item.result.text.length <= limit) return [item];
  return [
    { ...item, result: { ...item.result, text: item.result.text.slice(0, limit) } },
    { kind: "notice", id: `${item.id}:shortened`, severity: "info", problem: problem("entryShortened", limit) },
  ];
}

function itemsOf(rows: ReadRow[]): Item[] {
  const mapper = new RowMapper();
  const items = rows.flatMap(({ line, row }) => mapper.map(line, row)).reduce(reduceItems, []);
  return items.sort((a, b) => mapper.times.get(a.id)! - mapper.times.get(b.id)!).flatMap(shortened);
}

/** The rows, last first, without the turns that an earlier Codex rewound by adding a row that says how many. */
export function* liveRows(segments: Segment[]): Generator<ReadRow> {
  let rewound = 0;
  for (const line of linesBackward(segments)) {
    const row = parseRow(line);
    // The last line may be half written.
    if (!row && line.bytes && line.bytes.at(-1) !== 10) continue;
    if (row?.payload.type === "thread_rolled_back") rewound += row.payload.num_turns ?? 0;
    else if (rewound === 0) yield { line, row };
    else if (row?.payload.type === "user_message") rewound--;
  }
}

function upTo(segments: Segment[], cursor: string): Segment[] {
  const [, id, offset] = /^(.+):(\d+)$/.exec(cursor) ?? [];
  const index = segments.findIndex((segment) => segment.id === id && Number(offset) <= segment.end);
  if (index < 0) throw dockError("badHistoryCursor");
  return [...segments.slice(0, index), { ...segments[index]!, end: Number(offset) }];
}

/** A conversation as runs of items, the last run first. A run is a turn, with the commands that follow it. */
export async function* readRuns(segments: Segment[], before?: string): AsyncGenerator<Page> {
  const pacer = new Pacer();
  let rows: ReadRow[] = [];
  let hasPrompt = false;
  /** A run waits until an earlier one shows something, since the first has no cursor. */
  let later: Page | undefined;

  for (const read of liveRows(before ? upTo(segments, before) : segments)) {
    rows.push(read);
    if (pacer.isDue) await pacer.pause();
    const { line, row } = read;
    if (!row) continue;
    const { type, item, turn_attribution } = row.payload;
    if (item?.type === "UserMessage") hasPrompt = true;
    const startsTurn = type === "task_started" && hasPrompt && !turn_attribution?.parent_turn_id;
    if (type === "task_started") hasPrompt = false;
    const startsReply = item?.type === "AgentMessage" || item?.type === "Reasoning";
    const isLegacyPrompt = type === "user_message" && messageOf(row, line);
    if (!startsTurn && !isLegacyPrompt && !(startsReply && rows.length > LONG_RUN_ROWS)) continue;
    const items = itemsOf(rows.reverse());
    rows = [];
    if (items.length === 0) continue;
    if (later) yield later;
    later = { items, before: `${line.segment.id}:${line.start}` };
  }
  const items = itemsOf(rows.reverse());
  if (later && items.length > 0) yield later;
  yield { items: items.length > 0 ? items : later?.items ?? [] };
}
