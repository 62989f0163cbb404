import { dockError } from "../protocol/problem.ts";
import { headlessHost } from "./headless_host.ts";
import type { CliCommand } from "./invocation.ts";
import { printSummary, summarize } from "./summary.ts";

export const command: CliCommand = {
  argument: "ID",
  async run(invocation) {
    const session = await headlessHost(invocation).sessions.open(invocation.argument);
    if (!session.conversation.path) throw dockError("sessionNotFound", session.id);
    await printSummary(invocation, summarize(session.view));
  },
};
