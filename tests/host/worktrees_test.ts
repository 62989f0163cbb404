import assert from "node:assert/strict";
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { bash, calling, obey, refusedWith } from "../support/claude_scripts.ts";
import { Dock, runCommand } from "../support/dock.ts";
import { commitFiles, git } from "../support/orchestrator.ts";
import { Scratch, until, write } from "../support/scratch.ts";

const LINES = "one\ntwo\nthree\nfour\nfive\nsix\n";
const read = (...path) => readFileSync(join(...path), "utf8");

function projectWithCommit() {
  const scratch = new Scratch(obey);
  commitFiles(scratch.project, "main", { "Assets/Snake.cs": LINES, "gone.txt": "x\n", ".gitignore": "*.log\n" });
  write(join(scratch.home, ".claude/settings.json"), { permissions: { allow: ["Bash"] } });
  return scratch;
}

Deno.test("a session in a worktree", async (t) => {
  using scratch = projectWithCommit();
  const { project } = scratch;
  const edit = "sed -i s/one/ONE/ Assets/Snake.cs && rm gone.txt && echo new > '新 しい.txt' && touch out.log";
  const { last: { sessionId } } = await runCommand(scratch, ["run", "--json", "--worktree", calling(bash(edit))]);
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  const session = await client.session(sessionId);
  const { folder, worktree: { id: worktreeId, branch } } = session.view.info;
  const apply = () => client.call("worktrees.apply", { worktreeId });
  const shell = async (command) => (await session.turn(calling(bash(command))), await session.idle());

  await t.step("has its own folder and branch, and keeps them over a restart", async () => {
    assert.deepEqual([git(project, "status", "--short"), client.state.tabs[0].branch], ["", branch]);
    assert.equal(git(folder, "branch", "--show-current"), branch);
    await shell("pwd");
    assert.equal(scratch.api.requests.at(-1).toolResults[0].text.split("\n")[0], folder);
    assert.match(JSON.stringify(scratch.api.requests.at(-1).body.messages), /s\/one\/ONE/);
    assert.deepEqual((await client.call("history.list", {})).entries.map(({ id }) => id), [sessionId]);
  });

  await t.step("its mentions, links and changes follow that folder", async () => {
    assert.deepEqual(await session.call("files.search", { query: "しい" }), ["新 しい.txt"]);
    assert.deepEqual(await client.call("files.search", { query: "しい" }), []);
    assert.equal(await session.call("files.locate", { path: "Snake.cs" }), "Assets/Snake.cs");
    const { files } = (await runCommand(scratch, ["changes", "--json", sessionId])).last;
    assert.deepEqual(files.map(({ path }) => path), ["Assets/Snake.cs", "gone.txt", "新 しい.txt"]);
  });

  await t.step("Apply merges with the user's own edits, and leaves their index alone", async () => {
    write(join(project, "Assets/Snake.cs"), LINES.replace("six", "mine"));
    write(join(project, "staged.txt"), "s");
    git(project, "add", "staged.txt");
    assert.partialDeepStrictEqual(await client.call("worktrees.list", {}), [{
      changedFiles: 3,
      ignoredFiles: 1,
      state: "ready",
    }]);
    assert.deepEqual(await apply(), { applied: ["Assets/Snake.cs", "gone.txt", "新 しい.txt"], conflicts: [] });
    assert.equal(read(project, "Assets/Snake.cs"), "ONE\ntwo\nthree\nfour\nfive\nmine\n");
    assert.deepEqual(readdirSync(project).sort(), [".git", ".gitignore", "Assets", "staged.txt", "新 しい.txt"]);
    assert.equal(git(project, "diff", "--cached", "--name-only"), "staged.txt");
  });

  await t.step("a second Apply does not bring back what the user has undone since", async () => {
    rmSync(join(project, "新 しい.txt"));
    assert.deepEqual([await apply(), existsSync(join(project, "新 しい.txt"))], [
      { applied: [], conflicts: [] },
      false,
    ]);
  });

  await t.step("a conflict names its file and changes nothing, until the agent has resolved it", async () => {
    await shell("sed -i s/six/theirs/ Assets/Snake.cs && echo y > other.txt");
    const before = read(project, "Assets/Snake.cs");
    assert.deepEqual(await apply(), { applied: [], conflicts: ["Assets/Snake.cs"] });
    assert.deepEqual([read(project, "Assets/Snake.cs"), existsSync(join(project, "other.txt"))], [before, false]);

    await client.call("worktrees.resolve", { worktreeId, prompt: "resolve these" });
    assert.match(JSON.stringify((await scratch.request("resolve these")).body.messages.slice(-2)), /Assets\/Snake\.cs/);
    await session.idle();
    assert.match(read(folder, "Assets/Snake.cs"), /<<<<<<<.*\nmine\n=======\ntheirs\n>>>>>>>/);
    await assert.rejects(apply(), refusedWith("worktreeStillConflicts"));

    await shell("sed -i '/^[<=>]/d' Assets/Snake.cs");
    chmodSync(join(project, "Assets/Snake.cs"), 0o444);
    await assert.rejects(apply(), refusedWith("worktreeTargetReadOnly"));
    chmodSync(join(project, "Assets/Snake.cs"), 0o644);
    assert.deepEqual((await apply()).applied, ["Assets/Snake.cs", "other.txt"]);
    assert.match(read(project, "Assets/Snake.cs"), /five\nmine\ntheirs\n$/);
  });

  await t.step("Changes then starts from the project's side, and no rewind brings the markers back", async () => {
    const [{ hunks }] = await session.call("changes.diff", { paths: ["Assets/Snake.cs"] });
    assert.deepEqual(hunks.flatMap(({ lines }) => lines).filter((line) => line[0] !== " "), ["+theirs"]);
    const promptId = session.view.items.find(({ kind }) => kind === "prompt").id;
    const { warnings } = await session.call("session.previewRewind", { promptId });
    assert.deepEqual(warnings, [{ code: "rewindLeaves", args: ["Assets/Snake.cs"] }]);
  });

  await t.step("what Apply brings is not blamed on a session that is at work in the project", async () => {
    await shell("echo z > brought.txt");
    const [other, go] = [await client.session(), join(scratch.root, "go")];
    const running = other.turn(calling(bash(`touch own.txt; until [ -e ${go} ]; do sleep 0.05; done`)));
    await until(() => existsSync(join(project, "own.txt")));
    assert.deepEqual((await apply()).applied, ["brought.txt"]);
    write(go, "");
    await running;
    assert.deepEqual((await other.call("changes.list")).files.map(({ path }) => path), ["own.txt"]);
  });

  await t.step("its child starts there, and stays on the list with only ignored files, rewound or not", async () => {
    await session.call("children.setConfig", { config: { harness: "builtin", worktree: true } });
    const agents = [{ name: "logger", prompt: calling(bash("touch child.log")) }];
    const promptId = await session.send(calling({ name: "mcp__agent_dock__run_agents", input: { agents } }));
    const { child } = await until(() => session.view.delegations.find(({ child }) => child?.reported));
    assert.deepEqual([child.worktree.state, child.changed.count, child.ignored.files], ["changed", 0, ["child.log"]]);
    await session.idle();
    await session.call("session.rewind", { promptId, conversation: true, files: false });
    const [entry] = await client.call("worktrees.list", {});
    assert.partialDeepStrictEqual(entry, { name: "logger", isChilds: true, ignoredFiles: 1 });

    write(join(entry.path, "from_child.txt"), "c");
    await session.call("children.keepWorktree", { delegationId: entry.id });
    assert.equal(git(project, "show", "--name-only", "--format=%s", entry.branch), "logger\n\nfrom_child.txt");
    await client.call("worktrees.apply", { worktreeId: entry.id });
    assert.deepEqual([folder, project].map((each) => existsSync(join(each, "from_child.txt"))), [true, false]);
    await client.call("worktrees.remove", { worktreeId: entry.id });
    assert.equal(session.view.delegations[0].child.worktree.state, "discarded");
  });

  await t.step("one that the user removed reads as gone, and Remove clears what git has left of it", async () => {
    rmSync(folder, { recursive: true });
    assert.deepEqual((await client.call("worktrees.list", {})).map(({ state }) => state), ["gone"]);
    await assert.rejects(apply(), refusedWith("worktreeGone"));
    assert.deepEqual([await session.turn("more"), session.view.info.problem.code], ["failed", "worktreeGone"]);
    await client.call("worktrees.remove", { worktreeId });
    assert.deepEqual(await client.call("worktrees.list", {}), []);
    assert.equal(git(project, "for-each-ref", "--format=%(refname)"), "refs/heads/main");
  });
});

Deno.test("a failing hook leaves no worktree, and others' worktrees stay out of search and links", async () => {
  using scratch = projectWithCommit();
  const { project, dataDir } = scratch;
  git(project, "worktree", "add", "-q", "--detach", ".claude/worktrees/other");
  git(project, "worktree", "add", "-q", "-b", "agent-dock/child-old", join(dataDir, "worktrees/child-old"));
  write(join(dataDir, "worktrees/child-old/kept.txt"), "by the first release");
  const hook = join(project, ".git/hooks/post-checkout");
  write(hook, "#!/bin/sh\necho 'git-lfs was not found' >&2; exit 2\n");
  chmodSync(hook, 0o755);
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();

  await assert.rejects(client.call("worktrees.createSession", {}), /worktreeNotMade git-lfs was not found/);
  assert.deepEqual([readdirSync(join(dataDir, "worktrees")), client.state.tabs], [["child-old"], []]);
  assert.equal(git(project, "branch", "--list", "agent-dock/session-*"), "");
  assert.partialDeepStrictEqual(await client.call("worktrees.list", {}), [{ id: "child-old", changedFiles: 1 }]);
  assert.equal(await client.call("files.locate", { path: "Snake.cs" }), "Assets/Snake.cs");
  assert.deepEqual(await client.call("files.search", { query: "Snake" }), ["Assets/Snake.cs"]);
});
