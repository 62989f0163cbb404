import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";
import { clampLevel } from "../../host/rules/models.ts";
import { FOREVER, HarnessRig, PLACES } from "../support/harness_rig.ts";
import { CLI_IDS, harnessNamed } from "../support/harnesses.ts";
import { noProcessLeft, processesOf } from "../support/processes.ts";
import { until, write } from "../support/scratch.ts";

/** What each machine's user has configured, and what is chosen in its place. All differ from the CLIs' defaults. */
const CONFIGURED = {
  local: { claude: "claude-sonnet-4-6", codex: "gpt-5.5", gemini: "gemini-2.5-pro" },
  remote: { claude: "claude-sonnet-5-6", codex: "gpt-6-luna", gemini: "gemini-3.5-flash-lite" },
};
const CHOSEN = { claude: "claude-haiku-5-5", codex: "gpt-6-sol", gemini: "gemini-3-flash-preview" };
const CONFIG_FILES = [".claude/settings.json", ".codex/config.toml", ".gemini/settings.json"];

async function configuredRig() {
  const rig = await HarnessRig.start();
  for (const where of PLACES) {
    const { claude, ...others } = CONFIGURED[where];
    rig.homes.configure(rig.home(where), others);
    write(join(rig.home(where), ".claude/settings.json"), { model: "fable", env: { ANTHROPIC_MODEL: claude } });
  }
  return rig;
}

function assertRanOn(run: Awaited<ReturnType<HarnessRig["run"]>>, model: string) {
  assert.deepEqual([run.outcome, run.failure, run.text], ["completed", undefined, "Done"]);
  assert.deepEqual([...new Set(run.requests().map((request) => request.model))], [model]);
  assert.equal(run.selection.modelId, model);
  assert.equal(run.selection.thinkingLevel, run.requests()[0]!.effort ?? "omit");
}

Deno.test("each harness, here and over SSH, runs on the chosen model or the user's own", async (t) => {
  await using rig = await configuredRig();
  const configs = () =>
    PLACES.flatMap((where) => CONFIG_FILES.map((file) => readFileSync(join(rig.home(where), file))));
  const before = configs();

  for (const id of CLI_IDS) {
    for (const where of PLACES) {
      await t.step(`${id}, ${where}: Default model and a chosen one, side by side`, async () => {
        const [unchosen, chosen] = await Promise.all([
          rig.run(id, where),
          rig.run(id, where, { model: CHOSEN[id], chooseLevel: () => "high" }),
        ]);
        assertRanOn(unchosen, CONFIGURED[where][id]);
        assertRanOn(chosen, CHOSEN[id]);
        assert.equal(chosen.selection.thinkingLevel, id === "gemini" ? "omit" : "high");
        assert.equal(chosen.usage?.inputTokens, 1200);
        const [request] = chosen.requests();
        if ("apiKey" in request!) assert.equal(request.apiKey, where === "remote" ? "remote-key" : "scripted-key");
      });
    }
  }

  await t.step("a Built-in child gets its model, and its level is clamped to that model", async () => {
    const run = await rig.run("claude", "local", { model: "opus", builtin: {}, chooseLevel: () => "max" });
    assertRanOn(run, "claude-opus-5-6");
    assert.equal(run.selection.thinkingLevel, "max");
    const older = await rig.run("claude", "local", { model: "claude-opus-4-5", chooseLevel: () => "max" });
    assertRanOn(older, "claude-opus-4-5");
    assert.equal(older.selection.thinkingLevel, "high");
  });

  await t.step("Claude Code takes each entry of its catalog", async () => {
    for (const { id, resolvedId } of (await harnessNamed("claude").catalog(rig.place("remote"))).models) {
      assertRanOn(await rig.run("claude", "remote", { model: id }), resolvedId!);
    }
  });

  await t.step("a Built-in child's subagents are steered like the session's", async () => {
    const tool = { name: "Agent", input: { description: "Look", prompt: "Look around", subagent_type: "claude" } };
    const builtin = { subagentModel: "haiku" };
    const run = await rig.run("claude", "local", { model: "opus", builtin, replies: [{ tool }] });
    assertRanOn(run, "claude-opus-5-6");
    assert.equal((await rig.scratch.request("Look around")).model, "claude-haiku-5-5");
    assert.deepEqual(run.items.map(({ kind }) => kind), ["prompt", "tool", "text"]);
  });

  await t.step("Codex's `default` sets aside the user's model, and is never sent as a name", async () => {
    const [entry] = (await harnessNamed("codex").catalog(rig.place("remote"))).models;
    assert.equal(entry!.id, "default");
    for (const where of PLACES) assertRanOn(await rig.run("codex", where, { model: "default" }), entry!.resolvedId!);
  });

  await t.step("Codex's level is chosen for the model that will run, from levels on our scale", async () => {
    const run = await rig.run("codex", "local", { chooseLevel: (model) => clampLevel("max", model!.levels) });
    assertRanOn(run, "gpt-5.5");
    assert.equal(run.selection.thinkingLevel, "xhigh");
  });

  await t.step("remote Codex reads its model from a per-run config.toml, beside the user's sign-in", async () => {
    write(join(rig.sshd.home, ".codex/auth.json"), { OPENAI_API_KEY: "stored-key" });
    const run = rig.launch("codex", "remote", { model: CHOSEN.codex, replies: [{ hold: FOREVER }] });
    await until(() => run.requests().length);
    const runs = join(rig.sshd.home, ".cache/agent-dock");
    const home = join(runs, readdirSync(runs)[0]!, "codex");
    assert.equal(parse(readFileSync(join(home, "config.toml"), "utf8")).model, CHOSEN.codex);
    assert.ok(existsSync(join(home, "auth.json")));
    const commands = PLACES.flatMap((where) => processesOf(rig.home(where))).map(({ command }) => command).join("\n");
    assert.match(commands, /app-server/);
    assert.doesNotMatch(commands, /-key|gpt-6-sol|--task/);
    run.stop();
    await run.report;
    assert.deepEqual(readdirSync(runs), []);
    assert.ok(existsSync(join(rig.sshd.home, ".codex/auth.json")));
  });

  await t.step("under Gemini's `auto` the model is absent until it reports one", async () => {
    const release = Promise.withResolvers<void>();
    const replies = [{ hold: release.promise, tool: { name: "list_directory", input: { dir_path: "." } } }];
    const run = rig.launch("gemini", "local", { model: "auto", replies });
    const { model } = await until(() => run.requests()[0]);
    assert.deepEqual(run.selection, { modelId: undefined, thinkingLevel: "omit" });
    release.resolve();
    assertRanOn({ ...await run.report, ...run }, model);
  });

  await t.step("a model id with a dash in front, quotes and shell syntax stays a value", async () => {
    const model = `--help'"$(touch pwned)`;
    for (const [id, builtin] of [["claude"], ["claude", {}], ["codex"]] as const) {
      for (const where of PLACES) assertRanOn(await rig.run(id, where, { model, builtin }), model);
    }
    assert.deepEqual(PLACES.flatMap((where) => readdirSync(rig.folder(where))), []);
  });

  await t.step("the users' config files are as they were, and no process is left", async () => {
    assert.deepEqual(configs(), before);
    for (const where of PLACES) await noProcessLeft(rig.home(where));
  });
});
