import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { OPUS, refusedWith } from "../support/claude_scripts.ts";
import { Dock, runCommand } from "../support/dock.ts";
import { HarnessHomes } from "../support/harness_homes.ts";
import { DeadEnd, openCode } from "../support/opencode.ts";
import { Scratch } from "../support/scratch.ts";

Deno.test("history covers every harness's terminal, and a session that was handed over", async (t) => {
  using scratch = new Scratch(() => ({ text: "Claude's aardvark" }));
  using homes = new HarnessHomes(scratch, ({ prompt }) => ({ text: `A ${/(\w+)\s*$/.exec(prompt)?.[1]}-reply` }));
  const shell = (line: string) =>
    promisify(execFile)("/bin/sh", ["-c", `${line} < /dev/null`], {
      cwd: scratch.project,
      env: { ...scratch.env, GEMINI_CLI_TRUST_WORKSPACE: "true" },
    });
  await shell("codex exec --skip-git-repo-check badger");
  await shell("gemini -p coyote");
  const { sessionId: moved } = (await runCommand(scratch, ["run", "--json", "dingo"])).last;
  for (const [harness, prompt] of [["gemini", "emu"], ["codex", "ferret"]]) {
    const { last, stderr } = await runCommand(scratch, [
      "run",
      "--json",
      "--resume",
      moved,
      "--harness",
      harness,
      prompt,
    ]);
    assert.partialDeepStrictEqual(last, { harness, outcome: "completed", result: `A ${prompt}-reply` }, stderr);
  }

  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  const list = async (args = {}) => (await client.call("history.list", args)).entries;
  const found = async (query: string) => (await list({ query })).map(({ id }) => id);
  const entries = await list();
  const [, gemini, codex] = entries.map(({ id }) => id);

  await t.step("each is one entry, with its harness and model", () => {
    assert.deepEqual(entries.map(({ title, harness, modelId }) => [title, harness, modelId]), [
      ["dingo", "codex", homes.codex.requests.at(-1)!.model],
      ["coyote", "gemini", homes.gemini.requests.findLast(({ prompt }) => prompt.endsWith("coyote"))!.model],
      ["badger", "codex", homes.codex.requests[0]!.model],
    ]);
  });

  await t.step("search, Find and the export cover every segment, once", async () => {
    assert.deepEqual([await found("badger-reply"), await found("coyote-reply")], [[codex], [gemini]]);
    for (const query of ["aardvark", "emu-reply", "ferret-reply"]) {
      assert.deepEqual(await found(query), [moved], query);
      assert.equal((await client.call("history.find", { sessionId: moved, query })).length, 1, query);
    }
    const markdown = await client.call("history.exportMarkdown", { sessionId: moved, language: "en" });
    assert.equal(markdown.match(/(?<=^## ).*/gm)!.join(), "You,Claude,You,Gemini,You,Codex");
    assert.match(markdown, new RegExp(`aardvark[^]*${OPUS}[^]*emu-reply[^]*ferret-reply`));
  });

  await t.step("each can be renamed, archived and shown", async () => {
    for (const { id: sessionId, harness } of entries) {
      const title = `Named ${sessionId}`;
      await client.call("history.rename", { sessionId, title });
      assert.deepEqual((await list({ query: title })).map((each) => each.title), [title]);
      await client.call("history.archive", { sessionId, archived: true });
      assert.partialDeepStrictEqual((await runCommand(scratch, ["show", sessionId, "--json"])).last, {
        harness,
        outcome: "completed",
      });
    }
    assert.deepEqual([await list(), (await list({ archived: true })).map(({ id }) => id)], [[], [
      moved,
      gemini,
      codex,
    ]]);
    for (const { id: sessionId } of entries) await client.call("history.archive", { sessionId, archived: false });
  });

  await t.step("each goes on in the panel, and by its own terminal command", async () => {
    for (const [id, api, earlier] of [[codex, homes.codex, "badger"], [gemini, homes.gemini, "coyote"]]) {
      const session = await client.session(id);
      assert.deepEqual(session.view.items.map(({ text }) => text), [earlier, `A ${earlier}-reply`]);
      assert.equal(await session.turn(`next${earlier}`), "completed");
      assert.match(JSON.stringify(api.requests.at(-1)), new RegExp(`${earlier}-reply`));
      assert.deepEqual(await found(`next${earlier}-reply`), [id]);
      await session.call("session.close");
    }
    const command = (sessionId: string) => client.call("history.terminalCommand", { sessionId });
    await shell(`${await command(gemini)} -p gecko`);
    assert.match(JSON.stringify(homes.gemini.requests.at(-1)), /nextcoyote-reply.*gecko/);
    await shell(`${(await command(moved)).replace("codex resume", "codex exec --skip-git-repo-check resume")} heron`);
    assert.match(JSON.stringify(homes.codex.requests.at(-1)), /ferret-reply.*heron/);
    assert.deepEqual([await found("gecko-reply"), await found("heron-reply")], [[gemini], [moved]]);
    assert.equal((await list()).length, 3);
  });
});

Deno.test("an ACP agent with no transcript is in History, models and doctor", async () => {
  using scratch = new Scratch(() => ({ text: "An ibex" }));
  using deadEnd = new DeadEnd();
  scratch.settings({ acpAgents: [openCode(scratch, deadEnd)] });
  const json = async (...args: string[]) => (await runCommand(scratch, [...args, "--json"])).last;
  const { sessionId, modelId } = await json("run", "--harness", "oc", "jackal");
  assert.partialDeepStrictEqual(await json("show", sessionId), { harness: "oc", result: "An ibex" });
  assert.ok((await json("models")).harnesses.find(({ id }) => id === "oc").models.length > 0);
  const { clis, problems } = await json("doctor");
  assert.match(clis.find(({ name }) => name === "oc").version, /^\d+\./);
  assert.deepEqual(problems, []);

  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  const { entries } = await client.call("history.list", { query: "ibex" });
  assert.partialDeepStrictEqual(entries, [{ id: sessionId, title: "jackal", harness: "oc", modelId }]);
  await assert.rejects(client.call("history.terminalCommand", { sessionId }), refusedWith("noTerminalCommand"));
});
