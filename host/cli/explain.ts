import { previewSubagents } from "../harnesses/claude/preview.ts";
import { describeProblem } from "../protocol/problem.ts";
import { headlessHost } from "./headless_host.ts";
import { type CliCommand, printJson, table } from "./invocation.ts";

export const command: CliCommand = {
  async run(invocation) {
    const host = headlessHost(invocation);
    host.settings.requireReadable();
    const rows = await previewSubagents(host, { model: host.settings.values.model });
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
