import { type Problem, problem } from "../../protocol/problem.ts";
import type { Remote } from "../../protocol/settings.ts";
import type { Environment } from "../../store/place.ts";
import { endProcess } from "./guarded_process.ts";
import type { Program } from "./program.ts";
import { type CliStart, crashOf, type Exit, exitOf, type RunningCli, within } from "./running_cli.ts";
import { connectionProblem, quote, startScript } from "./ssh.ts";
import { timeLimitSeconds } from "./time_limits.ts";

const CLI_MISSING = 97;
const HEARTBEAT_MISSED = 98;
const KILLED = 128 + 9;
const BEATS_PER_SILENCE = 5;

/**
 * Runs the CLI in a process group of its own, behind a relay. The relay passes lines on, answers each empty one (a
 * heartbeat) with a NUL on stderr, and ends the group when its input closes or falls silent.
 * A CLI that was killed cannot end the commands that it gave groups of their own; on Linux a variable finds them.
 * The run's folder is not in /tmp, because Codex refuses to put its helpers there.
 */
function relayScript(
  command: string,
  { args, env = {}, file, remoteSetup = "" }: CliStart,
  silenceSeconds: number,
): string {
  const filePath = file && `"$run"/${quote(file.name)}`;
  const words = [quote(command), ...args.map(quote), ...file ? [quote(file.option), filePath] : []];
  return `command -v ${quote(command)} >/dev/null || exit ${CLI_MISSING}
runs=\${XDG_CACHE_HOME:-$HOME/.cache}/agent-dock
mkdir -p "$runs" && run=$(mktemp -d "$runs/run.XXXXXXXX") || exit
trap 'rm -rf "$run"' EXIT
mkfifo "$run/input" || exit
${file ? `printf %s ${quote(file.content)} >${filePath} || exit` : ""}
${remoteSetup}
${Object.entries(env).map(([name, value]) => `export ${quote(`${name}=${value}`)}`).join("\n")}
set -m
AGENT_DOCK_RUN=$run ${words.join(" ")} <"$run/input" &
cli=$!
trap '' PIPE
{
  LC_ALL=C
  printf '\\0' >&2
  while IFS= read -r -t ${silenceSeconds} line; do
    if [ -n "$line" ]; then printf '%s\\n' "$line"; else printf '\\0' >&2; fi
  done
  : >"$run/ended"
  kill -TERM -- -$cli; sleep 2; kill -KILL -- -$cli
} >"$run/input" &
relay=$!
set +m
exec 2>/dev/null
wait $cli
status=$?
kill -KILL -- -$cli -$relay
[ $status = ${KILLED} ] && kill -KILL $(grep -lsxzF "AGENT_DOCK_RUN=$run" /proc/[0-9]*/environ | cut -d/ -f3)
[ -e "$run/ended" ] && exit ${HEARTBEAT_MISSED}
exit $status`;
}

/** Starts a CLI on a remote. A lost connection, a silent one too, ends it at both ends. */
export function startRemoteCli(program: Program, remote: Remote, env: Environment, launch: CliStart): RunningCli {
  const silenceSeconds = timeLimitSeconds("AGENT_DOCK_SSH_SILENCE_SECONDS", env);
  const ssh = startScript(remote, env, relayScript(program.command, launch, silenceSeconds));
  const lost = problem("sshLost", remote.name, program.name);
  const fellSilent = Promise.withResolvers<Problem>();
  let connected = false;
  let unanswered = 0;

  function explain(exit: Exit): Problem {
    const refused = connectionProblem(remote, exit);
    if (connected) return refused || exit.status === HEARTBEAT_MISSED ? lost : crashOf(program, exit);
    if (exit.status === CLI_MISSING) return problem("remoteCliMissing", program.name, program.command, remote.name);
    return refused ?? problem("remoteCommandFailed", remote.name, exit.lastWords || exit.status);
  }

  const gone = Promise.race([exitOf(ssh).then(explain), fellSilent.promise]);
  ssh.stderr.on("data", (text: string) => {
    if (!text.includes("\0")) return;
    connected = true;
    unanswered = 0;
  });
  // Beats are counted rather than timed, so that a busy host does not blame the network.
  const heart = setInterval(() => {
    if (connected && ++unanswered > BEATS_PER_SILENCE) fellSilent.resolve(lost);
    else if (ssh.stdin.writable) ssh.stdin.write("\n");
  }, silenceSeconds * 1000 / BEATS_PER_SILENCE);

  return {
    process: ssh,
    gone,
    async end() {
      clearInterval(heart);
      ssh.stdin.end();
      // Waits for the relay to end the CLI, so that nothing changes there after the report.
      if (connected) await within(4000, gone);
      await endProcess(ssh);
    },
  };
}
