import * as z from "zod/mini";
import { returning } from "./command.ts";
import type { JobOutput } from "./jobs.ts";

const sessionId = z.guid();
const job = z.object({ sessionId, jobId: z.string() });

export const runningCommands = {
  /** The end of what a job has printed so far. A page asks again while it shows a running one. */
  "running.output": returning<JobOutput>()(job),
  /** Stops one job, or cancels a wake-up. The turn and all other jobs go on. */
  "running.stop": returning()(job),
  /** Offers a queued prompt to the running turn. It stays queued until that takes it, and goes next if it never does. */
  "running.sendNow": returning()(z.object({ sessionId, promptId: z.uuid() })),
  /** Runs a command of the user's in the session's folder, with no model call. The next prompt carries its output. */
  "running.shell": returning()(z.object({ sessionId, jobId: z.uuid(), command: z.string() })),
  /** Stops and forgets such a command, so that no later prompt carries it. */
  "running.discard": returning()(job),
};
