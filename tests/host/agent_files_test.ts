import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { agent, calling, FABLE, HAIKU, obey, OPUS, ranOn, SONNET, subagentRequest } from "../support/claude_scripts.ts";
import { Dock, runCommand } from "../support/dock.ts";
import { Scratch, write } from "../support/scratch.ts";

Deno.test("the preview takes Claude Code's word on which agent file counts, and warns of a clash", async (t) => {
  using scratch = new Scratch(obey);
  const pathOf = (file, root = scratch.project) => join(root, `.claude/agents/${file}.md`);
  const define = (path, name, fields) =>
    write(path, `---\nname: ${name}\ndescription: For tests\n${fields}\n---\nHelp.`);
  scratch.settings({ subagentModel: "haiku" });
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  const session = await client.session();
  await session.turn("before there is any agent folder");

  /** The preview's row for a type, having checked it against a launch. */
  async function previewAndLaunch(type) {
    const row = (await session.call("catalog.preview")).find((each) => each.type === type);
    const task = crypto.randomUUID();
    await session.turn(calling(agent(task, { subagent_type: type })));
    await session.idle();
    const ran = ranOn(subagentRequest(scratch, task));
    assert.equal(`${row.modelId}/${row.thinkingLevel}`, ran);
    assert.deepEqual(session.view.delegations.at(-1).candidates, row.candidates);
    return { ran, clash: row.candidates.find(({ source }) => source === "agentFile").note?.args };
  }

  await t.step("files that are added while it runs, and Force that is turned off after them", async () => {
    define(pathOf("backend/reviewer"), "reviewer", "model: haiku\neffort: low");
    define(pathOf("frontend/reviewer"), "reviewer", "model: opus\neffort: max");
    assert.equal((await previewAndLaunch("reviewer")).ran, `${HAIKU}/max`);
    await client.call("settings.update", {
      subagentModel: "",
      agentModelOverrides: [{ name: "Plan", model: "fable" }],
    });
    assert.equal((await previewAndLaunch("Plan")).ran, `${FABLE}/medium`);
    assert.deepEqual(await previewAndLaunch("reviewer"), {
      ran: `${OPUS}/max`,
      clash: ["reviewer", ".claude/agents/frontend/reviewer.md", ".claude/agents/backend/reviewer.md"],
    });
  });

  await t.step("a folder that is not trusted is read by the same rule", async () => {
    const hooks = { Stop: [{ hooks: [{ type: "command", command: "true" }] }] };
    write(join(scratch.project, ".claude/settings.json"), { hooks });
    const { last: { rows } } = await runCommand(scratch, ["explain", "--json"]);
    assert.equal(rows.find(({ type }) => type === "reviewer").modelId, OPUS);
    assert.match((await runCommand(scratch, ["explain"])).stdout, /backend\/reviewer\.md/);
    rmSync(join(scratch.project, ".claude/settings.json"));
  });

  await t.step("a file that is removed or edited, and one that only hides the user's own", async () => {
    rmSync(pathOf("frontend/reviewer"));
    define(pathOf("reviewer", scratch.home), "reviewer", "model: fable");
    assert.deepEqual(await previewAndLaunch("reviewer"), { ran: `${HAIKU}/low`, clash: undefined });
    define(pathOf("backend/reviewer"), "reviewer", "model: sonnet");
    assert.equal((await previewAndLaunch("reviewer")).ran, `${SONNET}/medium`);
  });
});
