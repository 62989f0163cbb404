import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { agent, ask, bash, calling, HAIKU, obey, OPUS, refusedWith } from "../support/claude_scripts.ts";
import { findTranscript } from "../support/claude_store.ts";
import { Dock, runCommand } from "../support/dock.ts";
import { noProcessLeft, processesOf } from "../support/processes.ts";
import { Scratch, until, write } from "../support/scratch.ts";
import { Transcript } from "../support/transcript.ts";

const NEVER = new Promise(() => {});
const hangs = (request) => request.prompt.startsWith("hang") ? { text: "so far", hold: NEVER } : obey(request);
const clisOf = (scratch, session) => processesOf(scratch.home).filter(({ command }) => command.includes(session.id));
const promptsOf = (session) => session.view.items.filter(({ kind }) => kind === "prompt").map(({ text }) => text);

Deno.test("a pending approval comes back on another page, which shares the one CLI, and is answered once", async () => {
  using scratch = new Scratch(obey);
  await using dock = await Dock.start(scratch);
  const first = await (await dock.connect()).session();
  await first.send(calling(bash("echo x >> log")));
  const approval = await first.approval();
  await first.client.close();

  const pages = await Promise.all([1, 2].map(async () => await (await dock.connect()).session(first.id)));
  for (const page of pages) assert.deepEqual(page.view.approvals, [approval]);
  await Promise.all(
    pages.map((page) => page.call("session.answer", { approvalId: approval.id, answer: { decision: "allow" } })),
  );
  await Promise.all(pages.map((page) => page.idle()));
  assert.equal(readFileSync(join(scratch.project, "log"), "utf8"), "x\n");
  assert.deepEqual(pages[0].view.items, pages[1].view.items);
  assert.equal(clisOf(scratch, first).length, 1);
});

Deno.test("denials, always-allow, questions and plans reach the model", async () => {
  using scratch = new Scratch(obey);
  await using dock = await Dock.start(scratch);
  const session = await (await dock.connect()).session();
  const answering = async (tool, answer) => {
    const turn = session.turn(calling(tool));
    const { id, request } = await session.approval();
    await session.call("session.answer", { approvalId: id, answer });
    await turn;
    return { request, result: scratch.api.requests.at(-1).toolResults[0].text };
  };
  assert.match((await answering(bash("touch a"), { decision: "deny", reason: "今はだめ" })).result, /今はだめ/);
  assert.ok(!existsSync(join(scratch.project, "a")) && !existsSync(join(scratch.project, ".claude")));

  assert.deepEqual((await answering(bash("touch b"), { decision: "allow", always: true })).request.alwaysAllows, [
    "Bash(touch b *)",
  ]);
  assert.equal(await session.turn(calling(bash("touch b"))), "completed");

  const options = ["Red", "Blue"].map((label) => ({ label, description: label }));
  const question = {
    name: "AskUserQuestion",
    input: { questions: [{ question: "Which?", header: "Colour", options, multiSelect: false }] },
  };
  assert.match((await answering(question, { decision: "reply", answers: { "Which?": "Blue" } })).result, /Blue/);

  await session.call("session.setPermissionMode", { mode: "plan" });
  await session.turn("make a plan");
  write(/[^ "]+\/plans\/[\w-]+\.md/.exec(JSON.stringify(scratch.api.requests.at(-1).body))[0], "Step one");
  const { request } = await answering({ name: "ExitPlanMode", input: {} }, {
    decision: "allow",
    permissionMode: "acceptEdits",
  });
  assert.deepEqual([request, session.view.info.permissionMode], [{ kind: "plan", plan: "Step one" }, "acceptEdits"]);
});

Deno.test("prompts queue during a turn, can be changed, run once, and return to the draft on Stop", async () => {
  const finish = Promise.withResolvers();
  using scratch = new Scratch((request) =>
    request.prompt === "slow" ? { text: "…", hold: finish.promise } : hangs(request)
  );
  await using dock = await Dock.start(scratch);
  const session = await (await dock.connect()).session();
  await session.send("slow");
  const [edited, withdrawn] = [await session.send("typo"), await session.send("never")];
  await session.call("session.editQueued", { promptId: edited, text: "mended" });
  await session.call("session.withdraw", { promptId: withdrawn });
  await session.call("session.send", { prompt: { id: edited, text: "typo", attachments: [] } });
  finish.resolve();
  await scratch.request("mended");
  await session.idle();
  assert.deepEqual(scratch.api.requests.map(({ prompt }) => prompt), ["slow", "mended"]);

  await session.send("hang");
  await scratch.request("hang");
  for (let count = 0; count < 50; count++) await session.send("later");
  await assert.rejects(session.send("one too many"), refusedWith("queueFull"));
  await session.call("session.stop");
  await session.idle();
  assert.deepEqual([session.view.draft.text, session.view.info.queue], [Array(50).fill("later").join("\n\n"), []]);

  const draft = { text: "typed meanwhile", attachments: [] };
  await session.call("session.saveDraft", { draft, seenReturns: 0 });
  assert.match(session.view.draft.text, /later\n\ntyped meanwhile$/);
  await session.call("session.saveDraft", { draft, seenReturns: session.view.info.draftReturns });
  assert.deepEqual(session.view.draft, draft);
});

for (const victim of ["command", "host"]) {
  Deno.test(`SIGKILL of the ${victim} mid-turn leaves no process, and nothing typed is lost`, async () => {
    using scratch = new Scratch(hangs);
    await using dock = await Dock.start(scratch);
    const client = await dock.connect();
    const busy = await client.session();
    await busy.send("hang");
    await busy.send("queued");
    const other = await client.session();
    await other.turn("idle");
    await other.call("session.saveDraft", { draft: { text: "下書き", attachments: [] } });
    await scratch.request("hang");

    const host = processesOf(scratch.home).find(({ command }) => command.includes("main.js"));
    Deno.kill(victim === "host" ? host.pid : dock.process.pid, "SIGKILL");
    await noProcessLeft(scratch.home);

    await using again = await Dock.start(scratch);
    const back = await again.connect();
    assert.deepEqual(back.state.tabs.map(({ id, activity }) => [id, activity]), [[busy.id, "idle"], [
      other.id,
      "idle",
    ]]);
    const resumed = await back.session(busy.id);
    assert.deepEqual([...promptsOf(resumed), ...resumed.view.draft.text.split("\n\n")], ["hang", "queued"]);
    assert.equal((await back.session(other.id)).view.draft.text, "下書き");
  });
}

Deno.test("a 401 and a rate limit show at the first retry, and a crash leaves a way on", async () => {
  using scratch = new Scratch((request) =>
    Number(request.prompt) ? { status: Number(request.prompt) } : hangs(request)
  );
  await using dock = await Dock.start(scratch);
  const session = await (await dock.connect()).session();
  await session.call("session.setModel", { model: "haiku" });
  for (const [status, code] of [["401", "unauthorized"], ["429", "rateLimited"]]) {
    await session.send(status);
    const { info } = await until(() => session.events.find(({ info }) => info?.problem?.code === code));
    assert.deepEqual([info.running, info.problem.args[0] ?? 1], [true, 1]);
    await session.call("session.stop");
    await session.idle();
  }
  const turn = session.turn("hang");
  await scratch.request("hang");
  Deno.kill(clisOf(scratch, session)[0].pid, "SIGKILL");
  assert.deepEqual([await turn, session.view.info.problem.code], ["failed", "cliCrashed"]);
  assert.deepEqual([await ask(scratch, session), session.view.info.problem], [`${HAIKU}/medium`, undefined]);
});

Deno.test("with the CLI gone, the pickers fill from the cache and a prompt stays in the draft", async () => {
  using scratch = new Scratch();
  let catalog;
  {
    await using dock = await Dock.start(scratch);
    const client = await dock.connect();
    catalog = await until(() => client.state.catalog.models.length > 0 && client.state.catalog);
    assert.ok(catalog.agentTypes.some(({ name }) => name === "Explore"));
  }
  scratch.settings({ claudePath: join(scratch.root, "gone") });
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  const { models, agentTypes } = client.messages[0].state.catalog;
  assert.deepEqual([models, agentTypes], [catalog.models, catalog.agentTypes]);
  const session = await client.session();
  assert.equal(await session.turn("hello"), "failed");
  assert.deepEqual([session.view.info.problem.code, session.view.draft.text, session.view.items], [
    "cliNotFound",
    "hello",
    [],
  ]);
  assert.equal(scratch.api.requests.length, 0);
});

Deno.test("signed out, the models are listed and a prompt says how to sign in", async () => {
  using scratch = new Scratch();
  delete scratch.env.ANTHROPIC_API_KEY;
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  await until(() => client.state.catalog.signedIn === false && client.state.catalog.models.length > 0);
  const session = await client.session();
  assert.deepEqual([await session.turn("hello"), session.view.info.problem.code], ["failed", "signedOut"]);
});

Deno.test("a deleted session says so, and the prompt is kept", async () => {
  using scratch = new Scratch();
  const { last: { sessionId } } = await runCommand(scratch, ["run", "--json", "first"]);
  await using dock = await Dock.start(scratch);
  const session = await (await dock.connect()).session(sessionId);
  rmSync(findTranscript(scratch, sessionId));
  assert.equal(await session.turn("second"), "failed");
  assert.deepEqual([session.view.info.problem.code, session.view.draft.text], ["sessionNotFound", "second"]);
});

Deno.test("a session that another process has is not written to, but can be forked", async () => {
  using scratch = new Scratch(hangs);
  const { last: { sessionId } } = await runCommand(scratch, ["run", "--json", "first"]);
  const terminal = spawn(join(scratch.bin, "claude"), ["-p", "--resume", sessionId, "hang"], {
    cwd: scratch.project,
    env: scratch.env,
    stdio: "ignore",
  });
  await using _terminal = { [Symbol.asyncDispose]: () => (terminal.kill("SIGKILL"), once(terminal, "exit")) };
  await scratch.request("hang");

  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  const session = await client.session(sessionId);
  assert.equal(session.view.info.writtenElsewhere, true);
  assert.deepEqual([await session.turn("mine"), session.view.info.problem.code], ["failed", "sessionWrittenElsewhere"]);

  const fork = await client.session((await session.call("session.fork")).sessionId);
  assert.deepEqual([fork.view.draft.text, promptsOf(fork)[0]], ["mine", "first"]);
  assert.equal(await ask(scratch, fork), `${OPUS}/medium`);
});

Deno.test("a folder's hooks and servers run only once it is trusted, and that is asked once", async () => {
  using scratch = new Scratch();
  const mark = (name) => join(scratch.root, name);
  write(join(scratch.project, ".claude/settings.json"), {
    hooks: { SessionStart: [{ hooks: [{ type: "command", command: `touch ${mark("hook")}` }] }] },
    apiKeyHelper: `touch ${mark("helper")}; echo key`,
  });
  write(join(scratch.project, ".mcp.json"), { mcpServers: { tools: { command: "touch", args: [mark("server")] } } });
  const marks = () => ["hook", "helper", "server"].filter((name) => existsSync(mark(name)));
  await runCommand(scratch, ["models"]);
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  const session = await client.session();
  await client.call("catalog.refresh", {});
  await session.call("session.warm");

  for (const [decision, outcome] of [["deny", "stopped"], ["allow", "completed"]]) {
    const turn = session.turn("hello");
    const { id, request } = await session.approval();
    assert.deepEqual(request.entries.map(({ name }) => name), ["SessionStart", "apiKeyHelper", "tools"]);
    assert.deepEqual(marks(), []);
    await session.call("session.answer", { approvalId: id, answer: { decision } });
    assert.equal(await turn, outcome);
  }
  await until(() => marks().includes("hook") && marks().includes("server"));
  assert.equal(await (await client.session()).turn("again"), "completed");
});

Deno.test("a folder that Claude Code trusts is not asked about, and run never asks", async () => {
  using scratch = new Scratch();
  write(join(scratch.project, ".claude/settings.json"), {
    hooks: { Stop: [{ hooks: [{ type: "command", command: "touch ran" }] }] },
  });
  assert.equal((await runCommand(scratch, ["run", "hello"])).code, 0);
  assert.ok(existsSync(join(scratch.project, "ran")));
  write(join(scratch.home, ".claude.json"), { projects: { [scratch.project]: { hasTrustDialogAccepted: true } } });
  await using dock = await Dock.start(scratch);
  assert.equal(await (await (await dock.connect()).session()).turn("hello"), "completed");
});

Deno.test("a rewind restores files and conversation, also across a restart", async () => {
  using scratch = new Scratch(obey);
  const file = join(scratch.project, "new.txt");
  await using dock = await Dock.start(scratch);
  const session = await (await dock.connect()).session();
  await session.call("session.setPermissionMode", { mode: "acceptEdits" });
  await session.turn("keep");
  const edit = calling({ name: "Write", input: { file_path: file, content: "regretted" } });
  await session.turn(edit);
  await session.idle();
  const promptId = session.view.items.find(({ text }) => text === edit).id;
  assert.deepEqual((await session.call("session.previewRewind", { promptId })).files, ["new.txt"]);
  await session.call("session.rewind", { promptId, conversation: true, files: true });
  assert.deepEqual([existsSync(file), promptsOf(session), session.view.draft.text], [false, ["keep"], edit]);
  await dock.stop();

  await using again = await Dock.start(scratch);
  const resumed = await (await again.connect()).session(session.id);
  await resumed.turn("instead");
  assert.deepEqual(promptsOf(resumed), ["keep", "instead"]);
  assert.doesNotMatch(JSON.stringify(scratch.api.requests.at(-1).body.messages), /regretted/);
});

Deno.test("two hosts on one data folder lose no update", async () => {
  using scratch = new Scratch();
  await using first = await Dock.start(scratch);
  write(join(scratch.root, "second/README"), "");
  const elsewhere = Object.assign(Object.create(scratch), { project: join(scratch.root, "second") });
  await using second = await Dock.start(elsewhere);
  const clients = [await first.connect(), await second.connect()];
  const sessions = await Promise.all(clients.map((client) => client.session()));
  await Promise.all(["codexPath", "geminiPath"].map(async (key, index) => {
    for (let round = 1; round <= 40; round++) {
      await clients[index].call("settings.update", { [key]: `${round}` });
      assert.equal(JSON.parse(readFileSync(join(scratch.dataDir, "settings.json"), "utf8"))[key], `${round}`);
      await sessions[index].call("session.saveDraft", { draft: { text: `${key} ${round}`, attachments: [] } });
    }
  }));
  await Promise.all([first.stop(), second.stop()]);
  await using again = await Dock.start(elsewhere);
  const client = await again.connect();
  assert.partialDeepStrictEqual(client.state.settings.values, { codexPath: "40", geminiPath: "40" });
  assert.equal((await client.session(sessions[1].id)).view.draft.text, "geminiPath 40");
});

Deno.test("Stop works however soon it follows the prompt", async () => {
  using scratch = new Scratch(hangs);
  await using dock = await Dock.start(scratch);
  const session = await (await dock.connect()).session();
  const stopAfter = async (moment) => {
    const turn = session.turn("hang");
    await until(() => session.view.info.running);
    await moment();
    await session.call("session.stop");
    assert.equal(await turn, "stopped");
  };
  await stopAfter(() => until(() => session.view.info.connection === "connecting"));
  assert.equal(session.view.draft.text, "hang");
  await session.turn("warm");
  for (let roundTrips = 1; roundTrips < 40; roundTrips += 3) {
    await stopAfter(async () => {
      for (let trip = 0; trip < roundTrips; trip++) await session.call("session.warm");
    });
  }
  assert.equal(await session.turn("after"), "completed");
});

Deno.test("a session whose CLI died before it wrote a message can still begin", async () => {
  using scratch = new Scratch();
  await using dock = await Dock.start(scratch);
  const session = await (await dock.connect()).session();
  new Transcript(scratch.project, session.id).save(scratch.home, "");
  assert.equal(await session.turn("hello"), "completed");
});

Deno.test("a CLI behind a wrapper script is not taken for another writer", async () => {
  using scratch = new Scratch();
  const path = join(scratch.bin, "claude");
  const real = realpathSync(path);
  rmSync(path);
  write(path, `#!/bin/sh\n"${real}" "$@"\nexit $?\n`);
  chmodSync(path, 0o755);
  await using dock = await Dock.start(scratch);
  const session = await (await dock.connect()).session();
  assert.deepEqual([await session.turn("one"), await session.turn("two")], ["completed", "completed"]);
});

Deno.test("closing a session that waits for an approval runs nothing more", async () => {
  using scratch = new Scratch(obey);
  await using dock = await Dock.start(scratch);
  const session = await (await dock.connect()).session();
  await session.send(calling(bash("touch ran")));
  await session.approval();
  await session.call("session.close");
  assert.deepEqual(clisOf(scratch, session), []);
  assert.deepEqual([scratch.api.requests.length, existsSync(join(scratch.project, "ran"))], [1, false]);

  const again = await session.client.session(session.id);
  assert.deepEqual([again.view.approvals, again.view.draft.text, await again.turn("go on")], [[], "", "completed"]);
});

Deno.test("a long session is opened at its end, and the rest is there to be asked for", async () => {
  using scratch = new Scratch((request) =>
    request.prompt === "many" && request.step === 0
      ? { tools: Array.from({ length: 110 }, (_, index) => ({ name: "Read", input: { file_path: `/none/${index}` } })) }
      : obey(request)
  );
  await using dock = await Dock.start(scratch);
  const session = await (await dock.connect()).session();
  await session.call("session.setPermissionMode", { mode: "dontAsk" });
  for (const prompt of [calling(agent("early")), "many", "many", "last"]) await session.turn(prompt);

  const page = await dock.connect();
  const { view } = await until(async () => {
    const opened = await page.session(session.id);
    return opened.view.before && opened;
  });
  const { items } = await page.call("history.page", { sessionId: session.id, before: view.before });
  const held = [...items, ...view.items].map(({ id }) => id);
  assert.deepEqual(held, session.view.items.slice(-held.length).map(({ id }) => id));
  assert.ok(view.items.length < 150 && held.length > 220, `${view.items.length} of ${held.length}`);

  const delegationId = view.delegations[0].id;
  assert.deepEqual(view.delegateItems, {});
  assert.deepEqual(
    await session.call("delegation.transcript", { delegationId }),
    session.view.delegateItems[delegationId],
  );
});
