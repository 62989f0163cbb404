import type { ChangeList } from "../protocol/changes.ts";
import { DockError } from "../protocol/problem.ts";
import { storedSession } from "./headless_host.ts";
import { type CliCommand, printJson, table } from "./invocation.ts";

export const command: CliCommand = {
  argument: "ID",
  async run(invocation) {
    const { host, session } = await storedSession(invocation);
    const nobody = { send: () => {}, closed: new AbortController().signal };
    const { files, problem } = await host.call("changes.list", { sessionId: session.id }, nobody) as ChangeList;
    if (problem && files.length === 0) throw new DockError(problem);
    if (invocation.json) {
      return printJson({ files: files.map(({ path, status, added, removed }) => ({ path, status, added, removed })) });
    }
    const t = (await invocation.messages()).changes;
    const rows = files.map(({ path, from, status, added, removed, opaque }) => [
      t.statusLetter[status],
      ...opaque ? ["", ""] : [`+${added}`, `−${removed}`],
      [from ?? [], path].flat().map(printable).join(" → "),
    ]);
    console.log(rows.length > 0 ? table(rows) : t.noChanges);
  },
};

/** A file's name may hold what a terminal would obey. */
function printable(path: string): string {
  return path.replace(/\p{Cc}/gu, (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`);
}
