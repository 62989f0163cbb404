import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import {
  lstatSync,
  mkdtempDisposableSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { RecordStore } from "../../host/store/record_store.ts";
import { SettingsFile } from "../../host/store/settings_file.ts";
import { refusedWith } from "../support/claude_scripts.ts";
import { posixTest } from "../support/posix_test.ts";
import { until } from "../support/scratch.ts";

function open(content?: string | Uint8Array) {
  const folder = mkdtempDisposableSync(join(tmpdir(), "agent-dock-test-"));
  const path = join(folder.path, "settings.json");
  if (content !== undefined) writeFileSync(path, content);
  const file = new SettingsFile(folder.path);
  const text = () => readFileSync(path, "utf8");
  return { folder: folder.path, path, file, text, [Symbol.dispose]: () => (file.close(), folder.remove()) };
}

Deno.test("settings read the same however they were saved", () => {
  const forms = [
    '{"model":"opus","theme":"dark"}',
    '\uFEFF{"model":"opus","theme":"dark"}',
    '\r\n\r\n{\r\n  // 既定のモデル\r\n  "model": "opus",\r\n  /* x */ "theme": "dark",\r\n}\r\n',
    '{"Model":" opus ","THEME":"Dark","subagentModel":null}',
  ];
  for (const form of forms) {
    using settings = open(form);
    assert.equal(settings.file.state.problem, undefined);
    assert.partialDeepStrictEqual(settings.file.values, { model: "opus", theme: "dark", subagentModel: "" });
    settings.file.update({ model: "haiku" });
    assert.partialDeepStrictEqual(settings.file.values, { model: "haiku", theme: "dark" });
  }
});

Deno.test("a file with nothing in it yet takes a setting", () => {
  for (const form of [undefined, "", "\n", "// mine\n"]) {
    using settings = open(form);
    settings.file.update({ model: "haiku" });
    assert.deepEqual([settings.file.values.model, settings.file.state.problem], ["haiku", undefined]);
    assert.ok(settings.text().includes(form?.trim() ?? '"version": 1'));
  }
});

Deno.test("saving keeps comments, unknown keys, the byte order mark and line ends", () => {
  const before = '\uFEFF{\r\n  // cheap\r\n  "model": "opus", // why\r\n  "future": [1],\r\n}\r\n';
  using settings = open(before);
  settings.file.update({ model: "haiku" });
  assert.equal(settings.text(), before.replace("opus", "haiku"));
  if (Deno.build.os !== "windows") assert.equal(statSync(settings.path).mode & 0o077, 0);
});

Deno.test("changing one row keeps the comments of the others", () => {
  const before =
    '{\n  "agentModelOverrides": [\n    // fast\n    { "name": "Explore", "model": "haiku" },\n    { "name": "Plan", "model": "opus" } // deep\n  ]\n}\n';
  using settings = open(before);
  const [explore, plan] = settings.file.values.agentModelOverrides;
  settings.file.update({ agentModelOverrides: [explore, { ...plan, model: "sonnet" }] });
  assert.equal(settings.text(), before.replace("opus", "sonnet"));
  for (const rows of [[explore, plan, { name: "x", model: "" }], [explore, plan], [explore]]) {
    settings.file.update({ agentModelOverrides: rows });
    assert.deepEqual(settings.file.values.agentModelOverrides, rows);
    assert.match(settings.text(), /\/\/ fast/);
  }
});

Deno.test("a file that cannot be read is reported with its line and never overwritten", () => {
  const cases = [
    ['{\n  "model": opus', "settingsSyntax", 2],
    ["[]", "settingsSyntax", 1],
    ['{\n\n  "fanOutLimit": "many"\n}', "settingsValue", 3],
    ['{"agentModelOverrides": [\n{"name": "a", "model": 1}]}', "settingsValue", 2],
    ['{"model": "a",\n"MODEL": "b"}', "settingsDuplicate", 2],
    [Buffer.from('\uFEFF{"model":"opus"}', "utf16le"), "settingsEncoding", undefined],
    ['{"version": 2}', "formatTooNew", undefined],
  ];
  for (const [content, code, line] of cases) {
    using settings = open(content);
    const { problem } = settings.file.state;
    assert.deepEqual([problem.code, problem.args[0], problem.args[1]], [code, settings.path, line]);
    assert.throws(() => settings.file.update({ model: "haiku" }), refusedWith(code));
    assert.deepEqual(readFileSync(settings.path), Buffer.from(content));
  }
});

Deno.test("a misspelt budget is reported with its own line and the keys that exist", () => {
  using settings = open('{"budgets": {\n"sessionUsd": 1,\n"dailyUsd": 2}}');
  assert.deepEqual(settings.file.state.problem, {
    code: "settingsValue",
    args: [settings.path, 3, "budgets.dailyUsd", '"sessionUsd" | "dayUsd" | "delegateUsd"'],
  });
});

posixTest("symbolic links", "an edit by hand arrives by itself, and a linked file stays a link", async () => {
  using settings = open();
  const real = join(settings.folder, "dotfile.json");
  writeFileSync(real, '{"model":"opus"}');
  symlinkSync(real, settings.path);
  await until(() => settings.file.values.model === "opus");
  settings.file.update({ theme: "dark" });
  assert.ok(lstatSync(settings.path).isSymbolicLink());
  assert.match(readFileSync(real, "utf8"), /dark/);
});

Deno.test("a damaged database is set aside whole, and a new one takes its place", () => {
  using settings = open();
  const rubbish = "not a database ".repeat(500);
  writeFileSync(join(settings.folder, "agent-dock.db"), rubbish);
  const problems = [];
  const records = new RecordStore(settings.folder, (problem) => problems.push(problem));
  records.put("lastSeen", "owner", "", "kept");
  assert.equal(records.get("lastSeen", "owner", ""), "kept");
  records.close();
  assert.equal(problems[0].code, "databaseSetAside");
  assert.equal(readFileSync(problems[0].args[0], "utf8"), rubbish);
  assert.ok(readdirSync(settings.folder).includes("agent-dock.db"));
});

posixTest(
  "symbolic links",
  "a link whose target has gone, be it the file or a folder above, is refused and left alone",
  () => {
    using settings = open();
    const linkedFolder = join(settings.folder, "linked");
    symlinkSync(join(settings.folder, "gone.json"), settings.path);
    symlinkSync(join(settings.folder, "gone"), linkedFolder);
    const inLinkedFolder = new SettingsFile(linkedFolder);
    inLinkedFolder.close();
    assert.throws(() => settings.file.requireReadable(), refusedWith("linkBroken"));
    assert.throws(() => settings.file.update({ model: "opus" }), refusedWith("linkBroken"));
    assert.ok(lstatSync(settings.path).isSymbolicLink());
    assert.deepEqual(inLinkedFolder.state.problem, {
      code: "linkBroken",
      args: [linkedFolder, join(settings.folder, "gone")],
    });
  },
);

Deno.test("a record that does not fit its schema is skipped and reported, and the rest are read", () => {
  using settings = open();
  const problems = [];
  const records = new RecordStore(settings.folder, (problem) => problems.push(problem.code));
  for (const id of ["a", "b"]) records.put("tab", "project", id, { id, title: "", unread: false });
  {
    using database = new DatabaseSync(join(settings.folder, "agent-dock.db"));
    database.exec(`UPDATE records SET value = '{"id":7}' WHERE key = 'a'`);
  }
  assert.deepEqual([records.list("tab", "project").map(({ id }) => id), problems], [["b"], ["recordUnreadable"]]);
  records.close();
});
