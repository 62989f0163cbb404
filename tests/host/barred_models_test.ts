import assert from "node:assert/strict";
import { join } from "node:path";
import {
  agent,
  ask,
  calling,
  FABLE,
  obey,
  OPUS,
  refusedWith,
  SONNET,
  subagentRequest,
  userSettings,
  writeAgent,
} from "../support/claude_scripts.ts";
import { spawnAgent } from "../support/codex_rig.ts";
import { Dock, runCommand } from "../support/dock.ts";
import { HarnessHomes } from "../support/harness_homes.ts";
import { git, Orchestrator, runAgents, WAIT } from "../support/orchestrator.ts";
import { Scratch, until, write } from "../support/scratch.ts";

const bar = (scratch: Scratch, ...deniedModels: string[]) =>
  write(join(scratch.project, ".agent-dock/policy.json"), { deniedModels, reason: "Too dear" });
const modelsIn = (requests: { model: string }[]) => [...new Set(requests.map(({ model }) => model))];

Deno.test("Claude Code: no session, call, agent file, setting, skill or fallback reaches a barred model", async () => {
  using scratch = new Scratch();
  scratch.script = (request) =>
    request.prompt === "overloaded" && request.model === SONNET ? { status: 404 } : obey(request);
  bar(scratch, "opus", FABLE);
  writeAgent(scratch, "dear", "model: fable");
  write(
    join(scratch.project, ".claude/skills/deep/SKILL.md"),
    "---\nname: deep\ndescription: For tests\ncontext: fork\nmodel: opus\n---\nThink deeply.\n",
  );
  userSettings(scratch, { fallbackModel: ["fable"] });
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  const session = await client.session();

  assert.match(await ask(scratch, session), new RegExp(`^${SONNET}/`), "the default steps down");
  assert.ok(session.view.items.some(({ problem }) => problem?.code === "barredSubstitute" && problem.args[0] === OPUS));
  assert.ok(!session.view.items.some(({ problem }) => problem?.code === "barredNotEnforced"));
  const greyed = client.state.catalog.models.filter(({ barred }) => barred).map(({ id }) => id);
  assert.ok(
    greyed.includes("opus") && greyed.some((id) => id.includes("fable")) && !greyed.includes("sonnet"),
    greyed.join(),
  );
  for (const model of ["fable", "claude-opus-4-8", "opus[1m]"]) {
    await assert.rejects(session.call("session.setModel", { model }), refusedWith("barredByProject"));
  }

  await session.turn(calling(agent("asked", { model: "fable" })));
  assert.equal(subagentRequest(scratch, "asked"), undefined);
  assert.match(scratch.api.requests.at(-1)!.toolResults[0]!.text, /barred by this project: Too dear/);

  const preview = await session.call("catalog.preview");
  assert.equal(preview.find(({ type }) => type === "dear")!.modelId, SONNET);
  await session.turn(calling(agent("filed", { subagent_type: "dear" })));
  await client.call("settings.update", { subagentModel: "fable" });
  await session.turn(calling(agent("forced")));
  await session.idle();
  assert.deepEqual(
    session.view.delegations.map(({ name, modelId, warning }) => [name, modelId, warning?.code, warning?.args[0]]),
    [["filed", SONNET, "barredReplaced", "fable"], ["forced", SONNET, "barredReplaced", "fable"]],
  );

  await client.call("settings.update", { subagentModel: "" });
  await session.turn(calling({ name: "Skill", input: { skill: "deep" } }));
  await session.idle();
  assert.ok(scratch.api.requests.some(({ agentId, prompt }) => agentId && prompt.includes("Think deeply")));
  await session.turn("overloaded");
  assert.deepEqual(modelsIn(scratch.api.requests).filter((model) => model.includes("opus") || model === FABLE), []);

  const run = await runCommand(scratch, ["run", "--model", "fable", "never"]);
  assert.deepEqual([run.code, /fable is barred by this project/.test(run.stderr)], [1, true]);
});

Deno.test("Codex: a barred model gets no subagent, and not the compaction that leaving it would make", async () => {
  using scratch = new Scratch();
  git(scratch.project, "init", "-q");
  const dear = "gpt-6.3-astra";
  using homes = new HarnessHomes(scratch, ({ prompt, step }) => {
    if (prompt === "delegate") {
      return [
        spawnAgent("asked", { model: dear }),
        spawnAgent("role", { agent_type: "dear", fork_turns: "none" }),
      ][step];
    }
  });
  write(
    join(scratch.home, ".codex/agents/dear.toml"),
    `name = "dear"\ndescription = "For tests"\ndeveloper_instructions = "Help."\nmodel = "${dear}"\n`,
  );
  await using dock = await Dock.start(scratch);
  const session = await (await dock.connect()).session();
  await session.call("session.setHarness", { harness: "codex" });
  await session.turn("before");
  assert.deepEqual(modelsIn(homes.codex.requests.splice(0)), [dear]);

  bar(scratch, "GPT-6.3-Astra");
  assert.equal(await session.turn("refused"), "failed");
  assert.equal(session.view.info.problem?.code, "barredByProject");
  await session.call("session.setModel", { model: "gpt-6.2-sol" });
  assert.equal(await session.turn("after"), "completed");
  assert.match(JSON.stringify(homes.codex.requests.at(-1)!.body), /before/);
  await session.turn("delegate");
  await session.idle();
  assert.match(homes.codex.requests.at(-1)!.toolResults[0]!, /barred by this project/);
  assert.deepEqual(session.view.delegations.map(({ name }) => name), ["role"]);
  assert.equal(session.view.info.haltedBy?.code, "barredByProject");
  assert.deepEqual(modelsIn(homes.codex.requests), ["gpt-6.2-sol"]);
});

Deno.test("Gemini CLI and children: an alias that could reach a barred model, and a default that is one, are refused", async () => {
  using scratch = new Scratch();
  using homes = new HarnessHomes(scratch);
  const orchestrator = new Orchestrator(scratch);
  bar(scratch, "pro", "gpt-6.3-astra", "fable");
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();

  const gemini = await client.session();
  await gemini.call("session.setHarness", { harness: "gemini" });
  assert.equal(await gemini.turn("routed"), "failed");
  assert.equal(gemini.view.info.problem?.code, "barredRoute");
  await assert.rejects(gemini.call("session.setModel", { model: "gemini-2.5-pro" }), refusedWith("barredByProject"));
  await gemini.call("session.setModel", { model: "gemini-2.5-flash" });
  assert.equal(await gemini.turn("named"), "completed");

  const session = await client.session();
  const config = (harness: string, modelId = "") => ({ config: { harness, modelId, mode: "local" } });
  await assert.rejects(
    session.call("children.setConfig", config("claude", "fable")),
    refusedWith("barredByProject"),
  );
  for (const [harness, code] of [["codex", "barredByProject"], ["gemini", "barredRoute"]]) {
    await session.call("children.setConfig", config(harness!));
    await orchestrator.turn(session, runAgents([harness!]), WAIT);
    const child = await until(() => session.view.delegations.find(({ name, endedAt }) => name === harness && endedAt));
    assert.deepEqual([child.status, child.failure?.code], ["failed", code]);
  }
  assert.deepEqual([homes.codex.requests.length, homes.gemini.requests.map(({ prompt }) => prompt)], [0, ["named"]]);
  assert.doesNotMatch(homes.gemini.requests[0]!.model, /pro/);
});
