import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import {
  agent,
  calling,
  FABLE,
  HAIKU,
  obey,
  OPUS,
  ranOn,
  SONNET,
  subagentRequest,
  userSettings,
} from "../support/claude_scripts.ts";
import { runCommand } from "../support/dock.ts";
import { Scratch, write } from "../support/scratch.ts";

/** Asserts that `explain`, the API and the record all give what is expected of each type. */
async function assertAgreement(scratch, expected, afterExplain = () => {}) {
  const types = Object.keys(expected);
  const byType = (valueOf) => Object.fromEntries(types.map((type) => [type, valueOf(type)]));
  const stated = (rows) =>
    byType((name) => rows.filter(({ type }) => type === name).map((row) => `${row.modelId}/${row.thinkingLevel}`)[0]);

  assert.deepEqual(stated((await runCommand(scratch, ["explain", "--json"])).last.rows), expected);
  await afterExplain();
  const prompt = calling(...types.map((type) => agent(type, { subagent_type: type })));
  const { last } = await runCommand(scratch, ["run", "--json", prompt]);
  assert.deepEqual(byType((type) => ranOn(subagentRequest(scratch, type))), expected);
  assert.deepEqual(stated(last.delegations), expected);
}

Deno.test("the preview follows agent files as people save, link and install them", async () => {
  using scratch = new Scratch(obey);
  scratch.settings({ model: "sonnet", subagentModel: "fable", forceSubagentModel: false });
  const file = (fields) => `---\ndescription: For tests\n${fields}\n---\nHelp.\n`;
  write(
    join(scratch.project, ".claude/agents/saved.md"),
    '\uFEFF---\r\nname: saved\r\ndescription: Use it: often\r\nmodel: "Haiku" # cheap\r\neffort: HIGH\r\n---\r\nHelp.',
  );
  write(join(scratch.root, "dotfiles/linked.md"), file("name: linked\nmodel: inherit\neffort: low"));
  mkdirSync(join(scratch.home, ".claude/agents"), { recursive: true });
  symlinkSync(join(scratch.root, "dotfiles"), join(scratch.home, ".claude/agents/shared"));

  const market = join(scratch.root, "market");
  const plugins = [{ name: "kit", source: "./kit" }];
  write(join(market, ".claude-plugin/marketplace.json"), { name: "market", owner: { name: "Tests" }, plugins });
  write(join(market, "kit/.claude-plugin/plugin.json"), { name: "kit", version: "1.0.0" });
  write(join(market, "kit/agents/a.md"), file("name: reviewer\nmodel: haiku\neffort: max"));
  write(join(market, "kit/agents/deep/unnamed.md"), file("effort: low"));
  for (const args of [["marketplace", "add", market], ["install", "kit@market"]]) {
    await promisify(execFile)(join(scratch.bin, "claude"), ["plugin", ...args], {
      cwd: scratch.project,
      env: scratch.env,
    });
  }

  await assertAgreement(scratch, {
    "saved": `${HAIKU}/high`,
    "linked": `${SONNET}/low`,
    "kit:reviewer": `${HAIKU}/max`,
    "kit:deep:unnamed": `${FABLE}/low`,
  });
});

Deno.test("the preview follows an untrusted folder's model settings, and runs none of its code", async () => {
  using scratch = new Scratch(obey);
  const mark = join(scratch.root, "ran");
  write(join(scratch.project, ".claude/settings.json"), {
    model: "fable",
    effortLevel: "high",
    env: { CLAUDE_CODE_SUBAGENT_MODEL: "haiku" },
    apiKeyHelper: `touch ${mark}; echo key`,
    hooks: { SessionStart: [{ hooks: [{ type: "command", command: `touch ${mark}` }] }] },
  });
  write(join(scratch.project, ".claude/settings.local.json"), { model: "sonnet" });
  await assertAgreement(scratch, { "Explore": `${SONNET}/high`, "general-purpose": `${HAIKU}/high` }, async () => {
    const { overrides } = (await runCommand(scratch, ["doctor", "--json"])).last;
    assert.deepEqual(overrides.at(-1), { name: "model", value: "sonnet", source: "localSettings" });
    assert.equal(existsSync(mark), false);
  });
});

Deno.test("the preview follows the levels in the user's Claude Code settings", async () => {
  using scratch = new Scratch(obey);
  userSettings(scratch, {
    model: "claude-sonnet-4-6",
    effortLevel: "low",
    maxEffortLevel: "xhigh",
    modelSettings: { [HAIKU]: { effortLevel: "high" } },
  });
  scratch.settings({
    agentModelOverrides: [{ name: "Explore", model: "opus", thinkingLevel: "max" }, { name: "Plan", model: "haiku" }],
  });
  await assertAgreement(scratch, {
    "Explore": `${OPUS}/xhigh`,
    "general-purpose": "claude-sonnet-4-6/low",
    "Plan": `${HAIKU}/high`,
  });
});

Deno.test("the preview follows the user's own variables", async () => {
  using scratch = new Scratch(obey);
  Object.assign(scratch.env, {
    ANTHROPIC_MODEL: "fable",
    CLAUDE_CODE_SUBAGENT_MODEL_FORCE: "1",
    CLAUDE_CODE_EFFORT_LEVEL: "high",
  });
  scratch.settings({ agentModelOverrides: [{ name: "Plan", model: "haiku", thinkingLevel: "low" }] });
  await assertAgreement(scratch, { Explore: `${OPUS}/high`, Plan: `${FABLE}/high` });
});

Deno.test("the preview gives the parent's model in place of one that the user's settings bar", async () => {
  using scratch = new Scratch(obey);
  userSettings(scratch, { availableModels: ["sonnet", "haiku"] });
  scratch.settings({
    model: "haiku",
    agentModelOverrides: [{ name: "Explore", model: "sonnet" }, { name: "general-purpose", model: "opus" }],
  });
  await assertAgreement(scratch, { "Explore": `${SONNET}/medium`, "general-purpose": `${HAIKU}/medium` });
});
