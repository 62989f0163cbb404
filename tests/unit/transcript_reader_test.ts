import assert from "node:assert/strict";
import { mkdirSync, readFileSync, renameSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { findPrompt } from "../../host/harnesses/claude/transcript/read_page.ts";
import { readFacts } from "../../host/harnesses/claude/transcript/session_facts.ts";
import { readLabel, writeTitle } from "../../host/harnesses/claude/transcript/session_label.ts";
import { subagentTranscript } from "../../host/harnesses/claude/transcript/store_paths.ts";
import { readDelegations } from "../../host/harnesses/claude/transcript/stored_delegations.ts";
import { hostText } from "../../host/harnesses/host_text.ts";
import { MAX_LINE_BYTES } from "../../host/store/line_file.ts";
import { findTranscript, readPage } from "../support/claude_store.ts";
import { write } from "../support/scratch.ts";
import { temporaryFolder, Transcript } from "../support/transcript.ts";

async function shown(transcript: Transcript, content?: string, options = {}) {
  using home = temporaryFolder();
  const path = transcript.save(home.path, content);
  const bytes = readFileSync(path);
  const { items } = await readPage(path, options);
  assert.ok(bytes.equals(readFileSync(path)));
  return items.map((item) => item.kind === "notice" ? item.problem.code : "text" in item ? item.text : item.kind);
}

const twoTurns = () => new Transcript().turn("one", "日本語🙂").turn("two", "2");

Deno.test("readRuns shows the good lines around NUL bytes and before a torn last line", async () => {
  const transcript = twoTurns();
  const [first, second, third] = transcript.lines;
  for (const nuls of ["\0".repeat(5000), `${"\0".repeat(5000)}\n`]) {
    assert.deepEqual(
      await shown(transcript, first + nuls + second + third.slice(0, 60)),
      ["one", "entryDamaged", "日本語🙂", "entryDamaged"],
    );
  }
});

Deno.test("readRuns keeps an entry that was written straight after a torn one", async () => {
  const transcript = twoTurns();
  const content = transcript.lines.with(1, transcript.lines[1].slice(0, 90)).join("");
  assert.deepEqual(await shown(transcript, content), ["one", "entryDamaged", "two", "2"]);
});

Deno.test("readRuns reads a file with a BOM, CRLF, blank lines, spaced JSON and no last newline", async () => {
  const transcript = twoTurns();
  const spaced = transcript.rows.map((row) => JSON.stringify(row, null, 1).replaceAll("\n", ""));
  assert.deepEqual(await shown(transcript, `\uFEFF${spaced.join("\r\n\r\n")}`), ["one", "日本語🙂", "two", "2"]);
});

Deno.test("readRuns notes an unknown entry in the conversation and passes over unknown bookkeeping", async () => {
  const transcript = new Transcript().turn("one", "1");
  transcript.add({ type: "hologram" });
  transcript.rows.push({ type: "future-counter", count: 1 });
  transcript.turn("two", "2").add({ type: "hologram", parentUuid: null });
  assert.deepEqual(await shown(transcript), ["one", "1", "entryUnknown", "two", "2", "entryUnknown"]);
});

Deno.test("readRuns shortens a line of megabytes and skips one past the limit", async () => {
  const long = new Transcript().turn("one", "x".repeat(3_000_000)).turn("two", "2");
  assert.deepEqual(await shown(long), ["one", "x".repeat(1_000_000), "entryShortened", "two", "2"]);
  const huge = new Transcript().turn("one", "x".repeat(MAX_LINE_BYTES)).turn("two", "2");
  assert.deepEqual(await shown(huge), ["one", "entryTooLarge", "two", "2"]);
});

Deno.test("readRuns ends at a rewind that was recorded", async () => {
  const transcript = twoTurns();
  const leaf = transcript.rows[1].uuid;
  transcript.rows.push({ type: "last-prompt", leafUuid: leaf, explicit: true, rewound: true });
  assert.deepEqual(await shown(transcript), ["one", "日本語🙂"]);
});

Deno.test("readRuns reads across an automatic compaction", async () => {
  const transcript = new Transcript().turn("one", "1");
  transcript.add({ type: "system", subtype: "compact_boundary", parentUuid: null, logicalParentUuid: transcript.tip });
  transcript.prompt("Summary", { isCompactSummary: true });
  assert.deepEqual(await shown(transcript.turn("two", "2")), ["one", "1", "compaction", "two", "2"]);
});

Deno.test("readRuns refuses a cursor that it did not give", async () => {
  await assert.rejects(shown(twoTurns(), undefined, { before: "-1" }), /badHistoryCursor/);
});

Deno.test("findPrompt gives a prompt's draft and the entry before it", () => {
  using home = temporaryFolder();
  const transcript = twoTurns();
  const [first, answer, second] = transcript.rows.map(({ uuid }) => uuid);
  const path = transcript.save(home.path);
  assert.deepEqual(findPrompt(path, second), { parentUuid: answer, draft: { text: "two", attachments: [] } });
  assert.equal(findPrompt(path, first)?.parentUuid, null);
  assert.equal(findPrompt(path, answer), undefined);
});

Deno.test("readFacts passes over turns that failed, fell back or got no answer", async () => {
  using home = temporaryFolder();
  const transcript = new Transcript().turn("first", "1");
  const good = transcript.prompt("good", { permissionMode: "plan" });
  const answer = transcript.say("2", { effort: "low" }, "claude-haiku-5-5");
  transcript.prompt("falls back");
  transcript.add({ type: "system", subtype: "model_fallback" });
  transcript.say("3", {}, "claude-opus-5-5");
  transcript.turn("fails half way", "4").say("Overloaded", { isApiErrorMessage: true }, "<synthetic>");
  const last = transcript.prompt("unanswered");
  transcript.prompt("[Request interrupted by user]");
  assert.deepEqual(await readFacts(transcript.save(home.path)), {
    contextTokens: 550,
    lastPromptId: last.uuid,
    lastAnswer: {
      promptId: good.uuid,
      at: Date.parse(answer.timestamp),
      modelId: "claude-haiku-5-5",
      level: "low",
      permissionMode: "plan",
    },
  });
});

Deno.test("the host's words count as sent and never show, and the CLI's own do neither", async () => {
  using home = temporaryFolder();
  const transcript = new Transcript();
  transcript.prompt([{ type: "text", text: hostText("context", "Earlier") }, { type: "text", text: "typed" }]);
  transcript.say("1");
  const report = transcript.prompt(hostText("report", "A child is done"));
  transcript.say("2");
  transcript.prompt("<task-notification>done</task-notification>");
  const answer = transcript.say("3");
  const path = transcript.save(home.path);
  assert.deepEqual((await readPage(path)).items.map(({ text }) => text), ["typed", "1", "2", "3"]);
  const { title } = readLabel(path);
  const { lastPromptId, lastAnswer } = await readFacts(path);
  assert.deepEqual([title, lastPromptId, lastAnswer!.promptId], ["typed", report.uuid, report.uuid]);
  assert.equal(readLabel(path).updatedAt, Date.parse(answer.timestamp));
});

Deno.test("readLabel prefers a given title to the CLI's own, and a prompt to a command", () => {
  using home = temporaryFolder();
  const transcript = new Transcript();
  transcript.prompt("<command-name>/model</command-name>\n<command-args>opus</command-args>");
  assert.equal(readLabel(transcript.save(home.path)).title, "/model opus");
  transcript.turn("Fix\n the  jump", "Done").reply([transcript.call("Write", { customTitle: "not a title" })]);
  assert.equal(readLabel(transcript.save(home.path)).title, "Fix the jump");
  transcript.rows.push({ type: "ai-title", aiTitle: "ジャンプの修正" });
  assert.equal(readLabel(transcript.save(home.path)).title, "ジャンプの修正");

  const path = transcript.save(home.path, `${transcript.lines.join("")}{"torn`);
  writeTitle(path, transcript.id, "Mine");
  assert.equal(JSON.parse(readFileSync(path, "utf8").split("\n").at(-2)!).customTitle, "Mine");
  assert.equal(readLabel(transcript.turn("more", "x".repeat(100_000)).save(home.path)).title, "Mine");
});

Deno.test("findTranscript goes by the recorded folder, CLAUDE_CONFIG_DIR and cut folder names", () => {
  using home = temporaryFolder();
  const find = (project: string, id: string, env: object = { HOME: home.path }) =>
    findTranscript({ project, dataDir: "", env }, id);
  const [own, other] = [join(home.path, "設計"), join(home.path, "開発")];
  mkdirSync(own);
  const design = new Transcript(own).turn("a", "b");
  const path = design.save(home.path);
  assert.equal(find(own, design.id), path);
  assert.equal(find(other, design.id), undefined);
  assert.equal(find(own, design.id, { HOME: "/none", CLAUDE_CONFIG_DIR: join(home.path, ".claude") }), path);
  assert.equal(find(own, `../${basename(dirname(path))}/${design.id}`), undefined);

  const deep = new Transcript(`/${"a".repeat(230)}`).turn("a", "b");
  const folder = dirname(deep.save(home.path));
  renameSync(folder, `${folder.slice(0, -31)}-1x2y3z`);
  assert.ok(find(deep.cwd, deep.id));
});

Deno.test("readDelegations reads an older CLI's subagent, and leaves its unknown level absent", async () => {
  using home = temporaryFolder();
  const parent = new Transcript();
  parent.prompt("go");
  const call = parent.call("Task", { description: "Look", prompt: "Find it", subagent_type: "Explore" });
  parent.result(parent.reply([call])[0], "Launched", { isAsync: true, status: "async_launched", agentId: "a1" });
  const agent = new Transcript();
  agent.prompt("Find it", { isSidechain: true });
  agent.reply([{ type: "text", text: "Looking" }, agent.call("Read", {})], { isSidechain: true }, "claude-haiku-4-5");
  const path = parent.save(home.path);
  write(subagentTranscript(path, "a1"), agent.lines.join(""));

  const [record] = await readDelegations(path);
  assert.deepEqual(
    [record.id, record.type, record.status, record.modelId, record.thinkingLevel, record.source],
    [call.id, "Explore", "interrupted", "claude-haiku-4-5", undefined, undefined],
  );
  assert.deepEqual(record.usage, { inputTokens: 10, outputTokens: 7, cacheReadTokens: 500, cacheWriteTokens: 40 });
  assert.equal(record.agentId, "a1");

  parent.prompt("<task-notification><task-id>a1</task-id><status>killed</status></task-notification>");
  assert.equal((await readDelegations(parent.save(home.path)))[0].status, "stopped");
});
