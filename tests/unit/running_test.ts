import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { WakeUps } from "../../host/harnesses/claude/wake_ups.ts";
import type { Message } from "../../host/harnesses/harness.ts";
import { JobList } from "../../host/harnesses/job_list.ts";
import { refusedWith } from "../support/claude_scripts.ts";
import { FakeWorld } from "../support/fake_agent.ts";
import { posixTest } from "../support/posix_test.ts";
import { until } from "../support/scratch.ts";

type Tab = Awaited<ReturnType<FakeWorld["session"]>>;

async function shell(tab: Tab, command: string, { wait = true } = {}) {
  const jobId = crypto.randomUUID();
  await tab.call("running.shell", { jobId, command });
  const job = () => tab.info().jobs?.find(({ id }) => id === jobId);
  if (wait) await until(() => job()?.end);
  return { jobId, job, output: async () => (await tab.call("running.output", { jobId })).text };
}

posixTest(
  "a POSIX shell",
  "a !command starts no agent, outlasts a restart, and goes with the next prompt once",
  async () => {
    await using world = new FakeWorld();
    let tab = await world.session();
    const failing = await shell(tab, "pwd; echo 失敗 >&2; echo last; exit 3");
    assert.match(await failing.output(), /\/project\n失敗\nlast\n$/);
    const secret = await shell(tab, "echo hunter2");
    await tab.call("running.discard", { jobId: secret.jobId });
    await shell(tab, "seq 100000");
    await tab.call("running.shell", { jobId: failing.jobId, command: "touch again" });
    await assert.rejects(shell(tab, " "), refusedWith("shellNoCommand"));
    await assert.rejects(shell(tab, "x".repeat(8001)), refusedWith("shellTooLong"));
    assert.deepEqual([world.agents, existsSync(join(world.root, "project/again"))], [[], false]);

    await world.restart();
    tab = await world.session(tab.id);
    await tab.turn("Why?");
    await tab.turn("!not a command");
    const [first, second] = world.agent.messages;
    assert.match(
      first.context!,
      /失敗\nlast\n\[exit code 3\]\n\n\$ seq 100000\n\[earlier output left out\].*\n100000\n/s,
    );
    assert.ok(!first.context!.includes("hunter2") && first.context!.length < 31_000);
    assert.deepEqual([second.text, second.context], ["!not a command", undefined]);
    assert.deepEqual(tab.info().jobs!.map(({ promptId }) => promptId), [first.id, first.id]);
  },
);

posixTest("a POSIX shell", "a !command that still runs is told as that, and again once it is stopped", async () => {
  await using world = new FakeWorld();
  const tab = await world.session();
  const server = await shell(tab, "sleep 100 & echo $!; wait", { wait: false });
  const pid = Number(await until(server.output));
  await tab.turn("One");
  await tab.call("running.stop", { jobId: server.jobId });
  await until(() => Promise.try(() => Deno.kill(pid, "SIGCONT")).then(() => false, () => true), "its child to end");
  await tab.turn("Two");
  assert.deepEqual(world.agent.messages.map(({ context }) => context!.split("\n").at(-1)), [
    "[still running]",
    "[stopped]",
  ]);
});

Deno.test("a prompt that is sent now reaches the model once, whenever the turn ends", async () => {
  await using world = new FakeWorld();
  const tab = await world.session();
  const offers: Message[] = [];
  const agent = Object.assign(await tab.start("Work"), {
    steer: (each: Message) => Promise.resolve(offers.push(each)),
  });
  async function sendNow(text: string) {
    await tab.send(text);
    const promptId = tab.info().queue.at(-1)!.id;
    await Promise.all([1, 2].map(() => tab.call("running.sendNow", { promptId })));
    return promptId;
  }

  await shell(tab, "echo a clue");
  const promptId = await sendNow("Taken");
  await assert.rejects(tab.call("session.withdraw", { promptId }), refusedWith("alreadySent"));
  assert.match(offers[0].context!, /a clue/);
  agent.events.emit({ type: "steered", messageId: offers[0].id });
  await sendNow("Too late");
  agent.reply();
  await world.holderOf("Too late");
  await sendNow("Stopped");
  await assert.rejects(sendNow("/compact"), refusedWith("cannotSendNow"));
  await tab.call("session.stop");
  await tab.idle();

  assert.deepEqual(offers.map(({ text }) => text), ["Taken", "Too late", "Stopped"]);
  assert.deepEqual(agent.messages.map(({ text, context }) => [text, context]), [["Work", undefined], [
    "Too late",
    undefined,
  ]]);
  assert.deepEqual(tab.texts(), ["Work", "Taken", "OK", "Too late", "turnInterrupted"]);
  assert.deepEqual([tab.session.view.draft.text, tab.info().steering], ["Stopped\n\n/compact", undefined]);
});

Deno.test("a stopped cron job is held back, in a later process too, until it is scheduled anew", () => {
  const jobs = new JobList(() => {});
  const wakeUps = new WakeUps(jobs, [{ id: "old", label: "tick" }]);
  const cron = (id: string, prompt: string) => ({ id, prompt, recurring: true, schedule: "* * * * *" });
  const blocked = () => ["tick", "tock"].filter((prompt) => "decision" in wakeUps.admit(prompt));
  assert.deepEqual(blocked(), ["tick"]);
  wakeUps.listed([cron("old", "tick"), cron("other", "tock")]);
  wakeUps.stop(wakeUps.pending[0]);
  assert.deepEqual([blocked(), wakeUps.pending], [["tick", "tock"], []]);
  wakeUps.listed([cron("old", "tick"), cron("other", "tock"), cron("new", "tick")]);
  assert.deepEqual([blocked(), wakeUps.pending.map(({ id }) => id)], [["tock"], ["new"]]);
});

Deno.test("a wake-up is one job, whichever of its result and the CLI's list comes first", () => {
  const message = (type: string, block: object, more = {}) => ({ type, message: { content: [block] }, ...more });
  const call = message("assistant", { type: "tool_use", id: "t", name: "ScheduleWakeup", input: { prompt: "Look" } });
  const result = message("user", { type: "tool_result", tool_use_id: "t" }, { tool_use_result: { scheduledFor: 60 } });
  const steps = [
    (wakeUps: WakeUps) => [call, result].forEach((each) => wakeUps.receive(each)),
    (wakeUps: WakeUps) => wakeUps.listed([{ id: "c", prompt: "Look", loop: true, next_fire_at: 61, schedule: "" }]),
  ];
  for (const order of [steps, steps.toReversed()]) {
    const ids = new Set();
    const wakeUps = new WakeUps(new JobList(({ job }) => ids.add(job.id)));
    for (const step of order) step(wakeUps);
    assert.deepEqual([ids.size, wakeUps.pending.map(({ toolId }) => toolId)], [1, ["t"]]);
  }
});
