import { existsSync, statfsSync } from "node:fs";
import { dirname } from "node:path";
import { type Problem, problem } from "../../../protocol/problem.ts";
import type { Place } from "../../process/program.ts";
import { selfAndAncestors } from "../config_files.ts";
import { filesNamed, ownFolders, storeFolder } from "./store_paths.ts";

/** A turn writes its request into the transcript, so it needs about this much. */
const ROOM_BYTES = 2 ** 20;

function isFull(folder: string): boolean {
  const { blocks, bavail, bsize } = statfsSync(folder);
  // Some network file systems report no size at all.
  return blocks > 0 && bavail * bsize < ROOM_BYTES;
}

/** Found by trying, since mode bits tell nothing of access lists and read-only mounts. */
function isWritable(path: string, kind: "file" | "folder"): boolean {
  try {
    if (kind === "file") Deno.openSync(path, { append: true }).close();
    else Deno.removeSync(Deno.makeTempFileSync({ dir: path, prefix: ".agent-dock-" }));
    return true;
  } catch {
    return false;
  }
}

/** Where Claude Code cannot write, it goes on answering, and drops the transcript's lines without a word. */
export function whyUnwritable(place: Place, sessionId = ""): Problem | undefined {
  const [transcript] = filesNamed(place, sessionId);
  const wanted = transcript ? dirname(transcript) : ownFolders(place)[0] ?? storeFolder(place);
  const folder = selfAndAncestors(wanted).find((each) => existsSync(each))!;
  if (isFull(folder)) return problem("transcriptDiskFull", folder);
  if (!isWritable(folder, "folder")) return problem("transcriptUnwritable", folder);
  return transcript && !isWritable(transcript, "file") ? problem("transcriptUnwritable", transcript) : undefined;
}
