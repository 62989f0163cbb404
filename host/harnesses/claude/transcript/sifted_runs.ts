import type { Page } from "../../../protocol/items.ts";
import { LineFile } from "../../../store/line_file.ts";
import type { Sieve } from "../../transcripts.ts";
import type { BranchPosition } from "./live_branch.ts";
import { fromCursor, readRuns, toCursor } from "./read_page.ts";

const BLOCK_BYTES = 128 * 1024;
/** How the CLI begins an ordinary row. Any other is left to the full reader. */
const PARENT = /\{"parentUuid":"([^"]+)"/y;

/** Follows the chain of parents as far back as a block of the file goes, without parsing a row. */
function followChain(block: string, blockStart: number, from: BranchPosition): BranchPosition {
  let position = from;
  while (position.uuid) {
    const row = block.lastIndexOf(`"uuid":"${position.uuid}"`, position.offset - blockStart);
    PARENT.lastIndex = block.lastIndexOf("\n", row) + 1;
    const offset = blockStart + PARENT.lastIndex;
    const uuid = row > 0 && offset > blockStart && offset < position.offset && PARENT.exec(block)?.[1];
    if (!uuid) break;
    position = { offset, uuid };
  }
  return position;
}

/** Like `readRuns`, but a stretch that the sieve rules out gives an empty run, at a tenth of the cost. */
export async function* readSiftedRuns(path: string, sieve: Sieve, before?: string): AsyncGenerator<Page> {
  using file = new LineFile(path);
  let cursor = before;
  do {
    const from = cursor ? fromCursor(cursor) : { offset: file.size };
    const blockStart = Math.max(0, Math.min(from.offset, file.size) - BLOCK_BYTES);
    const bytes = file.read(blockStart, from.offset);
    const text = bytes.toString();
    // An escape could stand for any letter, or for a colour code in the middle of a word.
    const reached = text.includes("\\u") || sieve(text)
      ? from
      : followChain(bytes.toString("latin1"), blockStart, from);
    if (reached !== from) {
      yield { items: [], before: cursor = toCursor(reached) };
      continue;
    }
    for await (const run of readRuns(path, cursor)) {
      yield run;
      cursor = run.before;
      if (cursor && fromCursor(cursor).offset <= blockStart) break;
    }
  } while (cursor);
}
