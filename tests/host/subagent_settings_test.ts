import assert from "node:assert/strict";
import { join } from "node:path";
import {
  agent,
  calling,
  delegateTo,
  FABLE,
  HAIKU,
  obey,
  OPUS,
  ranOn,
  SONNET,
  subagentRequest,
  userSettings,
  writeAgent,
} from "../support/claude_scripts.ts";
import { Dock } from "../support/dock.ts";
import { Scratch, until, write } from "../support/scratch.ts";

const EXPLORE = { subagent_type: "Explore" };

Deno.test("subagent settings apply to a running session, and clear again", async (t) => {
  using scratch = new Scratch(obey);
  writeAgent(scratch, "heir", "model: inherit");
  write(
    join(scratch.project, ".claude/skills/survey/SKILL.md"),
    "---\ndescription: d\ncontext: fork\n---\nLook around.",
  );
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  const session = await client.session();
  const set = (patch) => client.call("settings.update", patch);
  const modelOf = (input) => delegateTo(scratch, session, input);
  const lastRecord = () => session.view.delegations.at(-1);
  assert.equal(await modelOf(), OPUS);

  await t.step("forced, it covers every type and refuses forks", async () => {
    await set({ subagentModel: "haiku" });
    assert.deepEqual([await modelOf(), await modelOf(EXPLORE), await modelOf({ subagent_type: "heir" })], [
      HAIKU,
      HAIKU,
      HAIKU,
    ]);
    for (const subagent_type of ["fork", " Fork"]) {
      await modelOf({ subagent_type });
      const [{ text, isError }] = scratch.api.requests.at(-1).toolResults;
      assert.ok(isError && text.includes("Forks are off"), text);
    }
    assert.equal(lastRecord().type, "heir");
  });

  await t.step("forced, the record still tells what the orchestrator asked for", async () => {
    assert.equal(await modelOf({ model: "sonnet" }), HAIKU);
    assert.partialDeepStrictEqual(lastRecord(), {
      requestedModel: "sonnet",
      candidates: [{ source: "force", won: true }, { source: "request", model: "sonnet", won: false }],
    });
  });

  await t.step("as a fallback it reaches Explore, but not a file that says inherit", async () => {
    await set({ forceSubagentModel: false });
    assert.deepEqual([await modelOf(EXPLORE), await modelOf({ subagent_type: "heir" })], [HAIKU, OPUS]);
  });

  await t.step("a fork keeps its parent's model, with a warning", async () => {
    await modelOf({ subagent_type: "fork" });
    assert.partialDeepStrictEqual(lastRecord(), {
      modelId: OPUS,
      source: "fork",
      warning: { code: "forkKeepsParentModel" },
    });
    assert.equal(scratch.api.requests.findLast(({ agentId }) => agentId).model, OPUS);
  });

  await t.step("cleared, subagents inherit again", async () => {
    await set({ subagentModel: "", forceSubagentModel: true });
    assert.deepEqual([await modelOf(), await modelOf(EXPLORE), await modelOf({ model: "fable" })], [OPUS, OPUS, FABLE]);
  });

  await t.step("a row applies live, and Explore stays read-only", async () => {
    await set({ agentModelOverrides: [{ name: "Explore", model: "sonnet" }] });
    assert.equal(await modelOf({ ...EXPLORE, model: "fable" }), SONNET);
    const { tools, system } = scratch.api.requests.findLast(({ agentId }) => agentId);
    assert.ok(tools.includes("Read") && !tools.includes("Edit") && !tools.includes("Write"));
    assert.match(system, /read-only/i);
    assert.partialDeepStrictEqual(lastRecord(), { requestedModel: "fable", modelId: SONNET, source: "row" });
  });

  await t.step("a row that the hook would reject is skipped and marked", async () => {
    await set({ agentModelOverrides: [{ name: "Explore", model: "provider/some-model" }] });
    assert.equal(await modelOf(EXPLORE), OPUS);
    assert.equal(lastRecord().warning.code, "hookRejectsModel");
  });

  await t.step("a skill that runs as a subagent gets a record, on a model named in any letter case", async () => {
    await set({ subagentModel: "HAIKU" });
    await session.turn("/survey");
    await session.idle();
    const { modelId, source, result, warning } = lastRecord();
    assert.deepEqual([modelId, source, result, warning], [HAIKU, "force", "OK", undefined]);
    assert.equal((await scratch.request("Look around.")).model, HAIKU);
  });

  await t.step("an edit of the file applies too", async () => {
    write(join(scratch.dataDir, "settings.json"), { subagentModel: "sonnet" });
    await until(() => client.state.settings.values.subagentModel === "sonnet");
    assert.equal(await modelOf(), SONNET);
  });

  assert.equal(session.events.filter((event) => event.info?.connection === "none" && !event.info.isNew).length, 0);
});

for (const where of ["environment", "Claude Code settings"]) {
  Deno.test(`our subagent model beats the one in the user's ${where}, which comes back when ours is cleared`, async () => {
    using scratch = new Scratch(obey);
    const env = { CLAUDE_CODE_SUBAGENT_MODEL: "sonnet" };
    if (where === "environment") Object.assign(scratch.env, env);
    else userSettings(scratch, { env });
    scratch.settings({ subagentModel: "haiku" });
    await using dock = await Dock.start(scratch);
    const client = await dock.connect();
    const session = await client.session();
    assert.equal(await delegateTo(scratch, session), HAIKU);
    await client.call("settings.update", { subagentModel: "" });
    assert.equal(await delegateTo(scratch, session), SONNET);
    assert.equal(session.view.delegations.at(-1).source, "environment");
    assert.equal(await delegateTo(scratch, session, EXPLORE), OPUS);
  });
}

Deno.test("a change that needs a reconnect waits, visibly, for a background subagent", async () => {
  const finish = Promise.withResolvers();
  using scratch = new Scratch((request) => request.agentId ? { text: "done", hold: finish.promise } : obey(request));
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  const session = await client.session();
  await session.turn(calling(agent("slow", { run_in_background: true })));
  assert.doesNotMatch(scratch.api.requests[0].system, /cheapest model/);

  await client.call("settings.update", { preferCheapSubagents: true });
  assert.equal(session.view.info.reconnectPending, true);
  await session.call("session.setModel", { model: "sonnet" });
  await session.turn("meanwhile");
  assert.deepEqual([session.view.delegations[0].status, session.view.info.reconnectPending], ["running", true]);

  finish.resolve();
  await until(() => !session.view.info.reconnectPending && session.view.info.connection === "connected");
  assert.partialDeepStrictEqual(session.view.delegations[0], { status: "completed", result: "done", modelId: OPUS });
  await session.turn("afterwards");
  const request = await scratch.request("afterwards");
  assert.match(request.system, /cheapest model/);
  assert.equal(request.model, SONNET);
});

Deno.test("an agent file that is written or edited during a session is predicted and explained", async () => {
  using scratch = new Scratch(obey);
  writeAgent(scratch, "edited", "model: haiku");
  await using dock = await Dock.start(scratch);
  const session = await (await dock.connect()).session();
  assert.equal(await delegateTo(scratch, session, { subagent_type: "edited" }), HAIKU);

  writeAgent(scratch, "edited", "model: Sonnet");
  writeAgent(scratch, "added", "model: fable");
  const rows = await session.call("catalog.preview");
  for (const [type, modelId] of [["edited", SONNET], ["added", FABLE]]) {
    // The CLI notices the files a moment later.
    await until(async () => await delegateTo(scratch, session, { subagent_type: type }) === modelId);
    const expected = { type, modelId, source: "agentFile" };
    assert.partialDeepStrictEqual(rows.find((row) => row.type === type), expected);
    assert.partialDeepStrictEqual(session.view.delegations.at(-1), expected);
  }
});

Deno.test("the preview reads an agent file's effort as the CLI does", async () => {
  using scratch = new Scratch(obey);
  const efforts = { number: "60", quoted: '"7"', short: "MED", upper: "High", unknown: "auto" };
  const types = Object.keys(efforts);
  for (const [type, effort] of Object.entries(efforts)) writeAgent(scratch, type, `effort: ${effort}`);
  await using dock = await Dock.start(scratch);
  const session = await (await dock.connect()).session();
  await session.call("session.setLevel", { level: "low" });
  const rows = await session.call("catalog.preview");
  await session.turn(calling(...types.map((type) => agent(type, { subagent_type: type }))));
  await session.idle();

  const expected = ["omit", "omit", "medium", "high", "low"];
  assert.deepEqual(
    types.map((type) => ranOn(subagentRequest(scratch, type))),
    expected.map((each) => `${OPUS}/${each}`),
  );
  assert.deepEqual(types.map((type) => rows.find((row) => row.type === type).thinkingLevel), expected);
});
