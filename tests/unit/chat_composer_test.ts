import assert from "node:assert/strict";
import { LIMITS } from "../../host/protocol/limits.ts";
import { chat } from "../../l10n/en/chat.ts";
import { parseAttachment, readAttachment, refuseTogether } from "../../panel/chat/composer/attachments.ts";
import { findTrigger, suggestCommands, suggestFiles } from "../../panel/chat/composer/completion.ts";
import { Recall } from "../../panel/chat/composer/recall.ts";

const triggerAt = (marked) => findTrigger(marked.replace("|", ""), marked.indexOf("|"));

Deno.test("findTrigger finds a mention at the caret, also in Japanese", () => {
  assert.deepEqual(triggerAt("see @Do|or.cs now"), { kind: "file", query: "Do", start: 4, end: 12 });
  assert.deepEqual(triggerAt("これは＠敵|を見て"), { kind: "file", query: "敵", start: 3, end: 5 });
  assert.deepEqual(triggerAt('@a and @"Boss F|'), { kind: "file", query: "Boss F", start: 7, end: 15 });
  assert.equal(triggerAt("@ui/icon@2x|").query, "ui/icon@2x");
  for (const text of ["me@example|", "@ |", "|@Door", "@Door\n|", '@"a b" |']) {
    assert.equal(triggerAt(text), undefined, text);
  }
});

Deno.test("findTrigger takes a slash for a command only as the first word", () => {
  assert.deepEqual(triggerAt("/comp|"), { kind: "command", query: "comp", start: 0, end: 5 });
  for (const text of ["a /comp|", "/usr/bin|", "/model op|"]) assert.equal(triggerAt(text), undefined, text);
});

Deno.test("suggestCommands puts the exact name first, then those that start with the query", () => {
  const commands = ["autocompact", "compact-all", "compact", "clear"].map((name) => ({ name }));
  assert.deepEqual(suggestCommands(commands, "Compact").map(({ label }) => label), [
    ...["/compact", "/compact-all", "/autocompact"],
  ]);
});

Deno.test("suggestFiles writes a mention that the CLI reads", () => {
  const text = (path, preceding) => suggestFiles([path], "", preceding)[0].text;
  assert.equal(text("Assets/Door.cs", ""), "@Assets/Door.cs ");
  assert.equal(text("Boss Fight/a.cs", "は"), ' @"Boss Fight/a.cs" ');
  assert.equal(text("docs/メモ", ""), '@"docs/メモ" ');
});

Deno.test("suggestFiles marks what is far from the query, and ends where the sentence goes on", () => {
  const listed = (query, ...paths) =>
    suggestFiles(paths, query, "").map(({ label, isLoose }) => isLoose ? `(${label})` : label);
  assert.deepEqual(listed("param", "PlayerCamera.cs", "src/Params.cs"), ["Params.cs", "(PlayerCamera.cs)"]);
  assert.deepEqual(listed("wve", "Boss Fight/Wave.cs"), ["Wave.cs"]);
  assert.deepEqual(listed("boss f", "Boss Fight/Wave.cs"), ["Wave.cs"]);
  assert.deepEqual(listed("boss wave", "Boss Fight/Wave.cs"), ["(Wave.cs)"]);
  assert.deepEqual(listed("wave sit", "Boss Fight/Wave.cs"), []);
  assert.deepEqual(listed("list.cs is", "list.cs", "list.cs.meta"), []);
});

Deno.test("Recall walks back from an empty box and leaves typed text alone", () => {
  const recall = new Recall();
  const step = (direction, shown) => recall.step(direction, shown, () => ["one", "two", "two"]);
  assert.equal(step("older", "typed"), undefined);
  assert.deepEqual([step("older", ""), step("older", "two"), step("older", "one")], ["two", "one", undefined]);
  assert.deepEqual([step("newer", "one"), step("newer", "two"), step("newer", "")], ["two", "", undefined]);
  assert.deepEqual([step("older", ""), step("older", "two, edited")], ["two", undefined]);
});

const read = (name, ...parts) => readAttachment(new File(parts, name));

Deno.test("readAttachment goes by a file's bytes, not its name", async () => {
  const { kind, mediaType, base64 } = await read("photo.png", new Uint8Array([0xff, 0xd8, 0xff, 0]));
  assert.deepEqual([kind, mediaType, base64], ["image", "image/jpeg", "/9j/AA=="]);
  assert.equal((await read("manual", "%PDF-1.7")).kind, "pdf");
  assert.deepEqual(await read("a.cs", "\uFEFF敵"), { kind: "text", label: "a.cs", text: "敵" });
});

Deno.test("readAttachment names the file and the cause when it refuses", async () => {
  const refusal = async (...file) => (await read(...file))(chat.composer);
  assert.match(await refusal("a.fbx", new Uint8Array(2 * LIMITS.textAttachmentBytes)), /"a.fbx" cannot be attached/);
  assert.match(await refusal("sjis.txt", new Uint8Array([0x93, 0x47])), /UTF-8/);
  assert.match(await refusal("a.gif", "GIF89a", new Uint8Array(LIMITS.imageBytes)), /"a.gif" is over the 5 MB/);
  assert.match(await refusal("a.log", "x".repeat(LIMITS.textAttachmentBytes + 1)), /over the 1 MB/);
  assert.equal((await read("a.log", "x".repeat(LIMITS.textAttachmentBytes))).kind, "text");
});

Deno.test("parseAttachment and refuseTogether refuse what the host would", () => {
  const attachment = { kind: "path", label: "a", path: "a" };
  assert.deepEqual(parseAttachment(JSON.stringify(attachment)), attachment);
  for (const json of ["{", "null", '{"kind":"text","label":"a"}']) {
    assert.equal(typeof parseAttachment(json), "function");
  }
  assert.equal(refuseTogether(Array(LIMITS.attachments).fill(attachment)), undefined);
  assert.match(refuseTogether(Array(LIMITS.attachments + 1).fill(attachment))(chat.composer), /at most 20/);
});
