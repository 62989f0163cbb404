import { type DockError, dockError } from "../../protocol/problem.ts";
import type { Remote } from "../../protocol/settings.ts";
import type { Environment } from "../../store/place.ts";
import type { CliCommand } from "./find_cli.ts";

/** Where a harness runs. */
export interface Place {
  /** The working folder on this machine; unused with a remote, which has its own. */
  cwd: string;
  env: Environment;
  remote?: Remote;
  /** Set where the folder's own config for the harness may be loaded: it runs no code, or the user has agreed. */
  isTrusted?: boolean;
}

/** A CLI, as far as starting it goes. */
export interface Program {
  /** As people know it, such as "Claude Code". */
  name: string;
  /** What starts it in a terminal, and on a remote. */
  command: string;
  /** @throws {DockError} If it is not installed on this machine. */
  find(env: Environment): CliCommand;
}

export function signedOut({ name, command }: Program, { remote }: Place): DockError {
  return remote
    ? dockError("harnessSignedOutThere", name, command, remote.name)
    : dockError("harnessSignedOut", name, command);
}
