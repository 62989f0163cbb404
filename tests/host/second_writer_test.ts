import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { globSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ask, inTerminal, SONNET } from "../support/claude_scripts.ts";
import { Dock, runCommand } from "../support/dock.ts";
import { Scratch, until } from "../support/scratch.ts";

Deno.test("what another process adds to a session is not lost, and loses nothing", async (t) => {
  using scratch = new Scratch();
  const { last: { sessionId } } = await runCommand(scratch, ["run", "--json", "first"]);
  const [transcript] = globSync(join(scratch.home, `.claude/projects/*/${sessionId}.jsonl`));
  const resume = (prompt: string) => runCommand(scratch, ["run", "--resume", sessionId, prompt]);
  const lastSent = () => JSON.stringify(scratch.api.requests.at(-1).body.messages);
  const promptsOf = ({ view }) => view.items.filter(({ kind }) => kind === "prompt").map(({ text }) => text);

  await t.step("of two runs at once, each is kept or refused", async () => {
    const prompts = ["one of two", "two of two"];
    const runs = await Promise.all(prompts.map(resume));
    assert.ok(runs.some(({ code }) => code === 0));
    await resume("after both");
    assert.deepEqual(prompts.map((prompt) => lastSent().includes(prompt)), runs.map(({ code }) => code === 0));
  });

  await t.step("a draft that the page saves during a run", async () => {
    await using dock = await Dock.start(scratch);
    const session = await (await dock.connect()).session(sessionId);
    const save = (text: string) => session.call("session.saveDraft", { draft: { text, attachments: [] } });
    await save("older");
    scratch.script = async () => void await save("newer");
    assert.equal((await resume("beside the page")).code, 0);
    scratch.script = () => undefined;
  });

  await using dock = await Dock.start(scratch);
  const session = await (await dock.connect()).session(sessionId);
  assert.equal(session.view.draft.text, "newer");
  await session.turn("in the page");
  await until(() => readFileSync(transcript, "utf8").includes("in the page"));

  await t.step("a terminal turn after the clock was set back", async () => {
    await inTerminal(scratch, ["--resume", sessionId, "--model", "sonnet", "back in time"]);
    const text = readFileSync(transcript, "utf8");
    const from = text.lastIndexOf("\n", text.indexOf("back in time"));
    writeFileSync(transcript, text.slice(0, from) + text.slice(from).replace(/("timestamp":")\d{4}/g, "$12001"));
    assert.equal(await ask(scratch, session), `${SONNET}/medium`);
    assert.match(lastSent(), /back in time/);
    assert.ok(promptsOf(session).includes("back in time"));
  });

  await t.step("a terminal turn that is interrupted before any answer", async () => {
    scratch.script = ({ prompt }) => prompt === "unanswered" ? new Promise(() => {}) : undefined;
    const options = { cwd: scratch.project, env: scratch.env, stdio: "ignore" } as const;
    const terminal = spawn(join(scratch.bin, "claude"), ["-p", "--resume", sessionId, "unanswered"], options);
    await scratch.request("unanswered");
    terminal.kill("SIGINT");
    await once(terminal, "exit");
    await ask(scratch, session);
    assert.match(lastSent(), /unanswered/);
    assert.ok(promptsOf(session).includes("unanswered"));
  });
});
