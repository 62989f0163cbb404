import { LineFile } from "../../../store/line_file.ts";
import { Pacer } from "../../../store/pacer.ts";
import type { Entry } from "./entry.ts";
import { entriesMentioning } from "./parse_line.ts";

/** Before 2.1, subagents had no folder: 1.x wrote them into the session's own file, and 2.0 beside it. */
export function predatesSubagentFolder(path: string): boolean {
  using file = new LineFile(path);
  const first = entriesMentioning(file.forward(), ['"parentUuid"']).find((entry) => "parentUuid" in entry);
  return /^([01]|2\.0)\./.test(`${first?.version}`);
}

/** The rows of each subagent inside a session's file, by the uuid of its first. Those that ran at once are interleaved. */
export async function readInlineSubagents(path: string): Promise<Map<string, Entry[]>> {
  using file = new LineFile(path);
  const pacer = new Pacer();
  const subagents = new Map<string, Entry[]>();
  const rowsByMember = new Map<unknown, Entry[]>();
  for (const entry of entriesMentioning(file.forward(), ['"isSidechain":true'])) {
    if (pacer.isDue) await pacer.pause();
    if (!entry.isSidechain || !entry.uuid) continue;
    const rows = rowsByMember.get(entry.parentUuid) ?? [];
    if (rows.length === 0) subagents.set(entry.uuid, rows);
    rows.push(entry);
    rowsByMember.set(entry.uuid, rows);
  }
  return subagents;
}
