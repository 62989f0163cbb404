import type { HarnessId } from "../protocol/models.ts";
import type { Services } from "./services.ts";
import type { Session } from "./session.ts";
import type { SessionRegistry } from "./session_registry.ts";

/**
 * A new session in a git worktree of its own. With no harness, it follows the default.
 * @throws {DockError} If no worktree can be made.
 */
export async function createInWorktree(
  { project, worktrees, sessions }: Pick<Services, "project" | "worktrees"> & { sessions: SessionRegistry },
  harness?: HarnessId,
): Promise<Session> {
  const sessionId = crypto.randomUUID();
  const { id, folder, branch } = await worktrees.create({
    id: `session-${sessionId.slice(0, 8)}`,
    sessionId,
    from: project,
  });
  return await sessions.createFrom({ project, harness, threads: {}, worktree: { id, folder, branch } }, sessionId);
}
