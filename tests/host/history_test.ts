import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import type { TestClient } from "../support/client.ts";
import { Dock } from "../support/dock.ts";
import { ROOT, Scratch, until } from "../support/scratch.ts";
import { Transcript } from "../support/transcript.ts";

const run = promisify(execFile);

let clock = 1_700_000_000;
/** Saves a session as the newest so far. */
function save(scratch: Scratch, transcript: Transcript, content?: string) {
  for (const row of transcript.rows) row.timestamp = new Date(++clock * 1000).toISOString();
  const path = transcript.save(scratch.home, content);
  // The order of the files' own times is the reverse, as it can be after a restart or a copy.
  const fileTime = 2_000_000_000 - clock / 10;
  utimesSync(path, fileTime, fileTime);
  return path;
}

async function titles(client: TestClient, args = {}) {
  return (await client.call("history.list", args)).entries.map(({ title }) => title);
}

Deno.test("history of sessions that were begun in a terminal", async (t) => {
  using scratch = new Scratch();
  mkdirSync(scratch.project = join(scratch.root, "設計"));
  mkdirSync(join(scratch.root, "開発"));
  const jump = new Transcript(scratch.project).turn(
    "Fix the jump",
    "重力の値を直しました。Ｇｒａｖｉｔｙ is 100%_done",
  );
  const long = new Transcript(scratch.project).turn("A long one", "The first Needle");
  for (let turn = 0; turn < 200; turn++) long.turn(`prompt ${turn}`, `answer ${turn}`);
  long.result(long.reply([long.call("Bash", { command: "env" })])[0], "a needle; KEY=scripted-key");
  const foreign = new Transcript(join(scratch.root, "開発")).turn("Another project", "重力");
  const [jumpPath] = [jump, long, foreign].map((each) => save(scratch, each));
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();

  await t.step("lists this project's only, newest first, in pages", async () => {
    assert.deepEqual(await titles(client), ["A long one", "Fix the jump"]);
    assert.equal((await client.call("history.list", { limit: 1 })).hasMore, true);
    const { entries, hasMore } = await client.call("history.list", { limit: 1, offset: 1 });
    assert.deepEqual([entries.map(({ id }) => id), hasMore], [[jump.id], false]);
    await assert.rejects(client.call("history.terminalCommand", { sessionId: foreign.id }), /transcriptMissing/);
  });

  await t.step("searches Japanese, short queries, any case and width, and takes syntax as text", async () => {
    for (const query of ["重力", "値", "値を直し", "gravity", " THE  JUMP ", "100%_d"]) {
      assert.deepEqual(await titles(client, { query }), ["Fix the jump"], query);
    }
    for (const query of ['"', 'a" OR "b', "jump*", "1.0%", "%%", "\0x\0y", "\ud800ab"]) {
      assert.deepEqual(await titles(client, { query }), [], query);
    }
    const { entries } = await client.call("history.list", { query: "first needle" });
    assert.equal(entries[0].snippet, "The first Needle");
    await assert.rejects(titles(client, { query: "x".repeat(1001) }), /queryTooLong/);
  });

  await t.step("search follows a transcript that grows, is replaced or is deleted", async () => {
    const moving = new Transcript(scratch.project).turn("Moving", "alpaca").turn("more", "beluga");
    const whole = moving.lines.join("");
    const path = save(scratch, moving, whole.slice(0, -40));
    assert.deepEqual([await titles(client, { query: "alpaca" }), await titles(client, { query: "beluga" })], [
      ["Moving"],
      [],
    ]);
    appendFileSync(path, whole.slice(-40));
    assert.deepEqual(await titles(client, { query: "beluga" }), ["Moving"]);
    save(scratch, new Transcript(scratch.project, moving.id).turn("Replaced", "caribou ".repeat(500)));
    assert.deepEqual(await titles(client, { query: "alpaca" }), []);
    assert.deepEqual(await titles(client, { query: "caribou" }), ["Replaced"]);
    rmSync(path);
    assert.deepEqual(await titles(client, { query: "caribou" }), []);
  });

  await t.step("find reaches what is not loaded, and pages lead back to the first prompt", async () => {
    const { view } = await client.session(long.id);
    assert.ok(view.before);
    const items = [...view.items];
    for (let before = view.before; before;) {
      const page = await client.call("history.page", { sessionId: long.id, before });
      items.unshift(...page.items);
      before = page.before;
    }
    assert.deepEqual([items.length, items[0].text], [403, "A long one"]);
    const found = await client.call("history.find", { sessionId: long.id, query: "needle" });
    assert.deepEqual(found, [{ itemId: items[1].id, count: 1 }, { itemId: items.at(-1).id, count: 1 }]);
  });

  await t.step("the export holds the whole conversation and not the key", async () => {
    const markdown = await client.call("history.exportMarkdown", { sessionId: long.id, language: "en" });
    assert.ok(markdown.startsWith("# A long one\n\n## You\n\n> A long one\n\n## Claude\n\nThe first Needle\n"));
    assert.ok(markdown.endsWith("a needle; KEY=[redacted]\n```\n"));
  });

  await t.step("a new title reaches the open session, the search and Claude Code's own reader", async () => {
    const session = await client.session(jump.id);
    await session.call("history.rename", { title: " ジャンプ <b>\n調整 " });
    await until(() => session.view.info.title === "ジャンプ <b> 調整");
    assert.deepEqual(await titles(client, { query: "ｼﾞｬﾝﾌﾟ" }), ["ジャンプ <b> 調整"]);
    const script = `const sdk = await import("@anthropic-ai/claude-agent-sdk");
      console.log((await sdk.getSessionInfo("${jump.id}")).customTitle)`;
    const { stdout } = await run(join(scratch.bin, "node"), ["--input-type=module", "-e", script], {
      cwd: ROOT,
      env: scratch.env,
    });
    assert.equal(stdout, "ジャンプ <b> 調整\n");
    await assert.rejects(session.call("history.rename", { title: " " }), /titleEmpty/);
    await assert.rejects(session.call("history.rename", { title: "x".repeat(201) }), /titleTooLong/);
  });

  await t.step("an archived session moves to its own list, and back, with its file untouched", async () => {
    const before = readFileSync(jumpPath, "utf8");
    await client.call("history.archive", { sessionId: jump.id, archived: true });
    assert.deepEqual(await titles(client), ["A long one"]);
    assert.equal((await titles(client, { archived: true, query: "重力" })).length, 1);
    const search = async (query) => (await client.call("history.list", { query })).matchInArchive;
    assert.deepEqual([await search("重力"), await search("needle"), await search("")], [true, undefined, undefined]);
    await client.call("history.archive", { sessionId: jump.id, archived: false });
    assert.deepEqual([await titles(client, { archived: true }), readFileSync(jumpPath, "utf8")], [[], before]);
  });

  await t.step("opening an archived session leaves it so, and a prompt brings it back", async () => {
    await client.call("history.archive", { sessionId: jump.id, archived: true });
    const session = await client.session(jump.id);
    assert.equal((await titles(client, { archived: true })).length, 1);
    await session.turn("Once more");
    assert.deepEqual(await titles(client, { archived: true }), []);
  });

  await t.step("the terminal command resumes the session in the real CLI", async () => {
    const line = await client.call("history.terminalCommand", { sessionId: jump.id });
    await run("/bin/sh", ["-c", `${line} -p "from the terminal" < /dev/null`], { cwd: "/", env: scratch.env });
    assert.match(JSON.stringify((await scratch.request("from the terminal")).body.messages), /重力の値/);
  });

  await t.step("a damaged transcript is listed, opens with a notice and is left untouched", async () => {
    const damaged = new Transcript(scratch.project).turn("Damaged", "Still here").turn("Torn", "");
    const [first, second, third] = damaged.lines;
    const content = `${first}${"\0".repeat(4096)}${second}${third.slice(0, 50)}`;
    const path = save(scratch, damaged, content);
    assert.deepEqual(await titles(client, { query: "still here" }), ["Damaged"]);
    const { view } = await client.session(damaged.id);
    assert.deepEqual(view.items.map((item) => item.text ?? item.problem.code), [
      "Damaged",
      "entryDamaged",
      "Still here",
      "entryDamaged",
    ]);
    assert.equal(readFileSync(path, "utf8"), content);
  });
});

Deno.test("the search index shows progress, is shared by two hosts, and is rebuilt when damaged", async () => {
  using scratch = new Scratch();
  for (let number = 0; number < 40; number++) {
    const transcript = new Transcript(scratch.project);
    for (let turn = 0; turn < 20; turn++) transcript.turn(`Session ${number}`, `word${turn} `.repeat(500));
    save(scratch, transcript.turn("end", "zebra"));
  }
  async function searchOnceIndexed(dock: Dock) {
    const client = await dock.connect();
    await titles(client, { query: "zebra" });
    await until(() => !client.state.history?.indexing);
    assert.equal((await titles(client, { query: "zebra" })).length, 40);
    return client.messages.flatMap((message) => message.patch?.history?.indexing ?? []);
  }

  {
    await using first = await Dock.start(scratch);
    await using second = await Dock.start(scratch);
    const progress = await Promise.all([first, second].map(searchOnceIndexed));
    assert.ok(progress.flat().some(({ done, total }) => done === 0 && total === 40));
  }
  const cache = join(scratch.dataDir, "cache");
  const index = readdirSync(cache).find((name) => /^search.*\.db$/.test(name))!;
  writeFileSync(join(cache, index), "not a database ".repeat(1000));
  await using dock = await Dock.start(scratch);
  await searchOnceIndexed(dock);
  assert.ok(readdirSync(cache).some((name) => name.startsWith(`${index}.damaged`)));
});
