import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import type { TestSession } from "../support/client.ts";
import { CodexRig, FOREVER, spawnAgent } from "../support/codex_rig.ts";
import { Dock, runCommand } from "../support/dock.ts";
import { noProcessLeft } from "../support/processes.ts";
import { until } from "../support/scratch.ts";

const prompts = ({ view }: TestSession) => view.items.flatMap((item) => item.kind === "prompt" ? [item.text] : []);

const tool = (name: string, input: object) => ({ tool: { name, namespace: "mcp__agent_dock", input } });

Deno.test("a session runs on Codex", async (t) => {
  await using rig = new CodexRig();
  const { scratch } = rig;
  rig.homes.configure(scratch.home, { codex: "gpt-6-luna" });
  scratch.settings({ harnessModels: { codex: "gpt-6-sol" } });
  const config = rig.config;
  await using stack = new AsyncDisposableStack();
  let dock = stack.use(await Dock.start(scratch));
  let client = await dock.connect();
  let session = await client.session();

  /** Runs a turn, and gives what the API got, which must be what the session says. */
  async function ranOn(one: TestSession, prompt: string) {
    assert.equal(await one.turn(prompt), "completed");
    const { model, effort } = rig.requests.findLast((request) => request.prompt === prompt)!;
    assert.deepEqual([one.view.info.modelId, one.view.info.thinkingLevel], [model, effort]);
    return `${model}/${effort}`;
  }

  async function restart(meanwhile?: () => Promise<unknown>) {
    await dock.stop();
    await meanwhile?.();
    dock = stack.use(await Dock.start(scratch));
    client = await dock.connect();
    session = await client.session(session.id);
  }

  async function answer(given: object) {
    const approval = await session.approval();
    await session.call("session.answer", { approvalId: approval.id, answer: given });
    await until(() => !session.view.approvals.some(({ id }) => id === approval.id));
    return approval;
  }

  async function launch() {
    const { request } = await session.approval();
    assert.ok(request.kind === "run");
    await answer({ decision: "launch", config: request.config });
  }

  await t.step("a session's model is apart from the default", async () => {
    await session.call("session.setHarness", { harness: "codex" });
    assert.equal(await ranOn(session, "One"), "gpt-6-sol/medium");
    await session.call("session.setModel", { model: "gpt-6.2-sol" });
    await session.call("session.setLevel", { level: "high" });
    assert.equal(await ranOn(session, "Two"), "gpt-6.2-sol/high");
    assert.deepEqual(session.view.info.context, { tokens: 1230, window: 475_000 });
    const other = await client.session();
    await other.call("session.setHarness", { harness: "codex" });
    assert.equal(await ranOn(other, "Other"), "gpt-6-sol/medium");
    assert.deepEqual(scratch.api.requests, []);
  });

  await t.step("a card's Deny reaches the model, and the mode decides what asks", async () => {
    rig.replies.Touch = [{ command: "touch denied" }, { write: { path: "allowed", content: "" } }];
    const turn = session.turn("Touch");
    await answer({ decision: "deny", reason: "Write it" });
    await answer({ decision: "allow" });
    await turn;
    assert.match(rig.sent, /Write it/);
    for (const mode of ["plan", "acceptEdits"]) {
      await session.call("session.setPermissionMode", { mode });
      rig.replies[mode] = [{ write: { path: mode, content: "" } }];
      assert.equal(await ranOn(session, mode), "gpt-6.2-sol/high");
    }
    const made = ["denied", "allowed", "plan", "acceptEdits"].filter((name) => existsSync(join(scratch.project, name)));
    assert.deepEqual(made, ["allowed", "acceptEdits"]);
  });

  await t.step("a queued prompt runs next, on the model chosen meanwhile, and Stop gives one back", async () => {
    const release = Promise.withResolvers<void>();
    Object.assign(rig.replies, {
      Held: [{ text: "Wait", hold: release.promise }],
      Next: [{ text: "Half", hold: FOREVER }],
    });
    await session.send("Held");
    await until(() => rig.requests.at(-1)!.prompt === "Held");
    await session.call("session.setModel", { model: "gpt-6.1-sol" });
    assert.deepEqual([session.view.info.modelId, session.view.info.nextTurn?.modelId], ["gpt-6.2-sol", "gpt-6.1-sol"]);
    await session.send("Next");
    release.resolve();
    await until(() => session.view.items.some((item) => item.kind === "text" && item.text === "Half"));
    assert.equal(rig.requests.at(-1)!.model, "gpt-6.1-sol");
    await session.send("Never");
    await session.call("session.stop");
    await session.idle();
    assert.equal(session.view.draft.text, "Never");
  });

  await t.step("Codex launches a Claude child, and a subagent of its own", async () => {
    scratch.script = () => ({ text: "Claude's verdict" });
    const agents = [{ name: "judge", prompt: "Judge it" }];
    rig.replies.Launch = [
      tool("run_agents", { harness: "claude", model_id: "haiku", agents }),
      tool("task_wait", {}),
      spawnAgent("own"),
    ];
    const turn = session.turn("Launch");
    await launch();
    await turn;
    await session.idle();
    assert.equal((await scratch.request("Judge it")).model, "claude-haiku-5-5");
    assert.match(rig.requests.findLast(({ prompt }) => prompt === "Launch")!.toolResults[1]!, /Claude's verdict/);
    const { delegations, items } = session.view;
    assert.deepEqual(delegations.map(({ name, harness, status, modelId }) => [name, harness, status, modelId]), [
      ["judge", "claude", "completed", "claude-haiku-5-5"],
      ["own", "codex", "completed", rig.requests.find(({ subagent }) => subagent === "own")!.model],
    ]);
    assert.ok(delegations.every(({ toolId }) => items.some(({ id }) => id === toolId)));
  });

  await t.step("a Codex child's own subagent waits at the fan-out card, and has a record under it", async () => {
    await client.call("settings.update", { fanOutLimit: 1 });
    const input = { harness: "builtin", agents: [{ name: "lead", prompt: "Lead it" }] };
    rig.replies.Nest = [tool("run_agents", input), tool("task_wait", {})];
    rig.replies["Lead it"] = [spawnAgent("nested"), {
      tool: { name: "wait_agent", namespace: "collaboration", input: {} },
    }];
    const turn = session.turn("Nest");
    await launch();
    const { request } = await session.approval();
    assert.deepEqual([request.kind, rig.requests.some(({ subagent }) => subagent === "nested")], ["fanOut", false]);
    await answer({ decision: "allow", model: "gpt-6-luna" });
    await turn;
    await session.idle();
    const [lead, nested] = session.view.delegations.slice(-2);
    assert.deepEqual([nested!.parentId, nested!.status, nested!.modelId], [lead!.id, "completed", "gpt-6-luna"]);
    assert.equal(rig.requests.find(({ subagent }) => subagent === "nested")!.model, "gpt-6-luna");
  });

  await t.step("after a restart it is the same, on the same model, whatever the default has become", async () => {
    await client.call("settings.update", { harnessModels: { codex: "gpt-5.5" } });
    const { items, delegations } = session.view;
    await restart();
    assert.deepEqual([session.view.items, session.view.delegations], [items, delegations]);
    assert.equal(await ranOn(session, "Back"), "gpt-6.1-sol/high");
  });

  await t.step("a fork and a rewind leave the later turns out for the model", async () => {
    const promptId = session.view.items.find((item) => item.kind === "prompt" && item.text === "Touch")!.id;
    const fork = await client.session((await session.call("session.fork", { promptId })).sessionId);
    assert.deepEqual([prompts(fork), fork.view.draft.text], [["One", "Two"], "Touch"]);
    await session.call("session.rewind", { promptId, conversation: true, files: true });
    assert.deepEqual(["allowed", "acceptEdits"].filter((name) => existsSync(join(scratch.project, name))), []);
    for (const [one, prompt] of [[fork, "Forked"], [session, "Rewound"]] as const) {
      await ranOn(one, prompt);
      assert.deepEqual([prompts(one), /"Two"/.test(rig.sent), /"Touch"/.test(rig.sent)], [
        ["One", "Two", prompt],
        true,
        false,
      ]);
    }
  });

  await t.step("a turn in Codex's terminal shows, and its model is kept", async () => {
    const threadId =
      (rig.requests.at(-1)!.body as { client_metadata: { thread_id: string } }).client_metadata.thread_id;
    await restart(() => {
      const args = ["exec", "-m", "gpt-6-astra", "resume", threadId, "In the terminal"];
      const running = promisify(execFile)(join(scratch.bin, "codex"), args, rig.place);
      running.child.stdin!.end();
      return running;
    });
    assert.equal(prompts(session).at(-1), "In the terminal");
    assert.match(await ranOn(session, "Here again"), /^gpt-6-astra/);
    await dock.stop();
  });

  await t.step("run --harness starts one, and --resume goes on with it", async () => {
    rig.replies.Script = [{ text: "Scripted" }];
    const { last } = await runCommand(scratch, ["run", "--harness", "codex", "--json", "Script"]);
    assert.deepEqual([last.harness, last.result, rig.requests.at(-1)!.model], ["codex", "Scripted", "gpt-5.5"]);
    const again = await runCommand(scratch, ["run", "--resume", last.sessionId, "More"]);
    assert.deepEqual([again.code, rig.requests.at(-1)!.prompt, /Scripted/.test(rig.sent)], [0, "More", true]);
  });

  await t.step("config.toml is as it was, and no process is left", async () => {
    assert.equal(rig.config, config);
    await noProcessLeft(scratch.home);
  });
});
