import assert from "node:assert/strict";
import { spawnOptions } from "../../host/harnesses/claude/spawn_options.ts";
import { chooseSubagent } from "../../host/harnesses/claude/subagent_choice.ts";
import { canForce, liveSubagentEnv } from "../../host/harnesses/claude/subagent_env.ts";
import { DEFAULT_SETTINGS } from "../../host/rules/default_settings.ts";
import { clampLevel } from "../../host/rules/models.ts";
import { classifyChange } from "../../host/sessions/settings_change.ts";

const VAR = "CLAUDE_CODE_SUBAGENT_MODEL";
const FORCE = "CLAUDE_CODE_SUBAGENT_MODEL_FORCE";
const models = [{ id: "default", displayName: "Default", resolvedId: "claude-opus-9", levels: [] }];

const spawn = (settings = {}, rest = {}) =>
  spawnOptions({
    role: "session",
    choice: { model: "sonnet" },
    rights: { denyRules: [] },
    instructions: [],
    subagents: { settings: () => ({ ...DEFAULT_SETTINGS, ...settings }) },
    ...rest,
  }, "id");

Deno.test("a fresh spawn names its model, and a resume names none", () => {
  assert.deepEqual([spawn().sessionId, spawn().extraArgs], ["id", { "model=sonnet": null }]);
  assert.deepEqual(spawn({}, { choice: { model: "" } }).extraArgs, {});
  const resumed = spawn({ model: "opus" }, { resume: {} });
  assert.deepEqual([resumed.resume, resumed.extraArgs, resumed.sessionId], ["id", {}, undefined]);
});

Deno.test("a set subagent model goes into the environment and the flag settings, and is forced only later", () => {
  const { env, settings } = spawn({ subagentModel: "haiku" });
  assert.partialDeepStrictEqual(env, { [VAR]: "haiku", [FORCE]: "" });
  assert.deepEqual(settings.env, { [VAR]: "haiku", [FORCE]: "" });
  const live = liveSubagentEnv({ ...DEFAULT_SETTINGS, subagentModel: "default" }, models, {});
  assert.deepEqual(live, { [VAR]: "claude-opus-9", [FORCE]: "1" });
});

Deno.test("an empty subagent model leaves the variable as inherited", () => {
  assert.ok(!(VAR in spawn().env) && !(VAR in spawn().settings.env));
  assert.deepEqual(liveSubagentEnv(DEFAULT_SETTINGS, models, { [VAR]: "mine" }), { [VAR]: "mine", [FORCE]: "" });
});

Deno.test("each settings change has its class", () => {
  const classOf = (patch) => [...classifyChange(DEFAULT_SETTINGS, { ...DEFAULT_SETTINGS, ...patch })];
  assert.deepEqual(classOf({}), []);
  assert.deepEqual(classOf({ agentModelOverrides: [] }), []);
  assert.deepEqual(classOf({ model: "opus" }), ["newSessions"]);
  for (
    const patch of [{ subagentModel: "x" }, { forceSubagentModel: false }, {
      agentModelOverrides: [{ name: "a", model: "b" }],
    }]
  ) {
    assert.deepEqual(classOf(patch), ["live"]);
  }
  assert.deepEqual(classOf({ claudePath: "/x", preferCheapSubagents: true }), ["reconnect"]);
  assert.deepEqual(classOf({ model: "opus", subagentModel: "x" }), ["newSessions", "live"]);
});

Deno.test("a level is clamped to the nearest one below, else the lowest, else off", () => {
  assert.equal(clampLevel("xhigh", ["low", "high", "max"]), "high");
  assert.equal(clampLevel("max", ["max", "low"]), "max");
  assert.equal(clampLevel("minimal", ["high", "medium"]), "medium");
  assert.equal(clampLevel("high", []), "off");
});

Deno.test("forcing needs a CLI that knows how", () => {
  assert.deepEqual(["2.1.99", "2.1.256", "2.1.257", "2.10.0", "3.0.0"].map(canForce), [false, false, true, true, true]);
});

const choose = (settings, rest = {}) =>
  chooseSubagent({
    settings: { ...DEFAULT_SETTINGS, ...settings },
    models,
    type: "Explore",
    definition: { model: "inherit", custom: false },
    request: {},
    parent: { modelId: "claude-opus-9" },
    usersEnv: {},
    hooked: true,
    ...rest,
  });

Deno.test("the hook is never handed a model that it rejects", () => {
  for (const model of ["claude-haiku-4-5", "opus[1m]", "inherit"]) {
    for (
      const settings of [{ agentModelOverrides: [{ name: "Explore", model }] }, {
        subagentModel: model,
        forceSubagentModel: false,
      }]
    ) {
      const { rewrite, source, warning } = choose(settings);
      assert.deepEqual([rewrite, source, warning], [{}, "parent", { code: "hookRejectsModel", args: [model] }]);
    }
  }
});

Deno.test("a row is matched and delivered whatever its letter case", () => {
  assert.deepEqual(choose({ agentModelOverrides: [{ name: "explore", model: "Haiku" }] }).rewrite, { model: "haiku" });
});

Deno.test("the candidates come in order of precedence, with one winner", () => {
  const { candidates } = choose({ subagentModel: "haiku", forceSubagentModel: false }, {
    request: { model: "sonnet" },
  });
  assert.deepEqual(candidates.map(({ source, model, won }) => [source, model, won]), [
    ["force", undefined, false],
    ["row", undefined, false],
    ["request", "sonnet", true],
    ["agentFile", undefined, false],
    ["subagentModel", "haiku", false],
    ["parent", "claude-opus-9", false],
  ]);
});
