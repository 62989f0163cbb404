import { describeProblem } from "../protocol/problem.ts";
import { defaultModel, FIRST_HARNESS } from "../rules/default_settings.ts";
import { headlessHost } from "./headless_host.ts";
import { type CliCommand, printJson, table } from "./invocation.ts";

export const command: CliCommand = {
  async run(invocation) {
    const host = headlessHost(invocation);
    host.settings.requireReadable();
    const { values } = host.settings;
    const rows = await host.catalogs.of(FIRST_HARNESS).withProbe((probe) =>
      probe.previewSubagents(values, { model: defaultModel(values, FIRST_HARNESS) })
    );
    if (invocation.json) return printJson({ rows });

    const messages = await invocation.messages();
    console.log(
      table(rows.map(({ type, modelId = "-", thinkingLevel = "-", source, orchestratorMayChoose, candidates }) => {
        const notes = candidates.flatMap(({ note }) => note ? describeProblem(messages, note) : []);
        return [
          type,
          modelId,
          thinkingLevel,
          source,
          [...orchestratorMayChoose ? [messages.cli.mayChoose] : [], ...notes].join(" "),
        ];
      })),
    );
  },
};
