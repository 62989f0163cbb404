import assert from "node:assert/strict";
import { ItemWindow } from "../../panel/chat/transcript/item_window.ts";
import { ToolRuns } from "../../panel/chat/transcript/tool_runs.ts";

const call = (id: string, rest = {}) => ({
  kind: "tool",
  id,
  name: "Read",
  input: {},
  result: { text: "", isError: false },
  ...rest,
});
const thinking = (id: string, rest = {}) => ({ kind: "thinking", id, text: "Hm", ...rest });
const prompt = { kind: "prompt", id: "p" };
const ids = (rows) => rows.map(({ id }) => id).join(" ");

Deno.test("three finished reads or searches fold, with the thinking between them", () => {
  const items = [prompt, call("a"), thinking("t"), call("b", { name: "Grep" }), call("c"), thinking("u")];
  assert.equal(ids(new ToolRuns().rows(items)), "p run:a u");
  assert.equal(ids(new ToolRuns().rows(items.slice(0, 4))), "p a t b");
});

Deno.test("what the reader should see ends a run", () => {
  const seen = [
    call("x", { name: "Bash" }),
    call("x", { name: "Edit" }),
    call("x", { name: "mcp__unity__read_console" }),
    call("x", { result: undefined }),
    call("x", { result: { text: "", isError: true } }),
    thinking("x", { isNote: true }),
  ];
  for (const item of seen) {
    assert.equal(ids(new ToolRuns().rows([prompt, call("a"), call("b"), item, call("c")])), "p a b x c");
  }
});

Deno.test("a card that was opened stays in view as its run forms, until the run is closed", () => {
  const runs = new ToolRuns();
  const items = [prompt, call("a"), call("b"), call("c")];
  runs.reveal("b");
  const rows = runs.rows(items);
  assert.equal(ids(rows), "p run:a a b c");
  runs.toggle(rows[1]);
  assert.equal(ids(runs.rows(items)), "p run:a");
});

Deno.test("the rows being read stay when they fold, or when an earlier page arrives", () => {
  const [runs, window] = [new ToolRuns(), new ItemWindow()];
  const items = [call("a"), call("b")];
  window.span(runs.rows(items), false);
  const rows = runs.rows([prompt, call("z"), ...items, call("c")]);
  const { start, end } = window.span(rows, false);
  assert.deepEqual([ids(rows), ids(rows.slice(start, end))], ["p z run:a", "run:a"]);
});
