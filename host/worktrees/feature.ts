import type { Feature, Host } from "../host.ts";
import type { worktreeCommands } from "../protocol/worktrees.ts";
import { createInWorktree } from "../sessions/worktree_session.ts";

/** Sessions in worktrees, and the list of all that were made. */
export function createFeature(host: Host): Feature<typeof worktreeCommands> {
  const actions = () => import("./actions.ts");
  return {
    handlers: {
      "worktrees.createSession": async () => {
        const session = await createInWorktree(host);
        host.sessions.openTab(session);
        return { sessionId: session.id };
      },
      "worktrees.list": async () => (await actions()).list(host),
      "worktrees.apply": async ({ worktreeId }) => (await actions()).apply(host, worktreeId),
      "worktrees.resolve": async ({ worktreeId, prompt }) => (await actions()).resolve(host, worktreeId, prompt),
      "worktrees.remove": async ({ worktreeId }) => (await actions()).remove(host, worktreeId),
    },
    extendSession: ({ memory }) => ({
      systemPrompt: () =>
        memory.values.worktree &&
        `You work in a git worktree of the project at ${JSON.stringify(host.project)}. Change files only in your own ` +
          "folder: the user applies them to the project. An editor that has the project open does not see them.",
    }),
  };
}
