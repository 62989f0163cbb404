import { describeProblem } from "../protocol/problem.ts";
import { defaultModel, FIRST_HARNESS } from "../rules/default_settings.ts";
import { previewSubagents } from "../sessions/preview.ts";
import { ignoredKeys } from "../sessions/project_notices.ts";
import { headlessHost } from "./headless_host.ts";
import { type CliCommand, printJson, table } from "./invocation.ts";

export const command: CliCommand = {
  async run(invocation) {
    const host = headlessHost(invocation);
    host.settings.requireReadable();
    const { values } = host.settings;
    const messages = await invocation.messages();
    for (const each of ignoredKeys(host.settings.state)) console.error(describeProblem(messages, each));
    const rows = await previewSubagents(host, FIRST_HARNESS, { model: defaultModel(values, FIRST_HARNESS) });
    if (invocation.json) return printJson({ rows });

    console.log(
      table(rows.map(({ type, modelId = "-", thinkingLevel = "-", source, orchestratorMayChoose, candidates }) => {
        const notes = candidates.flatMap(({ note }) => note ? describeProblem(messages, note) : []);
        const { layer } = candidates.find(({ won }) => won) ?? {};
        if (layer) notes.unshift(`${messages.layers.from(messages.layers.sources[layer])}.`);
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
