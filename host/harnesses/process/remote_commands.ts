import { text } from "node:stream/consumers";
import { DockError, dockError, problem } from "../../protocol/problem.ts";
import type { Remote } from "../../protocol/settings.ts";
import type { Environment } from "../../store/place.ts";
import { endProcess } from "./guarded_process.ts";
import { exitOf, within } from "./running_cli.ts";
import { connectionProblem, quote, startScript } from "./ssh.ts";
import { timeLimitSeconds } from "./time_limits.ts";

/**
 * Runs a Bash script in the remote's folder and returns what it printed.
 * @throws {DockError} If there is no connection or folder, or the script fails or takes too long. Rejects with the
 * signal's reason when that aborts.
 */
export async function runRemote(
  remote: Remote,
  env: Environment,
  script: string,
  signal?: AbortSignal,
): Promise<string> {
  signal?.throwIfAborted();
  const seconds = timeLimitSeconds("AGENT_DOCK_START_SECONDS", env);
  // The NUL parts the script's output from whatever the user's shell prints as it starts.
  const ssh = startScript(remote, env, `printf '\\0'\n${script}`);
  ssh.stdin.end();
  const end = (): void => void endProcess(ssh);
  signal?.addEventListener("abort", end);
  const ended = await within(seconds * 1000, Promise.all([exitOf(ssh), text(ssh.stdout)]));
  signal?.removeEventListener("abort", end);
  signal?.throwIfAborted();
  if (!ended) {
    await endProcess(ssh);
    throw dockError("remoteSilent", remote.name, seconds);
  }
  const [exit, output] = ended;
  if (exit.status === 0) return output.slice(output.indexOf("\0") + 1);
  throw new DockError(
    connectionProblem(remote, exit) ?? problem("remoteCommandFailed", remote.name, exit.lastWords || exit.status),
  );
}

/** The connection test: reaches the remote's folder and reports which of the commands are installed there. */
export async function testRemote(
  remote: Remote,
  env: Environment,
  commands: readonly string[],
): Promise<{ command: string; path: string }[]> {
  const script = commands.map((command) => `echo "$(command -v ${quote(command)})"`).join("\n");
  const paths = (await runRemote(remote, env, script)).split("\n");
  return commands.flatMap((command, index) => paths[index] ? [{ command, path: paths[index] }] : []);
}
