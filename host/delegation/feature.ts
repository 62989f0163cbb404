import type { Feature, Host } from "../host.ts";
import type { childrenCommands } from "../protocol/children.ts";
import type { Session } from "../sessions/session.ts";
import type { ChildServices } from "./child.ts";
import { ChildWorktrees } from "./child_worktrees.ts";
import { Places } from "./places.ts";
import { SessionChildren } from "./session_children.ts";
import { Slots } from "./slots.ts";
import { orchestratorTools } from "./tools.ts";

const CHILDREN_AT_ONCE = 10;

/** Children: agents that the host starts on any harness at a session's request. */
export function createFeature(host: Host): Feature<typeof childrenCommands> {
  const places = new Places(host);
  const worktrees = new ChildWorktrees(host);
  const services: ChildServices = { host, places, worktrees, slots: new Slots(CHILDREN_AT_ONCE) };
  const bySession = new WeakMap<Session, SessionChildren>();
  const childrenOf = async (sessionId: string): Promise<SessionChildren> =>
    bySession.get(await host.sessions.open(sessionId))!;

  return {
    handlers: {
      "children.inspect": (args) => places.inspect(args),
      "children.testRemote": (remote) => places.test(remote),
      "children.setConfig": async ({ sessionId, config }) => (await childrenOf(sessionId)).gate.setConfig(config),
      "children.worktreeDiff": async ({ sessionId, delegationId }) =>
        worktrees.diff((await childrenOf(sessionId)).withWorktree(delegationId).id),
      "children.keepWorktree": async ({ sessionId, delegationId }) =>
        (await childrenOf(sessionId)).decideWorktree(delegationId, "kept"),
      "children.discardWorktree": async ({ sessionId, delegationId }) =>
        (await childrenOf(sessionId)).decideWorktree(delegationId, "discarded"),
    },
    extendSession(session) {
      const children = new SessionChildren(services, session);
      bySession.set(session, children);
      return {
        tools: () => orchestratorTools(children, places.harnessIds),
        stopDelegation: (id) => children.stop(id),
        onEvent: (event) => children.handleEvent(event),
        close: () => children.close(),
      };
    },
    close: () => places.close(),
  };
}
