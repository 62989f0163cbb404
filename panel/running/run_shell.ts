import { toProblem } from "../../host/protocol/problem.ts";
import { randomId } from "../kit/random_id.ts";
import type { DockStore } from "../state/dock_store.ts";
import type { SessionStore } from "../state/session_store.ts";

/** As in a terminal, only at the very start: a space before it makes it a prompt. */
export function isShellCommand({ text }: { text: string }): boolean {
  // A Japanese input method types the wide mark, which can also begin a sentence.
  return /^(!|！[!-~])/.test(text);
}

/** Runs the draft's text, which comes back if the host refuses it. Attachments stay for the next prompt. */
export function runShell(store: DockStore, session: SessionStore): void {
  const { text } = session.draft.get();
  session.setDraft({ ...session.draft.get(), text: "" });
  store.call("running.shell", { sessionId: session.id, jobId: randomId(), command: text.slice(1) }).catch((error) => {
    const draft = session.draft.get();
    session.setDraft({ ...draft, text: text + draft.text });
    store.report(toProblem(error));
  });
}

/** Stops the last `!command` that still runs at the conversation's end, and says whether there was one. */
export function stopShell(store: DockStore, session: SessionStore): boolean {
  const job = session.info.get()?.jobs?.findLast(({ kind, end, promptId }) => kind === "shell" && !end && !promptId);
  if (job) store.run("running.stop", { sessionId: session.id, jobId: job.id });
  return job !== undefined;
}
