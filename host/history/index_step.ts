import { MessageMapper } from "../harnesses/claude/transcript/message_mapper.ts";
import { parseLine } from "../harnesses/claude/transcript/parse_line.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { ConversationEvent } from "../protocol/session.ts";
import { LineFile } from "../store/line_file.ts";
import type { SearchIndex } from "./search_index.ts";
import { itemText, resultText, searchable } from "./search_text.ts";
import type { TranscriptFile } from "./session_list.ts";

const STEP_BYTES = 512 * 1024;
const CHUNK_CHARACTERS = 32 * 1024;
const SAMPLE_BYTES = 96;

function eventText(event: ConversationEvent): string {
  if (event.type === "item") return itemText(event.item);
  return event.type === "tool_result" ? resultText(event.result) : "";
}

function sampleBefore(file: LineFile, offset: number): string {
  return offset > file.size ? "" : file.read(Math.max(0, offset - SAMPLE_BYTES), offset).toString("base64");
}

/**
 * Does a few milliseconds' work on bringing a transcript into the index, and says whether it is up to date.
 * A transcript with no title is not this project's, and is only noted as seen.
 */
export function indexStep(index: SearchIndex, { id, path, modifiedAt }: TranscriptFile, title?: string): boolean {
  using file = new LineFile(path);
  const known = index.session(id);
  if (known && (known.lastBytes !== sampleBefore(file, known.readTo) || (title === undefined && known.readTo > 0))) {
    index.removeSome(id);
    return false;
  }

  const readFrom = known?.readTo ?? 0;
  const mapper = new MessageMapper();
  let [readTo, text, isDone] = [readFrom, "", true];
  for (const line of title === undefined ? [] : file.forward(readFrom)) {
    isDone = readTo - readFrom < STEP_BYTES && text.length < CHUNK_CHARACTERS;
    if (!isDone) break;
    const { entries, damage } = parseLine(line);
    // A torn last line may still be being written.
    if (damage && line.end === file.size) break;
    for (const part of entries.flatMap((entry) => mapper.map(entry)).map(eventText).filter(Boolean)) {
      text += `${searchable(part.slice(0, LIMITS.promptCharacters))}\n`;
    }
    readTo = line.end;
  }
  const lastBytes = sampleBefore(file, readTo);
  const session = { id, title: searchable(title ?? ""), size: isDone ? file.size : 0, modifiedAt, readTo, lastBytes };
  index.append(session, readFrom, text);
  return isDone && index.session(id)?.readTo === readTo;
}
