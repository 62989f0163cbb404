import { dockError } from "../protocol/problem.ts";
import { RunningHost } from "../running_host.ts";
import type { Session } from "../sessions/session.ts";
import type { Invocation } from "./invocation.ts";

const SHORTEST_ID = 8;

/** A host with no page, which ends with the command. */
export function headlessHost({ place, onExit }: Invocation): RunningHost {
  const host = new RunningHost(place, false);
  onExit(() => host.close());
  return host;
}

/** Takes an id or its first eight or more characters, as a worktree's branch has them. */
export async function openSession({ sessions, stored }: RunningHost, id: string): Promise<Session> {
  if (id.length < SHORTEST_ID || await stored.find(id)) return await sessions.open(id);
  const matches = (await stored.list()).filter((each) => each.id.startsWith(id.toLowerCase()) && each.label());
  const ids = [...new Set(matches.map((each) => each.id))];
  if (ids.length > 1) throw dockError("sessionIdAmbiguous", id, ids.sort().join(", "));
  return await sessions.open(ids[0] ?? id);
}

/** The stored session that the command's argument names, in such a host. */
export async function storedSession(invocation: Invocation): Promise<{ host: RunningHost; session: Session }> {
  const host = headlessHost(invocation);
  const session = await openSession(host, invocation.argument);
  if (!session.conversation.stored.label()) throw dockError("sessionNotFound", session.id);
  return { host, session };
}
