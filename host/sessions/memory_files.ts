import { readFile, stat } from "node:fs/promises";
import { LIMITS } from "../protocol/limits.ts";
import type { MemoryFile } from "../protocol/session_commands.ts";
import type { Session } from "./session.ts";

async function textOf(path: string): Promise<string | undefined> {
  if ((await stat(path)).size <= LIMITS.textAttachmentBytes) return new TextDecoder().decode(await readFile(path));
}

/** The instruction files that a session's agent says it has loaded, as they are now. */
export async function memoryFiles({ life }: Session): Promise<MemoryFile[]> {
  const paths = await life.holdOpen((agent) => agent.memoryFiles?.() ?? []);
  return await Promise.all(paths.map(async (path) => ({ path, text: await textOf(path).catch(() => undefined) })));
}
