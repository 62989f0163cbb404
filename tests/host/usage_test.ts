import assert from "node:assert/strict";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { addUsage, totalTokens, type Usage } from "../../host/protocol/delegation.ts";
import { agent, bash, calling, FABLE, HAIKU, inTerminal, obey, OPUS } from "../support/claude_scripts.ts";
import type { TestSession } from "../support/client.ts";
import { Dock, runCommand } from "../support/dock.ts";
import { HarnessHomes } from "../support/harness_homes.ts";
import { childNamed, Orchestrator, runAgents, WAIT } from "../support/orchestrator.ts";
import { processesOf } from "../support/processes.ts";
import { Scratch, until } from "../support/scratch.ts";
import { Sshd } from "../support/sshd.ts";
import { Transcript } from "../support/transcript.ts";

const sum = (usages: (Usage | undefined)[]) =>
  usages.reduce<Usage>((a, b) => addUsage(a, b), addUsage(undefined, undefined));
const spendOf = ({ view }: TestSession) => sum(Object.values(view.info.spend));
const near = (actual = NaN, expected: number) =>
  assert.ok(Math.abs(actual - expected) < 1e-9, `${actual} ≠ ${expected}`);
const usage = async (scratch: Scratch, ...args: string[]) =>
  (await runCommand(scratch, ["usage", "--json", ...args])).last;
const tokensByKey = (rows: (Usage & { key: string })[]) =>
  Object.fromEntries(rows.map((row) => [row.key, totalTokens(row)]));

/** Waits for a check to pass, and fails with its own message if it never does. */
async function comesTrue(check: () => void) {
  await until(() => Promise.try(check).then(() => true, () => false), "", 15_000).catch(check);
}

Deno.test("every figure equals the requests that the API got", async (t) => {
  const never = Promise.withResolvers<undefined>();
  using scratch = new Scratch((request) => {
    if (request.prompt === "long") return request.step < 2 ? { tools: [bash("true")] } : never.promise;
    return obey(request);
  });
  const { requests } = scratch.api;
  const billed = (own = requests) => totalTokens(sum(own.map(({ usage }) => usage)));
  scratch.settings({ model: "opus", forceSubagentModel: false });
  let dock = await Dock.start(scratch);
  await using _ = { [Symbol.asyncDispose]: () => dock.stop() };
  let client = await dock.connect();
  let session = await client.session();

  await t.step("the last turn holds a background subagent and the turn that its end starts", async () => {
    await session.turn(calling(agent("quick", { model: "haiku", run_in_background: true })));
    await scratch.request("task-notification");
    await session.idle();
    await comesTrue(() => assert.equal(totalTokens(spendOf(session)), billed()));
    assert.deepEqual(session.view.info.lastTurnUsage, session.view.info.spend);
    // At $0.10 and $0.50 a million.
    await comesTrue(() => near(session.view.delegations[0].usage?.costUsd, 0.0001305));
    assert.deepEqual(Object.keys(session.view.info.spend).sort(), [HAIKU, OPUS]);
  });

  await t.step("a fork starts from nothing, and its delegations are marked as the original's", async () => {
    const fork = await client.session((await session.call("session.fork")).sessionId);
    assert.deepEqual([fork.view.info.spend, fork.view.delegations.map(({ isInherited }) => isInherited)], [{}, [true]]);
    const before = spendOf(session);
    await fork.turn("in the fork");
    await comesTrue(() => assert.equal(totalTokens(spendOf(fork)), billed(requests.slice(-1))));
    assert.deepEqual(totalTokens(spendOf(session)), totalTokens(before));
    await fork.call("session.close");
  });

  const own = () => requests.filter(({ prompt }) => prompt !== "in the fork");
  await t.step("a compaction counts, though no reply shows it", async () => {
    const count = requests.length;
    await session.turn("/compact");
    assert.ok(requests.length > count);
    await comesTrue(() => assert.equal(totalTokens(spendOf(session)), billed(own())));
  });

  await t.step("a subagent counts while it runs, at its own price, and after the host is killed", async () => {
    await session.turn(calling(agent("long", { model: "fable", run_in_background: true })));
    await until(() => requests.some(({ prompt, step }) => prompt === "long" && step === 2));
    const check = () => {
      const { spend } = session.view.info;
      const record = session.view.delegations.at(-1)!;
      assert.equal(totalTokens(spendOf(session)), billed(own()));
      assert.deepEqual(record.usage, spend[FABLE]);
      assert.match(client.state.catalog.models.find(({ id }) => id === "fable")!.description!, /\$8\/\$40 per Mtok/);
      near(record.usage?.costUsd, 2 * (1200 * 8 + 20 * 40) / 1e6);
    };
    await comesTrue(check);
    await dock.stop("SIGKILL");
    await until(() => processesOf(scratch.home).length === 0);
    dock = await Dock.start(scratch);
    client = await dock.connect();
    session = await client.session(session.id);
    check();
  });

  await t.step("a session from a terminal shows what it spent, and its next turn only its own", async () => {
    const count = requests.length;
    const id = await inTerminal(scratch, [calling(agent("look", { model: "haiku" }))]);
    const resumed = await client.session(id);
    assert.equal(totalTokens(spendOf(resumed)), billed(requests.slice(count)));
    assert.ok(resumed.view.delegations[0].usage!.costUsd! > 0);
    await resumed.turn("go on");
    await comesTrue(() => assert.equal(totalTokens(spendOf(resumed)), billed(requests.slice(count))));
    assert.equal(totalTokens(sum(Object.values(resumed.view.info.lastTurnUsage))), billed(requests.slice(-1)));
    near((await client.call("usage.ofSessions", { sessionIds: [id] }))[id].costUsd, spendOf(resumed).costUsd!);
  });

  await t.step("the command agrees, also once the transcripts are gone", async () => {
    await inTerminal(scratch, ["--resume", session.id, "--fork-session", "a terminal's fork"]);
    await dock.stop();
    const byModel = Object.entries(Object.groupBy(requests, ({ model }) => model));
    const expected = Object.fromEntries(byModel.map(([model, own]) => [model, billed(own)]));
    assert.deepEqual(tokensByKey((await usage(scratch, "--by", "model")).rows), expected);
    rmSync(join(scratch.home, ".claude/projects"), { recursive: true });
    const { rows, total } = await usage(scratch, "--by", "model");
    assert.deepEqual([tokensByKey(rows), total.unpricedTokens], [expected, 0]);
  });
  never.resolve(undefined);
});

Deno.test("children count once, here and over SSH, and so does a session that moves between harnesses", async () => {
  using scratch = new Scratch();
  using homes = new HarnessHomes(scratch);
  await using sshd = await Sshd.start(scratch, homes);
  const orchestrator = new Orchestrator(scratch);
  scratch.settings({ remotes: [sshd.remote], harnessModels: { gemini: "gemini-2.5-flash" } });
  homes.configure(scratch.home, { codex: "gpt-6.3-astra", gemini: "gemini-2.5-flash" });
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  const session = await client.session();

  const places = {
    codex: { harness: "codex" },
    gemini: { harness: "gemini" },
    remote: { harness: "claude", remote: "box" },
  };
  const { prompt, answers } = orchestrator.plan(
    ...Object.entries(places).map(([name, place]) => runAgents([name], place)),
    WAIT,
  );
  await session.send(prompt);
  for (const at of [0, 1, 2]) {
    const { id, request } = await session.approval();
    assert.ok(request.kind === "run");
    await session.call("session.answer", { approvalId: id, answer: { decision: "launch", config: request.config } });
    await until(() => answers[at]);
  }
  await until(() => answers[3]);
  await session.idle();
  const children = () => Object.keys(places).map((name) => childNamed(session, name).usage!);
  await comesTrue(() => assert.deepEqual(children().map(({ costUsd }) => costUsd! > 0), [false, true, true]));
  assert.deepEqual(children().map(totalTokens), [1230, 1230, 1221]);
  assert.equal(totalTokens(sum(Object.values(session.view.info.childSpend!))), 1230 + 1230 + 1221);

  await client.call("settings.update", { prices: { "gpt-6.3-astra": { input: 10, output: 100 } } });
  await comesTrue(() => near(children()[0].costUsd, 0.015));

  await dock.stop();
  for (const harness of ["codex", "gemini"]) {
    assert.equal((await runCommand(scratch, ["run", "--resume", session.id, "--harness", harness, "go on"])).code, 0);
  }
  const claude = totalTokens(sum(scratch.api.requests.map(({ usage }) => usage)));
  assert.deepEqual(tokensByKey((await usage(scratch, "--by", "harness")).rows), { claude, codex: 2460, gemini: 2460 });
  assert.deepEqual(Object.keys(tokensByKey((await usage(scratch, "--by", "session", "--all-projects")).rows)), [
    session.id,
  ]);
  assert.equal(tokensByKey((await usage(scratch, "--by", "agentType")).rows).child, 1230 + 1230 + 1221);
});

Deno.test("the usage command", async (t) => {
  using scratch = new Scratch();
  scratch.env.TZ = "Asia/Kathmandu";
  const elsewhere = join(scratch.root, "elsewhere");
  mkdirSync(elsewhere);
  const say = (cwd: string, model: string, timestamp: string) => {
    const transcript = new Transcript(cwd);
    transcript.prompt("Hello", { timestamp });
    transcript.say("OK", { timestamp }, model);
    transcript.save(scratch.home, `${transcript.lines.join("")}${cwd === elsewhere ? "not JSON\n" : ""}`);
  };
  // Midnight there is 18:15 in UTC.
  say(scratch.project, "claude-sonnet-4-5", "2026-03-01T18:14:59Z");
  say(scratch.project, '=HYPERLINK("x"), y', "2026-03-01T18:15:00Z");
  say(scratch.project, "claude-sonnet-4-5", new Date().toISOString());
  say(elsewhere, "claude-sonnet-4-5", "2026-03-02T00:00:00Z");
  const tokens = { inputTokens: 10, cacheReadTokens: 500, cacheWriteTokens: 40, outputTokens: 7 };
  const march = ["--since", "2026-03-01", "--until", "2026-03-02"];

  await t.step("days are local, both ends count, and by default it is this project's last 30", async () => {
    const { rows, total } = await usage(scratch, ...march);
    assert.deepEqual(rows, [
      { key: "2026-03-01", ...tokens, costUsd: 0.000435, unpricedTokens: 0 },
      { key: "2026-03-02", ...tokens, costUsd: 0, unpricedTokens: 557 },
    ]);
    assert.deepEqual([totalTokens(total), total.costUsd, total.unpricedTokens], [1114, 0.000435, 557]);
    assert.equal(totalTokens((await usage(scratch)).total), 557);
    const byProject = await usage(scratch, ...march, "--by", "project", "--all-projects");
    assert.deepEqual(tokensByKey(byProject.rows), { [scratch.project]: 1114, [elsewhere]: 557 });
  });

  await t.step("a table never prices the unknown at nothing, and in CSV text stays text", async () => {
    const table = await runCommand(scratch, ["usage", ...march]);
    assert.match(table.stdout, /2026-03-02 .* unpriced\nTotal .* at least \$0\.0004[34]\n/);
    assert.match(table.stderr, /^1 damaged line was skipped/);
    assert.deepEqual((await runCommand(scratch, ["usage", ...march, "--by", "model", "--csv"])).stdout.split("\n"), [
      "key,inputTokens,cacheReadTokens,cacheWriteTokens,outputTokens,costUsd,unpricedTokens",
      "claude-sonnet-4-5,10,500,40,7,0.000435,0",
      `"'=HYPERLINK(""x""), y",10,500,40,7,0,557`,
      "",
    ]);
  });

  await t.step("a history large enough for a second thread reads the same", async () => {
    const long = new Transcript(elsewhere);
    for (let turn = 0; turn < 110; turn++) long.turn("設計".repeat(33_000), "OK");
    long.save(scratch.home);
    assert.equal(totalTokens((await usage(scratch, "--until", "2026-01-02", "--all-projects")).total), 110 * 557);
  });

  await t.step("a mistake is refused with its cause", async () => {
    const refusal = async (...args: string[]) => {
      const { code, stderr } = await runCommand(scratch, ["usage", ...args]);
      assert.equal(code, 1);
      return stderr;
    };
    assert.match(await refusal("--by", "week"), /"week".*day, model/);
    assert.match(await refusal("--since", "2026-02-30"), /--since needs a day/);
    assert.match(await refusal("--since", "2026-03-02", "--until", "2026-03-01"), /is after/);
    for (const price of ["-3", '"3"']) {
      scratch.settings(`{\n  "prices": {\n    "mine": {\n      "input": ${price},\n      "output": 1 } } }`);
      assert.match(await refusal(), /(?=.*\b4\b)(?=.*prices\.mine\.input)/);
    }
  });
});
