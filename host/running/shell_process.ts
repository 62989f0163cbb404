import { once } from "node:events";
import process from "node:process";
import { setTimeout as delay } from "node:timers/promises";
import { endProcess, spawnGuarded } from "../harnesses/process/guarded_process.ts";
import { findIn, pathFolders } from "../harnesses/process/search_path.ts";
import { systemProgram } from "../harnesses/process/windows_tree.ts";
import type { JobEnd } from "../protocol/jobs.ts";
import type { Environment } from "../store/place.ts";

/** How long output is still read after the shell has gone, since something that it detached may hold the pipes open. */
const LAST_OUTPUT_MS = 500;

/** PowerShell prints in the system's code page. A machine that is locked down refuses to change that. */
const PRINT_UTF8 = "try { [Console]::OutputEncoding = [Text.UTF8Encoding]::new() } catch {}";

export interface ShellProcess {
  ended: Promise<JobEnd>;
  stop(): Promise<void>;
}

/** The user's shell with a command. Errors go to the same pipe as output, which keeps the two in order. */
export function shellInvocation(command: string, env: Environment, platform = process.platform): [string, string[]] {
  if (platform === "win32") {
    const shell = findIn("pwsh.exe", pathFolders(env)) ?? systemProgram("WindowsPowerShell/v1.0/powershell.exe");
    return [shell, ["-NoProfile", "-NonInteractive", "-Command", `${PRINT_UTF8}; ${command}`]];
  }
  return ["/bin/sh", ["-c", 'exec "$0" -c "$1" 2>&1', env.SHELL || "/bin/sh", command]];
}

/** Runs a command with no input. All that it starts ends with it, and with the host. */
export function startShell(
  command: string,
  place: { cwd: string; env: Environment },
  onOutput: (text: string) => void,
): ShellProcess {
  const child = spawnGuarded(...shellInvocation(command, place.env), place);
  let isStopped = false;
  child.stdin?.end();
  for (const stream of [child.stdout, child.stderr]) stream?.setEncoding("utf8").on("data", onOutput);
  const closed = new Promise((resolve) => child.once("close", resolve));

  async function end(): Promise<JobEnd> {
    const [code] = await once(child, "exit").catch((error) => (onOutput(error.message), []));
    const at = Date.now();
    await Promise.race([closed, delay(LAST_OUTPUT_MS, undefined, { ref: false })]);
    for (const stream of [child.stdout, child.stderr]) stream?.destroy();
    if (isStopped) return { outcome: "stopped", at };
    return { outcome: code === 0 ? "completed" : "failed", at, exitCode: code ?? undefined };
  }

  const ended = end();
  return {
    ended,
    async stop(): Promise<void> {
      isStopped = true;
      await endProcess(child);
      await ended;
    },
  };
}
