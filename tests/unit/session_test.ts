import assert from "node:assert/strict";
import { problem } from "../../host/protocol/problem.ts";
import { refusedWith } from "../support/claude_scripts.ts";
import { failWith, FakeWorld } from "../support/fake_agent.ts";
import { until } from "../support/scratch.ts";

const crash = problem("harnessCrashed", "one", 1, "");

Deno.test("prompts queue during a turn and run in order on one agent", async () => {
  await using world = new FakeWorld();
  const tab = await world.session();
  const agent = await tab.start("a");
  await tab.send("b");
  agent.reply("A");
  (await world.holderOf("b")).reply("B");
  await tab.idle();
  assert.deepEqual([tab.texts(), world.agents.length], [["a", "A", "b", "B"], 1]);
});

Deno.test("Stop while the agent starts gives the prompt and the queue back, and sends nothing", async () => {
  await using world = new FakeWorld();
  const start = Promise.withResolvers();
  world.beforeOpen = () => start.promise;
  const tab = await world.session();
  await tab.send("a");
  await tab.send("b");
  await until(() => tab.info().connection === "connecting");
  await tab.call("session.stop");
  start.resolve();
  await until(() => tab.info().connection === "connected");
  assert.deepEqual([tab.session.view.draft.text, tab.texts(), world.agent.messages], ["a\n\nb", [], []]);
});

Deno.test("a crash fails the turn, and the next prompt resumes the thread on its model", async () => {
  await using world = new FakeWorld();
  const tab = await world.session();
  await tab.call("session.setModel", { model: "large" });
  await tab.turn("a");
  const first = await tab.start("b");
  await first.close(crash);
  await tab.idle();
  assert.deepEqual([tab.info().problem, tab.session.view.draft.text, tab.texts()], [crash, "b", ["a", "OK"]]);
  const second = await tab.start("c");
  assert.deepEqual([second.options.resume.nativeId, second.selection.modelId], [first.nativeId, "large"]);
});

Deno.test("an idle agent is released, but not while it has work in the background", async () => {
  await using world = new FakeWorld({ idleSeconds: 0.001 });
  const tab = await world.session();
  const agent = await tab.start("a");
  agent.events.emit({ type: "work", work: "background" });
  agent.reply();
  await tab.idle();
  await tab.turn("b");
  assert.deepEqual([agent.isClosed, world.agents.length], [false, 1]);
  agent.events.emit({ type: "work", work: "none" });
  await until(() => tab.info().connection === "none");
});

Deno.test("commands that need the agent at the same time get it one after another", async () => {
  await using world = new FakeWorld();
  const { session: { life } } = await world.session();
  const order = [];
  const use = (name) => async () => {
    order.push(name);
    await new Promise((resolve) => setTimeout(resolve));
    order.push(name);
  };
  await Promise.all([life.holdOpen(use("a")), life.holdOpen(use("b")), life.holdOpen(use("c"))]);
  assert.deepEqual([order.join("").match(/../g).sort(), world.agents.length], [["aa", "bb", "cc"], 1]);
});

Deno.test("a change that needs a new process waits, visibly, for the turn's end", async () => {
  await using world = new FakeWorld();
  const tab = await world.session();
  const agent = await tab.start("a");
  await tab.call("session.setPermissionMode", { mode: "bypassPermissions" });
  await tab.send("b");
  assert.deepEqual([tab.info().reconnectPending, agent.isClosed], [true, false]);
  agent.reply();
  const next = await world.holderOf("b");
  assert.deepEqual([next === agent, next.options.rights.permissionMode], [false, "bypassPermissions"]);
});

Deno.test("a choice made during a turn shows as the next turn's, and a switch by the harness is not kept", async () => {
  await using world = new FakeWorld();
  const tab = await world.session();
  const agent = await tab.start("a");
  await tab.call("session.setLevel", { level: "high" });
  assert.partialDeepStrictEqual(tab.info(), {
    thinkingLevel: "low",
    chosenLevel: "high",
    nextTurn: { thinkingLevel: "high" },
  });
  agent.events.emit({ type: "model_switched", from: "small", to: "other" });
  await until(() => tab.info().modelId === "other");
  agent.reply();
  await tab.idle();
  assert.partialDeepStrictEqual(tab.info(), { modelId: "small", thinkingLevel: "high", nextTurn: undefined });
  await world.restart();
  const again = await world.session(tab.id);
  assert.deepEqual([again.info().modelId, again.texts()], ["small", ["a", "turnFellBack", "OK"]]);
});

Deno.test("the fan-out count and answer last until the user's next prompt", async () => {
  await using world = new FakeWorld({ fanOutLimit: 1 });
  const tab = await world.session();
  const agent = await tab.start("a");
  const admit = async () => {
    const applicant = { name: "x", modelId: () => "small", pickableModels: () => [] };
    return (await agent.options.subagents.admit(applicant, new AbortController().signal)).allowed;
  };
  assert.equal(await admit(), true);
  assert.deepEqual((await Promise.all([admit(), tab.answer("deny")]))[0], false);
  agent.reply();
  agent.events.emit({ type: "turn_started" });
  agent.reply("by itself");
  await until(() => tab.texts().includes("by itself") && !tab.info().running);
  assert.deepEqual([await admit(), tab.session.view.approvals], [false, []]);

  await tab.start("b");
  assert.equal(await admit(), true);
  const waiting = admit();
  await until(() => tab.session.view.approvals[0]);
  await tab.call("settings.update", { fanOutLimit: 5 });
  assert.deepEqual([await waiting, tab.session.view.approvals], [true, []]);
});

Deno.test("a second host is kept out during a turn, leaves the draft alone, and its turns are caught up on", async () => {
  await using world = new FakeWorld();
  const tab = await world.session();
  await tab.turn("a");
  {
    await using script = world.newHost(false);
    const run = await world.session(tab.id, script);
    const agent = await run.start("b");
    await tab.call("session.saveDraft", { draft: { text: "newer", attachments: [] } });
    await tab.call("session.open");
    assert.equal(tab.info().writtenElsewhere, true);
    agent.reply("B");
    await run.idle();
  }
  await tab.call("session.open");
  assert.deepEqual(tab.texts(), ["a", "OK", "b", "B"]);
  await until(() => world.agents[0].isClosed);
  await world.restart();
  assert.equal((await world.session(tab.id)).session.view.draft.text, "newer");
});

Deno.test("a hand-over goes by a card, quotes the conversation once, and on return only what was missed", async () => {
  await using world = new FakeWorld({ harnessModels: { two: "large" } });
  let tab = await world.session();
  const moveTo = async (harness) => {
    await tab.call("session.setHarness", { harness });
    const text = await tab.call("session.handOverText");
    const request = await tab.answer("allow");
    await until(() => tab.info().harness === harness && tab.info().connection === "connected");
    return { request, text };
  };
  await tab.turn("first", "ONE");
  const [home] = world.agents;
  const { request, text } = await moveTo("two");
  assert.partialDeepStrictEqual(request, { to: { vendor: "two inc.", modelId: "large" }, isReturn: false });
  assert.match(text, /User:\n> first\n\nAssistant:\n> ONE/);

  await world.restart();
  tab = await world.session(tab.id);
  await tab.turn("second", "TWO");
  await tab.turn("third", "THREE");
  assert.deepEqual(world.agent.messages.map(({ context }) => context), [text, undefined]);

  assert.equal((await moveTo("one")).request.isReturn, true);
  await tab.turn("fourth");
  assert.deepEqual([world.agent.nativeId, world.agent.selection.modelId], [home.nativeId, "small"]);
  assert.match(world.agent.messages[0].context, /second[^]*THREE/);
  assert.doesNotMatch(world.agent.messages[0].context, /first|ONE/);
  assert.deepEqual(
    tab.texts(),
    ["first", "ONE", "handedOver", "second", "TWO", "third", "THREE", "handedOver", "fourth", "OK"],
  );
  assert.equal(home.messages.length, 1);
});

Deno.test("a hand-over that is declined, or whose harness does not start, leaves the session where it was", async () => {
  await using world = new FakeWorld();
  const tab = await world.session();
  await tab.turn("a");
  await tab.call("session.setHarness", { harness: "two" });
  await tab.answer("deny");
  await assert.rejects(tab.call("session.setHarness", { harness: "three" }), refusedWith("harnessUnknown"));

  world.beforeOpen = (harness) => harness === "two" ? failWith(crash)() : undefined;
  await tab.call("session.setHarness", { harness: "two" });
  await tab.answer("allow");
  assert.deepEqual(await until(() => tab.info().problem), crash);
  await tab.turn("b");
  assert.deepEqual([world.agent.harness, world.agent.messages[0].context], ["one", undefined]);
  assert.deepEqual(tab.texts(), ["a", "OK", "b", "OK"]);
});

Deno.test("continuing elsewhere after a rate limit stops the retries and sends the failed prompt once", async () => {
  await using world = new FakeWorld();
  const tab = await world.session();
  await tab.turn("a");
  const limited = await tab.start("b");
  limited.events.emit({ type: "retrying", problem: problem("rateLimited", 1, 10), refusal: "rateLimit" });
  await until(() => tab.info().isRateLimited);
  await tab.call("session.setHarness", { harness: "two", resend: true });
  assert.partialDeepStrictEqual(await tab.answer("allow"), { resends: "b", stopsWork: true });
  const agent = await until(() => world.agent.harness === "two" && world.agent.messages.length > 0 && world.agent);
  agent.reply("B");
  await tab.idle();
  assert.doesNotMatch(agent.messages[0].context, /> b/);
  assert.deepEqual([tab.texts(), tab.info().isRateLimited], [["a", "OK", "handedOver", "b", "B"], undefined]);

  await tab.call("session.setHarness", { harness: "one" });
  await tab.answer("allow");
  await until(() => tab.info().harness === "one");
  const { context } = (await tab.start("c")).messages[0];
  assert.deepEqual(context.match(/^> .*/gm), ["> B"], "The harness that it failed on has the prompt already");
});
