import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { readLabel } from "../../host/harnesses/claude/transcript/session_label.ts";
import { subagentTranscript } from "../../host/harnesses/claude/transcript/store_paths.ts";
import { readDelegations, readSubagentItems } from "../../host/harnesses/claude/transcript/stored_delegations.ts";
import { readPage } from "../support/claude_store.ts";
import { write } from "../support/scratch.ts";
import { temporaryFolder, Transcript } from "../support/transcript.ts";

const SIDE = { isSidechain: true };
const text = (text: string) => [{ type: "text", text }];
const outcomes = async (path: string) =>
  (await readDelegations(path)).map(({ name, status, result }) => [name, status, result]);

function saveAs(version: string, transcript: Transcript, home: string) {
  for (const row of transcript.rows) row.version = version;
  return transcript.save(home);
}

Deno.test("a subagent whose last row has no stop reason ended as its caller was told", async () => {
  for (const version of ["2.0.28", "2.1.39"]) {
    using home = temporaryFolder();
    const parent = new Transcript();
    parent.prompt("go");
    const [front, back] = parent.reply(["front", "back"].map((description) => parent.call("Task", { description })));
    parent.result(front, "Found", { status: "completed", agentId: "a1", content: text("Found") });
    parent.result(back, "Launched", { status: "async_launched", agentId: "a2" });
    parent.prompt(
      "<task-notification><task-id>a2</task-id><status>completed</status><summary>Done</summary><result>Late</result></task-notification>",
    );
    const path = saveAs(version, parent, home.path);
    for (const id of ["a1", "a2"]) {
      const agent = new Transcript();
      agent.prompt("task", SIDE);
      agent.say("Found", SIDE).message.stop_reason = null;
      const file = version === "2.0.28" ? join(dirname(path), `agent-${id}.jsonl`) : subagentTranscript(path, id);
      write(file, agent.lines.join(""));
    }
    assert.deepEqual(await outcomes(path), [["front", "completed", "Found"], ["back", "completed", "Late"]]);
    assert.deepEqual((await readSubagentItems(path, "a1"))!.map(({ text }) => text), ["Found"]);
  }
});

Deno.test("subagents that 1.x kept inside the session's file get records, and stay out of its conversation", async () => {
  using home = temporaryFolder();
  const session = new Transcript();
  session.prompt("go");
  const launch = (description: string, prompt: string) => session.call("Task", { description, prompt });
  const [refused, one, two] = session.reply([launch("refused", "A"), launch("one", "A"), launch("two", "B")]);
  session.result(refused, "Bad input").message.content[0].is_error = true;
  const [b, a] = ["B", "A"].map((task) => session.prompt(task, { ...SIDE, parentUuid: null }));
  session.say("Half of B", { ...SIDE, parentUuid: b.uuid }).message.stop_reason = null;
  session.say("All of A", { ...SIDE, parentUuid: a.uuid }, "claude-haiku-4-5").message.stop_reason = null;
  session.result(one, "All of A", { content: text("All of A"), totalDurationMs: 1 }).parentUuid = two.uuid;
  const path = saveAs("1.0.98", session, home.path);

  assert.deepEqual(await outcomes(path), [["one", "completed", "All of A"], ["two", "interrupted", undefined]]);
  const [{ agentId, modelId }] = await readDelegations(path);
  assert.equal(modelId, "claude-haiku-4-5");
  assert.deepEqual((await readSubagentItems(path, agentId!))!.map(({ text }) => text), ["All of A"]);
  assert.deepEqual((await readPage(path)).items.map(({ kind }) => kind), ["prompt", "tool", "tool", "tool"]);
});

Deno.test("a teammate's message is shown as the teammate's, and is no title", async () => {
  using home = temporaryFolder();
  const session = new Transcript();
  const from = (name: string, body: string) =>
    `<teammate-message teammate_id="${name}" summary="a > b">\n${body}\n</teammate-message>`;
  session.prompt(`${from("lead", "Check it")}\n\n${from("qa", "Me too")}`);
  session.prompt(`Another Claude session sent a message:\n${from("lead", "Again")}`);
  session.prompt(`What does ${from("x", "y")} mean?`);
  const path = session.save(home.path);
  assert.deepEqual((await readPage(path)).items.map(({ kind, problem }) => problem?.args ?? kind), [
    ["lead, qa", "Check it\n\nMe too"],
    ["lead", "Again"],
    "prompt",
  ]);
  assert.match(readLabel(path).title, /^What does/);
});
