import process from "node:process";
import type { Environment, HostPlace } from "../../store/place.ts";
import { claudeConfigFolder } from "./config_files.ts";

/** Has the SDK copy a session's transcript, whole or up to an entry, and gives the copy's id. */
export async function forkTranscript(
  { project, env }: HostPlace,
  sessionId: string,
  upToMessageId?: string,
): Promise<string> {
  // The SDK finds the store by this process's variables alone, and the demo's store is not the user's.
  const folder = claudeConfigFolder(env);
  if (folder !== claudeConfigFolder(process.env as Environment)) process.env.CLAUDE_CONFIG_DIR = folder;
  const { forkSession } = await import("@anthropic-ai/claude-agent-sdk");
  return (await forkSession(sessionId, { dir: project, upToMessageId })).sessionId;
}
