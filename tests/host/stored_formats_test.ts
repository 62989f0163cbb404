import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { parse } from "jsonc-parser";
import { writeDemoProject } from "../../host/demo/unity_project.ts";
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
