import assert from "node:assert/strict";
import { problem } from "../../host/protocol/problem.ts";
import { divider, itemsBefore } from "../../host/sessions/dividers.ts";
import { FakeWorld } from "../support/fake_agent.ts";
import { until } from "../support/scratch.ts";

const limit = { problem: problem("rateLimited", 1, 10), refusal: "rateLimit" };
const cardOf = (tab) => tab.session.view.approvals.find(({ request }) => request.kind === "handOver");

Deno.test("an open hand-over card follows the turns that run beneath it, and the default model", async () => {
  await using world = new FakeWorld();
  const tab = await world.session();
  await tab.turn("a");
  await tab.call("session.setHarness", { harness: "two" });
  const { tokens } = cardOf(tab).request;
  const agent = await tab.start("a secret that came later");
  await until(() => cardOf(tab).request.stopsWork, "a warning", 5000);
  agent.reply("Noted");
  await until(() => !cardOf(tab).request.stopsWork, "the turn's end", 5000);
  const text = await tab.call("session.handOverText");
  assert.match(text, /came later[^]*Noted/);
  assert.ok(cardOf(tab).request.tokens > tokens);

  await tab.call("settings.update", { sessionId: undefined, harnessModels: { two: "large" } });
  assert.equal((await tab.answer("allow")).to.modelId, "small");
  assert.equal((await until(() => cardOf(tab), "a second card", 5000)).request.to.modelId, "large");
  assert.equal(tab.info().harness, "one");
  await tab.answer("allow");
  const next = await tab.start("b");
  assert.deepEqual([next.harness, next.selection.modelId, next.messages[0].context], ["two", "large", text]);
});

Deno.test("the offer to send a failed prompt elsewhere ends when a retry succeeds or another prompt runs", async () => {
  await using world = new FakeWorld();
  const tab = await world.session();
  const offer = async () => {
    await until(() => tab.info().isRateLimited);
    await tab.call("session.setHarness", { harness: "two", resend: true });
    return cardOf(tab).request.resends;
  };
  const agent = await tab.start("a");
  agent.events.emit({ type: "retrying", ...limit });
  assert.equal(await offer(), "a");
  agent.reply();
  await until(() => !tab.info().running);
  assert.equal(cardOf(tab), undefined);

  (await tab.start("b")).end({ outcome: "failed", ...limit });
  assert.equal(await offer(), "b");
  await tab.start("c");
  assert.equal(cardOf(tab), undefined);
});

Deno.test("a hand-over card warns that it stops a turn which waits for an answer", async () => {
  await using world = new FakeWorld();
  const tab = await world.session();
  await tab.start("a");
  tab.session.ask({ kind: "question", questions: [] });
  await tab.call("session.setHarness", { harness: "two" });
  assert.equal(cardOf(tab).request.stopsWork, true);
});

Deno.test("a conversation that is cut before a hand-over leads to the harness that it goes on with", () => {
  const [a, b, c] = ["A", "B", "C"].map((name) => ({ name, modelId: name.toLowerCase() }));
  const prompt = (text) => ({ kind: "prompt", id: text, text, attachments: [] });
  const items = [prompt("1"), prompt("2"), divider(a, b), prompt("3"), divider(b, c), prompt("4"), prompt("5")];
  const before = (text, next) =>
    itemsBefore(items, items.findIndex(({ id }) => id === text), next)
      .map((item) => item.text ?? item.problem.args.join(""));
  assert.deepEqual(before("2", c), ["1", "AaCc"]);
  assert.deepEqual(before("2", a), ["1"]);
  assert.deepEqual(before("3", c), ["1", "2", "AaCc"]);
  assert.deepEqual(before("3", a), ["1", "2"]);
  assert.deepEqual(before("4", a), ["1", "2", "AaBb", "3", "BbAa"]);
  assert.deepEqual(before("4", c), ["1", "2", "AaBb", "3", "BbCc"]);
  assert.deepEqual(before("5", c), ["1", "2", "AaBb", "3", "BbCc", "4"]);
});

Deno.test("a turn that was stopped or failed stays marked, and the next harness is told of the stop", async () => {
  await using world = new FakeWorld();
  let tab = await world.session();
  await tab.start("a");
  await tab.call("session.stop");
  await tab.idle();
  (await tab.start("b")).end({ outcome: "failed", problem: problem("harnessFailed", "one", "500") });
  await tab.idle();
  await world.restart();
  tab = await world.session(tab.id);
  assert.deepEqual(tab.texts(), ["a", "turnInterrupted", "b", "harnessFailed"]);
  await tab.call("session.setHarness", { harness: "two" });
  assert.match(
    await tab.call("session.handOverText"),
    /> a\n\nThat turn was stopped before it was done\.\n\nUser:\n> b$/,
  );
});
