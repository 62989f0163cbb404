import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { dockError, type Problem, problem } from "../../protocol/problem.ts";
import type { Remote } from "../../protocol/settings.ts";
import type { Environment } from "../../store/place.ts";
import { findCli } from "./find_cli.ts";
import { spawnGuarded } from "./guarded_process.ts";
import type { Exit } from "./running_cli.ts";

/** The only words that the remote's login shell sees. The script follows on stdin, so no value is in an argument. */
const BOOTSTRAP = `bash -c 'IFS= read -r -d "" script && eval "$script"'`;

/** A command over SSH gets a short PATH, without the folders where these CLIs are usually installed. */
const EXTEND_PATH = `for folder in ~/.local/bin ~/.claude/local ~/.npm-global/bin ~/.volta/bin ~/.bun/bin \\
  "$(ls -dt ~/.nvm/versions/node/*/bin 2>/dev/null | head -n 1)"; do [ -d "$folder" ] && PATH=$PATH:$folder; done
[ "$(uname)" = Darwin ] && PATH=$PATH:/opt/homebrew/bin:/usr/local/bin`;

const FOLDER_MISSING = 96;
const SSH_FAILED = 255;

/** One word for Bash, whatever it holds. */
export function quote(word: string): string {
  if (word.includes("\0")) throw dockError("remoteValueInvalid");
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

function folderWord(typed: string): string {
  const folder = typed.trim();
  if (folder.startsWith("/")) return quote(folder);
  return `"$HOME"/${quote(folder.replace(/^~(\/|$)/, ""))}`;
}

/**
 * Host keys, identities and jump hosts stay with the user's SSH config. Its port forwardings are left out, since
 * parallel children would fight over the ports.
 */
export function sshArguments(typed: string): string[] {
  const destination = typed.trim();
  if (!/^[^-\s\p{Cc}][^\s\p{Cc}]*$/u.test(destination)) throw dockError("sshDestinationInvalid", typed);
  const options = ["BatchMode=yes", "ConnectTimeout=15", "ClearAllForwardings=yes", "RemoteCommand=none"];
  return ["-T", ...options.flatMap((option) => ["-o", option]), "--", destination, BOOTSTRAP];
}

/** Starts a Bash script in the remote's folder. What is written to stdin afterwards is the script's input. */
export function startScript(remote: Remote, env: Environment, script: string): ChildProcessWithoutNullStreams {
  const args = sshArguments(remote.destination);
  const whole = `${EXTEND_PATH}\ncd ${folderWord(remote.folder)} || exit ${FOLDER_MISSING}\n${script}\0`;
  let ssh;
  try {
    ssh = findCli("ssh", { configuredPath: "", env });
  } catch {
    throw dockError("sshMissing");
  }
  const child = spawnGuarded(ssh.program, [...ssh.args, ...args], { env: ssh.env });
  child.stdin.write(whole);
  return child;
}

/** Why a script never got to run, if that is what its exit says. */
export function connectionProblem(remote: Remote, { status, lastWords }: Exit): Problem | undefined {
  if (status === FOLDER_MISSING) return problem("remoteFolderMissing", remote.name, remote.folder);
  if (status !== SSH_FAILED && typeof status === "number") return undefined;
  return problem("sshFailed", remote.name, remote.destination.trim(), lastWords || status);
}
