import assert from "node:assert/strict";
import { existsSync, readdirSync, renameSync, rmSync, statSync, truncateSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { clearOld } from "../../host/changes/clearing.ts";
import { blobId } from "../../host/changes/file_version.ts";
import { Snapshots } from "../../host/changes/snapshots.ts";
import { ChangesRig, commitAll, filesOf, gitIn } from "../support/changes_rig.ts";
import { refusedWith } from "../support/claude_scripts.ts";
import { write } from "../support/scratch.ts";

const UNITY = { "ProjectSettings/ProjectVersion.txt": "m_EditorVersion: 6000.0.1f1\n" };
const numbered = (count: number) => Array.from({ length: count }, (_, n) => `line ${n + 1}\n`).join("");

Deno.test("a subfolder with a submodule is tracked by the user's ignore rules, and their git is untouched", async () => {
  await using rig = new ChangesRig({
    ".gitignore": "*.log\n/game/out/\n",
    ".gitattributes": "* text=auto eol=crlf filter=broken\n",
    "other.txt": "a\n",
    "game/a.txt": "a\r\n",
    "game/kept.log": "a\n",
    "../library/lib.txt": "a\n",
  });
  commitAll(rig.at("../library"), rig.env);
  commitAll(rig.project, rig.env);
  rig.git("add", "--force", "game/kept.log");
  rig.git("-c", "protocol.file.allow=always", "submodule", "add", "../library", "game/sub");
  rig.git("worktree", "add", "game/checkout");
  rig.write({ ".git/info/exclude": "private\n" });
  const before = filesOf(rig.at(".git"));
  const session = rig.session(rig.watch(rig.at("game")));
  await session.turn(() => {
    const paths = ["a.txt", "kept.log", "new.log", "out/x", "private", "sub/lib.txt", "checkout/x", "../other.txt"];
    for (const path of [...paths, "設計 [1]\n.txt"]) write(rig.at(`game/${path}`), "b\n");
  });
  assert.deepEqual(await session.brief(), [
    "modified a.txt +1 -1",
    "modified kept.log +1 -1",
    "modified sub/lib.txt +1 -1",
    "added 設計 [1]\n.txt +1 -0",
  ]);
  await session.revert();
  assert.equal(rig.read("game/a.txt"), "a\r\n");
  assert.deepEqual(filesOf(rig.at(".git")), before);
});

Deno.test("a project in a folder that a repository ignores stands by itself", async () => {
  await using rig = new ChangesRig({ ".gitignore": "*\n", "game/a.txt": "a\n" });
  commitAll(rig.project, rig.env);
  const session = rig.session(rig.watch(rig.at("game")));
  await session.turn(() => rig.write({ "game/a.txt": "b\n" }));
  assert.deepEqual(await session.brief(), ["modified a.txt +1 -1"]);
});

Deno.test("a change to .gitignore neither adds nor deletes the files that it concerns", async () => {
  await using rig = new ChangesRig({ ".gitignore": ".env\n", ".env": "secret\n", "notes": "mine\n" });
  const session = rig.session();
  await session.turn(() => rig.write({ ".gitignore": "notes\n", "new": "a\n" }));
  await session.turn(() => rig.write({ "notes": "ignored now\n" }));
  assert.deepEqual(await session.brief(), ["modified .gitignore +1 -1", "added new +1 -0"]);
});

Deno.test("with no repository, Unity's folders are left out, and an asset goes and comes with its .meta", async () => {
  const files = {
    "Assets/Old.cs": "old\n",
    "Assets/Old.cs.meta": "guid: 1\n",
    "Assets/A.cs": "a\n",
    "Assets/A.cs.meta": "2\n",
  };
  await using rig = new ChangesRig({
    ...UNITY,
    ...files,
    "Tools/Lab/ProjectSettings/ProjectVersion.txt": "",
    "ignore.conf": "\uFEFFa.private\rb.private\r\n",
  });
  const session = rig.session();
  await session.turn(() => {
    rig.write({ "Library/x": "", "Tools/Lab/Temp/x": "", "Game.csproj": "", "Assets/Library/New.cs": "new\n" });
    rig.write({ "a.private": "", "b.private": "" });
    rmSync(rig.at("Assets/Old.cs"));
    for (const ending of ["", ".meta"]) renameSync(rig.at(`Assets/A.cs${ending}`), rig.at(`Assets/B.cs${ending}`));
  });
  assert.deepEqual((await session.list()).files.map(({ status, path, asset }) => [status, path, asset]), [
    ["renamed", "Assets/B.cs", undefined],
    ["renamed", "Assets/B.cs.meta", "Assets/B.cs"],
    ["added", "Assets/Library/New.cs", undefined],
    ["deleted", "Assets/Old.cs", undefined],
  ]);
  // As the editor does once it has the focus again.
  rig.write({ "Assets/Library/New.cs.meta": "guid: 3\n" });
  rmSync(rig.at("Assets/Old.cs.meta"));
  await session.revert({ paths: ["Assets/B.cs", "Assets/Library/New.cs", "Assets/Old.cs"] });
  assert.deepEqual(readdirSync(rig.at("Assets")).sort(), ["A.cs", "A.cs.meta", "Old.cs", "Old.cs.meta"]);
  assert.equal(rig.read("Assets/Old.cs.meta"), "guid: 1\n");
  assert.deepEqual(await session.brief(), []);
});

Deno.test("a very large file is listed but never copied, and can only be moved back", async () => {
  await using rig = new ChangesRig({ "moved.psd": "", "grown.txt": "small\n", "icon.png": "\0a", "a.txt": "a\n" });
  // Reading either would take minutes.
  truncateSync(rig.at("moved.psd"), 2 ** 37);
  const session = rig.session();
  await session.turn(() => {
    renameSync(rig.at("moved.psd"), rig.at("there.psd"));
    truncateSync(rig.at("grown.txt"), 2 ** 36);
    rig.write({ "icon.png": "\0b", "a.txt": "b\n" });
  });
  assert.deepEqual(await session.brief(), [
    "modified a.txt +1 -1",
    "modified grown.txt uncopied",
    "modified icon.png binary",
    "renamed there.psd uncopied",
  ]);
  assert.deepEqual(await session.images("icon.png"), { before: btoa("\0a"), after: btoa("\0b") });
  await assert.rejects(session.revert({ paths: ["grown.txt"] }), refusedWith("noCopyKept"));
  const { files } = await session.list();
  assert.deepEqual(await session.reverts.revert({ id: crypto.randomUUID(), files }), ["grown.txt"]);
  assert.equal(statSync(rig.at("moved.psd")).size, 2 ** 37);
  assert.deepEqual(await session.brief(), ["modified grown.txt uncopied"]);
});

Deno.test("two hosts share a folder's snapshots, and outlive a killed git and a damaged index", async () => {
  await using rig = new ChangesRig(Object.fromEntries(Array.from({ length: 250 }, (_, n) => [`${n}.txt`, `${n}\n`])));
  const [one, two] = [rig.watch(), rig.watch()];
  await Promise.all([one.prepare(), two.prepare()]);
  const [first, second] = [rig.session(one, "first"), rig.session(two)];
  await first.turn(() => rig.write({ "1.txt": "first\n" }));
  for (const name of ["index-0", "index-0.lock", "notes.json"]) write(join(one.repository.path, name), "damaged");
  await second.turn(() => rig.write({ "2.txt": "second\n" }));
  assert.deepEqual([await first.brief(), await second.brief()], [["modified 1.txt +1 -1"], ["modified 2.txt +1 -1"]]);
  await rig.session(two, "first").revert();
  assert.deepEqual([await first.brief(), rig.read("1.txt")], [[], "1\n"]);
});

Deno.test("of two sessions at work, a file goes to the one that named it, else to the one that ran a command", async () => {
  await using rig = new ChangesRig();
  const watch = rig.watch();
  const [editor, runner] = [rig.session(watch), rig.session(watch)];
  await editor.turn(() =>
    runner.turn(async () => {
      await editor.claim("edit", { path: "named" });
      await runner.claim("call", "command");
      rig.write({ named: "a\n", made: "b\n" });
    })
  );
  assert.deepEqual([await editor.brief(), await runner.brief()], [["added named +1 -0"], ["added made +1 -0"]]);
});

Deno.test("sessions and folders unused for 30 days are cleared, with the copies that only they need", async () => {
  await using rig = new ChangesRig({ "old.txt": "old\n", "new.txt": numbered(3), "../other/a": "" });
  const [watch, other] = [rig.watch(), rig.watch(rig.at("../other"))];
  const [old, recent] = [rig.session(watch, "old"), rig.session(watch, "recent")];
  await old.turn(() => rig.write({ "old.txt": "changed\n" }));
  await recent.turn(() => rig.write({ "new.txt": "changed\n" }));
  await rig.session(other).turn(() => {});
  const { path } = watch.repository;
  await clearOld(watch.repository, new Snapshots(watch.repository));
  const longAgo = new Date(Date.now() - 31 * 24 * 3600_000);
  for (const name of readdirSync(join(path, ".."), { recursive: true, encoding: "utf8" })) {
    if (!name.endsWith("recent.jsonl")) utimesSync(join(path, "..", name), longAgo, longAgo);
  }
  await clearOld(watch.repository, new Snapshots(watch.repository));
  assert.deepEqual([await old.brief(), existsSync(other.repository.path)], [[], false]);
  await assert.rejects(watch.repository.read([blobId(new TextEncoder().encode("old\n"))]));
  await recent.revert();
  assert.equal(rig.read("new.txt"), numbered(3));
  const stored = readdirSync(path, { recursive: true, encoding: "utf8" });
  assert.deepEqual(stored.filter((name) => statSync(join(path, name)).mode & 0o077), []);
});

Deno.test("without git a turn goes on, and says what it needs", async () => {
  await using rig = new ChangesRig();
  rig.env.PATH = rig.root;
  const session = rig.session();
  const promptId = await session.turn(() => rig.write({ a: "a\n" }));
  assert.deepEqual([session.problem?.code, await session.brief()], ["gitMissing", []]);
  assert.equal(await session.rewindTo(promptId), undefined);
});

Deno.test("a commit holds the chosen files alone, and a failing hook leaves the index as it was", async () => {
  await using rig = new ChangesRig({
    ...UNITY,
    "a": "a\n",
    "old": numbered(9),
    "staged": "a\n",
    "../library/lib": "a\n",
  });
  commitAll(rig.at("../library"), rig.env);
  commitAll(rig.project, rig.env);
  rig.git("-c", "protocol.file.allow=always", "submodule", "add", "../library", "sub");
  rig.git("commit", "-m", "second");
  rig.write({ staged: "mine\n" });
  rig.git("add", "staged");
  const session = rig.session();
  await session.turn(() => {
    rig.write({ "a": "b\n", "Assets/UI/*.cs": "new\n", "Assets/UI/unticked.cs": "", "sub/lib": "b\n" });
    renameSync(rig.at("old"), rig.at("new"));
  });
  rig.write({ "Assets/UI/*.cs.meta": "", "Assets/UI.meta": "" });
  const status = rig.git("status", "--porcelain", "-uall");
  const commit = (id: string, ...paths: string[]) => session.commit(id, paths, "--amend #1 日本語");

  Deno.writeTextFileSync(rig.at(".git/hooks/pre-commit"), "#!/bin/sh\necho lint says no; exit 1\n", { mode: 0o755 });
  await assert.rejects(commit("1", "a", "new", "Assets/UI/*.cs"), /commitFailed lint says no/);
  assert.equal(rig.git("status", "--porcelain", "-uall"), status);
  rmSync(rig.at(".git/hooks/pre-commit"));

  const commits = await commit("2", "a", "new", "Assets/UI/*.cs", "sub/lib");
  assert.deepEqual(await commit("2", "a"), commits);
  assert.deepEqual(rig.git("show", "--name-status", "--format=%s").split("\n"), [
    "--amend #1 日本語",
    "",
    ...["A\tAssets/UI.meta", "A\tAssets/UI/*.cs", "A\tAssets/UI/*.cs.meta", "M\ta", "R100\told\tnew"],
  ]);
  assert.equal(gitIn(rig.at("sub"), rig.env, "show", "--name-only", "--format="), "lib");
  assert.equal(rig.git("diff", "--cached", "--name-only"), "staged");
  assert.deepEqual(await session.uncommitted(), ["Assets/UI/unticked.cs"]);
  await assert.rejects(commit("3", "a"), refusedWith("nothingToCommit"));
  await assert.rejects(commit("4", "staged"), refusedWith("changesOutdated"));
});
