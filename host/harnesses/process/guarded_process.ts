import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import process from "node:process";
import type { Environment } from "../../store/place.ts";
import { tieToHost, windowsTreeKill } from "./windows_tree.ts";

/**
 * Waits for its stdin to close, which happens however the host ends, then ends a process group: politely first, and
 * by force after two seconds. A busy CLI would otherwise go on calling the API after the host was killed.
 * A CLI that was killed cannot end the commands that it gave groups of their own; on Linux a variable finds them.
 */
const REAPER = `sweep() { kill -KILL $(grep -lsxzF "AGENT_DOCK_RUN=$1" /proc/[0-9]*/environ | cut -d/ -f3); }
read -r signal; [ "$signal" = SIGKILL ] && sweep $2; kill -TERM -$1 || exit 0
for _ in 1 2 3 4 5 6 7 8 9 10; do sleep 0.2; kill -0 -$1 || exit 0; done; kill -KILL -$1; sweep $2`;

const enders = new WeakMap<ChildProcessWithoutNullStreams, () => void>();

/** Starts a program with piped stdio, without a shell. Its process tree ends with it and with the host. */
export function spawnGuarded(
  program: string,
  args: string[],
  { cwd, env }: { cwd?: string; env: Environment },
): ChildProcessWithoutNullStreams {
  const isWindows = process.platform === "win32";
  const AGENT_DOCK_RUN = crypto.randomUUID();
  const child = spawn(program, args, { cwd, env: { ...env, AGENT_DOCK_RUN }, detached: !isWindows, windowsHide: true });
  // A write to a program that has just ended fails; its exit tells the story.
  child.stdin?.on("error", () => {});
  const { pid } = child;
  if (pid === undefined) return child;

  if (isWindows) {
    const letGo = tieToHost(pid);
    let wasEnded = false;
    enders.set(child, () => {
      wasEnded = true;
      const killer = spawn(...windowsTreeKill(pid), { stdio: "ignore", windowsHide: true });
      for (const event of ["error", "exit"]) killer.once(event, () => child.kill());
    });
    // Short of a crash, what was started to stand alone goes on while the host does: it may be an editor.
    child.once("exit", (code) => letGo(wasEnded || code === 0 ? "spare" : "end"));
  } else {
    const reaper = spawn("/bin/sh", ["-c", REAPER, "agent-dock-reaper", String(pid), AGENT_DOCK_RUN], {
      detached: true,
      stdio: ["pipe", "ignore", "ignore"],
      env: { PATH: "/usr/bin:/bin:/run/current-system/sw/bin" },
    });
    const end = (): void => void reaper.stdin.end();
    reaper.stdin.on("error", () => {});
    enders.set(child, end);
    child.once("exit", (_code, signal) => reaper.stdin.end(`${signal}\n`));
  }
  return child;
}

/** Ends a process from `spawnGuarded` and its tree, and resolves once it has gone. */
export async function endProcess(child: ChildProcessWithoutNullStreams): Promise<void> {
  if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
  const exited = new Promise((resolve) => child.once("exit", resolve));
  enders.get(child)?.();
  await exited;
}
