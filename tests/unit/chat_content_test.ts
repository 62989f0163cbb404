import assert from "node:assert/strict";
import { styleOutput, terminalLines } from "../../panel/chat/content/ansi.ts";
import { diffLines } from "../../panel/chat/content/diff_lines.ts";
import { changedWords } from "../../panel/chat/content/diff_paint.ts";
import { findGrammar } from "../../panel/chat/content/grammars.ts";
import { hunksBetween } from "../../panel/chat/content/hunks.ts";
import { proposedChange } from "../../panel/chat/content/proposed_change.ts";
import { revealHidden, toolSubject, toolTitle } from "../../panel/chat/content/tool_text.ts";
import { endingInResult } from "../../panel/chat/transcript/delegate_result.ts";
import { ItemWindow } from "../../panel/chat/transcript/item_window.ts";
import { currentTodos } from "../../panel/chat/transcript/todos.ts";

Deno.test("styleOutput maps 16, 256 and true colours onto the theme's", () => {
  const classes = (code) => styleOutput(`\x1b[${code}mx\x1b[0m`)[0].classes;
  const names = ["red", "green", "yellow", "blue", "magenta", "cyan"];
  assert.deepEqual([31, 32, 33, 34, 35, 36].map(classes), names);
  assert.deepEqual([91, 92, 93, 94, 95, 96].map(classes), names);
  assert.deepEqual(["38;5;196", "38;2;10;200;30", "1;31", 90, 30, 97].map(classes), [
    ...["red", "green", "red bold", "dim", "", ""],
  ]);
});

Deno.test("styleOutput leaves markup as text and drops cursor codes", () => {
  assert.equal(styleOutput("\x1b[2K<b>&amp;\x1b[?25l</b>").map(({ text }) => text).join(""), "<b>&amp;</b>");
});

Deno.test("terminalLines keeps what a progress bar ends on, and reads CRLF", () => {
  assert.deepEqual(terminalLines("10%\r50%\r100%\r\n\r\ndone\r\n"), ["100%", "", "done"]);
});

Deno.test("terminalLines keeps a terminal link's text, and drops titles and character sets", () => {
  const output = "\x1b]0;make\x07\x1b]8;;https://a.test\x1b\\CS0103\x1b]8;;\x1b\\ done\x1b(B\x1b[m";
  assert.deepEqual(terminalLines(output), ["CS0103 done\x1b[m"]);
});

Deno.test("diffLines numbers each side and marks the gap between hunks", () => {
  const before = Array.from({ length: 30 }, (_, n) => `line ${n + 1}`).join("\n");
  const lines = diffLines(
    hunksBetween(before, before.replace("line 2\n", "two\nand a half\n").replace("line 25\n", "")),
  );
  assert.deepEqual(lines.filter(({ kind }) => kind !== "same"), [
    { kind: "removed", number: 2, text: "line 2" },
    { kind: "added", number: 2, text: "two" },
    { kind: "added", number: 3, text: "and a half" },
    { kind: "gap", text: "" },
    { kind: "removed", number: 25, text: "line 25" },
  ]);
});

Deno.test("hunksBetween shows a whole rewrite with no line missing", () => {
  const text = (word) => Array.from({ length: 2000 }, (_, n) => `${word} ${n}\n`).join("");
  assert.equal(diffLines(hunksBetween(text("old"), text("new"))).length, 4000);
});

Deno.test("proposedChange applies an edit to the file however it was saved", () => {
  const edit = { old_string: "a\nb", new_string: "$&" };
  const expected = { oldText: "a\nb\nc\n", newText: "$&\nc\n", wholeFile: true };
  for (const file of ["a\nb\nc\n", "\uFEFFa\r\nb\r\nc\r\n"]) {
    assert.deepEqual(proposedChange("Edit", edit, file), expected);
  }
});

Deno.test("proposedChange shows the call's own text where the edit does not fit the file", () => {
  const edit = { old_string: "a", new_string: "b" };
  for (const file of [undefined, "x", "a a"]) {
    assert.deepEqual(proposedChange("Edit", edit, file), { oldText: "a", newText: "b", wholeFile: false });
  }
  assert.equal(proposedChange("Edit", { ...edit, replace_all: true }, "a a").newText, "b b");
});

Deno.test("proposedChange shows the lines that deleting a file would lose", () => {
  assert.deepEqual(proposedChange("Delete", {}, "a\n"), { oldText: "a\n", newText: "", wholeFile: true });
});

Deno.test("findGrammar reads fence names and file names", () => {
  const names = ["C#", "ts title=a.py", "Assets/Door.CS", "Dockerfile", "klingon"];
  assert.deepEqual(names.map((name) => findGrammar(name)?.names[0]), [
    ...["csharp", "typescript", "csharp", "dockerfile", undefined],
  ]);
});

Deno.test("any tool gets a title and a subject", () => {
  assert.equal(toolTitle("mcp__unity__read_console"), "unity: read_console");
  assert.equal(toolSubject("Bake", { count: 3, scene: "Main\nmenu" }), "Main menu");
  assert.equal(toolSubject("Bash", { command: "ls", description: "List files" }), "List files");
  assert.equal(toolTitle("mcp__agent_dock__run_agents", { run_agents: "Launch children" }), "Launch children");
  const agents = [{ name: "Scout" }, { name: "Tester" }];
  assert.equal(toolSubject("mcp__agent_dock__run_agents", { harness: "claude", agents }), "Scout, Tester");
});

Deno.test("revealHidden spells out what would hide part of a command", () => {
  assert.equal(revealHidden("ls\r\n\tx\recho \u202eok 日本語"), "ls\r\n\tx\\u000decho \\u202eok 日本語");
});

const call = (name, input, text = "", isError = false) => ({
  kind: "tool",
  id: "",
  name,
  input,
  result: { text, isError },
});
const create = (id, subject) => call("TaskCreate", { subject }, `Task #${id} created successfully: ${subject}`);
const update = (taskId, status, isError = false) => call("TaskUpdate", { taskId, status }, "", isError);

Deno.test("currentTodos follows tasks by the numbers that they got", () => {
  const items = [create(4, "Read"), create(5, "Fix"), create(6, "Drop"), update("4", "completed")];
  assert.deepEqual(currentTodos([...items, update("6", "deleted"), update("5", "completed", true)]), [
    { text: "Read", status: "completed" },
    { text: "Fix", status: "pending" },
  ]);
});

Deno.test("currentTodos starts afresh after a finished or rewritten list", () => {
  const fresh = [{ text: "Next", status: "pending" }];
  assert.deepEqual(currentTodos([create(1, "Read"), update("1", "completed"), create(2, "Next")]), fresh);
  assert.deepEqual(currentTodos([create(1, "Read"), call("TodoWrite", { todos: [{ content: "Next" }] })]), fresh);
});

const ids = (from, to) => Array.from({ length: to - from }, (_, n) => ({ id: `${from + n}` }));

Deno.test("ItemWindow keeps its rows when a page arrives before them", () => {
  const window = new ItemWindow();
  window.showAround(ids(100, 200), 50);
  const { start, end } = window.span(ids(100, 200), false);
  assert.deepEqual(window.span(ids(0, 250), false), { start: start + 100, end: end + 100 });
});

Deno.test("ItemWindow stays bounded under a flood, at the end or at the reader's place", () => {
  for (const following of [true, false]) {
    const window = new ItemWindow();
    window.span(ids(0, 5), true);
    const { start, end } = window.span(ids(0, 10_000), following);
    assert.ok(end - start <= 300);
    assert.equal(following ? end : start, following ? 10_000 : 0);
  }
});

Deno.test("endingInResult shows a delegate's result once, wherever it came from", () => {
  const said = (...texts: string[]) => texts.map((text) => ({ id: text, kind: "text" as const, text }));
  const texts = (items: string[], result: string) =>
    endingInResult(said(...items), result).map((item) => "text" in item && item.text);
  assert.deepEqual(texts(["Looking.", "Found it."], "Found it.\n"), ["Looking.", "Found it."]);
  assert.deepEqual(texts(["Looking.", "One.", "Two."], "One.\nTwo."), ["Looking.", "One.\nTwo."]);
  assert.deepEqual(texts(["Looking."], "Found it."), ["Looking.", "Found it."]);
  assert.deepEqual(texts([], "Found it."), ["Found it."]);
});

Deno.test("changedWords marks what differs in two versions of a line, and nothing in unrelated lines", () => {
  const marked = (old, now) =>
    changedWords(old, now).map((marks, side) => marks.map(([start, end]) => [old, now][side].slice(start, end)));
  assert.deepEqual(marked("float speed = 2f;", "float pace = 2f; // slow"), [["speed"], ["pace", " // slow"]]);
  assert.deepEqual(marked("ドアを開く", "ドアを閉く"), [["開"], ["閉"]]);
  assert.deepEqual(marked("return door.angle;", "using UnityEngine;"), [[], []]);
});
