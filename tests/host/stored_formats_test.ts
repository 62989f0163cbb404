import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { parse } from "jsonc-parser";
import { writeDemoProject } from "../../host/demo/unity_project.ts";
import { describeProblem } from "../../host/protocol/problem.ts";
import { en } from "../../l10n/en.ts";
import { agent, ask, calling, HAIKU, obey, SONNET } from "../support/claude_scripts.ts";
import { Dock, runCommand } from "../support/dock.ts";
import { ROOT, Scratch, until, write } from "../support/scratch.ts";
import { Transcript } from "../support/transcript.ts";

const fixture = (name) => readFileSync(join(ROOT, "tests/fixtures/v1", name), "utf8");

Deno.test("a data folder of format 1 opens whole", async () => {
  const id = "98898cbf-7421-4575-872a-541852c1e924";
  using scratch = new Scratch();
  writeDemoProject(scratch.project);
  write(join(scratch.project, ".mcp.json"), { mcpServers: { trusted: { command: "true" } } });
  new Transcript(scratch.project, id).turn("Hello", "Hi").save(scratch.home);
  scratch.settings(fixture("settings.json"));
  {
    using database = new DatabaseSync(join(scratch.dataDir, "agent-dock.db"));
    database.exec(fixture("agent-dock.sql").replaceAll("{project}", scratch.project));
  }

  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  const { settings, catalog, tabs, lastSeenSessionId } = client.messages[0].state;
  const { version: _version, ...values } = parse(fixture("settings.json"));
  assert.partialDeepStrictEqual(settings.values, values);
  assert.deepEqual([catalog.models.map(({ id }) => id), tabs[0].id, lastSeenSessionId], [["sonnet", "haiku"], id, id]);

  const session = await client.session(id);
  assert.partialDeepStrictEqual(session.view, {
    info: {
      model: "sonnet[1m]",
      permissionMode: "acceptEdits",
      spend: { [SONNET]: { inputTokens: 7200 } },
      runConfig: { harness: "claude", modelId: "haiku", mode: "local" },
    },
    draft: { text: "下書き", attachments: [{ kind: "text", label: "note", text: "kept" }] },
    delegations: [
      { name: "look", status: "completed", modelId: HAIKU, source: "force" },
      { name: "review", status: "completed", modelId: HAIKU, thinkingLevel: "high", source: "runConfig" },
    ],
  });
  const childItems = await session.call("delegation.transcript", { delegationId: session.view.delegations[1].id });
  assert.equal(childItems.at(-1).text, "OK");
  assert.deepEqual((await client.call("history.list", { archived: true })).entries.map(({ id }) => id), [id]);
  assert.equal(await client.call("editor.layout", {}), '{"kept":true}');
  assert.equal((await until(() => client.state.editor?.unity)).customLogPath, "Logs/Other.log");
  // No card comes first: the folder is still trusted.
  assert.equal(await ask(scratch, session), `${SONNET}/high`);
});

Deno.test("a data folder of format 1 that was in use opens whole: a rewind, a cut-off turn and a failed child", async () => {
  const [rewound, cutOff, unstarted] = [
    "a956d4ce-9d5f-4287-9dfd-d128d1988caa",
    "5aafd58c-f191-4a6e-90bc-8330499d2320",
    "be32364e-9068-4cf7-b5d2-d1a3e63cf879",
  ];
  using scratch = new Scratch();
  const inUse = (name) => fixture(`in_use/${name}`).replaceAll("{project}", scratch.project);
  for (const id of [rewound, cutOff]) new Transcript(scratch.project, id).save(scratch.home, inUse(`${id}.jsonl`));
  scratch.settings({});
  {
    using database = new DatabaseSync(join(scratch.dataDir, "agent-dock.db"));
    database.exec(inUse("agent-dock.sql"));
  }
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  assert.deepEqual(client.state.tabs.map(({ id }) => id), [rewound, cutOff, unstarted]);

  const first = await client.session(rewound);
  assert.deepEqual([first.view.items.map(({ text }) => text), first.view.draft.text], [["kept", "OK"], "regretted"]);
  assert.equal(await ask(scratch, first), `${SONNET}/high`);
  assert.match(JSON.stringify(scratch.api.requests.at(-1).body.messages), /^(?![^]*regretted)[^]*kept/);

  const { view } = await client.session(cutOff);
  assert.deepEqual([
    view.items.findLast(({ kind }) => kind === "prompt").text,
    view.draft.text,
    view.info.runConfig.modelId,
  ], [
    "hangs",
    "queued",
    "haiku",
  ]);
  assert.equal(
    describeProblem(en, view.delegations[0].failure),
    "Claude Code could not finish: API Error: 400 Scripted 400",
  );

  assert.partialDeepStrictEqual((await client.session(unstarted)).view, {
    info: { harness: "claude", model: "opus[1m]", isNew: true },
    draft: { text: "not sent yet" },
  });
  assert.equal(client.state.problem, undefined);
});

Deno.test("with its database damaged, a session's model, level and subagents are rebuilt", async () => {
  using scratch = new Scratch(obey);
  write(join(scratch.project, ".claude/settings.json"), { effortLevel: "high" });
  const { last } = await runCommand(scratch, [
    "run",
    "--json",
    "--model",
    "sonnet",
    calling(agent("look", { model: "haiku" })),
  ]);
  write(join(scratch.project, ".claude/settings.json"), {});
  const path = join(scratch.dataDir, "agent-dock.db");
  const damaged = readFileSync(path).fill(0xff, 4096);
  write(path, damaged);

  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  assert.equal(client.state.problem.code, "databaseSetAside");
  assert.deepEqual(readFileSync(client.state.problem.args[0]), damaged);
  const session = await client.session(last.sessionId);
  assert.equal(session.view.delegations[0].modelId, HAIKU);
  assert.equal(await ask(scratch, session), `${SONNET}/high`);
});
