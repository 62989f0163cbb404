import { dockError } from "../protocol/problem.ts";
import { RunningHost } from "../running_host.ts";
import type { Session } from "../sessions/session.ts";
import type { Invocation } from "./invocation.ts";

/** A host with no page, which ends with the command. */
export function headlessHost({ place, onExit }: Invocation): RunningHost {
  const host = new RunningHost(place, false);
  onExit(() => host.close());
  return host;
}

/** The stored session that the command's argument names, in such a host. */
export async function storedSession(invocation: Invocation): Promise<{ host: RunningHost; session: Session }> {
  const host = headlessHost(invocation);
  const session = await host.sessions.open(invocation.argument);
  if (!session.conversation.stored.label()) throw dockError("sessionNotFound", session.id);
  return { host, session };
}
