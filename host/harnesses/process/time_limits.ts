import { dockError } from "../../protocol/problem.ts";
import type { Environment } from "../../store/place.ts";

const DEFAULT_SECONDS = {
  /** From a CLI's start until it is ready for its task; also the limit of a command on a remote. */
  AGENT_DOCK_START_SECONDS: 60,
  /** How long either end of an SSH connection goes without the other's heartbeat. */
  AGENT_DOCK_SSH_SILENCE_SECONDS: 20,
};

/** @throws {DockError} If the variable is set to anything but a number of seconds. */
export function timeLimitSeconds(name: keyof typeof DEFAULT_SECONDS, env: Environment): number {
  const text = env[name]?.trim();
  if (!text) return DEFAULT_SECONDS[name];
  const seconds = Number(text);
  if (!Number.isInteger(seconds) || seconds < 1 || seconds > 3600) throw dockError("badSeconds", name, text);
  return seconds;
}
