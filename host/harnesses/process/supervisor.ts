import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { DockError, dockError, type Problem, problem } from "../../protocol/problem.ts";
import type { Place, Program } from "./program.ts";
import { startRemoteCli } from "./remote_cli.ts";
import { type CliStart, type RunningCli, startLocalCli, within } from "./running_cli.ts";
import { timeLimitSeconds } from "./time_limits.ts";

/** Watches over one CLI process, here or on a remote, and says in words why it went. */
export class Supervisor {
  readonly #program: Program;
  readonly #place: Place;
  readonly #over = new AbortController();
  readonly #cutShort = Promise.withResolvers<never>();
  readonly #gone = Promise.withResolvers<Problem | undefined>();
  #cli?: RunningCli;

  /** @param signal Aborting ends the process. */
  constructor(program: Program, place: Place, signal?: AbortSignal) {
    signal?.throwIfAborted();
    this.#program = program;
    this.#place = place;
    this.#cutShort.promise.catch(() => {});
    signal?.addEventListener("abort", () => this.#end(signal.reason), { signal: this.over });
  }

  /** Aborts when the process starts to go, for whatever reason. */
  get over(): AbortSignal {
    return this.#over.signal;
  }

  /** Resolves once the process has gone, with the cause if nobody asked it to. */
  get gone(): Promise<Problem | undefined> {
    return this.#gone.promise;
  }

  /** @throws {DockError} If the CLI is not installed. */
  start(start: CliStart): ChildProcessWithoutNullStreams {
    this.over.throwIfAborted();
    const { remote, env } = this.#place;
    this.#cli = remote
      ? startRemoteCli(this.#program, remote, env, start)
      : startLocalCli(this.#program, this.#place, start);
    this.#cli.gone.then((why) => this.fail(why));
    return this.#cli.process;
  }

  /**
   * Runs the start-up, which has a time limit.
   * @throws {DockError} If the CLI dies, stays silent or refuses. No process is left then.
   */
  async startUp<Result>(work: () => Promise<Result>): Promise<Result> {
    const { name, command } = this.#program;
    const seconds = timeLimitSeconds("AGENT_DOCK_START_SECONDS", this.#place.env);
    const timer = setTimeout(() => this.fail(problem("harnessSilent", name, seconds, command)), seconds * 1000);
    try {
      return await this.guard(Promise.try(work));
    } catch (error) {
      await this.close();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  /**
   * Waits for something that needs the process.
   * @throws {DockError} Naming the cause. Once the process was ended on purpose, it rejects with an abort's reason.
   */
  async guard<Result>(work: Promise<Result>): Promise<Result> {
    try {
      return await Promise.race([this.#cutShort.promise, work]);
    } catch (error) {
      if (error instanceof DockError) throw error;
      // A closed pipe is noticed before the exit that explains it.
      await within(1000, this.#cutShort.promise);
      throw dockError("harnessFailed", this.#program.name, (error as Error).message);
    }
  }

  /** Ends the process because of this. */
  fail(problem: Problem): void {
    this.#end(new DockError(problem), problem);
  }

  async close(): Promise<void> {
    this.#end(new DOMException("The process was ended", "AbortError"));
    await this.gone;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.close();
  }

  #end(reason: unknown, problem?: Problem): void {
    if (this.over.aborted) return;
    this.#cutShort.reject(reason);
    this.#over.abort(reason);
    Promise.try(() => this.#cli?.end()).finally(() => this.#gone.resolve(problem));
  }
}
