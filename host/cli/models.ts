import { type ListedHarness, listHarnesses } from "../delegation/harness_list.ts";
import type { Host } from "../host.ts";
import { describeProblem, DockError } from "../protocol/problem.ts";
import { FIRST_HARNESS } from "../rules/default_settings.ts";
import { headlessHost } from "./headless_host.ts";
import { type CliCommand, printJson, table } from "./invocation.ts";

/** Those that children can run on, then those that only a session can. */
async function allHarnesses(host: Host): Promise<ListedHarness[]> {
  const listed = await listHarnesses(host);
  const others = host.harnesses.entries().filter(({ id }) => !listed.some((each) => each.id === id));
  return listed.concat(
    await Promise.all(others.map(async (entry) => {
      if (!entry.enabled) return { ...entry, models: [] };
      const catalog = host.catalogs.of(entry.id);
      await catalog.ready();
      return { ...entry, models: catalog.current.models, problem: catalog.current.problem };
    })),
  );
}

export const command: CliCommand = {
  async run(invocation) {
    const host = headlessHost(invocation);
    const messages = await invocation.messages();
    // The file may name other CLIs than the ones listed.
    if (host.settings.state.problem) console.error(describeProblem(messages, host.settings.state.problem));
    const catalog = host.catalogs.of(FIRST_HARNESS);
    await catalog.ready();
    const harnesses = await allHarnesses(host);
    const { problem, agentTypes: types } = catalog.current;
    if (problem && harnesses.every(({ models }) => models.length === 0)) throw new DockError(problem);
    const problems = [problem, ...harnesses.map((each) => each.problem)].filter((each) => each !== undefined);
    for (const line of new Set(problems.map((each) => describeProblem(messages, each)))) console.error(line);

    const agentTypes = types.map(({ name }) => name);
    if (invocation.json) return printJson({ harnesses, agentTypes });
    for (const { id, displayName, enabled, models } of harnesses) {
      console.log(`${displayName} (${id})${enabled ? "" : `: ${messages.cli.disabled}`}`);
      if (models.length > 0) console.log(table(models.map((model) => ["", model.id, model.displayName])));
    }
    console.log(messages.cli.agentTypes(agentTypes.join(", ")));
  },
};
