import assert from "node:assert/strict";
import { join } from "node:path";
import type { ChildReply } from "../../host/demo/child_script.ts";
import { agent, bash, calling, HAIKU, inTerminal, obey, OPUS } from "../support/claude_scripts.ts";
import type { TestSession } from "../support/client.ts";
import { spawnAgent } from "../support/codex_rig.ts";
import { Dock, runCommand } from "../support/dock.ts";
import { HarnessHomes } from "../support/harness_homes.ts";
import { git, Orchestrator, runAgents } from "../support/orchestrator.ts";
import { Scratch, until, write } from "../support/scratch.ts";

/** Every scripted reply has 30 output tokens, and so costs this many dollars. */
const costing = (usd: number) => ({ input: 0, output: usd * 1e6 / 30 });
const [CODEX, GEMINI] = ["gpt-6.3-astra", "gemini-2.5-flash"];
const PRICES = { [OPUS]: costing(1), [HAIKU]: costing(0.1), [CODEX]: costing(1), [GEMINI]: costing(1) };

/** A model that never stops calling a tool, where its prompt ends in "loop". */
function loopingClaude() {
  const scratch = new Scratch((request) => ({
    outputTokens: 30,
    ...obey(request) ?? (request.prompt.trim().endsWith("loop") ? { tools: [bash("echo again")] } : { text: "OK" }),
  }));
  write(join(scratch.home, ".claude/settings.json"), { permissions: { allow: ["Workflow", "Bash"] } });
  return scratch;
}

/** Waits for a card of this kind, and gives its request. */
async function card(session: TestSession, kind = "budget") {
  return (await until(() => session.view.approvals.find(({ request }) => request.kind === kind), `a ${kind} card`))
    .request;
}

async function answer(session: TestSession, answer: object) {
  const { id } = session.view.approvals[0]!;
  await session.call("session.answer", { approvalId: id, answer });
  await until(() => !session.view.approvals.some((each) => each.id === id));
}

async function stop(session: TestSession) {
  await answer(session, { decision: "deny" });
  await until(() => session.view.info.haltedBy);
  await session.idle();
}

Deno.test("Claude Code makes no request past a budget", async (t) => {
  using scratch = loopingClaude();
  const { requests } = scratch.api;
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  async function under(budgets: object) {
    await client.call("settings.update", { prices: PRICES, budgets });
    requests.length = 0;
    return await client.session();
  }

  await t.step(
    "a session pauses, goes on when raised, then on a cheaper model, and loses nothing at Stop",
    async () => {
      const session = await under({ sessionUsd: 2 });
      await session.send("loop");
      const { spentUsd, spenders, cheaperModels } = await card(session);
      assert.deepEqual([requests.length, spentUsd.toFixed(2), spenders[0].modelId], [2, "2.00", OPUS]);
      assert.ok(cheaperModels.includes("haiku"));
      await answer(session, { decision: "allow", budgetUsd: 3 });
      await card(session);
      await answer(session, { decision: "allow", budgetUsd: 3.2, model: "haiku" });
      await card(session);
      await stop(session);
      assert.deepEqual(requests.map(({ model }) => model), [OPUS, OPUS, OPUS, HAIKU, HAIKU]);

      await session.send("held");
      await card(session);
      await stop(session);
      assert.deepEqual([requests.length, session.view.draft.text], [5, "held"]);
      await client.call("settings.update", { budgets: {} });
      assert.equal(await session.turn("afterwards"), "completed");
      assert.equal(JSON.stringify(requests.at(-1)!.body.messages).split('"tool_result"').length - 1, 5);
    },
  );

  await t.step("a background subagent is held, and its end starts no turn of the parent's", async () => {
    const session = await under({ sessionUsd: 5 });
    await session.send(calling(agent("loop", { run_in_background: true })));
    const { spenders } = await card(session);
    assert.ok(spenders.some(({ name }) => name === "loop"));
    await stop(session);
    assert.deepEqual([requests.length, session.view.delegations[0]!.status], [5, "stopped"]);
  });

  await t.step("a workflow's agent has a budget of its own, and only it is stopped", async () => {
    const session = await under({ delegateUsd: 2 });
    const script =
      'export const meta = { name: "f", description: "F" }; await agent("loop", { label: "runaway" }); await agent("next");';
    await session.send(calling({ name: "Workflow", input: { script } }));
    assert.equal((await card(session)).delegate.name, "runaway");
    await stop(session);
    await until(() => requests.some(({ prompt }) => prompt.trim().endsWith("next")));
    await session.idle();
    assert.equal(requests.filter(({ agentId, prompt }) => agentId && prompt.trim().endsWith("loop")).length, 2);
  });
});

Deno.test("a background subagent that is held makes no request as the host ends", async () => {
  using scratch = loopingClaude();
  scratch.settings({ prices: PRICES, budgets: { delegateUsd: 2 } });
  await using dock = await Dock.start(scratch);
  const session = await (await dock.connect()).session();
  await session.turn(calling(agent("loop", { run_in_background: true })));
  await card(session);
  await dock.stop();
  assert.equal(scratch.api.requests.length, 4);
});

Deno.test("run stops at the day's budget, which a terminal has begun on, and says why", async () => {
  using scratch = loopingClaude();
  scratch.settings({ prices: PRICES, budgets: { dayUsd: 3 } });
  await inTerminal(scratch, ["hello"]);
  const first = await runCommand(scratch, ["run", "--json", "loop"]);
  assert.deepEqual([first.code, first.last.outcome, scratch.api.requests.length], [1, "failed", 3]);
  assert.match(first.stderr, /Stopped: \$3.00 is spent of today's budget of \$3.00/);
  const second = await runCommand(scratch, ["run", "again"]);
  assert.deepEqual([second.code, scratch.api.requests.length], [1, 3]);
  assert.match(second.stderr, /budgets.dayUsd/);
});

Deno.test("Codex, Gemini CLI and children make no request past a budget", async (t) => {
  using scratch = new Scratch();
  git(scratch.project, "init", "-q");
  write(join(scratch.project, "a.txt"), "a\nb\nc\nd\n");
  const orchestrator = new Orchestrator(scratch);
  orchestrator.children = ({ prompt }) =>
    prompt === "read" ? { tools: [bash("echo again")], outputTokens: 30 } : undefined;
  using homes = new HarnessHomes(scratch, ({ prompt, step }): ChildReply | undefined => {
    if (prompt === "delegate") return step === 0 ? spawnAgent("loop") : undefined;
    if (prompt === "read") return { tool: { name: "read_file", input: { file_path: "a.txt", start_line: step + 1 } } };
    // Gemini CLI runs this one without asking.
    if (prompt === "harmless") return { command: `echo ${step}` };
    return prompt.endsWith("loop") ? { command: `touch file-${step}` } : undefined;
  });
  Object.assign(scratch.env, homes.configure(scratch.home, { gemini: GEMINI }));
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  const [codex, gemini] = [homes.codex.requests, homes.gemini.requests];
  async function under(harness: string, budgets: object, prices: object = PRICES) {
    await client.call("settings.update", { prices, budgets });
    codex.length = gemini.length = 0;
    const session = await client.session();
    await session.call("session.setHarness", { harness });
    if (harness !== "claude") await session.call("session.setPermissionMode", { mode: "bypassPermissions" });
    return session;
  }

  await t.step("Codex asks for a price first, and takes a cheaper model with a new turn", async () => {
    const session = await under("codex", { sessionUsd: 2 }, {});
    await session.send("loop");
    assert.deepEqual([(await card(session, "price")).modelId, codex.length], [CODEX, 0]);
    await client.call("settings.update", { prices: PRICES });
    assert.ok((await card(session)).cheaperModels.includes("gpt-5.5"));
    assert.equal(codex.length, 2);
    await answer(session, { decision: "allow", budgetUsd: 10, model: "gpt-5.5" });
    await until(() => codex.at(-1)!.model === "gpt-5.5");
    await session.idle();
    // The third is the compaction that Codex makes on the model that it leaves.
    assert.deepEqual(codex.map(({ model }) => model), [CODEX, CODEX, CODEX, "gpt-5.5"]);
  });

  await t.step("a Codex subagent is held, and stopped", async () => {
    const session = await under("codex", { delegateUsd: 2 });
    await session.send("delegate");
    assert.equal((await card(session)).delegate.name, "loop");
    await stop(session);
    assert.deepEqual([codex.filter(({ subagent }) => subagent).length, session.view.delegations[0]!.status], [
      2,
      "stopped",
    ]);
  });

  await t.step("Gemini CLI is held where it runs commands, and where it only reads", async () => {
    const session = await under("gemini", { sessionUsd: 2 });
    await session.send("loop");
    await card(session);
    await stop(session);
    assert.equal(gemini.length, 2);
    await session.send("read");
    await card(session);
    await answer(session, { decision: "allow", budgetUsd: 4 });
    await card(session);
    await stop(session);
    assert.equal(gemini.length, 4);
    assert.match(gemini.at(-1)!.toolResults[0]!, /a\\nb/);

    await client.call("settings.update", { budgets: { sessionUsd: 6 } });
    await session.send("harmless");
    await card(session);
    await until(() => !session.view.info.running);
    // It is stopped while the command runs, and on a busy machine may get one more request out.
    const made = gemini.length;
    assert.ok(made === 6 || made === 7, `${made} requests`);
    await answer(session, { decision: "allow" });
    await until(() => gemini[made]);
    assert.match(gemini[made]!.prompt, /Go on with the task/);
    await session.idle();
  });

  await t.step("a child on each harness is held by the budget for a delegate", async () => {
    const session = await under("claude", { delegateUsd: 2 });
    for (const harness of ["claude", "codex", "gemini"]) {
      await session.call("children.setConfig", { config: { harness, modelId: "", mode: "local" } });
      await orchestrator.turn(session, runAgents(["read"]));
      await card(session);
      await stop(session);
    }
    const claude = scratch.api.requests.filter(({ prompt }) => prompt === "read");
    assert.deepEqual([claude.length, codex.length, gemini.length], [2, 2, 2]);
    assert.deepEqual(session.view.delegations.map(({ status }) => status), ["stopped", "stopped", "stopped"]);
  });

  await t.step("closing a tab that waits on the card lets no request out", async () => {
    for (const [harness, requests] of Object.entries({ claude: scratch.api.requests, codex, gemini })) {
      const session = await under(harness, { sessionUsd: 1 });
      requests.length = 0;
      await session.send("read");
      await card(session);
      await session.call("session.close");
      assert.equal(requests.length, 1, harness);
    }
  });
});
