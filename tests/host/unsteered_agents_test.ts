import assert from "node:assert/strict";
import { join } from "node:path";
import { agent, bash, calling, HAIKU, obey, OPUS, ranOn, SONNET } from "../support/claude_scripts.ts";
import { Dock, runCommand } from "../support/dock.ts";
import { noProcessLeft } from "../support/processes.ts";
import { Scratch, until, write } from "../support/scratch.ts";

/** A Workflow call that starts these agents one after another. Each is named after its task. */
function workflow(...agents: [task: string, options?: object][]) {
  const calls = agents.map(([task, options]) =>
    `await agent(...${JSON.stringify([task, { label: task, ...options }])});`
  );
  const script = `export const meta = { name: "flow", description: "A flow" }; ${calls.join(" ")}`;
  return calling({ name: "Workflow", input: { script } });
}

Deno.test("agents that start without an Agent call have records, and pass the guard", async (t) => {
  using scratch = new Scratch((request) => {
    if (!request.agentId) return obey(request);
    if (request.prompt.endsWith("fails")) return { status: 401 };
    if (request.prompt.endsWith("works") && request.step === 0) return { tools: [bash("echo worked")] };
    return { text: "A report" };
  });
  scratch.env.CLAUDE_CODE_MAX_RETRIES = "0";
  write(join(scratch.home, ".claude/settings.json"), { permissions: { allow: ["Workflow", "Skill"] } });
  for (const [name, fields] of [["errand", ""], ["cheap", "model: haiku"]]) {
    const text = `---\ndescription: Forked\ncontext: fork\n${fields}\n---\nDo $ARGUMENTS`;
    write(join(scratch.home, `.claude/skills/${name}/SKILL.md`), text);
  }
  scratch.settings({ fanOutLimit: 1 });
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  const session = await client.session();

  const requestFor = (task) =>
    scratch.api.requests.find(({ agentId, prompt }) => agentId && prompt.trim().endsWith(task));
  const recordFor = (task) => session.view.delegations.find((record) => record.task.trim().endsWith(task));
  async function answerCard(decision) {
    const { id, request } = await session.approval();
    await session.call("session.answer", { approvalId: id, answer: { decision } });
    await until(() => !session.view.approvals[0]);
    await session.idle();
    return request;
  }

  await t.step("a workflow's agents wait on the card, and each gets a node under the call", async () => {
    await session.send(workflow(["first works"], ["second", { model: "haiku", effort: "low" }], ["third fails"]));
    await session.approval();
    assert.deepEqual([requestFor("second"), recordFor("second").status], [undefined, "queued"]);
    const { waiting, models } = await answerCard("allow");
    assert.deepEqual([waiting, models], [[{ name: "second", modelId: HAIKU }], []]);

    const call = session.view.items.find(({ name }) => name === "Workflow");
    assert.deepEqual(
      session.view.delegations.map((each) => [each.task, each.status, each.source, each.result, each.toolId]),
      [
        ["first works", "completed", "parent", "A report", call.id],
        ["second", "completed", "request", "A report", call.id],
        ["third fails", "failed", "parent", undefined, call.id],
      ],
    );
    for (const { task, modelId, thinkingLevel } of session.view.delegations) {
      assert.equal(`${modelId}/${thinkingLevel}`, ranOn(requestFor(task)));
    }
    await client.call("usage.ofSessions", { sessionIds: [session.id] });
    assert.equal(recordFor("first works").usage.inputTokens, 2400);
    const [tool, report] = session.view.delegateItems[recordFor("first works").id];
    assert.deepEqual([tool.result.text, report.text], ["worked", "A report"]);
  });

  await t.step("after a Deny none of the rest calls a model", async () => {
    await session.send(workflow(["allowed"], ["denied"], ["denied too"]));
    await answerCard("deny");
    assert.deepEqual(["allowed", "denied", "denied too"].map((task) => requestFor(task)?.model), [
      OPUS,
      undefined,
      undefined,
    ]);
    assert.deepEqual([recordFor("denied").status, recordFor("denied").warning.code], ["stopped", "launchDenied"]);
  });

  await t.step("a setting that cannot reach one is named, and Force does reach it", async () => {
    await client.call("settings.update", {
      agentModelOverrides: [{ name: "Explore", model: "sonnet", thinkingLevel: "low" }],
    });
    await session.turn(workflow(["past the row", { agentType: "Explore" }]));
    await session.idle();
    assert.equal(requestFor("past the row").model, OPUS);
    const { warning, levelWarning } = recordFor("past the row");
    assert.deepEqual(
      [warning, levelWarning],
      ["sonnet", "low"].map((lost) => ({ code: "launchNotSteered", args: [lost] })),
    );

    await client.call("settings.update", { subagentModel: "sonnet", subagentThinkingLevel: "max" });
    await session.turn(workflow(["forced", { model: "fable" }]));
    await session.idle();
    assert.equal(ranOn(requestFor("forced")), `${SONNET}/medium`);
    assert.partialDeepStrictEqual(recordFor("forced"), { source: "force", levelWarning: { args: ["max"] } });

    // One that waits runs on what its card named, whatever changes meanwhile.
    await session.send(workflow(["before the card"], ["on the card", { agentType: "Explore" }]));
    await session.approval();
    await client.call("settings.update", { forceSubagentModel: false });
    const { waiting } = await answerCard("allow");
    assert.deepEqual([waiting[0].modelId, requestFor("on the card").model], [SONNET, SONNET]);
    await client.call("settings.update", {
      forceSubagentModel: true,
      subagentModel: "",
      subagentThinkingLevel: "",
      agentModelOverrides: [],
    });
  });

  await t.step("a skill that runs as a subagent", async () => {
    await session.send(calling(agent("counted"), { name: "Skill", input: { skill: "errand", args: "the errand" } }));
    assert.equal((await answerCard("deny")).waiting[0].name, "/errand");
    assert.equal(requestFor("the errand"), undefined);

    const promptId = await session.send("/cheap as typed");
    await until(() => recordFor("as typed")?.status === "completed");
    await session.idle();
    assert.partialDeepStrictEqual(recordFor("as typed"), { toolId: promptId, modelId: HAIKU, source: "agentFile" });
  });

  await t.step("an ended subagent that is sent a message", async () => {
    const message = { to: recordFor("counted").agentId, message: "once more", summary: "More" };
    await session.turn(calling({ name: "ToolSearch", input: { query: "select:SendMessage" } }));
    await session.send(calling(agent("uses up the limit"), { name: "SendMessage", input: message }));
    assert.equal((await answerCard("deny")).waiting[0].name, "counted");
    assert.ok(!scratch.api.requests.some(({ agentId, prompt }) => agentId && prompt.includes("once more")));
  });

  const live = session.view.delegations;
  await t.step("one that waits when the host stops never runs", async () => {
    await session.send(workflow(["before the stop"], ["held at the stop"]));
    await session.approval();
    await dock.stop();
    await noProcessLeft(scratch.home);
    assert.equal(requestFor("held at the stop"), undefined);
  });

  await t.step("after a restart, and from the transcripts alone", async () => {
    await using again = await Dock.start(scratch);
    const restored = await (await again.connect()).session(session.id);
    assert.deepEqual(restored.view.delegations.slice(0, live.length), live);
    const items = await restored.call("delegation.transcript", { delegationId: live[0].id });
    assert.deepEqual(items, session.view.delegateItems[live[0].id]);

    const elsewhere = Object.assign(Object.create(scratch), { dataDir: join(scratch.root, "other") });
    const { last } = await runCommand(elsewhere, ["show", "--json", session.id]);
    const facts = (
      { id, name, task, modelId, thinkingLevel, usage },
    ) => [id, name, task, modelId, thinkingLevel, usage];
    for (const record of live.filter(({ usage }) => usage)) {
      const rebuilt = last.delegations.find(({ agentId }) => agentId === record.agentId);
      // A typed skill's name is nowhere in its files.
      if (record.name === "/cheap") assert.equal(rebuilt.modelId, HAIKU);
      else assert.deepEqual([...facts(rebuilt), rebuilt.toolId], [...facts(record), record.toolId]);
    }
  });
});
