import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { type Problem, problem } from "../../protocol/problem.ts";
import type { Environment } from "../../store/place.ts";
import { endProcess, spawnGuarded } from "./guarded_process.ts";
import type { Place, Program } from "./program.ts";

/** How to start a CLI, here or on a remote. */
export interface CliStart {
  args: string[];
  /** Added to the environment of the machine that it runs on. */
  env?: Environment;
  /** A file that lasts as long as the CLI; its path follows `option` among the arguments. */
  file?: { option: string; name: string; content: string };
  /** Bash that a remote runs first, with a private folder of this run in `$run`. */
  remoteSetup?: string;
}

export interface RunningCli {
  process: ChildProcessWithoutNullStreams;
  /** Resolves once it has gone, with what to say if nobody asked it to. */
  gone: Promise<Problem>;
  end(): Promise<void>;
}

export interface Exit {
  /** The exit code, or the name of the signal or start-up error. */
  status: number | string;
  /** The last lines on stderr. */
  lastWords: string;
}

/** Reads a process's stderr and resolves when it exits. */
export function exitOf(child: ChildProcessWithoutNullStreams): Promise<Exit> {
  let tail = "";
  child.stderr?.setEncoding("utf8").on("data", (text: string) => {
    tail = (tail + text.replaceAll("\0", "")).slice(-2000);
  });
  return new Promise((resolve) => {
    const finish = (status: Exit["status"]): void =>
      resolve({ status, lastWords: stripVTControlCharacters(tail).trim().split(/\s*\n\s*/).slice(-4).join(" ") });
    child.once("error", (error) => finish(error.message));
    child.once("close", (code, signal) => finish(code ?? signal!));
    // Something that it started may keep its pipes open.
    child.once("exit", (code, signal) => {
      const timer = setTimeout(() => finish(code ?? signal!), 500);
      child.once("close", () => clearTimeout(timer));
    });
  });
}

export function crashOf({ name }: Program, { status, lastWords }: Exit): Problem {
  return problem("harnessCrashed", name, status, lastWords);
}

/** @throws {DockError} If the CLI is not installed. */
export function startLocalCli(program: Program, place: Place, { args, env, file }: CliStart): RunningCli {
  const cli = program.find(place.env);
  const folder = file && mkdtempSync(join(tmpdir(), "agent-dock-run-"));
  const allArgs = [...cli.args, ...args];
  if (file && folder) {
    writeFileSync(join(folder, file.name), file.content);
    allArgs.push(file.option, join(folder, file.name));
  }
  const process = spawnGuarded(cli.program, allArgs, { cwd: place.cwd, env: { ...cli.env, ...env } });
  const gone = exitOf(process).then((exit) => crashOf(program, exit));
  return {
    process,
    gone,
    async end() {
      await endProcess(process);
      if (folder) rmSync(folder, { recursive: true, force: true });
    },
  };
}

/** Resolves with the promise, or with nothing once the time is up. */
export async function within<T>(milliseconds: number, promise: Promise<T>): Promise<T | undefined> {
  const late = Promise.withResolvers<undefined>();
  const timer = setTimeout(() => late.resolve(undefined), milliseconds);
  try {
    return await Promise.race([promise, late.promise]);
  } finally {
    clearTimeout(timer);
  }
}
