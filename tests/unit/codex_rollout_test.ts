import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { codex } from "../../host/harnesses/codex/harness.ts";
import { DEFAULT_SETTINGS } from "../../host/rules/default_settings.ts";
import { write } from "../support/scratch.ts";

const ID = "01a03eb1-6b82-78e3-87e0-2578e88e80cf";
const transcripts = await codex(DEFAULT_SETTINGS)[0]!.transcripts!();

const event = (type: string, more: object = {}) => ["event_msg", { type, ...more }] as const;
const response = (type: string, more: object) => ["response_item", { type, ...more }] as const;
const completed = (item: object) => event("item_completed", { item });

function lines(header: object, rows: (readonly [string, object])[]) {
  return [["session_meta", { id: ID, cwd: "/work/設計", source: "cli", ...header }] as const, ...rows].map(
    ([type, payload], index) => JSON.stringify({ timestamp: new Date(1e12 + index).toISOString(), type, payload }),
  );
}

async function read(text: string) {
  const home = mkdtempSync(join(tmpdir(), "agent-dock-test-"));
  try {
    write(join(home, `sessions/2026/08/26/rollout-2026-08-26T18-30-09-${ID}.jsonl`), text);
    const transcript = transcripts.find({ cwd: "/work/設計", env: { CODEX_HOME: home } }, ID)!;
    const runs = (await Array.fromAsync(transcript.runs())).reverse();
    const rows = runs.flatMap(({ items }) => items).map((item) =>
      item.kind === "tool"
        ? [item.name, Object.values(item.input)[0], item.result?.text, item.result?.isError].join("|")
        : item.kind === "notice"
        ? item.problem.code
        : "text" in item && item.text
    );
    return {
      rows,
      cursors: runs.map(({ before }) => !!before),
      label: transcript.label(),
      ...await transcript.facts(),
    };
  } finally {
    rmSync(home, { recursive: true });
  }
}

const TURN = lines({ history_mode: "paginated" }, [
  event("task_started", { turn_id: "t1" }),
  ["turn_context", { model: "gpt-5.5", effort: "high" }],
  completed({ type: "UserMessage", id: "u1", content: [{ type: "text", text: "直して" }] }),
  completed({ type: "Reasoning", id: "r1", summary_text: [], raw_content: [] }),
  completed({ type: "Hologram", id: "h1" }),
  completed({ type: "AgentMessage", id: "a1", content: [{ type: "Text", text: "Done" }] }),
  response("message", { role: "assistant", content: [{ text: "Done" }] }),
  event("task_complete", { turn_id: "t1" }),
]);

Deno.test("a rollout reads the same with a BOM, CRLF, blank lines or a half-written last line", async () => {
  const clean = await read(`${TURN.join("\n")}\n`);
  assert.deepEqual([clean.rows, clean.cursors], [["直して", "Done"], [false]]);
  assert.deepEqual(clean.label, { title: "直して", updatedAt: 1e12 + 6, modelId: "gpt-5.5" });
  assert.deepEqual(clean.lastAnswer, { promptId: "u1", at: 1e12 + 7, modelId: "gpt-5.5", level: "high" });
  for (const text of [`\uFEFF${TURN.join("\r\n")}`, `\n${TURN.join("\n\n")}\n\n`, `${TURN.join("\n")}\n{"timest`]) {
    assert.deepEqual(await read(text), clean);
  }
});

Deno.test("a damaged row of a rollout is named, and the rest is read", async () => {
  const odd = [
    "\0\0\0",
    JSON.stringify({ type: "event_msg", payload: completed({ type: "UserMessage", content: 1 })[1] }),
  ];
  for (const line of odd) {
    assert.deepEqual((await read(TURN.toSpliced(4, 0, line).join("\n"))).rows, ["直して", "entryDamaged", "Done"]);
  }
});

Deno.test("an earlier Codex's rollout shows its prompts and calls, without the turns that were rewound", async () => {
  const output = JSON.stringify({ output: "no such file", metadata: { exit_code: 1 } });
  const { rows, cursors } = await read(
    lines({}, [
      response("message", { role: "user", content: [{ text: "<environment_context>" }] }),
      event("user_message", {
        message: "# Context from my IDE setup:\n\n## Open tabs:\n\n## My request for Codex:\nOne",
        images: null,
      }),
      response("function_call", { name: "shell", call_id: "c1", arguments: '{"command":["bash","-lc","cat \'a\'"]}' }),
      response("function_call_output", { call_id: "c1", output }),
      response("custom_tool_call", { name: "apply_patch", call_id: "c2", input: "*** Begin Patch" }),
      event("patch_apply_end", { call_id: "c2", changes: { "/a": { type: "add", content: "a" } } }),
      event("user_message", { message: "Rewound" }),
      response("message", { role: "assistant", content: [{ text: "Gone" }] }),
      event("thread_rolled_back", { num_turns: 1 }),
      event("user_message", { message: "Two" }),
      event("agent_message", { message: "Done" }),
      response("message", { role: "assistant", content: [{ text: "Done" }] }),
    ]).join("\n"),
  );
  assert.deepEqual(rows, ["One", "Bash|cat 'a'|no such file|true", "Write|/a||false", "Two", "Done"]);
  assert.deepEqual(cursors, [false, true]);
});
