import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { planFile } from "../../host/demo/plan_scene.ts";
import type { PermissionRequest } from "../../host/protocol/approvals.ts";
import type { ToolItem } from "../../host/protocol/items.ts";
import { agent, bash, calling, HAIKU, obey, OPUS, refusedWith, SONNET } from "../support/claude_scripts.ts";
import type { TestSession } from "../support/client.ts";
import { Dock, runCommand } from "../support/dock.ts";
import { HarnessHomes } from "../support/harness_homes.ts";
import { Scratch, until, write } from "../support/scratch.ts";

/** Runs a turn, gives each card this answer, and returns their requests. */
async function cardsOf(session: TestSession, prompt: string, answer: object = { decision: "allow" }) {
  const cards = new Map<string, PermissionRequest>();
  let isOver = false;
  const turn = session.turn(prompt).finally(() => isOver = true);
  await until(async () => {
    for (const { id, request } of session.view.approvals.filter(({ id }) => !cards.has(id))) {
      cards.set(id, request as PermissionRequest);
      await session.call("session.answer", { approvalId: id, answer });
    }
    return isOver;
  });
  await turn;
  await session.idle();
  return [...cards.values()];
}

const ALWAYS = { decision: "allow", always: true };
const lastResult = ({ view }: TestSession) => (view.items.findLast(({ kind }) => kind === "tool") as ToolItem).result!;

Deno.test("Always rules on Claude Code", async (t) => {
  using scratch = new Scratch(obey);
  const outside = join(scratch.root, "other folder");
  write(join(outside, "a.txt"), "far away");
  write(join(scratch.project, ".claude/settings.json"), { permissions: { deny: ["Bash(uname:*)"] } });
  scratch.settings({ fanOutLimit: 1 });
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  const session = await client.session();
  const file = join(scratch.project, ".claude/settings.local.json");
  const rules = async () => (await session.call("permissions.list")).rules;
  const read = calling({ name: "Read", input: { file_path: join(outside, "a.txt") } });

  await t.step("one is offered only where it holds, and is saved where the card says", async () => {
    const offered = [];
    for (const command of ["echo hi > out.txt", "touch a", "node -v && touch b", "touch .git/x", "node -e 1"]) {
      const [card] = await cardsOf(session, calling(bash(command)), ALWAYS);
      const [rule] = card.alwaysAllows;
      assert.equal((await cardsOf(session, calling(bash(command)))).length, rule ? 0 : 1, command);
      if (command.includes(">")) assert.equal(card.blockedPath, join(scratch.project, "out.txt"));
      if (rule) offered.push({ rule, file: card.savedIn![rule] });
    }
    assert.deepEqual(offered, [{ rule: "Bash(touch a *)", file }, { rule: "Bash(node -e 1)", file }]);
    assert.deepEqual(await rules(), offered);
  });

  await t.step("a revoked rule leaves its file, and every running session asks again", async () => {
    const other = await client.session();
    assert.deepEqual(await cardsOf(other, calling(bash("node -e 1"))), []);
    for (const _ of [1, 2]) await session.call("permissions.revoke", { rule: "Bash(node -e 1)", file });
    assert.deepEqual(JSON.parse(readFileSync(file, "utf8")).permissions.allow, ["Bash(touch a *)"]);
    for (const each of [session, other]) assert.equal((await cardsOf(each, calling(bash("node -e 1")))).length, 1);
    assert.deepEqual(await cardsOf(session, calling(bash("uname"))), []);
    assert.ok(lastResult(session).isError);
    const notListed = { rule: "Bash(touch a *)", file: join(outside, "a.txt") };
    await assert.rejects(session.call("permissions.revoke", notListed), refusedWith("notARuleFile"));
    await other.call("session.close");
  });

  await t.step("a grant for the session is listed, and can be revoked", async () => {
    const [{ alwaysAllows: [rule], savedIn }] = await cardsOf(session, read, ALWAYS);
    assert.equal(savedIn, undefined);
    assert.deepEqual((await rules())[0], { rule });
    assert.deepEqual(await cardsOf(session, read), []);
    await session.call("permissions.revoke", { rule });
    assert.equal((await cardsOf(session, read)).length, 1);
    assert.deepEqual(await rules(), [{ rule: "Bash(touch a *)", file }]);
  });

  await t.step("an added folder is read unasked, also by a later process, until it is removed", async () => {
    await assert.rejects(session.call("permissions.addFolder", { path: "nowhere" }), refusedWith("notAFolder"));
    await assert.rejects(session.call("permissions.addFolder", { path: ".claude" }), refusedWith("folderIsOwn"));
    await session.call("permissions.addFolder", { path: '"../other folder"' });
    assert.deepEqual(await cardsOf(session, read), []);
    await session.call("session.close");
    const again = await client.session(session.id);
    assert.deepEqual(await cardsOf(again, read), []);
    assert.match(lastResult(again).text, /far away/);
    await again.call("permissions.removeFolder", { path: outside });
    assert.equal((await cardsOf(again, read)).length, 1);
  });

  await t.step("a file that cannot be read is named, and left alone", async () => {
    write(file, "{ broken");
    assert.deepEqual((await session.call("permissions.list")).problems.map(({ args }) => args[0]), [file]);
    await assert.rejects(session.call("permissions.revoke", { rule: "x", file }), refusedWith("settingsSyntax"));
    assert.equal(readFileSync(file, "utf8"), "{ broken");
    write(file, {});
  });

  await t.step("a Deny of a fan-out, and an answer with quotes, read the same live and restored", async () => {
    const asking = await client.session();
    await cardsOf(asking, calling(agent("one"), agent("two")), { decision: "deny" });
    const options = ["a", "b"].map((label) => ({ label, description: label }));
    const questions = [{ question: 'Say "what"?', header: "Say", multiSelect: false, options }];
    const answers = { 'Say "what"?': 'Say "open". Then "a", "b"' };
    await cardsOf(asking, calling({ name: "AskUserQuestion", input: { questions } }), { decision: "reply", answers });
    await asking.call("session.close");
    for (const each of [asking, await client.session(asking.id)]) {
      const failed = each.view.items.flatMap((item) => item.kind === "tool" && item.result?.isError ? item.result : []);
      assert.deepEqual(failed.map(({ denied }) => denied), [{ reason: "" }], JSON.stringify(failed));
      assert.deepEqual(lastResult(each).answers, answers);
    }
  });
});

for (const harness of ["codex", "gemini"] as const) {
  Deno.test(`an Always rule on ${harness} is listed, and asked about again once revoked`, async () => {
    using scratch = new Scratch();
    using _homes = new HarnessHomes(
      scratch,
      ({ prompt, step }) => step === 0 ? { command: prompt } : { text: "Done" },
    );
    write(join(scratch.project, "AGENTS.md"), "Doors open inwards.");
    scratch.settings({ harness });
    await using dock = await Dock.start(scratch);
    const session = await (await dock.connect()).session();
    const [{ alwaysAllows: [rule], savedIn }] = await cardsOf(session, "mkdir -p made", ALWAYS);
    const { rules } = await session.call("permissions.list");
    assert.deepEqual(rules, [{ rule, ...savedIn && { file: savedIn[rule] } }]);
    assert.deepEqual(await cardsOf(session, "mkdir -p made"), []);
    await session.call("permissions.revoke", rules[0]);
    assert.equal((await cardsOf(session, "mkdir -p made")).length, 1);
    assert.deepEqual((await session.call("permissions.list")).rules, []);
    await assert.rejects(session.call("permissions.addFolder", { path: ".." }), refusedWith("commandUnavailable"));
    if (harness !== "codex") return;
    const loaded = [{ path: join(scratch.project, "AGENTS.md"), text: "Doors open inwards." }];
    assert.deepEqual(await session.call("session.memoryFiles"), loaded);
  });
}

Deno.test("a plan is approved with a note, and on another model", async (t) => {
  using scratch = new Scratch((request) => {
    const plan = { name: "Write", input: { file_path: planFile(request), content: "1. Add a hinge" } };
    const calls = [...request.prompt.includes("unwritten") ? [] : [plan], { name: "ExitPlanMode", input: {} }];
    return request.prompt.startsWith("Plan") && calls[request.step] ? { tools: [calls[request.step]] } : undefined;
  });
  scratch.settings({ permissionMode: "Plan" });
  write(join(scratch.project, ".claude/settings.json"), { availableModels: ["opus", "sonnet", "haiku"] });
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();

  for (const [prompt, model, modelId] of [["Plan it", "sonnet", SONNET], ["Plan it unwritten", "haiku", HAIKU]]) {
    await t.step(`"${prompt}", built on ${model}`, async () => {
      const session = await client.session();
      assert.equal(session.view.info.permissionMode, "plan");
      const turn = session.turn(prompt);
      const { id: approvalId } = await session.approval();
      assert.equal((await scratch.request(prompt)).model, OPUS);
      const answer = { decision: "allow", permissionMode: "default", note: "Use brass" };
      await assert.rejects(session.call("session.answer", { approvalId, answer: { ...answer, model: "fable" } }));
      assert.equal(session.view.approvals.length, 1);
      await session.call("session.answer", { approvalId, answer: { ...answer, model } });
      await turn;
      const building = await scratch.request(prompt);
      assert.equal(building.model, modelId);
      assert.match(building.toolResults[0].text, /Use brass/);
      assert.equal(lastResult(session).note, "Use brass");
      await session.turn("Next");
      assert.deepEqual([(await scratch.request("Next")).model, session.view.info.modelId], [modelId, modelId]);
    });
  }
});

Deno.test("the mode of new and stored sessions", async (t) => {
  using scratch = new Scratch(obey);
  // Claude Code lets root bypass its checks only in a sandbox.
  scratch.env.IS_SANDBOX = "1";
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  let session = await client.session();
  const touch = (name: string) => calling(bash(`echo > ${name}`));
  const made = (name: string) => existsSync(join(scratch.project, name));
  async function reopen() {
    await session.call("session.close");
    session = await client.session(session.id);
  }
  async function sendAsPanel(text: string) {
    const prompt = { id: crypto.randomUUID(), text, attachments: [] };
    await session.call("session.send", { prompt, confirmBypass: true });
  }
  async function answer(kind: string, answer: object) {
    const { id } = await until(() => session.view.approvals.find(({ request }) => request.kind === kind), kind);
    await session.call("session.answer", { approvalId: id, answer });
  }

  await t.step("the setting reaches a session that was started ahead, and none that has begun", async () => {
    await session.call("session.warm");
    await client.call("settings.update", { permissionMode: "bypassPermissions" });
    await until(() => session.view.info.permissionMode === "bypassPermissions");
    await sendAsPanel(touch("first"));
    await until(() => made("first"));
    await session.idle();
    await client.call("settings.update", { permissionMode: "" });
    assert.equal(session.view.info.permissionMode, "bypassPermissions");
  });

  await t.step("scripts go on bypassing unasked", async () => {
    await reopen();
    assert.deepEqual(await cardsOf(session, touch("sent")), []);
    await session.call("session.close");
    assert.equal((await runCommand(scratch, ["run", "--resume", session.id, touch("run")])).code, 0);
    assert.ok(made("sent") && made("run"));
  });

  await t.step("the panel is asked: cancelling sends nothing, and going on asks once", async () => {
    await reopen();
    const requests = scratch.api.requests.length;
    await session.call("session.warm");
    await sendAsPanel(touch("second"));
    await answer("bypass", { decision: "deny" });
    await until(() => session.view.draft.text === touch("second"));
    assert.deepEqual([scratch.api.requests.length, session.view.info.connection], [requests, "none"]);
    await sendAsPanel(touch("second"));
    await answer("bypass", { decision: "allow" });
    await sendAsPanel(touch("third"));
    await until(() => made("second") && made("third"));
    await session.idle();
  });

  await t.step("going on in another mode brings the cards back", async () => {
    await reopen();
    await sendAsPanel(touch("fourth"));
    await answer("bypass", { decision: "allow", permissionMode: "default" });
    await answer("permission", { decision: "deny" });
    await session.idle();
    assert.ok(!made("fourth"));
  });
});
