import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { agent, calling, obey, ranOn, subagentRequest, writeAgent } from "../support/claude_scripts.ts";
import { CodexRig, spawnAgent } from "../support/codex_rig.ts";
import { Dock, runCommand } from "../support/dock.ts";
import { HarnessHomes } from "../support/harness_homes.ts";
import { DeadEnd, openCode } from "../support/opencode.ts";
import { ROOT, Scratch, until } from "../support/scratch.ts";

const TYPES = ["general-purpose", "Explore", "Plan", "plain", "pinned"];
const HEADINGS = ["general-purpose", "Explore", "Plan", "Custom agent", "Custom agent, `model: opus`"];
const rowsFor = (row) => TYPES.map((name) => ({ name, ...row }));
const SUBAGENT_MODELS = {
  "none": {},
  "haiku, fallback": { subagentModel: "haiku", forceSubagentModel: false },
  "haiku, forced": { subagentModel: "haiku", forceSubagentModel: true },
};

const MODEL_CASES = Object.entries(SUBAGENT_MODELS).flatMap(([label, settings]) =>
  [undefined, "sonnet"].flatMap((row) =>
    [undefined, "fable"].map((model) => ({
      labels: [label, row ?? "none", model ?? "nothing"],
      settings: { ...settings, agentModelOverrides: row ? rowsFor({ model: row }) : [] },
      call: { model },
    }))
  )
);

const LEVEL_CASES = [
  ["opus, high", "nothing set", {}],
  ["opus, max", "haiku, forced", { subagentModel: "haiku" }],
  ["opus, high", "haiku at low, forced", { subagentModel: "haiku", subagentThinkingLevel: "low" }],
  ["opus, low", "haiku at max, fallback", {
    subagentModel: "haiku",
    subagentThinkingLevel: "max",
    forceSubagentModel: false,
  }],
  ["opus, low", "rows: sonnet at xhigh", { agentModelOverrides: rowsFor({ model: "sonnet", thinkingLevel: "xhigh" }) }],
  ["opus, high", "claude-sonnet-4-6 at xhigh, forced", {
    subagentModel: "claude-sonnet-4-6",
    subagentThinkingLevel: "xhigh",
  }],
  ["opus, high", "claude-haiku-4-5 at high, forced", {
    subagentModel: "claude-haiku-4-5",
    subagentThinkingLevel: "high",
  }],
  ["opus, high", "claude-haiku-4-5, fallback", { subagentModel: "claude-haiku-4-5", forceSubagentModel: false }],
  ["claude-sonnet-4-6, xhigh", "rows: sonnet", { agentModelOverrides: rowsFor({ model: "sonnet" }) }],
  ["claude-sonnet-4-6, low", "sonnet, fallback", { subagentModel: "sonnet", forceSubagentModel: false }],
  ["fable, high", "nothing set", {}],
].map(([parent, label, settings]) => ({ labels: [parent, label], parent: parent.split(", "), settings, call: {} }));

const BLANK = { subagentModel: "", subagentThinkingLevel: "", forceSubagentModel: true, agentModelOverrides: [] };
const stated = ({ modelId, thinkingLevel, source }) => `${modelId}/${thinkingLevel} by ${source}`;

function tableOf(headings, cases) {
  const cell = ({ modelId, thinkingLevel, source }) => `${modelId.replace("claude-", "")} ${thinkingLevel} (${source})`;
  return markdown([...headings, ...HEADINGS], cases.map(({ labels, records }) => [...labels, ...records.map(cell)]));
}

/** A cost comes from the ledger, which another data folder does not have. */
const tokensOf = ({ costUsd: _cost, ...tokens }) => tokens;

function markdown(head, rows) {
  return [head, head.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");
}

/** Compares a table with the one under that heading in the docs. */
function assertPublished(heading, table) {
  const path = join(ROOT, "docs/truth-table.md");
  const place = new RegExp(`(^## ${heading}\\n[^|]*)((?:^\\|.*\\n)+)`, "m");
  if (Deno.env.get("UPDATE_DOCS")) {
    writeFileSync(
      path,
      readFileSync(path, "utf8").replace(place, (_, lead) => `${lead}${table}\n`),
    );
  }
  const plain = (text) => text.trim().replace(/-{3,}/g, "---").replace(/ +/g, " ");
  assert.equal(plain(place.exec(readFileSync(path, "utf8"))[2]), table);
}

Deno.test("prediction, record, restored record and API request agree in every cell", async (t) => {
  using scratch = new Scratch(obey);
  writeAgent(scratch, "plain");
  writeAgent(scratch, "pinned", "model: opus");
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  const session = await client.session();

  for (const each of [...MODEL_CASES, ...LEVEL_CASES]) {
    await t.step(each.labels.join(" × "), async () => {
      await client.call("settings.update", { ...BLANK, ...each.settings });
      const [model, level] = each.parent ?? ["opus"];
      await session.call("session.setModel", { model });
      await session.call("session.setLevel", { level });
      const preview = await session.call("catalog.preview", { request: each.call });

      const tasks = TYPES.map((type) => `${each.labels} ${type}`);
      await session.turn(
        calling(...TYPES.map((subagent_type, index) => agent(tasks[index], { subagent_type, ...each.call }))),
      );
      await session.idle();
      each.records = tasks.map((task) => session.view.delegations.find((record) => record.task === task));
      assert.deepEqual(
        each.records.map(stated),
        TYPES.map((name) => stated(preview.find(({ type }) => type === name))),
      );
      for (const { requestedModel } of each.records) assert.equal(requestedModel, each.call.model);
      assert.deepEqual(
        each.records.map(({ modelId, thinkingLevel }) => `${modelId}/${thinkingLevel}`),
        tasks.map((task) => ranOn(subagentRequest(scratch, task))),
      );
    });
  }
  // A subagent's output is counted once its file has been read.
  await until(() => session.view.delegations.every(({ usage }) => usage?.outputTokens > 1));
  const live = session.view.delegations;
  await dock.stop();

  await t.step("after a restart", async () => {
    await using again = await Dock.start(scratch);
    const restored = await (await again.connect()).session(session.id);
    assert.deepEqual(restored.view.delegations, live);
  });

  await t.step("from the transcripts alone", async () => {
    const { last } = await runCommand(Object.assign(Object.create(scratch), { dataDir: join(scratch.root, "other") }), [
      "show",
      "--json",
      session.id,
    ]);
    const facts = (records) =>
      Object.fromEntries(
        records.map((
          { id, type, status, modelId, thinkingLevel, usage },
        ) => [id, [type, status, modelId, thinkingLevel, tokensOf(usage)]]),
      );
    assert.deepEqual(facts(last.delegations), facts(live));
  });

  await t.step("the docs publish this table", () => {
    assertPublished("Models", tableOf(["Subagent model", "Row", "Orchestrator asks for"], MODEL_CASES));
    assertPublished("Levels and older models", tableOf(["Parent", "Settings"], LEVEL_CASES));
  });
});

const CODEX_CASES = [
  ["nothing", "", "", undefined],
  ["gpt-6-sol at high", 'model = "gpt-6-sol"\nmodel_reasoning_effort = "high"', "", undefined],
  ["gpt-6-sol at high", 'model = "gpt-6-sol"\nmodel_reasoning_effort = "high"', "gpt-6.2-sol", "max"],
  ["subagents on gpt-6-sol", 'agents.default_subagent_model = "gpt-6-sol"', "gpt-6.2-sol", "high"],
];
const CODEX_ASKS = {
  heir: {},
  model: { model: "gpt-6-luna" },
  both: { model: "gpt-6-luna", reasoning_effort: "xhigh" },
};

Deno.test("on Codex, session, record, restored record and API request agree in every cell", async () => {
  await using rig = new CodexRig();
  const { config, scratch } = rig;
  rig.replies.Split = Object.entries(CODEX_ASKS).map(([name, ask]) => spawnAgent(name, ask));
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  const rows = [];
  const sessions = [];
  for (const [label, settings, model, level] of CODEX_CASES) {
    writeFileSync(rig.configPath, `${settings}\n${config}`);
    const session = await client.session();
    await session.call("session.setHarness", { harness: "codex" });
    await session.call("session.setModel", { model });
    await session.call("session.setLevel", { level });
    await session.turn("Split");
    await session.idle();
    const { info, delegations } = session.view;
    const sent = [undefined, ...Object.keys(CODEX_ASKS)].map((name) =>
      rig.requests.findLast(({ subagent }) => subagent === name)
    );
    const cells = [info, ...delegations].map(({ modelId, thinkingLevel }) => `${modelId} ${thinkingLevel}`);
    assert.deepEqual(cells, sent.map(({ model, effort }) => `${model} ${effort}`));
    const sourced = delegations.map(({ source }, index) => `${cells[index + 1]} (${source})`);
    rows.push([label, model ? `${model}, ${level}` : "nothing", cells[0], ...sourced]);
    sessions.push({ ...session, threadId: sent[0].body.client_metadata.thread_id });
  }
  await dock.stop();

  const facts = (records) =>
    records.map((record) => [record.id, record.status, stated(record), tokensOf(record.usage)]);
  for (const dataDir of [scratch.dataDir, join(scratch.root, "other")]) {
    await using again = await Dock.start(Object.assign(Object.create(scratch), { dataDir }));
    const restored = await again.connect();
    for (const { id, threadId, view } of sessions) {
      // With none of our records, a session goes by Codex's own id.
      const opened = await restored.session(dataDir === scratch.dataDir ? id : threadId);
      assert.deepEqual(facts(opened.view.delegations), facts(view.delegations));
    }
  }
  const head = [
    "config.toml",
    "Chosen",
    "Session",
    "Subagent",
    "Asked for gpt-6-luna",
    "Asked for gpt-6-luna at xhigh",
  ];
  assertPublished("Codex", markdown(head, rows));
});

/** The harness, its default in Settings, and the session's own model and level. */
const ACP_CASES = [
  ["gemini", "", ""],
  ["gemini", "auto", ""],
  ["gemini", "gemini-3.8-flash", "gemini-3-flash-preview"],
  ["oc", "", ""],
  ["oc", "anthropic/claude-opus-4-8", "", "xhigh"],
  ["oc", "anthropic/claude-opus-4-8", "anthropic/claude-sonnet-4-6", "medium"],
];

Deno.test("on ACP agents, session and API request agree in every cell, over a restart and new defaults", async () => {
  using scratch = new Scratch();
  using homes = new HarnessHomes(scratch);
  using deadEnd = new DeadEnd();
  homes.configure(scratch.home, { gemini: "gemini-2.5-pro" });
  scratch.settings({ acpAgents: [openCode(scratch, deadEnd)] });
  async function runTurn(session) {
    const prompt = crypto.randomUUID();
    await session.turn(prompt);
    // OpenCode also asks for a title, with no tools.
    const { model, effort = "omit" } = [
      ...homes.gemini.requests,
      ...scratch.api.requests.filter(({ tools }) => tools[0]),
    ]
      .find((request) => request.prompt === prompt);
    const { modelId, thinkingLevel } = session.view.info;
    assert.deepEqual([modelId, thinkingLevel], [model, effort]);
    await session.call("session.close");
    return `${model} ${effort}`;
  }

  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  const rows = new Map();
  for (const [harness, preset, model, level] of ACP_CASES) {
    await client.call("settings.update", { harness, harnessModels: { [harness]: preset } });
    const session = await client.session();
    if (model) await session.call("session.setModel", { model });
    if (level) await session.call("session.setLevel", { level });
    const chosen = [model, level].filter(Boolean).join(", ") || "nothing";
    rows.set(session.id, [
      harness === "oc" ? "OpenCode" : "Gemini CLI",
      preset || "none",
      chosen,
      await runTurn(session),
    ]);
  }
  const harnessModels = { gemini: "gemini-3.1-pro-preview", oc: "anthropic/claude-haiku-4-5" };
  await client.call("settings.update", { harnessModels });
  await dock.stop();

  await using again = await Dock.start(scratch);
  const restored = await again.connect();
  for (const [id, row] of rows) assert.equal(await runTurn(await restored.session(id)), row.at(-1));
  assertPublished(
    "Gemini CLI and OpenCode",
    markdown(["Harness", "Default in Settings", "Chosen", "Session"], [...rows.values()]),
  );
});
