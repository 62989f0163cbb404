import process from "node:process";
import type { Environment } from "../../store/place.ts";
import { claudeConfigFolder } from "./config_files.ts";

/** Has the SDK copy a session's transcript, whole or up to an entry, and gives the copy's id. */
export async function forkTranscript(
  { env }: { env: Environment },
  sessionId: string,
  upToMessageId?: string,
): Promise<string> {
  // The SDK finds the store by this process's variables alone, and the demo's store is not the user's.
  const folder = claudeConfigFolder(env);
  if (folder !== claudeConfigFolder(process.env as Environment)) process.env.CLAUDE_CONFIG_DIR = folder;
  const { forkSession } = await import("@anthropic-ai/claude-agent-sdk");
  // Given no folder, it looks in all of the store, as a session that entered a worktree needs.
  return (await forkSession(sessionId, { upToMessageId })).sessionId;
}
