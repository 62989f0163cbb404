import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { agent, calling, obey, ranOn, subagentRequest, writeAgent } from "../support/claude_scripts.ts";
import { Dock, runCommand } from "../support/dock.ts";
import { ROOT, Scratch } from "../support/scratch.ts";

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
  const head = [...headings, ...HEADINGS];
  const rows = [head, head.map(() => "---"), ...cases.map(({ labels, records }) => [...labels, ...records.map(cell)])];
  return rows.map((row) => `| ${row.join(" | ")} |`).join("\n");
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
  const live = session.view.delegations;
  await dock.stop();

  await t.step("after a restart", async () => {
    await using again = await Dock.start(scratch);
    assert.deepEqual((await (await again.connect()).session(session.id)).view.delegations, live);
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
        ) => [id, [type, status, modelId, thinkingLevel, usage]]),
      );
    assert.deepEqual(facts(last.delegations), facts(live));
  });

  await t.step("the docs publish this table", () => {
    const path = join(ROOT, "docs/truth-table.md");
    const tables = [
      tableOf(["Subagent model", "Row", "Orchestrator asks for"], MODEL_CASES),
      tableOf(["Parent", "Settings"], LEVEL_CASES),
    ];
    const TABLE = /(?:^\|.*\n)+/gm;
    if (Deno.env.get("UPDATE_DOCS")) {
      const next = tables.values();
      writeFileSync(path, readFileSync(path, "utf8").replace(TABLE, () => `${next.next().value}\n`));
    }
    const plain = (table) => table.trim().replace(/-{3,}/g, "---").replace(/ +/g, " ");
    assert.deepEqual(readFileSync(path, "utf8").match(TABLE).map(plain), tables);
  });
});
