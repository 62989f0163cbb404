import assert from "node:assert/strict";
import { agent, calling, HAIKU, obey, OPUS, subagentRequest } from "../support/claude_scripts.ts";
import { runCommand } from "../support/dock.ts";
import { Orchestrator, runAgents, WAIT } from "../support/orchestrator.ts";
import { Scratch } from "../support/scratch.ts";

Deno.test("the per-type rows reach the subagents of a Built-in child, and not those of plain Claude Code", async () => {
  using scratch = new Scratch();
  scratch.settings({ agentModelOverrides: [{ name: "Explore", model: "haiku" }] });
  const orchestrator = new Orchestrator(scratch);
  orchestrator.children = obey;
  for (const [harness, expected] of [["builtin", HAIKU], ["claude", OPUS]]) {
    const { prompt } = orchestrator.plan(runAgents([calling(agent(harness, { subagent_type: "Explore" }))]), WAIT);
    await runCommand(scratch, ["run", "--run-config", JSON.stringify({ harness, modelId: "", mode: "local" }), prompt]);
    assert.equal(subagentRequest(scratch, harness).model, expected);
  }
});
