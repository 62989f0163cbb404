import assert from "node:assert/strict";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import type { TextItem } from "../../host/protocol/items.ts";
import { en } from "../../l10n/en.ts";
import { Dock, runCommand } from "../support/dock.ts";
import { HarnessHomes } from "../support/harness_homes.ts";
import { childNamed, commitFiles, git, Orchestrator, runAgents, WAIT } from "../support/orchestrator.ts";
import { noProcessLeft, processesOf } from "../support/processes.ts";
import { ROOT, Scratch, until, write } from "../support/scratch.ts";

const statuses = ({ agents }: Record<string, { status: string }[]>) => agents.map(({ status }) => status);

Deno.test("a child's life", async (t) => {
  using scratch = new Scratch();
  using homes = new HarnessHomes(scratch);
  scratch.settings({ fanOutLimit: 0 });
  commitFiles(scratch.project, "main", { "shared.txt": "one\n" });
  const orchestrator = new Orchestrator(scratch);
  let dock = await Dock.start(scratch);
  await using _stop = { [Symbol.asyncDispose]: () => dock.stop() };
  let session = await (await dock.connect()).session();
  await session.call("children.setConfig", { config: { harness: "codex" } });

  const gates = new Map<string, PromiseWithResolvers<void>>();
  const gate = (prompt: string) => gates.get(prompt) ?? gates.set(prompt, Promise.withResolvers()).get(prompt)!;
  const held = ({ prompt }: { prompt: string }) => ({ text: `Report of ${prompt}`, hold: gate(prompt).promise });
  const called = (prompt: string) => until(() => homes.codex.requests.some((request) => request.prompt === prompt));
  const reportsToParent = (text: string) => scratch.api.requests.filter(({ prompt }) => prompt.includes(text));
  homes.script = held;

  await t.step("a timeout stops nobody, `any` returns with the first report, and a stop ends the rest", async () => {
    const [, timedOut] = await orchestrator.turn(session, runAgents(["quick", "slow"]), ["task_wait", {
      timeout_seconds: 0.1,
    }]);
    assert.deepEqual([timedOut.timedOut, statuses(timedOut)], [true, ["running", "running"]]);

    const { prompt, answers } = orchestrator.plan(["task_wait", { mode: "any" }], ["task_stop", {}], ["task_stop", {
      ids: ["nobody"],
    }]);
    await session.send(prompt);
    await scratch.request(prompt);
    gate("quick").resolve();
    await until(() => answers[2]);
    await session.idle();
    assert.deepEqual([answers[0].timedOut, statuses(answers[0])], [false, ["completed", "running"]]);
    assert.equal(answers[0].agents[0].report, "Report of quick");
    const [stopped] = answers[1].agents;
    const sent = homes.codex.requests.find((request) => request.prompt === "slow")!;
    assert.deepEqual([stopped.status, stopped.modelId, stopped.thinkingLevel], ["stopped", sent.model, sent.effort]);
    assert.match(answers[2].text, /no child "nobody"/);
    assert.deepEqual(reportsToParent("Report of quick"), []);
  });

  await t.step("a child that ends after its parent's turn gets its report to the parent, once", async () => {
    await orchestrator.turn(session, runAgents(["late"]));
    gate("late").resolve();
    await scratch.request("Report of late");
    await session.idle();
    await session.turn("anything else");
    await session.idle();
    assert.equal(reportsToParent("Report of late").length, 1);
  });

  await t.step("a child that crashes fails with a reason", async () => {
    await orchestrator.turn(session, runAgents(["doomed"]));
    await called("doomed");
    for (const { pid, command } of processesOf(scratch.home)) {
      if (/vendor.*app-server/.test(command)) process.kill(pid, "SIGKILL");
    }
    const told = await scratch.request('"name":"doomed"');
    assert.match(told.prompt, /"status":"failed".*"error":"Codex/);
    await session.idle();
  });

  await t.step("ten run at once, the rest queue, and Stop all ends both kinds", async () => {
    const names = Array.from({ length: 12 }, (_, index) => `worker ${index}`);
    const [launched] = await orchestrator.turn(session, runAgents(names));
    assert.deepEqual(statuses(launched), [...Array(10).fill("running"), "queued", "queued"]);
    await Promise.all(names.slice(0, 10).map(called));
    assert.ok(!homes.codex.requests.some(({ prompt }) => prompt === "worker 10"));
    await session.call("delegation.stop", { delegationId: childNamed(session, "worker 3").id });
    await called("worker 10");
    assert.equal(childNamed(session, "worker 11").status, "queued");
    await session.call("session.stop", { all: true });
    await until(() => names.every((name) => childNamed(session, name).status === "stopped"));
    assert.ok(!homes.codex.requests.some(({ prompt }) => prompt === "worker 11"));
    assert.ok(!session.view.info.running);
  });

  await t.step(
    "worktrees keep edits apart; an unchanged one goes, and changed ones are kept or discarded",
    async () => {
      write(join(scratch.project, "uncommitted.txt"), "mine");
      write(join(scratch.home, ".claude/settings.json"), { permissions: { allow: ["Bash"] } });
      await session.call("children.setConfig", { config: { harness: "claude", worktree: true } });
      orchestrator.children = ({ prompt, step }) => {
        const command = `echo ${prompt} > shared.txt && touch "${prompt} 新.txt"`;
        return step === 0 && prompt !== "idle" ? { tools: [{ name: "Bash", input: { command } }] } : undefined;
      };
      const names = ["kept", "dropped", "idle"];
      const [, waited] = await orchestrator.turn(session, runAgents(names), ["task_wait", { ids: names }]);
      const [kept, dropped, idle] = names.map((name) => childNamed(session, name).child!.worktree!);
      assert.deepEqual(waited.agents[0].filesChanged, ["kept 新.txt", "shared.txt"]);
      assert.deepEqual([kept.state, dropped.state, idle.state], ["changed", "changed", "removed"]);
      assert.ok(!existsSync(idle.path) && !existsSync(join(kept.path, "uncommitted.txt")));
      const target = (name: string) => ({ delegationId: childNamed(session, name).id });
      assert.deepEqual(await session.call("children.worktreeDiff", target("dropped")), [
        { path: "dropped 新.txt", hunks: [] },
        { path: "shared.txt", hunks: [{ oldStart: 1, newStart: 1, lines: ["-one", "+dropped"] }] },
      ]);

      await session.call("children.keepWorktree", target("kept"));
      await session.call("children.discardWorktree", target("dropped"));
      await assert.rejects(session.call("children.keepWorktree", target("dropped")), /worktreeNotWaiting/);
      assert.equal(readFileSync(join(kept.path, "shared.txt"), "utf8"), "kept\n");
      assert.ok(!existsSync(dropped.path));
      assert.equal(git(scratch.project, "branch", "--format=%(refname:short)"), `${kept.branch}\nmain`);
      assert.equal(git(scratch.project, "status", "--porcelain"), "?? uncommitted.txt");
    },
  );

  await t.step("a killed host loses nothing that children did, and the one cut off reads as interrupted", async () => {
    orchestrator.children = (request) =>
      request.step === 0
        ? { text: "Halfway", tools: [{ name: "Bash", input: { command: "touch half.txt" } }] }
        : held(request);
    await orchestrator.turn(session, runAgents(["cut off"]));
    await until(() => scratch.api.requests.some(({ prompt, step }) => prompt === "cut off" && step === 1));
    const { id } = childNamed(session, "cut off");
    await until(() => session.view.delegateItems[id].some((item) => item.kind === "tool" && item.result));
    const fork = await session.client.session((await session.call("session.fork")).sessionId);
    await runCommand(scratch, ["show", session.id]);
    const { state, hostPid } = childNamed(fork, "cut off").child!.worktree!;
    assert.equal(state, "open");
    const before = session.view;
    process.kill(hostPid, "SIGKILL");
    await dock.stop();
    await noProcessLeft(scratch.home);

    dock = await Dock.start(scratch);
    session = await (await dock.connect()).session(session.id);
    assert.deepEqual(session.view.info.runConfig, before.info.runConfig);
    assert.deepEqual(session.view.delegations.slice(0, -1), before.delegations.slice(0, -1));
    for (const [delegationId, count] of [[childNamed(session, "late").id, 2], [id, 3]] as const) {
      const items = await session.call("delegation.transcript", { delegationId });
      assert.deepEqual(items.slice(0, count), before.delegateItems[delegationId].slice(0, count));
    }
    await until(() => childNamed(session, "cut off").child!.changed);
    const [report] = (await orchestrator.turn(session, WAIT))[0].agents.slice(-1);
    assert.deepEqual([report.id, report.status, report.filesChanged], [id, "interrupted", ["half.txt"]]);
  });
});

Deno.test("a harness that is not signed in fails its child, and the launch result says so", async () => {
  using scratch = new Scratch();
  using _homes = new HarnessHomes(scratch);
  delete scratch.env.GEMINI_API_KEY;
  write(join(scratch.home, ".gemini/settings.json"), { privacy: { usageStatisticsEnabled: false } });
  delete scratch.env.GOOGLE_GEMINI_BASE_URL;
  const orchestrator = new Orchestrator(scratch);
  await using dock = await Dock.start(scratch);
  const session = await (await dock.connect()).session();
  await session.call("children.setConfig", { config: { harness: "gemini" } });
  const [{ agents }] = await orchestrator.turn(session, runAgents(["signed out"]));
  assert.equal(agents[0].status, "failed");
  assert.match(agents[0].error, /not signed in/);
});

Deno.test("--demo runs a child on each harness that is installed", async () => {
  using scratch = new Scratch();
  symlinkSync(join(ROOT, "node_modules/.bin/codex"), join(scratch.bin, "codex"));
  await using dock = await Dock.start(scratch, ["--demo"]);
  const session = await (await dock.connect()).session();
  await session.send(en.cli.demoPrompts.children);
  for (const count of [1, 2]) {
    const { id, request } = await session.approval();
    assert.ok(request.kind === "run");
    await session.call("session.answer", { approvalId: id, answer: { decision: "launch", config: request.config } });
    await until(() => session.view.delegations.length === count);
  }
  await session.idle();
  const { delegations, items } = session.view;
  assert.deepEqual(delegations.map(({ harness, status }) => [harness, status]), [["claude", "completed"], [
    "codex",
    "completed",
  ]]);
  const closing = items.findLast((item) => item.kind === "text") as TextItem;
  for (const { modelId, result } of delegations) assert.ok(closing.text.includes(`(\`${modelId}\`): ${result}`));
});
