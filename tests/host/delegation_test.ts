import assert from "node:assert/strict";
import {
  agent,
  bash,
  calling,
  HAIKU,
  inTerminal,
  obey,
  OPUS,
  ranOn,
  SONNET,
  subagentRequest,
} from "../support/claude_scripts.ts";
import { Dock, runCommand } from "../support/dock.ts";
import { processesOf } from "../support/processes.ts";
import { Scratch, until } from "../support/scratch.ts";

const NEVER = new Promise(() => {});
const background = (task) => agent(task, { run_in_background: true });
const NESTED = calling(
  agent(calling(agent("inner", { model: "haiku", effort: "low" })), {
    description: "outer",
    model: "sonnet",
    effort: "high",
  }),
  agent("sibling", { subagent_type: "Plan" }),
);

function treeOf(delegations) {
  const nameOf = (id) => delegations.find((each) => each.id === id)?.name;
  return delegations.map((each) => [each.name, nameOf(each.parentId), each.status, each.modelId, each.thinkingLevel])
    .sort();
}

const NESTED_TREE = [
  ["inner", "outer", "completed", HAIKU, "low"],
  ["outer", undefined, "completed", SONNET, "high"],
  ["sibling", undefined, "completed", OPUS, "medium"],
];

Deno.test("nested and parallel subagents keep their own values, in run and show alike", async () => {
  using scratch = new Scratch(obey);
  const { last } = await runCommand(scratch, ["run", "--json", NESTED]);
  assert.deepEqual(treeOf(last.delegations), NESTED_TREE);
  assert.equal(ranOn(subagentRequest(scratch, "inner")), `${HAIKU}/low`);
  const calls = scratch.api.requests.length;
  assert.deepEqual((await runCommand(scratch, ["show", "--json", last.sessionId])).last, last);
  assert.equal(scratch.api.requests.length, calls);
});

Deno.test("the records of a session from a terminal are rebuilt", async () => {
  using scratch = new Scratch(obey);
  const { last } = await runCommand(scratch, ["show", "--json", await inTerminal(scratch, [NESTED])]);
  assert.deepEqual(treeOf(last.delegations), NESTED_TREE);
});

Deno.test("run waits for background subagents and the turn that they start", async () => {
  using scratch = new Scratch((request) =>
    request.agentId
      ? { text: "a b c", wordDelayMs: 100 }
      : request.prompt.includes("task-notification")
      ? { text: "all in" }
      : obey(request)
  );
  const { last } = await runCommand(scratch, ["run", "--json", calling(background("slow"))]);
  assert.deepEqual([last.result, last.delegations[0].status, last.delegations[0].result], [
    "all in",
    "completed",
    "a b c",
  ]);
});

Deno.test("a subagent's fallback and failure show on its own record", async () => {
  using scratch = new Scratch((request) => {
    if (request.prompt === "falls back" && request.model === SONNET) return { status: 404 };
    return request.prompt === "fails" ? { status: 401 } : obey(request);
  });
  scratch.env.CLAUDE_CODE_MAX_RETRIES = "0";
  const { last, code } = await runCommand(scratch, [
    "run",
    "--json",
    calling(agent("falls back", { model: "sonnet" }), agent("fails")),
  ]);
  const [fellBack, failed] = ["falls back", "fails"].map((task) => last.delegations.find(({ name }) => name === task));
  const { model } = subagentRequest(scratch, "falls back");
  assert.notEqual(model, SONNET);
  assert.deepEqual([fellBack.modelId, fellBack.warning], [model, { code: "delegateFellBack", args: [SONNET, model] }]);
  assert.deepEqual([failed.status, last.modelId, code], ["failed", OPUS, 0]);
});

Deno.test("a subagent that fell back after a refusal passes on the model that it began with", async () => {
  using scratch = new Scratch((request) => {
    if (!request.agentId || request.prompt === "inner") return obey(request);
    if (request.model === OPUS) return { text: "No.", stopReason: "refusal", refusalCategory: "cyber" };
    return request.toolResults.length > 0 ? { text: "Done" } : { tools: [agent("inner")] };
  });
  const { last: { delegations: [outer, inner] } } = await runCommand(scratch, [
    "run",
    "--json",
    calling(agent("outer")),
  ]);
  assert.equal(outer.warning.code, "delegateFellBack");
  assert.deepEqual([subagentRequest(scratch, "inner").model, inner.candidates.find(({ won }) => won).model], [
    OPUS,
    OPUS,
  ]);
});

Deno.test("background subagents outlive a Stop, and end singly, all at once, or with their CLI", async () => {
  using scratch = new Scratch((request) =>
    request.agentId || request.prompt === "hang" ? { text: "…", hold: NEVER } : obey(request)
  );
  await using dock = await Dock.start(scratch);
  const session = await (await dock.connect()).session();
  const statuses = () =>
    ["a", "b", "c", "d"].map((task) => session.view.delegations.find(({ name }) => name === task)?.status).join();
  await session.turn(calling(background("a"), background("b"), background("c")));
  await until(() => session.view.delegations.filter(({ thinkingLevel }) => thinkingLevel === "medium").length === 3);

  const shown = await runCommand(scratch, ["show", "--json", session.id]);
  assert.deepEqual(shown.last.delegations.map(({ name, status }) => `${name} ${status}`), [
    "a running",
    "b running",
    "c running",
  ]);

  const hanging = session.turn("hang");
  await scratch.request("hang");
  await session.call("session.stop");
  assert.deepEqual([await hanging, statuses()], ["stopped", "running,running,running,"]);

  await session.call("delegation.stop", { delegationId: session.view.delegations.find(({ name }) => name === "b").id });
  await until(() => statuses() === "running,stopped,running,");
  await session.call("session.stop", { all: true });
  await until(() => statuses() === "stopped,stopped,stopped,");
  await session.idle();

  await session.turn(calling(background("d")));
  Deno.kill(processesOf(scratch.home).find(({ command }) => command.includes(session.id)).pid, "SIGKILL");
  await until(() => statuses() === "stopped,stopped,stopped,interrupted");
  await dock.stop();
  const { last } = await runCommand(scratch, ["show", "--json", session.id]);
  assert.deepEqual(last.delegations.map(({ status }) => status), ["stopped", "stopped", "stopped", "interrupted"]);
});

Deno.test("a subagent's approval names it, and its conversation is there live and restored", async () => {
  using scratch = new Scratch(obey);
  await using dock = await Dock.start(scratch);
  const session = await (await dock.connect()).session();
  await session.send(calling(agent(calling(bash("touch made")), { description: "maker" })));
  const { id, delegate } = await session.approval();
  const delegationId = session.view.delegations[0].id;
  assert.deepEqual(delegate, { id: delegationId, name: "maker" });
  await session.call("session.answer", { approvalId: id, answer: { decision: "allow" } });
  await session.idle();
  const live = session.view.delegateItems[delegationId];
  assert.deepEqual(live.map(({ kind }) => kind), ["tool", "text"]);
  await dock.stop();

  await using again = await Dock.start(scratch);
  assert.deepEqual(
    await (await again.connect()).call("delegation.transcript", { sessionId: session.id, delegationId }),
    live,
  );
});

Deno.test("past the limit, subagents wait on one card", async (t) => {
  using scratch = new Scratch(obey);
  scratch.settings({ fanOutLimit: 2 });
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  const session = await client.session();
  const fourOf = (round) => [1, 2, 3, 4].map((n) => `${round} ${n}`);
  const modelsOf = (round) => fourOf(round).map((task) => subagentRequest(scratch, task)?.model);

  for (
    const [round, answer, expected] of [
      ["go on", { decision: "allow" }, OPUS],
      ["another model", { decision: "allow", model: "haiku" }, HAIKU],
      ["deny", { decision: "deny" }, undefined],
    ]
  ) {
    await t.step(round, async () => {
      const turn = session.turn(calling(...fourOf(round).map((task) => agent(task))));
      const { id, request } = await until(() =>
        session.view.approvals.find(({ request }) => request.waiting.length === 2)
      );
      assert.deepEqual(request.waiting, [{ name: `${round} 3`, modelId: OPUS }, { name: `${round} 4`, modelId: OPUS }]);
      assert.deepEqual(modelsOf(round).slice(2), [undefined, undefined]);
      await session.call("session.answer", { approvalId: id, answer });
      await turn;
      await session.idle();
      assert.deepEqual(modelsOf(round), [OPUS, OPUS, expected, expected]);
    });
  }

  await t.step("0 never asks", async () => {
    await client.call("settings.update", { fanOutLimit: 0 });
    await session.turn(calling(...fourOf("free").map((task) => agent(task))));
    assert.deepEqual(modelsOf("free"), [OPUS, OPUS, OPUS, OPUS]);
  });
});

Deno.test("a subagent keeps its values while it runs, and its record follows when it goes on under others", async () => {
  const finish = Promise.withResolvers();
  using scratch = new Scratch((request) => {
    if (!request.agentId) return obey(request);
    const isFirst = request.prompt === "slow" && request.step === 0;
    return isFirst ? { hold: finish.promise, tools: [bash("true")] } : { text: `on ${request.model}` };
  });
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  const session = await client.session();
  const stated = ([{ modelId, thinkingLevel, result, warning }]) => [`${modelId}/${thinkingLevel}`, result, warning];
  const ran = () => scratch.api.requests.filter(({ agentId }) => agentId).map(ranOn);

  await session.call("session.setLevel", { level: "high" });
  await session.turn(calling(background("slow")));
  await until(() => ran().length === 1);
  await session.call("session.setLevel", { level: "low" });
  finish.resolve();
  await session.idle();
  assert.deepEqual(ran(), [`${OPUS}/high`, `${OPUS}/high`]);
  assert.deepEqual(stated(session.view.delegations), [`${OPUS}/high`, `on ${OPUS}`, undefined]);

  await client.call("settings.update", { subagentModel: "haiku" });
  const to = session.view.delegations[0].agentId;
  await session.turn(calling({ name: "SendMessage", input: { to, message: "again", summary: "again" } }));
  await session.idle();
  const expected = [`${HAIKU}/medium`, `on ${HAIKU}`, undefined];
  assert.equal(ran().at(-1), expected[0]);
  assert.deepEqual([...stated(session.view.delegations), session.view.delegations[0].source], [...expected, "force"]);
  await dock.stop();
  assert.deepEqual(stated((await runCommand(scratch, ["show", "--json", session.id])).last.delegations), expected);
});
