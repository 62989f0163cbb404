import { Buffer } from "node:buffer";
import { LineFile } from "../../../store/line_file.ts";
import { isCompaction, isReply } from "./entry.ts";
import { liveBranch } from "./live_branch.ts";
import { entriesMentioning, parseLine } from "./parse_line.ts";
import { appendRow } from "./session_label.ts";
import { sentIdOf } from "./user_items.ts";

/** Of one length, so that the one replaces the other in place and no row moves. */
const COMPACTION = '"compact_boundary"';
const UNDONE_COMPACTION = '"compact_reverted"';

/** Where each compaction after an entry is marked as one. Gives nothing if the file lacks the entry. */
function compactionsAfter(path: string, uuid: string): number[] | undefined {
  using file = new LineFile(path);
  const offsets: number[] = [];
  for (const line of file.backward()) {
    const at = line.bytes?.indexOf(COMPACTION) ?? -1;
    const entries = at >= 0 || line.bytes?.includes(uuid) ? parseLine(line).entries : [];
    if (entries.some((entry) => entry.uuid === uuid)) return offsets;
    if (entries.some(isCompaction)) offsets.push(line.start + at);
  }
}

/** Ends the conversation with an entry, by the row with which the CLI records a rewind of its own. */
export function endConversationAt(path: string, sessionId: string, leafUuid: string): void {
  const compactions = compactionsAfter(path, leafUuid);
  if (!compactions) return;
  appendRow(path, { type: "last-prompt", leafUuid, explicit: true, rewound: true, sessionId });
  // The CLI forgets all that lies before the file's last compaction, even one that was rewound.
  using file = Deno.openSync(path, { write: true });
  for (const offset of compactions) {
    file.seekSync(offset, Deno.SeekMode.Start);
    file.writeSync(Buffer.from(UNDONE_COMPACTION));
  }
}

/** Whether the conversation that ends with this entry holds no message, as before its first prompt. */
export function isEmptyUpTo(path: string, uuid: string | null): boolean {
  if (uuid === null) return true;
  using file = new LineFile(path);
  return !liveBranch(file, { offset: file.size, uuid })
    .some((row) => row.kind === "chain" && (isReply(row.entry) || sentIdOf(row.entry)));
}

/** The entry that a rewind ended the conversation with, unless it has gone on since. */
export function rewoundTo(path: string): string | undefined {
  using file = new LineFile(path);
  const last = entriesMentioning(file.backward(), ['"parentUuid"', '"explicit"'])
    .find((entry) => entry.explicit || "parentUuid" in entry);
  return last?.leafUuid ?? undefined;
}
