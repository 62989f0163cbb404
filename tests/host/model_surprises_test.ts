import assert from "node:assert/strict";
import { join } from "node:path";
import { describeProblem } from "../../host/protocol/problem.ts";
import { en } from "../../l10n/en.ts";
import {
  agent,
  ask,
  bash,
  calling,
  delegateTo,
  FABLE,
  HAIKU,
  obey,
  OPUS,
  ranOn,
  SONNET,
  subagentRequest,
} from "../support/claude_scripts.ts";
import { Dock, runCommand } from "../support/dock.ts";
import { Scratch, until, write } from "../support/scratch.ts";

const noticesOf = ({ view }) => view.items.filter(({ kind }) => kind === "notice").map(({ problem }) => problem);

Deno.test("once Force is off, a row, a pick and a request count in a session that began forced", async () => {
  using scratch = new Scratch(obey);
  scratch.settings({ model: "opus", subagentModel: "haiku", forceSubagentModel: true });
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  const session = await client.session();
  assert.equal(await delegateTo(scratch, session, { subagent_type: "Explore" }), HAIKU);

  const agentModelOverrides = [{ name: "Explore", model: "sonnet" }];
  await client.call("settings.update", { forceSubagentModel: false, agentModelOverrides, fanOutLimit: 1 });
  assert.equal(await delegateTo(scratch, session, { subagent_type: "Explore" }), SONNET);
  assert.equal(await delegateTo(scratch, session, { model: "fable" }), FABLE);

  const turn = session.turn(calling(agent("within the limit"), agent("picked")));
  const { id } = await session.approval();
  await session.call("session.answer", { approvalId: id, answer: { decision: "allow", model: "sonnet" } });
  await turn;
  assert.equal(subagentRequest(scratch, "picked").model, SONNET);
});

Deno.test("the fan-out guard", async (t) => {
  using scratch = new Scratch(obey);
  scratch.settings({ fanOutLimit: 2 });
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  const session = await client.session();
  const inBackground = (task) => agent(task, { run_in_background: true });

  await t.step("keeps its count and its answer through turns that the user did not start", async () => {
    const notifications = () =>
      scratch.api.requests.filter(({ agentId, prompt }) => !agentId && prompt.includes("<task-notification>"));
    scratch.script = async (request) => {
      if (request.prompt === "slow" && request.step === 0) {
        await until(() => notifications().length > 0);
        return { tools: [agent("third"), agent("fourth")] };
      }
      if (request === notifications()[1]) return { tools: [agent("after the answer")] };
      return obey(request);
    };
    await session.send(calling(inBackground("quick"), inBackground("slow")));
    const { id } = await until(() => session.view.approvals.find(({ request }) => request.waiting.length === 2));
    await session.call("session.answer", { approvalId: id, answer: { decision: "deny" } });
    await until(() => notifications()[2]);
    await session.idle();
    assert.deepEqual(session.view.delegations.map(({ task }) => task), ["quick", "slow"]);
    assert.equal(session.events.filter(({ type }) => type === "approval_closed").length, 1);
    for (const task of ["third", "fourth", "after the answer"]) assert.equal(subagentRequest(scratch, task), undefined);

    scratch.script = obey;
    assert.equal(await delegateTo(scratch, session), OPUS);
  });

  await t.step("has a card that follows the settings", async () => {
    const turn = session.turn(calling(agent("one"), agent("two"), agent("held")));
    const { id, request } = await session.approval();
    assert.deepEqual([request.waiting[0].modelId, request.models.includes("haiku")], [OPUS, true]);
    await client.call("settings.update", { subagentModel: "fable", forceSubagentModel: true });
    await until(() => session.view.approvals[0].request.waiting[0].modelId === FABLE);
    assert.deepEqual(session.view.approvals[0].request.models, []);
    await session.call("session.answer", { approvalId: id, answer: { decision: "allow" } });
    await turn;
    assert.equal(subagentRequest(scratch, "held").model, FABLE);
  });
});

Deno.test("a switch after a refusal shows, and is not kept", async () => {
  using scratch = new Scratch(({ prompt, model }) =>
    prompt === "refused" && model === OPUS
      ? { text: "No.", stopReason: "refusal", refusalCategory: "cyber" }
      : undefined
  );
  await using dock = await Dock.start(scratch);
  const session = await (await dock.connect()).session();
  await session.turn("refused");
  const other = scratch.api.requests.at(-1).model;
  assert.notEqual(other, OPUS);
  assert.deepEqual(noticesOf(session).at(-1).args.slice(0, 2), [OPUS, other]);
  assert.equal(await ask(scratch, session), `${OPUS}/medium`);

  await session.turn("refused");
  await dock.stop();
  await using again = await Dock.start(scratch);
  const resumed = await (await again.connect()).session(session.id);
  assert.equal(resumed.view.info.modelId, OPUS);
  assert.deepEqual(noticesOf(resumed), noticesOf(session));
  assert.equal(await ask(scratch, resumed), `${OPUS}/medium`);
});

Deno.test("a model that availableModels bars is refused by name, and no other runs", async (t) => {
  using scratch = new Scratch();
  const allow = (...availableModels) => write(join(scratch.project, ".claude/settings.json"), { availableModels });
  const { last: { sessionId } } = await runCommand(scratch, ["run", "--json", "--model", "fable", "allowed"]);
  allow("opus", "haiku");

  for (const args of [["--model", "fable"], ["--resume", sessionId]]) {
    await t.step(`run ${args[0]}`, async () => {
      const { code, stderr } = await runCommand(scratch, ["run", ...args, "barred"]);
      assert.notEqual(code, 0);
      assert.match(stderr, /availableModels/);
    });
  }

  await t.step("in the header, and once the setting changes under a running session", async () => {
    await using dock = await Dock.start(scratch);
    const session = await (await dock.connect()).session();
    await session.call("session.setModel", { model: "haiku" });
    assert.equal(await ask(scratch, session), `${HAIKU}/medium`);
    const { problem } = await session.call("session.setModel", { model: "fable" }).then(() => ({}), (error) => error);
    assert.match(describeProblem(en, problem), /availableModels/);
    assert.equal(session.view.info.modelId, HAIKU);

    allow("opus");
    assert.equal(await session.turn("barred since"), "failed");
    assert.ok(!noticesOf(session).some(({ code }) => code === "cliNotice"));
    assert.match(describeProblem(en, session.view.info.problem), /availableModels/);
  });
  assert.deepEqual([...new Set(scratch.api.requests.map(({ model }) => model))], [FABLE, HAIKU]);
});

Deno.test("during a turn, the header says from when a new level applies", async (t) => {
  using scratch = new Scratch();
  await using dock = await Dock.start(scratch);
  const session = await (await dock.connect()).session();

  for (
    const [model, modelId, restOfTurn] of [["sonnet", SONNET, "low"], ["claude-sonnet-4-6", "claude-sonnet-4-6", "max"]]
  ) {
    await t.step(`beside a switch to ${model}`, async () => {
      const replied = Promise.withResolvers();
      scratch.script = ({ step }) =>
        step === 0 ? { text: "Wait", hold: replied.promise, tools: [bash("echo on")] } : undefined;
      await session.call("session.setModel", { model: "opus" });
      await session.call("session.setLevel", { level: "low" });
      const turn = session.turn(`towards ${model}`);
      await scratch.request(`towards ${model}`);
      await session.call("session.setLevel", { level: "max" });
      assert.partialDeepStrictEqual(session.view.info, { thinkingLevel: "low", nextTurn: { thinkingLevel: "max" } });
      await session.call("session.setModel", { model });
      assert.partialDeepStrictEqual(session.view.info, { modelId, thinkingLevel: restOfTurn });
      replied.resolve();
      await turn;
      assert.equal(ranOn(scratch.api.requests.at(-1)), `${modelId}/${restOfTurn}`);

      await until(() => !session.view.info.nextTurn);
      assert.equal(session.view.info.thinkingLevel, "max");
      assert.equal(await ask(scratch, session), `${modelId}/max`);
    });
  }
});
