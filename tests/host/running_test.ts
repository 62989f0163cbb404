import assert from "node:assert/strict";
import { join } from "node:path";
import type { ClaudeReply } from "../../host/demo/claude_api.ts";
import { backgroundJobs } from "../../host/protocol/jobs.ts";
import { bash, calling, obey, refusedWith, userSettings } from "../support/claude_scripts.ts";
import type { TestSession } from "../support/client.ts";
import { CodexRig, FOREVER } from "../support/codex_rig.ts";
import { Dock, runCommand } from "../support/dock.ts";
import { Scratch, until, write } from "../support/scratch.ts";

const jobs = ({ view }: TestSession) => view.info.jobs ?? [];
const prompts = ({ view }: TestSession) => view.items.flatMap((item) => item.kind === "prompt" ? [item.text] : []);
const waitFor = (file: string) => `until [ -e ${file} ]; do echo waiting; sleep 0.1; done`;

function prints(session: TestSession, jobId: string, text: string) {
  return until(async () => (await session.call("running.output", { jobId })).text.includes(text), `"${text}"`);
}

async function sendNow(session: TestSession, text: string) {
  await session.call("running.sendNow", { promptId: await session.send(text) });
}

Deno.test("running work on Claude Code", async (t) => {
  const replies: Record<string, ClaudeReply> = {};
  using scratch = new Scratch((request) => obey(request) ?? replies[request.prompt]);
  userSettings(scratch, { permissions: { allow: ["Bash", "Monitor", "Workflow"] } });
  scratch.settings({ idleSeconds: 0.05 });
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  const session = await client.session();
  const tab = () => client.state.tabs.find(({ id }) => id === session.id)!;
  const timesSent = (text: string) => JSON.stringify(scratch.api.requests.at(-1)!.body.messages).split(text).length - 1;
  const released = (one: TestSession) => until(() => one.view.info.connection === "none", "the CLI to be released");

  await t.step("each kind is listed, gives its output, and stops by itself", async () => {
    await session.turn(calling(
      bash("echo up; sleep 100", { description: "Server", run_in_background: true }),
      { name: "Monitor", input: { description: "Log", command: "sleep 100", timeout_ms: 200_000 } },
      { name: "ScheduleWakeup", input: { delaySeconds: 3000, reason: "To look", prompt: "Look again" } },
      { name: "CronCreate", input: { cron: "0 0 29 2 *", prompt: "Leap" } },
    ));
    await session.idle();
    assert.deepEqual(jobs(session).map(({ kind, label }) => `${kind} ${label}`).sort(), [
      "command Server",
      "monitor Log",
      "wakeUp Leap",
      "wakeUp Look again",
    ]);
    assert.ok(session.view.items.every((item) => item.kind !== "tool" || item.result?.isBackground));
    const server = jobs(session).find(({ label }) => label === "Server")!;
    await prints(session, server.id, "up");
    for (const { id, kind } of jobs(session)) if (kind !== "wakeUp") await session.call("running.stop", { jobId: id });
    await until(() => tab().jobs?.length === 2);
    assert.equal(jobs(session).find(({ id }) => id === server.id)!.end!.outcome, "stopped");
  });

  await t.step("a wake-up keeps the CLI, and one that was stopped stays away", async () => {
    const other = await client.session();
    await other.turn("Hello");
    await released(other);
    assert.deepEqual([session.view.info.connection, tab().activity], ["connected", "idle"]);
    for (const { id } of backgroundJobs(jobs(session))) await session.call("running.stop", { jobId: id });
    await released(session);
    await session.turn("Back");
    await released(session);
    assert.equal(tab().jobs, undefined);
  });

  await t.step("a foreground command shows its output, and its turn takes a prompt", async () => {
    await session.send(calling(bash(waitFor("go"))));
    const job = await until(() => jobs(session).find(({ isForeground }) => isForeground));
    await prints(session, job.id, "waiting");
    await sendNow(session, "Use the left door");
    const turns = session.events.filter(({ type }) => type === "turn_started").length;
    write(join(scratch.project, "go"), "");
    await session.idle();
    assert.equal(session.events.filter(({ type }) => type === "turn_started").length, turns);
    assert.deepEqual([timesSent("Use the left door"), prompts(session).at(-1)], [1, "Use the left door"]);
    assert.ok(!jobs(session).some(({ id }) => id === job.id));
    const { id: promptId } = session.view.items.findLast(({ kind }) => kind === "prompt")!;
    const rewinding = session.call("session.rewind", { promptId, conversation: true, files: false });
    await assert.rejects(rewinding, refusedWith("promptJoinedTurn"));
  });

  await t.step("a prompt that the turn never takes goes next, or back to the draft", async () => {
    const hold = Promise.withResolvers<void>();
    replies.Talk = { text: "Last words", hold: hold.promise };
    replies["Too late"] = { text: "Endless", hold: FOREVER };
    await session.send("Talk");
    await scratch.request("Talk");
    await sendNow(session, "Too late");
    hold.resolve();
    await scratch.request("Too late");
    await sendNow(session, "Never mind");
    await session.call("session.stop");
    await session.idle();
    await until(() => session.view.draft.text === "Never mind");
    await session.turn("On");
    assert.deepEqual([timesSent("Too late"), timesSent("Never mind")], [1, 0]);
    assert.deepEqual(prompts(session).slice(-3), ["Talk", "Too late", "On"]);
  });

  await t.step("notes and server tools show, the same when restored, and compacting says so", async () => {
    const results = [{ title: "Doors", url: "https://example.test/doors" }];
    replies.Search = { thinking: "I will look it up.", search: { query: "doors", results }, text: "Found" };
    await session.turn("Search");
    const [note, search] = session.view.items.slice(-3);
    assert.deepEqual([note.isNote, search.name, search.result?.text], [
      true,
      "WebSearch",
      Object.values(results[0]).join("\n"),
    ]);
    const live = session.view.items.filter(({ kind }) => kind !== "notice");
    await client.call("session.close", { sessionId: session.id });
    const restored = await client.session(session.id);
    assert.deepEqual(restored.view.items.filter(({ kind }) => kind !== "notice"), live);
    await restored.turn("/compact");
    assert.ok(restored.events.some((event) => event.type === "info" && event.info.isCompacting));
    assert.equal(restored.view.info.isCompacting, undefined);
  });

  await t.step("a workflow is listed with its agents, and can be stopped", async () => {
    const flow = await client.session();
    replies.Dig = { hold: FOREVER };
    const script =
      `export const meta = { name: "flow", description: "A flow" }; await agent("Dig", { label: "digger" });`;
    await flow.send(calling({ name: "Workflow", input: { script } }));
    const job = await until(() => jobs(flow).find(({ kind }) => kind === "workflow"));
    await prints(flow, job.id, "digger");
    await flow.call("running.stop", { jobId: job.id });
    await until(() => jobs(flow)[0].end?.outcome === "stopped");
    await flow.idle();
  });

  await t.step("a !command waits again once the prompt that carried it is rewound", async () => {
    const retried = await client.session();
    await retried.turn("First");
    await retried.call("running.shell", { jobId: crypto.randomUUID(), command: "echo $((6 * 7))x" });
    await until(() => jobs(retried)[0].end);
    await retried.turn("Second");
    await retried.idle();
    await retried.call("session.rewind", { promptId: jobs(retried)[0].promptId, conversation: true, files: false });
    await retried.turn("Second, again");
    assert.equal(timesSent("42x"), 1);
  });

  await t.step("run ends though a server and a wake-up are left", async () => {
    const prompt = calling(bash("sleep 100", { run_in_background: true }), {
      name: "ScheduleWakeup",
      input: { delaySeconds: 3000, reason: "To look", prompt: "Look again" },
    });
    assert.equal((await runCommand(scratch, ["run", prompt])).code, 0);
  });
  assert.equal(dock.output.stderr, "");
});

Deno.test("running work on Codex", async () => {
  await using rig = new CodexRig();
  rig.scratch.settings({ harness: "codex" });
  await using dock = await Dock.start(rig.scratch);
  const session = await (await dock.connect()).session();
  await session.call("session.setPermissionMode", { mode: "bypassPermissions" });
  const input = { cmd: waitFor("go"), yield_time_ms: 500 };
  rig.replies.Serve = [{ tool: { name: "exec_command", input } }, { text: "A reply that never ends", hold: FOREVER }];
  await session.send("Serve");
  const job = await until(() => backgroundJobs(jobs(session))[0]);
  assert.ok(session.events.some((event) => event.type === "info" && event.info.jobs?.[0].isForeground));
  await prints(session, job.id, "waiting");
  await until(() => session.view.items.some((item) => "streaming" in item));

  await sendNow(session, "Enough");
  await session.idle();
  assert.deepEqual([rig.requests.at(-1)!.prompt, prompts(session)], ["Enough", ["Serve", "Enough"]]);
  assert.equal(session.events.filter(({ type }) => type === "turn_started").length, 1);
  await session.call("running.stop", { jobId: job.id });
  assert.equal((await until(() => jobs(session)[0].end)).outcome, "stopped");

  const promptId = session.view.items.findLast(({ kind }) => kind === "prompt")!.id;
  await assert.rejects(session.call("session.fork", { promptId }), refusedWith("codexPromptStartsNoTurn"));
  await session.turn("On");
  const live = session.view.items.map(({ id }) => id).sort();
  await session.client.call("session.close", { sessionId: session.id });
  assert.deepEqual((await session.client.session(session.id)).view.items.map(({ id }) => id).sort(), live);
});
