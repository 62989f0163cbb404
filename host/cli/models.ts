import { listHarnesses } from "../delegation/harness_list.ts";
import { describeProblem, DockError } from "../protocol/problem.ts";
import { FIRST_HARNESS } from "../rules/default_settings.ts";
import { headlessHost } from "./headless_host.ts";
import { type CliCommand, printJson, table } from "./invocation.ts";

export const command: CliCommand = {
  async run(invocation) {
    const host = headlessHost(invocation);
    const messages = await invocation.messages();
    // The file may name other CLIs than the ones listed.
    if (host.settings.state.problem) console.error(describeProblem(messages, host.settings.state.problem));
    const catalog = host.catalogs.of(FIRST_HARNESS);
    await catalog.ready();
    const { problem, models, agentTypes: types } = catalog.current;
    if (problem && models.length === 0) throw new DockError(problem);
    if (problem) console.error(describeProblem(messages, problem));

    const harnesses = await listHarnesses(host);
    const agentTypes = types.map(({ name }) => name);
    if (invocation.json) return printJson({ harnesses, agentTypes });
    for (const { id, displayName, enabled, models } of harnesses) {
      console.log(`${displayName} (${id})${enabled ? "" : `: ${messages.cli.disabled}`}`);
      if (models.length > 0) console.log(table(models.map((model) => ["", model.id, model.displayName])));
    }
    console.log(messages.cli.agentTypes(agentTypes.join(", ")));
  },
};
