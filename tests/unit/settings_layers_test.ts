import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { covers } from "../../host/rules/barred_models.ts";
import { defaultModel } from "../../host/rules/default_settings.ts";
import { refusedWith } from "../support/claude_scripts.ts";
import { FakeWorld } from "../support/fake_agent.ts";
import { until, write } from "../support/scratch.ts";

const client = { send() {}, closed: new AbortController().signal };
const inProject = (world: FakeWorld, name: string) => join(world.root, "project/.agent-dock", name);
const notices = (world: FakeWorld) => world.host.state.projectNotices!.map(({ code, args }) => [code, args[0]]);

Deno.test("the project's file beats the user's, the user's own for it beats both, and each is written alone", async () => {
  const rows = [{ name: "Explore", model: "haiku" }, { name: "Plan", model: "haiku" }];
  await using world = new FakeWorld({
    model: "opus",
    harnessModels: { one: "a", two: "b" },
    agentModelOverrides: rows,
  });
  const { host } = world;
  const usersFile = readFileSync(host.settings.path, "utf8");
  const shared = {
    harnessModels: { claude: "sonnet", one: "c" },
    agentModelOverrides: [{ name: "plan", model: "opus" }],
  };
  host.call("settings.update", { ...shared, fanOutLimit: 2, layer: "project" }, client);
  host.call("settings.update", { fanOutLimit: 3, layer: "personal" }, client);

  const { values } = host.state.settings;
  assert.deepEqual(["claude", "one", "two"].map((id) => defaultModel(values, id)), ["sonnet", "c", "b"]);
  assert.deepEqual(values.agentModelOverrides, [{ name: "plan", model: "opus" }, rows[0]]);
  assert.equal(values.fanOutLimit, 3);
  assert.equal(readFileSync(host.settings.path, "utf8"), usersFile);
  assert.equal(JSON.parse(readFileSync(inProject(world, "settings.json"), "utf8")).fanOutLimit, 2);
  assert.ok(!existsSync(inProject(world, "settings.json.lock")));
  assert.deepEqual(notices(world), [], "one's own edit is no news");

  host.call("settings.update", { layer: "personal", unset: ["fanOutLimit"] }, client);
  host.call("settings.update", { fanOutLimit: 9 }, client);
  assert.deepEqual([host.settings.values.fanOutLimit, host.settings.state.layers.user.values.fanOutLimit], [2, 9]);
  assert.throws(
    () => host.call("settings.update", { claudePath: "/x", layer: "project" }, client),
    refusedWith("notAProjectSetting"),
  );
});

Deno.test("a cloned project's file names no program, is announced once, and stops prompts while broken", async () => {
  await using world = new FakeWorld();
  const path = inProject(world, "settings.json");
  const stray = { claudePath: "./run", acpAgents: 1, budgets: { dayUsd: 999 } };
  write(path, { $schema: "x", harnessModels: { one: "large" }, fanOutLimit: 8, ...stray });
  await world.restart();
  const { claudePath, acpAgents, budgets } = world.host.settings.values;
  assert.deepEqual([claudePath, acpAgents, budgets], ["", [], {}]);
  assert.deepEqual(notices(world), [
    ["projectSettingsApply", "harnessModels.one: large"],
    ["settingsIgnored", "claudePath, acpAgents, budgets"],
  ]);
  const tab = await world.session();
  await tab.turn("first");
  assert.equal(world.agent.selection.modelId, "large");

  world.host.call("settings.acknowledge", {}, client);
  await world.restart();
  assert.deepEqual(notices(world), []);
  write(path, { subagentModel: "opus", ...stray });
  await until(() => notices(world).length > 0);
  assert.deepEqual(notices(world), [["projectSettingsApply", "subagentModel: opus"]]);

  write(path, '{\n"fanOutLimit": -1}');
  const again = await world.session(tab.id);
  await again.send("second");
  await again.idle();
  assert.deepEqual(again.info().problem, { code: "settingsValue", args: [path, 2, "fanOutLimit", "≥ 0"] });
});

Deno.test("an alias covers its family, and an id all its spellings but no other version", () => {
  const cases = {
    "fable": [["Fable", "fable[1m]", "claude-fable-5-2", "us.anthropic.claude-fable-5-2-v1:0"], [
      "claude-opus-5-6",
      "affable",
    ]],
    "Claude-Opus-4-8 ": [
      [
        "claude-opus-4-8[1m]",
        "claude-opus-4-8-20260101",
        "claude-opus-4-8@20260101",
        "anthropic/claude-opus-4.8",
        "claude-opus-4-8-fast",
      ],
      ["claude-opus-4-80", "claude-opus-5-6", "opus"],
    ],
    "claude-opus-5": [["claude-opus-5-6"], ["claude-opus-4-5"]],
    "gpt-6.3-astra": [["GPT-6.3-Astra", "openai/gpt-6.3-astra-2026-11-01"], ["gpt-6.3-astra-mini", "gpt-6.2-sol"]],
    "gpt-5": [["gpt-5"], ["gpt-5.5"]],
    "gemini-3.1-pro": [["models/gemini-3.1-pro-preview", "gemini-3.1-pro-preview-customtools"], ["gemini-3.1-flash"]],
  };
  for (const [entry, [covered, others]] of Object.entries(cases)) {
    assert.deepEqual([...covered, ...others].filter((model) => covers(entry, model)), covered, entry);
  }
});

Deno.test("a barred model is marked, refused as a choice, and stops a session that is on it", async () => {
  await using world = new FakeWorld();
  const tab = await world.session();
  await tab.call("session.setModel", { model: "large" });
  await tab.turn("first");
  const path = inProject(world, "policy.json");
  write(path, { deniedModels: ["LARGE"], reason: "Too dear" });
  await tab.send("second");
  await tab.idle();
  assert.deepEqual(tab.info().problem, { code: "barredByProject", args: ["large", path, "Too dear"] });
  assert.equal(tab.session.view.draft.text, "second");
  assert.deepEqual(world.host.state.harnesses!.catalogs.one!.models.map(({ barred }) => !!barred), [false, true]);
  await assert.rejects(tab.send("/model large"), refusedWith("barredByProject"));
  await tab.call("session.setModel", { model: "small" });
  await tab.turn("third");
  assert.deepEqual(world.agents.flatMap(({ messages }) => messages.map(({ text }) => text)), ["first", "third"]);

  write(path, '{"deniedModels": [],\n"budgets": {"dayUsd": -1}}');
  await tab.send("fourth");
  await tab.idle();
  assert.deepEqual(tab.info().problem, { code: "policyInvalid", args: [path, 2, "budgets.dayUsd", "≥ 0"] });
  assert.equal(world.host.policy.state.deniedModels.length, 1, "a broken file lifts nothing");
});
