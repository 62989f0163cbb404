import type { Checkout } from "../protocol/children.ts";
import { parseCheckout, splitPaths, STATUS_ARGUMENTS } from "./git.ts";

/** Runs a program in a remote's folder and gives its output. */
export type RemoteRunner = (words: string[]) => Promise<string>;

/** Prints the id of a tree that holds the folder as it is now. A copy of the index keeps the user's own untouched. */
const SNAPSHOT = `scratch=$(mktemp -d) || exit; trap 'rm -rf "$scratch"' EXIT
cp -p "$(git rev-parse --git-path index)" "$scratch/index"
export GIT_INDEX_FILE="$scratch/index"; git add -A . && git write-tree`;

const NEWER_THAN_MARKER = `find . -type f -newer "$1" -print0; rm -f "$1"`;

/** @throws {DockError} If the remote cannot be reached. */
export async function readRemoteCheckout(run: RemoteRunner): Promise<Checkout | undefined> {
  return parseCheckout(await run(["sh", "-c", 'git "$@" || true', "sh", ...STATUS_ARGUMENTS]));
}

/** Notes the state of a remote folder. The function returned lists the files that have changed since. */
export async function trackRemoteChanges(
  run: RemoteRunner,
  isRepository: boolean,
): Promise<(runLater: RemoteRunner) => Promise<string[]>> {
  if (!isRepository) {
    const marker = (await run(["mktemp"])).trim();
    return async (runLater) => splitPaths(await runLater(["sh", "-c", NEWER_THAN_MARKER, "sh", marker]));
  }
  const before = await snapshot(run);
  return async (runLater) => {
    const after = await snapshot(runLater);
    return splitPaths(
      await runLater(["git", "diff", "--name-only", "-z", "--no-renames", "--relative", before, after]),
    );
  };
}

async function snapshot(run: RemoteRunner): Promise<string> {
  return (await run(["sh", "-c", SNAPSHOT])).trim();
}
