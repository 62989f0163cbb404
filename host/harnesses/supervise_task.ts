import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { DockError, dockError } from "../protocol/problem.ts";
import { startRemoteCli } from "./process/remote_cli.ts";
import { type CliStart, type RunningCli, startLocalCli, within } from "./process/running_cli.ts";
import { timeLimitSeconds } from "./process/time_limits.ts";
import type { CliId, Place } from "./task_harness.ts";
import { CLI_NAMES, findHarness } from "./task_registry.ts";

export interface Supervisor {
  /** Starts the CLI at its place. */
  start(launch: CliStart): ChildProcessWithoutNullStreams;
  /** Says that the CLI is through its start-up, which has a time limit. */
  ready(): void;
  /** Aborts when the work is over, for whatever reason. */
  over: AbortSignal;
}

/**
 * Runs `work` with one CLI process, which is gone when this settles.
 * @throws {DockError} If the CLI dies, stays silent or refuses. Rejects with the signal's reason when that aborts.
 */
export async function supervise<T>(
  id: CliId,
  { place, signal }: { place: Place; signal?: AbortSignal },
  work: (supervisor: Supervisor) => Promise<T>,
): Promise<T> {
  signal?.throwIfAborted();
  const seconds = timeLimitSeconds("AGENT_DOCK_START_SECONDS", place.env);
  const over = new AbortController();
  const { promise: cutShort, reject } = Promise.withResolvers<never>();
  const timer = setTimeout(() => reject(dockError("harnessSilent", CLI_NAMES[id], seconds, id)), seconds * 1000);
  signal?.addEventListener("abort", () => reject(signal.reason), { signal: over.signal });
  let cli: RunningCli | undefined;

  function start(launch: CliStart): ChildProcessWithoutNullStreams {
    over.signal.throwIfAborted();
    const program = { name: CLI_NAMES[id], command: id, find: () => findHarness(id, place) };
    cli = place.remote
      ? startRemoteCli(program, place.remote, place.env, launch)
      : startLocalCli(program, place, launch);
    cli.gone.then((why) => reject(new DockError(why)));
    return cli.process;
  }

  try {
    return await Promise.race([cutShort, work({ start, ready: () => clearTimeout(timer), over: over.signal })]);
  } catch (error) {
    if (error instanceof DockError || signal?.aborted) throw error;
    // A closed pipe is noticed before the exit that explains it.
    const why = cli && await within(1000, cli.gone);
    throw why ? new DockError(why) : dockError("harnessFailed", CLI_NAMES[id], (error as Error).message);
  } finally {
    clearTimeout(timer);
    over.abort();
    await cli?.end();
  }
}
