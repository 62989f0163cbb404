import type { Feature, Host } from "../host.ts";
import type { runningCommands } from "../protocol/running.ts";
import type { Session } from "../sessions/session.ts";
import { RunningWork } from "./running_work.ts";

export function createFeature(host: Host): Feature<typeof runningCommands> {
  const bySession = new WeakMap<Session, RunningWork>();
  const workOf = async (sessionId: string): Promise<RunningWork> => bySession.get(await host.sessions.open(sessionId))!;

  return {
    extendSession(session): RunningWork {
      const work = new RunningWork(host, session);
      bySession.set(session, work);
      return work;
    },
    handlers: {
      "running.output": async ({ sessionId, jobId }) => (await workOf(sessionId)).output(jobId),
      "running.stop": async ({ sessionId, jobId }) => (await workOf(sessionId)).stop(jobId),
      "running.sendNow": async ({ sessionId, promptId }) => (await workOf(sessionId)).steering.offer(promptId),
      "running.shell": async ({ sessionId, jobId, command }) => (await workOf(sessionId)).shell.run(jobId, command),
      "running.discard": async ({ sessionId, jobId }) => (await workOf(sessionId)).shell.discard(jobId),
    },
  };
}
