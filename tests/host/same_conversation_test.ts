import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { chmodSync, globSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { bash, calling, obey } from "../support/claude_scripts.ts";
import type { TestClient, TestSession } from "../support/client.ts";
import { Dock, runCommand } from "../support/dock.ts";
import { HarnessHomes } from "../support/harness_homes.ts";
import { Scratch, until } from "../support/scratch.ts";

const numbered = (value: unknown) => [...new Set(JSON.stringify(value).match(/prompt-\d+/g))].join(" ");
const lastSent = (scratch: Scratch) => numbered(scratch.api.requests.at(-1)!.body.messages);
const transcriptOf = (scratch: Scratch, id: string) =>
  globSync(join(scratch.home, `.claude/projects/*/${id}.jsonl`))[0]!;
const listed = async (client: TestClient) => (await client.call("history.list", {})).entries.map(({ id }) => id);

/** Runs a turn, and checks that the model and the screen both have just these prompts. */
async function goesOn(scratch: Scratch, session: TestSession, prompts: string) {
  assert.equal(await session.turn(prompts.split(" ").at(-1)!), "completed", JSON.stringify(session.view.info.problem));
  assert.deepEqual([lastSent(scratch), numbered(session.view.items)], [prompts, prompts]);
}

async function inCopiedTerminal(scratch: Scratch, session: TestSession, prompt: string) {
  const line = await session.call("history.terminalCommand");
  await promisify(execFile)("/bin/sh", ["-c", `${line} -p ${prompt} < /dev/null`], { cwd: "/", env: scratch.env });
  return line;
}

function newRepository(scratch: Scratch) {
  const git = (...args: string[]) => execFileSync("git", args, { cwd: scratch.project, env: scratch.env });
  git("init", "-q");
  git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-q", "--allow-empty", "-m", "Start");
  return git;
}

Deno.test("a session that is handed over in a worktree stays there, and outlives it", async () => {
  using scratch = new Scratch(obey);
  using homes = new HarnessHomes(scratch);
  const git = newRepository(scratch);
  const worktree = join(scratch.project, ".claude/worktrees/one");
  const { sessionId } =
    (await runCommand(scratch, ["run", "--json", calling({ name: "EnterWorktree", input: { name: "one" } })])).last;
  await runCommand(scratch, ["run", "--resume", sessionId, "--harness", "codex", "prompt-1"]);
  const codexSaw = () => {
    const body = JSON.stringify(homes.codex.requests.at(-1)!.body);
    return [numbered(body), body.match(/(?<=<cwd>)[^<]*/g)!.at(-1)];
  };

  scratch.settings({ idleSeconds: 1 });
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  assert.deepEqual((await client.call("history.list", { query: "prompt-1" })).entries.map(({ id }) => id), [sessionId]);
  const session = await client.session(sessionId);
  await session.turn("prompt-2");
  assert.deepEqual(codexSaw(), ["prompt-1 prompt-2", worktree]);
  assert.ok((await session.call("history.terminalCommand")).startsWith(`cd ${worktree} `));
  await until(() => session.view.info.connection === "none");
  git("worktree", "remove", "-f", "-f", worktree);
  await session.turn("prompt-3");
  assert.deepEqual(codexSaw(), ["prompt-1 prompt-2 prompt-3", scratch.project]);
});

Deno.test("a session that entered a worktree goes on there after an idle release and a restart", async () => {
  using scratch = new Scratch(obey);
  const git = newRepository(scratch);
  const worktree = join(scratch.project, ".claude/worktrees/one");
  const worksIn = async (session: TestSession) => {
    await session.turn(calling(bash("pwd")));
    return scratch.api.requests.at(-1)!.toolResults[0]!.text.split("\n")[0];
  };
  scratch.settings({ idleSeconds: 1 });
  await using dock = await Dock.start(scratch);
  const session = await (await dock.connect()).session();
  await goesOn(scratch, session, "prompt-1");
  await session.turn(calling({ name: "EnterWorktree", input: { name: "one" } }));
  await until(() => session.view.info.connection === "none");
  await goesOn(scratch, session, "prompt-1 prompt-2");
  assert.equal(await worksIn(session), worktree);
  await dock.stop();

  await using restarted = await Dock.start(scratch);
  const client = await restarted.connect();
  assert.deepEqual(await listed(client), [session.id]);
  const again = await client.session(session.id);
  await goesOn(scratch, again, "prompt-1 prompt-2 prompt-3");
  assert.deepEqual([await worksIn(again), again.view.info.folder], [worktree, worktree]);
  await until(() => again.view.info.connection === "none");
  assert.ok((await inCopiedTerminal(scratch, again, "prompt-4")).startsWith(`cd ${worktree} `));
  await goesOn(scratch, again, "prompt-1 prompt-2 prompt-3 prompt-4 prompt-5");

  await until(() => again.view.info.connection === "none");
  git("worktree", "remove", "-f", "-f", worktree);
  await goesOn(scratch, again, "prompt-1 prompt-2 prompt-3 prompt-4 prompt-5 prompt-6");
  assert.equal(await worksIn(again), scratch.project);
});

Deno.test("the copied terminal command goes on from a rewind, and the panel from the terminal", async () => {
  using scratch = new Scratch();
  await using dock = await Dock.start(scratch);
  const session = await (await dock.connect()).session();
  await session.turn("prompt-1");
  await session.turn("prompt-2");
  const promptId = session.view.items.findLast(({ kind }) => kind === "prompt")!.id;
  await session.call("session.rewind", { promptId, conversation: true, files: false });
  await inCopiedTerminal(scratch, session, "prompt-3");
  assert.equal(lastSent(scratch), "prompt-1 prompt-3");
  await goesOn(scratch, session, "prompt-1 prompt-3 prompt-4");
});

Deno.test("a prompt that Claude Code could not store is refused, and doctor names the path", async () => {
  using scratch = new Scratch();
  // Root may write anywhere.
  const user = Deno.uid() === 0 ? { uid: 65534, gid: 65534 } : {};
  if (user.uid) execFileSync("chown", ["-hR", `${user.uid}:${user.gid}`, scratch.root]);
  await using dock = await Dock.start(scratch, [], user);
  const client = await dock.connect();
  const session = await client.session();
  await goesOn(scratch, session, "prompt-1");
  const transcript = await until(() => transcriptOf(scratch, session.id));

  async function isRefused(path: string, refused: TestSession) {
    const { mode } = Deno.statSync(path);
    chmodSync(path, mode! & 0o555);
    const requests = scratch.api.requests.length;
    assert.equal(await refused.turn("refused"), "failed");
    assert.deepEqual(refused.view.info.problem, { code: "transcriptUnwritable", args: [path] });
    assert.match(refused.view.draft.text, /refused/);
    assert.equal(scratch.api.requests.length, requests);
    const { problems } = (await runCommand(scratch, ["doctor", "--json"], user)).last;
    assert.ok(problems.some((line) => line.includes(`cannot write to ${path},`)), String(problems));
    chmodSync(path, mode!);
  }
  await isRefused(transcript, session);
  await isRefused(dirname(transcript), await client.session());
  renameSync(dirname(transcript), join(scratch.root, "aside"));
  await isRefused(dirname(dirname(transcript)), await client.session());
  renameSync(join(scratch.root, "aside"), dirname(transcript));
  await goesOn(scratch, session, "prompt-1 prompt-2");
});

Deno.test("a renamed project keeps its sessions, and while its folder is missing the error names it", async () => {
  using scratch = new Scratch();
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  const session = await client.session();
  await session.call("session.setModel", { model: "haiku" });
  await goesOn(scratch, session, "prompt-1");
  const before = scratch.project;
  renameSync(before, scratch.project += "2");
  for (const each of [await client.session(), session]) {
    assert.equal(await each.turn("nowhere"), "failed");
    assert.deepEqual(each.view.info.problem, { code: "sessionFolderMissing", args: [before] });
  }
  await dock.stop();
  const stored = dirname(transcriptOf(scratch, session.id));
  renameSync(stored, `${stored}2`);

  assert.equal((await runCommand(scratch, ["show", session.id])).stdout, "OK\n");
  await using renamed = await Dock.start(scratch);
  const next = await renamed.connect();
  assert.deepEqual(await listed(next), [session.id]);
  await goesOn(scratch, await next.session(session.id), "prompt-1 prompt-2");
  assert.match(scratch.api.requests.at(-1)!.model, /haiku/);
});
