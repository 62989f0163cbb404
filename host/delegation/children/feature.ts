import type { Feature, Host } from "../../host.ts";
import type { childrenCommands } from "../../protocol/children.ts";
import type { Session } from "../../sessions/session.ts";
import type { ChildServices } from "./child.ts";
import { Crew } from "./crew.ts";
import { Places } from "./places.ts";
import { Slots } from "./slots.ts";
import { orchestratorTools } from "./tools.ts";
import { Worktrees } from "./worktrees.ts";

const CHILDREN_AT_ONCE = 10;

/** Children: agents that the host starts on any harness at a session's request. */
export function createFeature(host: Host): Feature<typeof childrenCommands> {
  const places = new Places(host);
  const worktrees = new Worktrees(host);
  const services: ChildServices = { host, places, worktrees, slots: new Slots(CHILDREN_AT_ONCE) };
  const crews = new WeakMap<Session, Crew>();
  const crewOf = async (sessionId: string): Promise<Crew> => crews.get(await host.sessions.open(sessionId))!;
  host.sessions.onEvent((session, event) => crews.get(session)?.handleEvent(event));

  return {
    handlers: {
      "children.inspect": (args) => places.inspect(args),
      "children.testRemote": (remote) => places.test(remote),
      "children.setConfig": async ({ sessionId, config }) => (await crewOf(sessionId)).gate.setConfig(config),
      "children.worktreeDiff": async ({ sessionId, delegationId }) =>
        worktrees.diff((await crewOf(sessionId)).changedWorktree(delegationId)),
      "children.keepWorktree": async ({ sessionId, delegationId }) =>
        (await crewOf(sessionId)).decideWorktree(delegationId, "kept"),
      "children.discardWorktree": async ({ sessionId, delegationId }) =>
        (await crewOf(sessionId)).decideWorktree(delegationId, "discarded"),
    },
    extendSession(session) {
      const crew = new Crew(services, session);
      crews.set(session, crew);
      return {
        tools: () => orchestratorTools(crew),
        stopDelegation: (id) => crew.stop(id),
        delegationItems: (id) => crew.items(id),
        close: () => crew.close(),
      };
    },
    close: () => places.close(),
  };
}
