import { parse, stringify, TomlError } from "smol-toml";
import { dockError } from "../../protocol/problem.ts";
import type { Remote } from "../../protocol/settings.ts";
import type { Environment } from "../../store/place.ts";
import { runRemote } from "../process/remote_commands.ts";
import { quote } from "../process/ssh.ts";
import { CODEX_DEFAULT } from "./models.ts";

const OWN_HOME = "own=${CODEX_HOME:-$HOME/.codex}";

/** A `config.toml` with its top-level `model` set, or removed for Codex's default. */
export function withModel(config: string, model: string): string {
  const { model: _replaced, ...rest } = parse(config.replace(/^\uFEFF/, ""), { integersAsBigInt: true });
  return stringify(model === CODEX_DEFAULT ? rest : { model, ...rest }, { numbersAsFloat: true });
}

/**
 * Bash that gives one run a `CODEX_HOME` of its own: a copy of the remote user's config with this model, and links to
 * their sign-in, rules and instructions. Codex's state is left out, to be made afresh.
 */
export async function remoteHomeSetup(
  remote: Remote,
  env: Environment,
  model: string,
  signal: AbortSignal,
): Promise<string> {
  const readConfig = `${OWN_HOME}; [ ! -e "$own/config.toml" ] || cat "$own/config.toml"`;
  const config = await runRemote(remote, env, readConfig, signal);
  try {
    return `${OWN_HOME}
export CODEX_HOME=$run/codex
mkdir "$CODEX_HOME" && printf '%s\\n' ${quote(withModel(config, model))} >"$CODEX_HOME/config.toml" || exit
for entry in "$own"/* "$own"/.env "$own"/.credentials.json; do
  case \${entry##*/} in
    config.toml | *.sqlite* | *sessions | *-locks | shell_snapshots | log | tmp) ;;
    *) [ -e "$entry" ] && ln -s "$entry" "$CODEX_HOME/" ;;
  esac
done`;
  } catch (error) {
    // The parser's own message quotes the file, which may hold keys.
    throw error instanceof TomlError ? dockError("remoteCodexConfigBroken", remote.name, error.line) : error;
  }
}
