import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Answer } from "../../host/protocol/approvals.ts";
import type { RunRequest } from "../../host/protocol/children.ts";
import { Dock, runCommand } from "../support/dock.ts";
import { HarnessHomes } from "../support/harness_homes.ts";
import { childNamed, Orchestrator, runAgents, WAIT } from "../support/orchestrator.ts";
import { Scratch, until, write } from "../support/scratch.ts";

const HAIKU = { harness: "claude", modelId: "haiku", mode: "local" } as const;
const DENY = () => ({ decision: "deny" as const });
const LAUNCH = ({ config }: RunRequest) => ({ decision: "launch" as const, config });

Deno.test("what a child needs before it launches", async (t) => {
  using scratch = new Scratch();
  using homes = new HarnessHomes(scratch);
  rmSync(join(scratch.bin, "gemini"));
  const orchestrator = new Orchestrator(scratch);
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  const session = await client.session();
  const harnesses = () => client.state.children!.places[0].harnesses;
  const policyPath = join(scratch.project, ".agent-dock/policy.json");

  /** Runs a turn that shows one card, and gives that card and the tools' answers. */
  async function withCard(answer: (request: RunRequest) => Answer, ...calls: Parameters<Orchestrator["plan"]>) {
    const turn = orchestrator.turn(session, ...calls);
    const approval = await session.approval();
    const card = approval.request as RunRequest;
    await session.call("session.answer", { approvalId: approval.id, answer: answer(card) });
    return { card, approval, answers: await turn };
  }

  await t.step("the five tools are loaded from the start, and a declined card is an ordinary result", async () => {
    const { card, answers } = await withCard(DENY, runAgents(["unwanted"]));
    const tools = scratch.api.requests[0].tools.map((name) => name.split("__").at(-1));
    for (const name of ["create_orchestration_config", "run_agents", "task_wait", "task_list", "task_stop"]) {
      assert.ok(tools.includes(name), name);
    }
    assert.deepEqual([card.card, card.config.harness, card.config.modelId], ["confirmation", "builtin", "opus"]);
    assert.deepEqual([answers[0].isError, answers[0].status], [false, "declined"]);
    assert.deepEqual(session.view.delegations, []);
  });

  await t.step("the plan as the user edited it becomes the active config, and a match needs no card", async () => {
    const { card, answers } = await withCard(
      () => ({ decision: "launch", config: HAIKU }),
      ["create_orchestration_config", { harness: "claude", model_id: "fable", summary: "Why" }],
      runAgents(["first match"], { model_id: "", base_prompt: "Shared." }),
      WAIT,
    );
    assert.deepEqual([card.card, card.summary], ["plan", "Why"]);
    assert.equal(answers[0].config.model_id, "haiku");
    assert.deepEqual(session.view.info.runConfig, HAIKU);
    assert.equal((await scratch.request("Shared.\n\nfirst match")).model, "claude-haiku-5-5");
  });

  await t.step("another model shows the card, whose edit runs once and leaves the active config alone", async () => {
    const { card } = await withCard(
      () => ({ decision: "launch", config: { ...HAIKU, modelId: "sonnet" } }),
      runAgents(["edited on the card"], { model_id: "fable" }),
      WAIT,
    );
    assert.deepEqual([card.config.modelId, card.active], ["fable", HAIKU]);
    assert.equal((await scratch.request("edited on the card")).model, "claude-sonnet-5-6");
    assert.deepEqual(session.view.info.runConfig, HAIKU);
  });

  await t.step("a lower level launches at once, and one above the parent's shows the card", async () => {
    await orchestrator.turn(session, runAgents(["think little"], { thinking_level: "minimal" }), WAIT);
    assert.equal((await scratch.request("think little")).effort, "low");
    assert.equal(childNamed(session, "think little").thinkingLevel, "low");
    const { card } = await withCard(LAUNCH, runAgents(["think hard"], { thinking_level: "max" }), WAIT);
    assert.deepEqual(card.raisedLevel, { requested: "max", parent: "medium" });
    assert.equal((await scratch.request("think hard")).effort, "max");
  });

  await t.step("an id beyond the catalog is valid only once the user has typed it", async () => {
    const call = runAgents(["pinned"], { model_id: "claude-haiku-4-5" });
    const [refused] = await orchestrator.turn(session, call);
    assert.ok(refused.isError);
    assert.match(refused.text, /no model "claude-haiku-4-5"\. Valid ids: .*haiku/);
    await session.call("children.setConfig", { config: { ...HAIKU, modelId: "claude-haiku-4-5" } });
    const [, waited] = await orchestrator.turn(session, call, WAIT);
    const sent = await scratch.request("pinned");
    assert.deepEqual([sent.model, sent.effort], ["claude-haiku-4-5", undefined]);
    assert.deepEqual([waited.agents[0].modelId, waited.agents[0].thinkingLevel], [sent.model, "off"]);
    await session.call("children.setConfig", { config: HAIKU });
  });

  await t.step("a child's approval request carries its name, and a denial holds", async () => {
    const input = { file_path: join(scratch.project, "made.txt"), content: "x" };
    orchestrator.children = ({ step }) => step === 0 ? { tools: [{ name: "Write", input }] } : undefined;
    const { approval } = await withCard(DENY, runAgents(["writer"]), WAIT);
    assert.deepEqual(approval.delegate, { id: childNamed(session, "writer").id, name: "writer" });
    assert.ok(!existsSync(input.file_path));
    orchestrator.children = () => undefined;
  });

  await t.step("children count towards the fan-out guard", async () => {
    await client.call("settings.update", { fanOutLimit: 1 });
    const { approval, answers } = await withCard(DENY, runAgents(["within", "beyond"]), WAIT);
    assert.ok(approval.request.kind === "fanOut");
    assert.deepEqual(approval.request.waiting, [{ name: "beyond", modelId: "claude-haiku-5-5" }]);
    assert.deepEqual(answers[0].agents.map(({ status }: { status: string }) => status), ["running", "declined"]);
    assert.equal(childNamed(session, "beyond"), undefined);
  });

  await t.step("a revoked config brings the card back", async () => {
    await session.call("children.setConfig");
    const { card } = await withCard(DENY, runAgents(["after revoking"], { harness: "claude", model_id: "haiku" }));
    assert.deepEqual([card.active, session.view.info.runConfig], [undefined, undefined]);
  });

  await t.step("stopping the turn withdraws its card, and nothing launches", async () => {
    await session.send(orchestrator.plan(runAgents(["withdrawn"])).prompt);
    await session.approval();
    await session.call("session.stop");
    await session.idle();
    assert.deepEqual([session.view.approvals, childNamed(session, "withdrawn")], [[], undefined]);
  });

  await t.step("a parent in plan mode can launch a child, which cannot write", async () => {
    await session.call("session.setPermissionMode", { mode: "plan" });
    const path = join(scratch.project, "planned.txt");
    orchestrator.children = ({ step }) =>
      step === 0 ? { tools: [{ name: "Write", input: { file_path: path, content: "x" } }] } : undefined;
    const { answers } = await withCard(LAUNCH, runAgents(["planner"]), WAIT);
    assert.deepEqual([answers[1].agents[0].status, existsSync(path)], ["completed", false]);
    orchestrator.children = () => undefined;
    await session.call("session.setPermissionMode", { mode: "default" });
  });

  await t.step("a harness that is missing or forbidden is listed last, with its reason, and refused", async () => {
    write(policyPath, { disabledHarnesses: ["claude"], reason: "Not in this repo" });
    await until(() => harnesses().some(({ reason }) => reason?.code === "disabledByProject"));
    assert.deepEqual(harnesses().map(({ id, reason }) => [id, reason?.code]), [
      ["builtin", undefined],
      ["codex", undefined],
      ["claude", "disabledByProject"],
      ["gemini", "harnessNotInstalled"],
    ]);
    const answers = await orchestrator.turn(
      session,
      runAgents(["a"], { harness: "claude" }),
      runAgents(["b"], { harness: "gemini" }),
      runAgents(["c"], { mode: "remote" }),
    );
    assert.ok(answers.every(({ isError }) => isError));
    assert.match(answers.map(({ text }) => text).join("\n"), /Not in this repo[^]*not installed[^]*No remote is saved/);
    await assert.rejects(session.call("children.setConfig", { config: HAIKU }), /disabledByProject/);
    rmSync(policyPath);
  });

  await t.step("a harness forbidden while its card is open is refused, whatever the page sends", async () => {
    const { answers } = await withCard((card) => {
      write(policyPath, { disabledHarnesses: ["codex"] });
      return LAUNCH(card);
    }, runAgents(["too late"], { harness: "codex" }));
    assert.ok(answers[0].isError);
    assert.equal(homes.codex.requests.length, 0);
    rmSync(policyPath);
  });

  await t.step("a deny rule that cannot carry over stops a matching call until a card has named it", async () => {
    write(join(scratch.home, ".claude/settings.json"), { permissions: { deny: ["Bash(rm:*)"] } });
    await session.call("children.setConfig", { config: { harness: "codex" } });
    const { card } = await withCard(DENY, runAgents(["unruly"]));
    assert.deepEqual([card.droppedRules.codex, card.droppedRules.claude], [["Bash(rm:*)"], []]);
    assert.equal(homes.codex.requests.length, 0);
    await withCard(LAUNCH, runAgents(["accepted"]), WAIT);
    const [, waited] = await orchestrator.turn(session, runAgents(["not asked again"]), WAIT);
    assert.equal(waited.agents[0].status, "completed");
    assert.deepEqual(childNamed(session, "accepted").child!.droppedRules, ["Bash(rm:*)"]);
  });
});

Deno.test("run launches what matches --run-config, waits for it, and declines the rest with the reason", async () => {
  using scratch = new Scratch();
  using _homes = new HarnessHomes(scratch);
  write(join(scratch.home, ".claude/settings.json"), { permissions: { deny: ["Read(./.env)"] } });
  const orchestrator = new Orchestrator(scratch);
  const { prompt, answers } = orchestrator.plan(
    runAgents(["other model"], { model_id: "fable" }),
    runAgents(["other harness"], { harness: "codex" }),
    runAgents(["local model"], { harness: "codex", model_id: "gpt-5" }),
    runAgents(["matching"]),
  );
  orchestrator.children = (request) =>
    request.prompt === "matching"
      ? { text: "All well", hold: until(() => answers.length === 4) }
      : { text: request.prompt.includes("All well") ? "Heard" : "Missed" };

  const { code, last } = await runCommand(scratch, ["run", "--json", "--run-config", JSON.stringify(HAIKU), prompt]);
  assert.deepEqual([code, last.result], [0, "Heard"]);
  assert.match(answers[0].reason, /does not match the run config .* in: model/);
  assert.match(answers[1].reason, /harness.*Read\(\.\/\.env\)/);
  assert.match(answers[2].text, /localCodexModels/);
  const [{ name, harness, status, requestedModel, modelId, thinkingLevel }, ...others] = last.delegations;
  const sent = scratch.api.requests.find((request) => request.prompt === "matching")!;
  assert.deepEqual([name, harness, status, requestedModel, others], ["matching", "claude", "completed", "haiku", []]);
  assert.deepEqual([modelId, thinkingLevel], [sent.model, sent.effort]);
  assert.deepEqual((await runCommand(scratch, ["show", "--json", last.sessionId])).last.delegations, last.delegations);
});
