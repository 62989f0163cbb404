import assert from "node:assert/strict";
import { demo } from "../../l10n/ja/demo.ts";
import { planDemo } from "../../l10n/ja/plan_demo.ts";
import { ja } from "../../l10n/ja.ts";
import { SONNET } from "../support/claude_scripts.ts";
import { Dock } from "../support/dock.ts";
import { HarnessHomes } from "../support/harness_homes.ts";
import { Scratch, until } from "../support/scratch.ts";

Deno.test("the demo's rate limit leads to a hand-over, and Codex answers from the demo's own API", async () => {
  using scratch = new Scratch();
  using homes = new HarnessHomes(scratch);
  await using dock = await Dock.start(scratch, ["--demo"]);
  const session = await (await dock.connect()).session();
  await session.turn(ja.cli.demoPrompts.handOver);
  await until(() => session.view.info.isRateLimited);
  await session.call("session.setHarness", { harness: "codex", resend: true });
  await session.call("session.answer", { approvalId: (await session.approval()).id, answer: { decision: "allow" } });
  await until(() => session.view.items.at(-1).text === demo.handOver.goingOn);
  assert.deepEqual([session.view.info.harness, homes.codex.requests], ["codex", []]);
});

Deno.test("the demo's subagent runs into its budget on a cheap model too", async () => {
  using scratch = new Scratch();
  await using dock = await Dock.start(scratch, ["--demo"]);
  const client = await dock.connect();
  for (const subagentModel of ["haiku", "sonnet"]) {
    await client.call("settings.update", { subagentModel });
    const session = await client.session();
    await session.send(ja.cli.demoPrompts.budget);
    assert.equal((await session.approval()).request.kind, "budget");
    assert.match(session.view.delegations[0].modelId, new RegExp(subagentModel));
    await session.call("session.close");
  }
});

Deno.test("the demo's plan is built on the model that its card picks", async () => {
  using scratch = new Scratch();
  await using dock = await Dock.start(scratch, ["--demo"]);
  const session = await (await dock.connect()).session();
  const turn = session.turn(ja.cli.demoPrompts.plan);
  const { id: approvalId, request } = await session.approval();
  assert.deepEqual(request, { kind: "plan", plan: planDemo.plan });
  await session.call("session.answer", {
    approvalId,
    answer: { decision: "allow", permissionMode: "default", model: "sonnet" },
  });
  await turn;
  assert.equal(session.view.items.findLast(({ kind }) => kind === "text").text, planDemo.building(SONNET));
});
