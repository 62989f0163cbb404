import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  agent,
  ask,
  calling,
  HAIKU,
  inTerminal,
  obey,
  OPUS,
  ranOn,
  refusedWith,
  SONNET,
  userSettings,
} from "../support/claude_scripts.ts";
import { Dock, runCommand } from "../support/dock.ts";
import { processesOf } from "../support/processes.ts";
import { Scratch, until, write } from "../support/scratch.ts";

const cliPids = (scratch) =>
  processesOf(scratch.home).filter(({ command }) => command.includes("--session-id")).map(({ pid }) => pid);

Deno.test("the default model is for new sessions, and the session model for this one", async (t) => {
  using scratch = new Scratch();
  scratch.settings({ model: "sonnet" });
  write(join(scratch.project, "CLAUDE.md"), "Always mention the lighthouse.");
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  const first = await client.session();
  const settingsText = () => readFileSync(join(scratch.dataDir, "settings.json"), "utf8");

  await t.step("before a connection the default shows, and a new session follows it, warmed or not", async () => {
    assert.partialDeepStrictEqual(first.view.info, { model: "sonnet", connection: "none", isNew: true });
    await first.call("session.warm");
    assert.partialDeepStrictEqual(first.view.info, {
      modelId: SONNET,
      thinkingLevel: "medium",
      connection: "connected",
    });
    await client.call("settings.update", { model: "haiku" });
    await until(() => first.view.info.model === "haiku");
    assert.equal(scratch.api.requests.length, 0);
    assert.equal(await ask(scratch, first), `${HAIKU}/medium`);
  });

  await t.step("Claude Code's own system prompt and CLAUDE.md arrive", () => {
    const [{ system, body }] = scratch.api.requests;
    assert.match(system, /# Environment[^]*Claude Code/);
    assert.match(JSON.stringify(body), /Always mention the lighthouse/);
  });

  await t.step("changing the default does nothing to a session that has begun", async () => {
    const before = cliPids(scratch);
    await client.call("settings.update", { model: "opus" });
    assert.equal(await ask(scratch, first), `${HAIKU}/medium`);
    assert.deepEqual([before.length, cliPids(scratch)], [1, before]);
  });

  await t.step("a switch is live, resets the last turn's usage, and keeps spend and default", async () => {
    const saved = settingsText();
    assert.deepEqual(Object.keys(first.view.info.lastTurnUsage), [HAIKU]);
    await first.call("session.setModel", { model: "sonnet" });
    assert.deepEqual([first.view.info.modelId, first.view.info.lastTurnUsage], [SONNET, {}]);
    assert.equal(await ask(scratch, first), `${SONNET}/medium`);
    assert.deepEqual(Object.entries(first.view.info.spend).map(([id, { inputTokens }]) => [id, inputTokens]), [[
      HAIKU,
      2400,
    ], [SONNET, 1200]]);
    assert.equal(settingsText(), saved);
  });

  await t.step("/model and /effort do what the header does", async () => {
    await first.send("/model haiku");
    await first.send("/effort HIGH");
    assert.partialDeepStrictEqual(first.view.info, { model: "haiku", chosenLevel: "high" });
    assert.equal(await ask(scratch, first), `${HAIKU}/high`);
    await assert.rejects(first.send("/effort loud"), refusedWith("unknownLevel"));
  });

  await t.step("the next session starts on the default, unless the header chose first", async () => {
    const second = await client.session();
    assert.equal(await ask(scratch, second), `${OPUS}/medium`);
    const third = await client.session();
    await third.call("session.setModel", { model: "haiku" });
    await client.call("settings.update", { model: "sonnet" });
    assert.equal(await ask(scratch, third), `${HAIKU}/medium`);
  });

  await t.step("/clear goes on in a new session with the same model and level", async () => {
    await first.turn("/clear");
    const { sessionId } = await until(() => first.events.find(({ type }) => type === "replaced"));
    assert.equal(await ask(scratch, await client.session(sessionId)), `${HAIKU}/high`);
    assert.doesNotMatch(JSON.stringify(scratch.api.requests.at(-1).body.messages), /question [^]*question /);
  });
});

Deno.test("a resumed session keeps its model, level and mode, whatever else is set", async () => {
  using scratch = new Scratch();
  let id;
  {
    await using dock = await Dock.start(scratch);
    const session = await (await dock.connect()).session();
    id = session.id;
    await session.turn("first");
    // Chosen after the last turn, so that the CLI itself remembers none of it.
    await session.call("session.setModel", { model: "sonnet[1m]" });
    await session.call("session.setLevel", { level: "xhigh" });
    await session.call("session.setPermissionMode", { mode: "acceptEdits" });
  }
  scratch.settings({ model: "opus", idleSeconds: 0.1 });
  scratch.env.ANTHROPIC_MODEL = "haiku";
  userSettings(scratch, { model: "haiku", effortLevel: "low", permissions: { defaultMode: "plan" } });
  await using dock = await Dock.start(scratch);
  const session = await (await dock.connect()).session(id);
  for (const _ of ["after a restart", "after the idle CLI was given up"]) {
    await until(() => session.view.info.connection === "none");
    assert.equal(await ask(scratch, session), `${SONNET}/xhigh`);
    assert.partialDeepStrictEqual(session.view.info, {
      model: "sonnet[1m]",
      modelId: SONNET,
      permissionMode: "acceptEdits",
    });
  }
});

Deno.test("a session that the CLI's default started stays on that model and level", async () => {
  using scratch = new Scratch();
  const { last } = await runCommand(scratch, ["run", "--json", "first"]);
  scratch.env.ANTHROPIC_MODEL = "haiku";
  write(join(scratch.project, ".claude/settings.json"), { effortLevel: "low" });
  await runCommand(scratch, ["run", "--resume", last.sessionId, "second"]);
  assert.equal(ranOn(await scratch.request("second")), `${OPUS}/medium`);
});

Deno.test("the last answered turn in a terminal wins, but not one that failed or fell back", async () => {
  using scratch = new Scratch(({ prompt, model }) => {
    if (prompt === "fails") return { status: 401 };
    if (prompt === "falls back" && model === OPUS) return { status: 404 };
  });
  scratch.env.CLAUDE_CODE_MAX_RETRIES = "0";
  await using dock = await Dock.start(scratch);
  const session = await (await dock.connect()).session();
  await session.call("session.setModel", { model: "haiku" });
  await session.turn("here");
  await until(() => runCommand(scratch, ["show", session.id]).then(({ stdout }) => stdout.includes("OK")));

  await inTerminal(scratch, ["--resume", session.id, "--model", "sonnet", "--effort", "high", "there"]);
  await inTerminal(scratch, ["--resume", session.id, "--model", "opus", "falls back"]);
  await inTerminal(scratch, ["--resume", session.id, "--model", "fable", "fails"]);
  assert.equal(await ask(scratch, session), `${SONNET}/high`);
  assert.match(JSON.stringify(scratch.api.requests.at(-1).body.messages), /"there/);
  assert.ok(session.view.items.some(({ text }) => text === "there"));
});

Deno.test("a fallback by the CLI shows, and does not become the session's model", async () => {
  using scratch = new Scratch(({ prompt, model }) =>
    prompt === "falls back" && model === OPUS ? { status: 404 } : undefined
  );
  await using dock = await Dock.start(scratch);
  const session = await (await dock.connect()).session();
  await session.turn("falls back");
  const fallback = scratch.api.requests.at(-1).model;
  assert.deepEqual(session.view.items.find(({ kind }) => kind === "notice").problem.args, [OPUS, fallback]);
  assert.equal(await ask(scratch, session), `${OPUS}/medium`);

  const { last } = await runCommand(scratch, ["run", "--json", "falls back"]);
  assert.equal(last.modelId, fallback);
});

Deno.test("the context meter is the parent's own, and a smaller window is warned of first", async () => {
  using scratch = new Scratch(() => ({ text: "OK", inputTokens: 250_000 }));
  await using dock = await Dock.start(scratch);
  const session = await (await dock.connect()).session();
  await session.turn("long");
  assert.equal(session.view.info.context.tokens, 250_000);
  await assert.rejects(session.call("session.setModel", { model: "claude-haiku-4-5" }), refusedWith("contextTooLarge"));
  assert.equal(session.view.info.modelId, OPUS);
  await session.call("session.setModel", { model: "claude-haiku-4-5", confirmed: true });
  assert.partialDeepStrictEqual(session.view.info, { thinkingLevel: "omit", context: { window: 200_000 } });
});

Deno.test("a session's own model does not change the catalog that all sessions share", async () => {
  using scratch = new Scratch();
  const { last } = await runCommand(scratch, ["run", "--json", "--model", "fable", "first"]);
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  await client.call("catalog.refresh", {});
  const { models } = client.state.catalog;
  await (await client.session(last.sessionId)).turn("resumed");
  await client.call("settings.update", { model: "provider/own-model" });
  assert.equal((await ask(scratch, await client.session())).split("/")[1], "own-model");
  assert.deepEqual(client.state.catalog.models, models);
});

Deno.test("an alias that depends on the mode shows the model that the mode gets", async () => {
  using scratch = new Scratch();
  scratch.settings({ model: "opusplan" });
  await using dock = await Dock.start(scratch);
  const session = await (await dock.connect()).session();
  for (const [mode, model] of [["default", SONNET], ["plan", OPUS], ["default", SONNET]]) {
    await session.call("session.setPermissionMode", { mode });
    assert.equal(await ask(scratch, session), `${model}/medium`);
    assert.equal(session.view.info.modelId, model);
  }
});

Deno.test("a new session on haiku says beforehand that plan mode runs Sonnet", async () => {
  using scratch = new Scratch();
  scratch.settings({ model: "haiku" });
  await using dock = await Dock.start(scratch);
  const session = await (await dock.connect()).session();
  await until(() => session.view.info.modelId);
  await session.call("session.setPermissionMode", { mode: "plan" });
  assert.equal(session.view.info.modelId, SONNET);
  assert.equal(await ask(scratch, session), `${SONNET}/medium`);
});

Deno.test("so does one on haiku whose CLI has gone, on entering plan mode and on leaving it", async () => {
  using scratch = new Scratch();
  scratch.settings({ model: "haiku" });
  let id: string | undefined;
  for (const [mode, model] of [["default", HAIKU], ["plan", SONNET], ["default", HAIKU]]) {
    await using dock = await Dock.start(scratch);
    const session = await (await dock.connect()).session(id);
    id = session.id;
    await until(() => session.view.info.modelId);
    await session.call("session.setPermissionMode", { mode });
    assert.equal(session.view.info.modelId, model);
    assert.equal(await ask(scratch, session), `${model}/medium`);
  }
});

Deno.test("a choice in the header does not hide a turn that a terminal has run meanwhile", async () => {
  using scratch = new Scratch();
  await using dock = await Dock.start(scratch);
  const session = await (await dock.connect()).session();
  await session.turn("here");
  await until(() => runCommand(scratch, ["show", session.id]).then(({ stdout }) => stdout.includes("OK")));
  await inTerminal(scratch, ["--resume", session.id, "--model", "sonnet", "--effort", "high", "there"]);

  await session.call("session.setPermissionMode", { mode: "acceptEdits" });
  assert.partialDeepStrictEqual(session.view.info, { modelId: SONNET, thinkingLevel: "high" });
  const [{ modelId, thinkingLevel }] = await session.call("catalog.preview");
  assert.deepEqual([modelId, thinkingLevel], [SONNET, "high"]);
  // The level outlasts a switch, as it would have in the terminal.
  await session.call("session.setModel", { model: "haiku" });
  assert.equal(await ask(scratch, session), `${HAIKU}/high`);
  assert.match(JSON.stringify(scratch.api.requests.at(-1).body.messages), /"there/);
});

Deno.test("a default that changes while the first prompt is on its way is the one that runs and is kept", async () => {
  using scratch = new Scratch();
  scratch.settings({ model: "sonnet" });
  await using dock = await Dock.start(scratch);
  const session = await (await dock.connect()).session();
  await session.call("session.warm");
  // Sooner than the file is polled, so the prompt itself finds the change.
  scratch.settings({ model: "haiku" });
  assert.equal(await ask(scratch, session), `${HAIKU}/medium`);
  assert.partialDeepStrictEqual(session.view.info, { model: "haiku", modelId: HAIKU });
});

Deno.test("what the CLI's own commands do to the model and the session is followed", async (t) => {
  using scratch = new Scratch();
  scratch.settings({ model: "opus" });
  write(join(scratch.project, ".claude/commands/cheap.md"), "---\nmodel: haiku\neffort: low\n---\nBe cheap.");
  const run = async (...args) => (await runCommand(scratch, ["run", "--json", ...args])).last;
  const { sessionId, modelId, thinkingLevel } = await run("/cheap");

  await t.step("a command with a model of its own is summed up on that model, for its turn alone", async () => {
    assert.deepEqual([`${modelId}/${thinkingLevel}`, ranOn(scratch.api.requests[0])], Array(2).fill(`${HAIKU}/low`));
    await run("--resume", sessionId, "next");
    assert.equal(ranOn(await scratch.request("next")), `${OPUS}/medium`);
  });

  await t.step("a model set by /config survives a resume", async () => {
    assert.equal((await run("--resume", sessionId, "/config model=sonnet")).modelId, SONNET);
    await run("--resume", sessionId, "afterwards");
    assert.equal((await scratch.request("afterwards")).model, SONNET);
  });

  await t.step("/clear with a name starts a new session, and names the old one", async () => {
    await using dock = await Dock.start(scratch);
    const session = await (await dock.connect()).session(sessionId);
    await session.turn("/clear door work");
    await until(() => session.client.state.tabs.every(({ id }) => id !== sessionId));
    assert.equal((await session.client.session(sessionId)).view.info.title, "door work");
  });
});

Deno.test("an API that answers under dated names and counts late changes no model or figure", async () => {
  using scratch = new Scratch((request) => (
    { text: "OK", ...obey(request), model: `${request.model}-20261001`, inputTokens: 4000, countsLate: true }
  ));
  const id = await inTerminal(scratch, ["--model", "sonnet", "first"]);
  await using dock = await Dock.start(scratch);
  const session = await (await dock.connect()).session(id);
  assert.equal(session.view.info.modelId, SONNET);
  await session.turn(calling(agent("copy", { subagent_type: "fork" })));
  await session.idle();
  assert.deepEqual([...new Set(scratch.api.requests.map(({ model }) => model))], [SONNET]);
  assert.deepEqual(session.view.delegations.map(({ modelId, warning }) => [modelId, warning]), [[SONNET, undefined]]);

  const fresh = await session.client.session();
  await fresh.turn("second");
  assert.equal(fresh.view.info.context.tokens, 4000);
});

Deno.test("a session stays on its model when its alias comes to name another, until that is chosen again", async () => {
  using scratch = new Scratch();
  const { last } = await runCommand(scratch, ["run", "--json", "--model", "sonnet", "first"]);
  userSettings(scratch, { env: { ANTHROPIC_DEFAULT_SONNET_MODEL: "claude-sonnet-4-6" } });
  await runCommand(scratch, ["run", "--resume", last.sessionId, "second"]);
  await runCommand(scratch, ["run", "--resume", last.sessionId, "--model", "sonnet", "third"]);
  assert.deepEqual(scratch.api.requests.map(({ model }) => model), [SONNET, SONNET, "claude-sonnet-4-6"]);
});
