import assert from "node:assert/strict";
import { join } from "node:path";
import { agent, calling, obey } from "../support/claude_scripts.ts";
import { runCommand } from "../support/dock.ts";
import { Scratch, write } from "../support/scratch.ts";

Deno.test("run takes piped input beside a prompt or as one, and waits for no silent pipe", async () => {
  using scratch = new Scratch();
  write(join(scratch.project, "notes.txt"), "the file's own words");
  const sent = async (args: string[], input: string | null) => {
    const { code, stdout, stderr } = await runCommand(scratch, ["run", ...args], { input });
    assert.deepEqual([code, stdout], [0, "OK\n"], stderr);
    return { body: JSON.stringify(scratch.api.requests.at(-1)!.body.messages), stderr };
  };

  const { body } = await sent(["review this"], "\uFEFF+ 日本語🙂 see @notes.txt\r\n");
  assert.match(body, /\\n\+ 日本語🙂 see @notes.txt.*review this/);
  assert.doesNotMatch(body, /own words/);
  assert.match((await sent([], "read @notes.txt\n")).body, /own words/);
  assert.match((await sent(["hello"], null)).stderr, /Nothing came on standard input/);

  const requests = scratch.api.requests.length;
  assert.match((await runCommand(scratch, ["run"], { input: " \n" })).stderr, /Give exactly one PROMPT/);
  assert.match((await runCommand(scratch, ["run", "a"], { input: "x".repeat(2 ** 21) })).stderr, /at most 1 MB/);
  assert.equal(scratch.api.requests.length, requests);
});

Deno.test("the summary gives this run's whole reply and outcome, and never an older reply", async () => {
  using scratch = new Scratch();
  const summaryOf = async (...args: string[]) => {
    const { code, last } = await runCommand(scratch, [...args, "--json"]);
    return { code, ...last };
  };
  const pieces = [{ text: "One \x1b[31mlong\x1b[0m re", stopReason: "max_tokens" }, { text: "ply" }];
  scratch.script = () => pieces.shift();
  const first = await summaryOf("run", "write");
  const { sessionId } = first;
  const whole = { code: 0, harness: "claude", outcome: "completed", result: "One long reply" };
  assert.partialDeepStrictEqual(first, whole);
  assert.partialDeepStrictEqual(await summaryOf("show", sessionId), whole);

  scratch.script = () => ({ status: 404 });
  const failed = await summaryOf("run", "--resume", sessionId, "again");
  assert.partialDeepStrictEqual(failed, { code: 1, outcome: "failed", result: "" });
  assert.ok(failed.problem.code && failed.problem.message);
  assert.partialDeepStrictEqual(await summaryOf("show", sessionId), { code: 0, outcome: "failed", result: "" });

  // The turn that a background subagent's end starts is no continuation of the one before.
  scratch.script = (request) => obey(request) ?? { text: request.prompt.includes("task-notif") ? "Late" : "Early" };
  const background = calling(agent("work", { run_in_background: true }));
  assert.partialDeepStrictEqual(await summaryOf("run", "--resume", sessionId, background), { result: "Late" });
  assert.partialDeepStrictEqual(await summaryOf("show", sessionId), { outcome: "completed", result: "Late" });
});
