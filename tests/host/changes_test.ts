import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { PermissionRequest } from "../../host/protocol/approvals.ts";
import { commitAll } from "../support/changes_rig.ts";
import { agent, bash, calling, obey, userSettings } from "../support/claude_scripts.ts";
import type { TestSession } from "../support/client.ts";
import { Dock, runCommand } from "../support/dock.ts";
import { HarnessHomes } from "../support/harness_homes.ts";
import { commitFiles, Orchestrator, runAgents } from "../support/orchestrator.ts";
import { Scratch, until, write } from "../support/scratch.ts";
import { Transcript } from "../support/transcript.ts";

const lines = (...texts: string[]) => texts.map((text) => `${text}\n`).join("");

async function listed(session: TestSession, promptId?: string) {
  const { files } = await session.call("changes.list", { promptId });
  return files.map(({ status, path, added, removed }) => `${status} ${path} +${added} -${removed}`);
}

/** Runs a turn and gives its prompt's id. */
async function turn(session: TestSession, prompt: string) {
  assert.equal(await session.turn(prompt), "completed");
  return session.view.items.findLast(({ kind }) => kind === "prompt")!.id;
}

Deno.test("what sessions change is tracked with the real CLIs, in a folder with no repository", async (t) => {
  using scratch = new Scratch(obey);
  using homes = new HarnessHomes(scratch);
  const at = (path: string) => join(scratch.project, path);
  const read = (path: string) => readFileSync(at(path), "utf8");
  write(at("a.txt"), lines("one", "two", "three"));
  userSettings(scratch, { permissions: { allow: ["Bash", "Read"] } });
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  const session = await client.session();
  const summaryOf = ({ id }: TestSession) => client.state.changes?.[id];
  let first: string;

  await t.step("the model is asked while the first snapshot is still held up, but its command waits", async () => {
    // A git that stands still until the test lets it go.
    const go = join(scratch.root, "go");
    const script =
      `#!/bin/sh\nif [ "$1" = init ]; then until [ -e ${go} ]; do sleep 0.05; done; fi\nexec /usr/bin/git "$@"\n`;
    Deno.writeTextFileSync(join(scratch.bin, "git"), script, { mode: 0o755 });
    const running = turn(session, calling(bash("sed -i s/one/agent/ a.txt; echo new > b.txt")));
    await until(() => session.view.items.some(({ kind }) => kind === "tool"));
    assert.equal(existsSync(at("b.txt")), false);
    write(go, "");
    first = await running;
    assert.deepEqual(await listed(session), ["modified a.txt +1 -1", "added b.txt +1 -0"]);
    await until(() => summaryOf(session)?.files === 2);
  });

  await t.step("a background subagent counts after its turn, and the user's edit meanwhile does not", async () => {
    const task = calling(bash("echo late > late.txt"));
    const held = Promise.withResolvers<void>();
    scratch.script = (request) =>
      request.agentId && request.step === 0 ? { ...obey(request), text: "Soon.", hold: held.promise } : obey(request);
    const promptId = await turn(
      session,
      calling(bash("true"), agent(task, { description: "late", run_in_background: true })),
    );
    await session.call("changes.list");
    write(at("mine.txt"), "mine\n");
    held.resolve();
    await until(() => existsSync(at("late.txt")));
    await session.idle();
    assert.deepEqual(await listed(session, promptId), ["added late.txt +1 -0"]);
    scratch.script = obey;
  });

  await t.step("the command line lists them from another process", async () => {
    const { last } = await runCommand(scratch, ["changes", session.id, "--json"]);
    assert.deepEqual(last, {
      files: [
        { path: "a.txt", status: "modified", added: 1, removed: 1 },
        { path: "b.txt", status: "added", added: 1, removed: 0 },
        { path: "late.txt", status: "added", added: 1, removed: 0 },
      ],
    });
    assert.deepEqual((await runCommand(scratch, ["changes", session.id.slice(0, 8), "--json"])).last, last);
    assert.equal((await runCommand(scratch, ["changes", crypto.randomUUID()])).code, 1);
  });

  await t.step("a Codex session and the first are warned of each other by name", async () => {
    const other = await client.session();
    await other.call("session.setHarness", { harness: "codex" });
    await other.call("session.setPermissionMode", { mode: "bypassPermissions" });
    const tool = { name: "exec_command", input: { cmd: "sed -i s/three/other/ a.txt" } };
    homes.script = ({ step }) => step === 0 ? { tool } : { text: "Done." };
    await turn(other, "Second opinion");
    const warned = (who: TestSession) => until(() => summaryOf(who)?.warnings[0]?.args);
    assert.deepEqual(await warned(session), ["Second opinion", "a.txt"]);
    assert.deepEqual(await warned(other), [session.view.info.title, "a.txt"]);
  });

  await t.step("Gemini CLI, which has no copies of its own, rewinds what its shell did", async () => {
    const other = await client.session();
    await other.call("session.setHarness", { harness: "gemini" });
    await other.call("session.setPermissionMode", { mode: "bypassPermissions" });
    homes.script = ({ step }) => step === 0 ? { command: "touch c.txt" } : { text: "Done." };
    const promptId = await turn(other, "More");
    assert.deepEqual(await listed(other), ["added c.txt +0 -0"]);
    await other.call("session.rewind", { promptId, conversation: false, files: true });
    assert.deepEqual([existsSync(at("c.txt")), await listed(other)], [false, []]);
  });

  await t.step("a rewind says what it deletes, warns of the other session, and keeps its work", async () => {
    const { files, deleted, warnings } = await session.call("session.previewRewind", { promptId: first });
    assert.deepEqual([files, deleted], [["a.txt", "b.txt", "late.txt"], ["b.txt", "late.txt"]]);
    assert.deepEqual(warnings, [{ code: "rewindSharedFile", args: ["Second opinion", "a.txt"] }]);
    write(at("b.txt"), lines("new", "and mine"));
    const result = await session.call("session.rewind", { promptId: first, conversation: false, files: true });
    assert.deepEqual(result, { notRestored: ["b.txt"] });
    assert.deepEqual([read("a.txt"), existsSync(at("late.txt"))], [lines("one", "two", "other"), false]);

    const toldIn = async (prompt: string) => {
      await session.turn(prompt);
      return JSON.stringify(await scratch.request(prompt)).split("The user reverted some of your changes to: a.txt")
        .length - 1;
    };
    assert.deepEqual([await toldIn("go on"), await toldIn("and on")], [1, 1]);
  });

  await t.step("a card holds what a Write would destroy, or says that it cannot", async () => {
    const asked = async (content: string | Uint8Array) => {
      const file_path = join(scratch.root, `outside-${content.length}.txt`);
      write(file_path, content);
      await session.turn(calling({ name: "Read", input: { file_path } }));
      await session.send(calling({ name: "Write", input: { file_path, content: "new\n" } }));
      const { id, request } = await session.approval();
      await session.call("session.answer", { approvalId: id, answer: { decision: "deny" } });
      await session.idle();
      const { fileText, warnings } = request as PermissionRequest;
      return [fileText, warnings?.map(({ code }) => code)];
    };
    assert.deepEqual(await asked("precious\n"), ["precious\n", []]);
    assert.deepEqual(await asked(Uint8Array.of(0x93, 0xfa, 0x96, 0x7b)), [undefined, ["replacesUnshown"]]);
  });

  await t.step("what the user saves while a card waits is theirs, whatever they answer", async () => {
    const answering = async (who: TestSession, prompt: string, decision: "allow" | "deny") => {
      await who.send(prompt);
      const { id } = await who.approval();
      await who.call("changes.list");
      write(at("meanwhile.txt"), crypto.randomUUID());
      await who.call("session.answer", { approvalId: id, answer: { decision } });
      await who.idle();
      return await listed(who, who.view.items.findLast(({ kind }) => kind === "prompt")!.id);
    };
    const writing = calling({ name: "Write", input: { file_path: at("asked.txt"), content: "asked\n" } });
    assert.deepEqual(await answering(session, writing, "deny"), []);
    assert.deepEqual(await answering(session, writing, "allow"), ["added asked.txt +1 -0"]);

    const other = await client.session();
    await other.call("session.setHarness", { harness: "codex" });
    const input = { cmd: "echo x > codex.txt", sandbox_permissions: "require_escalated", justification: "To write" };
    homes.script = ({ step }) => step === 0 ? { tool: { name: "exec_command", input } } : { text: "Done." };
    assert.deepEqual(await answering(other, "Ask first", "allow"), ["added codex.txt +1 -0"]);
  });

  await t.step("a Gemini CLI child counts for the turn that started it, which has ended by then", async () => {
    const held = Promise.withResolvers<void>();
    homes.script = async ({ step }) => {
      await held.promise;
      return step === 0 ? { write: { path: at("child.txt"), content: "child\n" } } : { text: "Done." };
    };
    const orchestrator = new Orchestrator(scratch);
    await session.call("session.setPermissionMode", { mode: "acceptEdits" });
    await session.call("children.setConfig", { config: { harness: "gemini" } });
    const promptId = await turn(session, orchestrator.plan(runAgents(["Write the file"])).prompt);
    held.resolve();
    await until(() => existsSync(at("child.txt")));
    await session.idle();
    assert.deepEqual(await listed(session, promptId), ["added child.txt +1 -0"]);
    scratch.script = obey;
  });

  await t.step("a rewind also takes back what an edit tool did to an ignored file and outside the folder", async () => {
    write(at(".gitignore"), ".env\n");
    write(at(".env"), "mine\n");
    userSettings(scratch, { permissions: { allow: ["Bash", "Read", "Write"] } });
    const editor = await client.session();
    const writing = (path: string) => ({ name: "Write", input: { file_path: at(path), content: "agent\n" } });
    await turn(editor, calling({ name: "Read", input: { file_path: at(".env") } }));
    const promptId = await turn(editor, calling(writing(".env"), writing("../beside.txt")));
    const { files, deleted } = await editor.call("session.previewRewind", { promptId });
    assert.deepEqual([await listed(editor), files, deleted], [[], ["../beside.txt", ".env"], ["../beside.txt"]]);
    await editor.call("session.rewind", { promptId, conversation: true, files: true });
    assert.deepEqual([read(".env"), existsSync(at("../beside.txt")), await listed(editor)], ["mine\n", false, []]);
  });

  await t.step("a prompt with no snapshots rewinds from Claude Code's own copies", async () => {
    const promptId = await turn(session, calling({ name: "Write", input: { file_path: at("d.txt"), content: "d\n" } }));
    await session.call("changes.list");
    const snapshots = join(scratch.dataDir, "snapshots");
    rmSync(join(snapshots, readdirSync(snapshots)[0], "sessions"), { recursive: true });
    assert.deepEqual((await session.call("session.previewRewind", { promptId })).files, ["d.txt"]);
    await session.call("session.rewind", { promptId, conversation: false, files: true });
    assert.equal(existsSync(at("d.txt")), false);
  });
});

Deno.test("the changes of a run in a worktree are those of that folder", async () => {
  using scratch = new Scratch(obey);
  commitFiles(scratch.project, "main", { "a.txt": "a\n" });
  userSettings(scratch, { permissions: { allow: ["Bash"] } });
  const { last } = await runCommand(scratch, ["run", "--worktree", "--json", calling(bash("mv a.txt b.txt"))]);
  const { stdout } = await runCommand(scratch, ["changes", last.sessionId]);
  assert.deepEqual([stdout, existsSync(join(scratch.project, "a.txt"))], ["R  +0  −0  a.txt → b.txt\n", true]);
});

Deno.test("a rewind takes its turns off the list, and a commit ends the warning of a shared file", async () => {
  using scratch = new Scratch(obey);
  write(join(scratch.project, "a.txt"), lines("one", "two", "three"));
  commitAll(scratch.project, scratch.env);
  userSettings(scratch, { permissions: { allow: ["Bash", "Read"] } });
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  const session = await client.session();
  const turns = async () =>
    (await session.call("changes.list")).turns.map(({ number, promptId }) => [number, promptId]);

  const first = await turn(session, calling(bash("sed -i s/one/mine/ a.txt")));
  const promptId = await turn(session, calling(bash("touch b.txt")));
  await session.call("session.rewind", { promptId, conversation: true, files: true });
  assert.deepEqual(await turns(), [[1, first]]);
  await session.call("changes.undoRevert", { id: (await session.call("changes.list")).lastRevert.id });
  assert.deepEqual(await turns(), [[1, first], [2, promptId]]);

  const other = await client.session();
  await turn(other, calling(bash("sed -i s/three/other/ a.txt")));
  const warnings = () => [session, other].flatMap(({ id }) => client.state.changes?.[id]?.warnings ?? []).length;
  await until(() => warnings() === 2);
  await other.call("changes.commit", { id: crypto.randomUUID(), paths: ["a.txt"], message: "Both" });
  await until(() => warnings() === 0);
});

Deno.test("the start of an id that fits two sessions is refused with both", async () => {
  using scratch = new Scratch();
  const ids = ["1", "2"].map((digit) => `abcdef01-${digit}000-4000-8000-000000000000`);
  for (const id of ids) {
    const transcript = new Transcript(scratch.project, id);
    transcript.prompt("Hello");
    transcript.save(scratch.home);
  }
  const { code, stderr } = await runCommand(scratch, ["changes", "abcdef01"]);
  assert.ok(code === 1 && stderr.includes(ids.join(", ")), stderr);
  assert.equal((await runCommand(scratch, ["changes", "ABCDEF01-2"])).code, 0);
});
