import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { chmodSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import fc from "fast-check";
import { takeOut } from "../../host/changes/line_edits.ts";
import { ChangesRig, commitAll, filesOf } from "../support/changes_rig.ts";
import { refusedWith } from "../support/claude_scripts.ts";

const numbered = (count: number) => Array.from({ length: count }, (_, n) => `line ${n + 1}\n`).join("");

function replace(rig: ChangesRig, path: string, ...pairs: [string, string][]) {
  rig.write({ [path]: pairs.reduce((text, [from, to]) => text.replace(from, to), rig.read(path)) });
}

const line = fc.tuple(
  fc.constantFrom("", "}", "a", "\x93\xfa\x96\x7b", "-- x", "\\ y", "@@ -1 +1 @@", "diff --git a/0 b/0", "b\rc"),
  fc.constantFrom("\n", "\r\n"),
).map((parts) => parts.join(""));
const lines = fc.array(line, { maxLength: 3 });
/** Stretches that differ, with enough unchanged lines between them to be hunks of their own. */
const textPair = fc.record({
  mark: fc.constantFrom("", "\xef\xbb\xbf"),
  stretches: fc.array(fc.tuple(lines, lines), { minLength: 1, maxLength: 3 }),
  last: fc.tuple(fc.constantFrom("", "end"), fc.constantFrom("", "end", "end\n")),
}).map(({ mark, stretches, last }) =>
  [0, 1].map((side) =>
    Buffer.from(
      mark + stretches.map((pair, at) => pair[side].join("") + numbered(8).replaceAll("line", `part ${at}`)).join("") +
        last[side],
      "latin1",
    )
  )
);

Deno.test("reverting hunks in any order gives the original bytes, and undoing each gives the agent's", async () => {
  await using rig = new ChangesRig();
  const watch = rig.watch();
  const property = fc.asyncProperty(
    textPair,
    fc.constantFrom(0o644, 0o600, 0o755),
    fc.nat(),
    async (pair, mode, dice) => {
      rig.write({ file: pair[0] });
      chmodSync(rig.at("file"), mode);
      const original = filesOf(rig.project);
      const session = rig.session(watch);
      const turn = await session.turn(() => rig.write({ file: pair[1] }));
      const promptId = dice % 2 ? turn : undefined;
      const steps: { id: string; before: object }[] = [];
      for (let diff; [diff] = await session.diff(["file"], promptId), diff;) {
        const before = filesOf(rig.project);
        steps.unshift({ before, id: await session.revert({ promptId, hunk: (dice >> 1) % diff.hunks.length }) });
        assert.ok(steps.length < 20);
      }
      assert.deepEqual([filesOf(rig.project), await session.brief(), await session.brief(turn)], [original, [], []]);
      for (const { id, before } of steps) {
        await session.reverts.undo(id);
        assert.deepEqual(filesOf(rig.project), before);
      }
      assert.deepEqual(readFileSync(rig.at("file")), pair[1]);
    },
  );
  await fc.assert(property, { seed: 13, numRuns: 15 });
});

Deno.test("reverting a turn gives back any tree, with its modes and links, and undoing that the agent's", async () => {
  const file = fc.record({
    content: fc.constantFrom("", "a", numbered(9), `${numbered(9)}more`, "\0binary"),
    mode: fc.constantFrom(0o644, 0o600, 0o664, 0o755, "link" as const),
  });
  const tree = fc.dictionary(fc.constantFrom("a", "a/b", "a/c/d", "e", "f g/日本語", "-h"), file);
  await using rig = new ChangesRig();
  const watch = rig.watch();
  function plant(files: typeof tree extends fc.Arbitrary<infer Tree> ? Tree : never) {
    rmSync(rig.project, { recursive: true });
    mkdirSync(rig.project);
    for (const [path, { content, mode }] of Object.entries(files)) {
      if (path.startsWith("a/") && "a" in files) continue;
      rig.write({ [path]: content });
      if (mode !== "link") chmodSync(rig.at(path), mode);
      else rmSync(rig.at(path)), symlinkSync("../nowhere", rig.at(path));
    }
    return filesOf(rig.project);
  }
  const property = fc.asyncProperty(tree, tree, async (first, second) => {
    // Permissions other than the executable bit are no part of a change.
    for (const [path, { mode }] of Object.entries(first)) {
      if (second[path] && ![mode, second[path].mode].some((each) => each === "link" || each === 0o755)) {
        second[path].mode = mode;
      }
    }
    const original = plant(first);
    // Git would not see a change of permissions within the second of its last look.
    rmSync(`${watch.repository.path}/index-0`, { force: true });
    const session = rig.session(watch);
    let changed;
    const promptId = await session.turn(() => changed = plant(second));
    if ((await session.brief()).length === 0) return assert.deepEqual(changed, original);
    const id = await session.revert({ promptId });
    assert.deepEqual([filesOf(rig.project), await session.brief()], [original, []]);
    await session.reverts.undo(id);
    assert.deepEqual(filesOf(rig.project), changed);
  });
  await fc.assert(property, { seed: 13, numRuns: 20 });
});

Deno.test("taking a step out keeps every line that someone else wrote, and no line of the step", () => {
  const edits = fc.array(fc.tuple(fc.nat(12), fc.nat(3), fc.nat(3)), { maxLength: 4 });
  const edit = (text: string[], steps: number[][], author: string) =>
    steps.reduce(
      (all, [at, removed, added], step) =>
        all.toSpliced(at, removed, ...Array.from({ length: added }, (_, n) => `${author} ${step} ${n}\n`)),
      text,
    );
  const property = fc.property(edits, edits, (byAgent, byUser) => {
    const before = numbered(12).split(/(?<=\n)/);
    const after = edit(before, byAgent, "agent");
    const now = edit(after, byUser, "user");
    const { lines, overlap } = takeOut(before, after, now);
    assert.deepEqual(lines.filter((each) => !each.startsWith("line")), now.filter((each) => each.startsWith("user")));
    if (overlap) return;
    const deletedByUser = after.filter((each) => !now.includes(each));
    assert.deepEqual(
      lines.filter((each) => each.startsWith("line")),
      before.filter((each) => !deletedByUser.includes(each)),
    );
  });
  fc.assert(property, { seed: 13, numRuns: 500 });
});

Deno.test("the user's edits before and between turns are neither counted nor undone", async () => {
  await using rig = new ChangesRig({ a: numbered(20) });
  const session = rig.session();
  const first = await session.turn(() => replace(rig, "a", ["line 2\n", "agent 2\n"]));
  replace(rig, "a", ["line 3\n", "user 3\n"]);
  rig.write({ mine: "mine\n" });
  const second = await session.turn(() => replace(rig, "a", ["line 18\n", "agent 18\n"]));
  assert.deepEqual([await session.brief(), await session.brief(first)], [["modified a +2 -2"], ["modified a +1 -1"]]);

  const id = await session.revert({ hunk: 0 });
  assert.deepEqual([await session.brief(first), await session.brief(second)], [[], ["modified a +1 -1"]]);
  assert.match(session.untold()!.text, /reverted this part of your change to a:[^]*\n\+agent 2\n/);
  await session.reverts.undo(id);
  await session.reverts.undo(id);
  assert.deepEqual([await session.brief(first), session.untold()], [["modified a +1 -1"], undefined]);

  replace(rig, "a", ["line 10\n", "user 10\n"]);
  await (await session.rewindTo(first))!.carryOut({ tellsAgent: false });
  assert.equal(rig.read("a"), numbered(20).replace("line 3", "user 3").replace("line 10", "user 10"));
  assert.deepEqual([rig.read("mine"), await session.brief(), await session.brief(second)], ["mine\n", [], []]);
});

Deno.test("a revert that a crash cut off is finished by the next host, except in a file edited since", async () => {
  await using rig = new ChangesRig({ a: "old\n", b: "old\n", c: "old\n" });
  const watch = rig.watch();
  const session = rig.session(watch, "id");
  await session.turn(() => rig.write({ a: "agent\n", b: "agent\n", c: "agent\n" }));
  const crashed = Promise.withResolvers<void>();
  const write = Promise.withResolvers<void>();
  watch.files.write = () => (crashed.resolve(), write.promise);
  const cutOff = session.revert({ id: "revert" });
  await crashed.promise;
  rig.write({ a: "old\n", c: "user\n", [`.agent-dock-${crypto.randomUUID()}.tmp`]: "old\n" });

  const { files, lastRevert } = await rig.session(rig.watch(), "id").list();
  write.resolve();
  await cutOff;
  assert.deepEqual([files, lastRevert?.id], [[], "revert"]);
  assert.deepEqual(Object.keys(filesOf(rig.project)).map((path) => rig.read(path)), ["old\n", "old\n", "user\n"]);
});

Deno.test("a revert writes nothing where a file has changed since, is read-only or lies behind a link", async () => {
  await using rig = new ChangesRig({ "a": numbered(20), "b": "b\n", "folder/c": "c\n", "../outside/keep": "" });
  const session = rig.session();
  await session.turn(() => {
    replace(rig, "a", ["line 2\n", "agent 2\n"]);
    rig.write({ b: "agent\n", made: numbered(5) });
    rmSync(rig.at("folder"), { recursive: true });
  });
  async function refuses(code: string, request: Parameters<typeof session.revert>[0]) {
    const before = filesOf(rig.root + "/project");
    await assert.rejects(session.revert(request), refusedWith(code));
    assert.deepEqual(filesOf(rig.project), before);
  }
  await refuses("changesOutdated", { files: [{ path: "a", version: "shown earlier" }] });
  chmodSync(rig.at("b"), 0o444);
  await refuses("fileReadOnly", {});
  symlinkSync("../outside", rig.at("folder"));
  await refuses("changedSince", { paths: ["folder/c"] });
  replace(rig, "made", ["line 3", "user 3"]);
  await refuses("laterEditsOverlap", { paths: ["made"], keepLaterEdits: true });

  replace(rig, "a", ["line 19", "user 19"]);
  await refuses("changedSince", { paths: ["a"], hunk: 0 });
  const id = await session.revert({ paths: ["a"], keepLaterEdits: true });
  assert.equal(rig.read("a"), numbered(20).replace("line 19", "user 19"));
  replace(rig, "a", ["line 1", "user 1"]);
  await assert.rejects(session.reverts.undo(id), refusedWith("changedSince"));
});

Deno.test("a commit ends the offer to undo a revert, also for a host that starts later", async () => {
  await using rig = new ChangesRig({ "a.txt": "a\n", "b.txt": "b\n" });
  commitAll(rig.project, rig.env);
  const sessionId = crypto.randomUUID();
  const session = rig.session(undefined, sessionId);
  await session.turn(() => rig.write({ "a.txt": "A\n", "b.txt": "B\n" }));
  await session.revert({ paths: ["a.txt"] });
  await assert.rejects(session.commit(crypto.randomUUID(), ["b.txt"], " "));
  assert.deepEqual((await session.list()).lastRevert.paths, ["a.txt"]);
  await session.commit(crypto.randomUUID(), ["b.txt"], "Change b");
  assert.equal((await rig.session(undefined, sessionId).list()).lastRevert, undefined);
});
