import { dockError } from "../protocol/problem.ts";
import { headlessHost } from "./headless_host.ts";
import type { CliCommand } from "./invocation.ts";
import { printSummary, summarize } from "./summary.ts";

export const command: CliCommand = {
  argument: "ID",
  async run(invocation) {
    const host = headlessHost(invocation);
    const session = await host.sessions.open(invocation.argument);
    if (!session.conversation.stored.label()) throw dockError("sessionNotFound", session.id);
    // While a panel has the session, what its records call running still runs.
    const live = session.writers.isOpenElsewhere ? host.records.list("delegation", session.id) : [];
    const delegations = session.view.delegations.map((record) => live.find(({ id }) => id === record.id) ?? record);
    await printSummary(invocation, summarize({ ...session.view, delegations }));
  },
};
