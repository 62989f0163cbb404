import type { HostPlace } from "../../host.ts";

/** Has the SDK copy a session's transcript, whole or up to an entry, and gives the copy's id. */
export async function forkTranscript(
  { project }: HostPlace,
  sessionId: string,
  upToMessageId?: string,
): Promise<string> {
  const { forkSession } = await import("@anthropic-ai/claude-agent-sdk");
  return (await forkSession(sessionId, { dir: project, upToMessageId })).sessionId;
}
