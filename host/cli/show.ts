import { sessionHolders } from "../harnesses/claude/other_writers.ts";
import { dockError } from "../protocol/problem.ts";
import { storedDelegations } from "../sessions/delegation_book.ts";
import { headlessHost } from "./headless_host.ts";
import type { CliCommand } from "./invocation.ts";
import { printSummary, summarize } from "./summary.ts";

export const command: CliCommand = {
  argument: "ID",
  async run(invocation) {
    const host = headlessHost(invocation);
    const session = await host.sessions.open(invocation.argument);
    if (!session.conversation.path) throw dockError("sessionNotFound", session.id);
    // While a panel has the session, what its records call running still runs.
    const live = sessionHolders(host.env, session.id).length > 0 ? storedDelegations(host, session.id) : [];
    const delegations = session.view.delegations.map((record) => live.find(({ id }) => id === record.id) ?? record);
    await printSummary(invocation, summarize({ ...session.view, delegations }));
  },
};
