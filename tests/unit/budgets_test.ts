import assert from "node:assert/strict";
import { join } from "node:path";
import { type FakeAgent, FakeWorld } from "../support/fake_agent.ts";
import { until, write } from "../support/scratch.ts";

const prices = { small: { input: 1e6, output: 0 } };

function spend(agent: FakeAgent, usd: number, modelId = "small") {
  const usage = { inputTokens: usd, outputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0 };
  agent.events.emit({ type: "request", request: { id: crypto.randomUUID(), modelId, usage } });
}

const admit = (agent: FakeAgent, modelId = "small", signal = new AbortController().signal) =>
  agent.options.gate!.admit({ modelId }, signal);

Deno.test("a budget warns at 80%, holds all on one card, and a raise lasts for its session until the setting changes", async () => {
  await using world = new FakeWorld({ prices, budgets: { sessionUsd: 10 } });
  const tab = await world.session();
  const agent = await tab.start("first");
  spend(agent, 7);
  assert.equal(await admit(agent), true);
  spend(agent, 1);
  assert.deepEqual((await until(() => tab.info().budgetWarnings))[0].args, ["sessionUsd", "$8.00", "$10.00", ""]);
  spend(agent, 2);
  const leaving = new AbortController();
  const waiting = [admit(agent), admit(agent), admit(agent, "small", leaving.signal)];
  await until(() => tab.session.view.approvals[0]);
  leaving.abort();
  assert.equal(await waiting[2], false);
  assert.equal(tab.session.view.approvals.length, 1);
  assert.equal((await tab.answer("allow")).suggestedUsd, 20);
  assert.deepEqual(await Promise.all(waiting), [true, true, false]);
  agent.reply();
  await tab.idle();

  await world.restart();
  const again = await world.session(tab.id);
  await again.turn("second");
  assert.deepEqual(world.host.settings.values.budgets, { sessionUsd: 10 });
  world.host.settings.update({ budgets: { sessionUsd: 9 } });
  await again.send("third");
  assert.equal((await again.answer("deny")).usd, 9);
  await again.idle();
  assert.deepEqual([again.info().haltedBy?.code, again.session.view.draft.text], ["budgetSpent", "third"]);
});

Deno.test("the day's budget is shared by hosts, and a policy's cannot be raised", async () => {
  await using world = new FakeWorld({ prices, budgets: { dayUsd: 2 } });
  write(join(world.root, "project/.agent-dock/policy.json"), { budgets: { dayUsd: 3 } });
  await using other = world.newHost();
  const [here, there] = [await world.session(), await world.session(undefined, other)];
  const agent = await here.start("first");
  spend(agent, 2);
  const held = admit(agent);
  await until(() => here.session.view.approvals[0]);
  await there.send("second");
  const { id: approvalId } = await until(() => there.session.view.approvals[0]);
  await there.call("session.answer", { approvalId, answer: { decision: "allow", budgetUsd: 100 } });
  assert.equal(await held, true);
  await world.holderOf("second");

  spend(agent, 1);
  const capped = admit(agent);
  const { usd, suggestedUsd, spenders } = await here.answer("deny");
  assert.deepEqual([await capped, usd, suggestedUsd, spenders[0].name], [false, 3, undefined, "first"]);
});

Deno.test("a model with no price is asked about once, and an agent that cannot be held is stopped", async () => {
  await using world = new FakeWorld({ prices, budgets: { sessionUsd: 1 } });
  const tab = await world.session();
  const agent = await tab.start("first");
  const held = admit(agent, "large");
  assert.deepEqual(await tab.answer("allow"), { kind: "price", modelId: "large" });
  assert.deepEqual([await held, await admit(agent, "large")], [true, true]);

  spend(agent, 1);
  await until(() => tab.info().budgetWarnings);
  assert.equal(tab.info().running, true);
  spend(agent, 1);
  await until(() => !tab.info().running);
  await tab.answer("allow");
  await until(() => agent.messages[1]);
  assert.match(agent.messages[1]!.text, /Go on with the task/);
});
