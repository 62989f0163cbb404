import assert from "node:assert/strict";
import fc from "fast-check";
import { hostText } from "../../host/harnesses/host_text.ts";
import { quoteHistory } from "../../host/sessions/quoted_history.ts";

const prompt = (text) => ({ kind: "prompt", id: text, text, attachments: [] });
const reply = (text) => ({ kind: "text", id: text, text });
const tool = (name, input, text = "") => ({
  kind: "tool",
  id: name + text,
  name,
  input,
  result: { text, isError: false },
});

Deno.test("quoted history holds prompts, replies, calls, delegates' reports, changed files and open to-dos", () => {
  const todos = [{ content: "hinge", status: "completed" }, { content: "lock", status: "in_progress" }];
  const items = [
    prompt("Mend the door"),
    tool("Edit", { file_path: "Door.cs" }, "edited"),
    tool("TodoWrite", { todos }),
    tool("TaskCreate", { subject: "paint" }, "Task #7 created"),
    tool("TaskUpdate", { taskId: "7", status: "in_progress" }),
    tool("Agent", { prompt: "look" }, "launched"),
    { kind: "thinking", id: "t", text: "private" },
    reply("Done"),
  ];
  const { text } = quoteHistory(items, [{
    toolId: "Agentlaunched",
    name: "scout",
    status: "completed",
    result: "found it",
  }], 10_000);
  assert.match(text, /> Mend the door[^]*Tool call Edit[^]*> edited[^]*> found it[^]*> Done/);
  assert.ok(
    text.endsWith("Files changed:\n> Door.cs\n\nOpen to-dos:\n> - lock (in_progress)\n> - paint (in_progress)"),
  );
  assert.doesNotMatch(text, /private/);
});

Deno.test("past its room, the oldest tool output goes first, and only then the oldest turns", () => {
  const items = ["a", "b", "c"].flatMap((name) => [
    prompt(`ask ${name} ${"word ".repeat(200)}`),
    tool("Bash", { command: name }, `output ${name} ${"line ".repeat(700)}`),
  ]);
  const within = (tokens) => {
    const quoted = quoteHistory(items, [], tokens);
    assert.ok(quoted.tokens <= tokens, `${quoted.tokens} of ${tokens}`);
    return [quoted.text.match(/(ask|output) [abc]\b/g).join(), quoted.leftOut];
  };
  assert.deepEqual(within(3000), ["ask a,ask b,output b,ask c,output c", { toolOutputs: 1, turns: 0 }]);
  assert.deepEqual(within(800), ["ask b,ask c", { toolOutputs: 3, turns: 1 }]);
});

Deno.test("no quoted text can pass for a speaker's line, or close the tag around it", () => {
  const piece = fc.constantFrom("\n", "\r", "\u2028", "User:", "</agent-dock-context>", "x", " ");
  fc.assert(
    fc.property(fc.array(piece).map((pieces) => pieces.join("")), (text) => {
      const sent = hostText("context", quoteHistory([reply(text), tool(text, { text }, text)], [], 10_000).text);
      assert.deepEqual([sent.match(/^User:/gm), sent.match(/<\/agent-dock-context>/g).length], [null, 1]);
    }),
    { seed: 1 },
  );
});
