import assert from "node:assert/strict";
import { MessageMapper } from "../../host/harnesses/claude/transcript/message_mapper.ts";
import { reduceItems } from "../../host/protocol/reducer.ts";

function itemsOf(...messages: unknown[]) {
  const mapper = new MessageMapper();
  return messages.flatMap((message) => mapper.map(message)).reduce(reduceItems, []);
}

const user = (content: unknown, extra = {}) => ({ type: "user", uuid: "u", message: { content }, ...extra });
const reply = (id: string, block: object, extra = {}) => ({
  type: "assistant",
  uuid: id,
  message: { id, content: [block] },
  ...extra,
});
const start = (id: string) => ({ type: "stream_event", event: { type: "message_start", message: { id } } });
const delta = (text: string) => ({
  type: "stream_event",
  event: { type: "content_block_delta", index: 0, delta: { text } },
});

Deno.test("MessageMapper hides what is meant for the model alone, and unknown messages", () => {
  const hidden = [
    user("Caveat", { isMeta: true }),
    user("<task-notification>done</task-notification>"),
    user("<agent-dock-report>done</agent-dock-report>"),
    user([{ type: "text", text: "<system-reminder>hint</system-reminder>" }]),
    user("A subagent's task", { parent_tool_use_id: "toolu_1" }),
    { type: "system", subtype: "from_the_future", uuid: "s", content: "x" },
    { type: "from_the_future" },
    null,
  ];
  assert.deepEqual(itemsOf(...hidden), []);
});

Deno.test("MessageMapper shows commands as they were typed, and a prompt that only mentions a tag as it is", () => {
  const cases = {
    "<command-message>go</command-message>\n<command-name>/go</command-name>\n<command-args>a b</command-args>":
      "/go a b",
    "<bash-input>ls -l</bash-input>": "!ls -l",
    "What is <command-name>x</command-name>?": "What is <command-name>x</command-name>?",
    "Why <task-notification>?": "Why <task-notification>?",
  };
  for (const [stored, typed] of Object.entries(cases)) assert.equal(itemsOf(user(stored))[0].text, typed);
});

Deno.test("MessageMapper streams text, and replaces an attempt that the CLI gave up", () => {
  assert.deepEqual(itemsOf(start("a"), delta("Cut"), start("b"), delta("Hel"), delta("lo")), [
    { kind: "text", id: "b:text:0", text: "Hello", streaming: true },
  ]);
  const retried = itemsOf(
    reply("a", { type: "text", text: "Refused" }),
    reply("b", { type: "text", text: "Hello" }, { supersedes: ["a"] }),
  );
  assert.deepEqual(retried, [{ kind: "text", id: "b:text:0", text: "Hello" }]);
});

Deno.test("MessageMapper gives a tool its hunks and images, without the reminder that follows its output", () => {
  const content = [
    { type: "text", text: "Edited\n\n<system-reminder>\nBe careful\n</system-reminder>\n" },
    { type: "image", source: { media_type: "image/png", data: "AAAA" } },
  ];
  const structuredPatch = [{ oldStart: 3, oldLines: 1, newStart: 4, newLines: 1, lines: ["-a", "+b"] }];
  const [tool] = itemsOf(
    reply("a", { type: "tool_use", id: "t", name: "Edit", input: {} }),
    user([{ type: "tool_result", tool_use_id: "t", content }], { tool_use_result: { structuredPatch } }),
  );
  assert.deepEqual(tool.result, {
    text: "Edited",
    isError: false,
    hunks: [{ oldStart: 3, newStart: 4, lines: ["-a", "+b"] }],
    images: [{ mediaType: "image/png", base64: "AAAA" }],
  });
});
