import assert from "node:assert/strict";
import { join } from "node:path";
import { subagentTranscript } from "../../host/harnesses/claude/transcript/store_paths.ts";
import { readDelegations } from "../../host/harnesses/claude/transcript/stored_delegations.ts";
import { findTranscript, readPage } from "../support/claude_store.ts";
import { Dock } from "../support/dock.ts";
import { Scratch, until, write } from "../support/scratch.ts";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

const agent = (prompt: string, more = {}) => ({
  name: "Agent",
  input: { description: prompt, prompt, subagent_type: "general-purpose", run_in_background: false, ...more },
});

Deno.test("what the real CLI streams equals what its transcript restores", async (t) => {
  using scratch = new Scratch();
  const file = (name: string) => join(scratch.project, name);
  write(file("a.txt"), "one\n");
  write(file("b.txt"), "日本語🙂\n");
  write(file(".claude/commands/greet.md"), "Say hello to $ARGUMENTS");
  const read = (name: string) => ({ name: "Read", input: { file_path: file(name) } });
  const released = Promise.withResolvers<void>();
  let cuts = 0;
  scratch.script = ({ prompt, step, model }) =>
    ({
      tools: [
        { thinking: "Plan", text: "Reading", tools: [read("a.txt"), read("b.txt"), read("missing.txt")] },
        { tools: [{ name: "Edit", input: { file_path: file("a.txt"), old_string: "one", new_string: "two" } }] },
      ],
      delegate: [{ tools: [agent("outer", { model: "haiku", effort: "low" })] }],
      fork: [{ tools: [agent("forked work", { subagent_type: "fork" })] }],
      outer: [{ text: "Nesting", tools: [agent("inner", { model: "sonnet" })] }, { text: "Outer done" }],
      hang: [{ text: "Half a reply", hold: released.promise }],
      cut: [prompt === "cut" && cuts++ === 0 ? { text: "Lost words", cut: true } : { text: "Second try" }],
      "fall back": [model === "claude-opus-5-6" ? { status: 400 } : { text: "From another model" }],
      fail: [{ status: 404 }],
    })[prompt]?.[step];

  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  let session = await client.session();
  await session.call("session.setPermissionMode", { mode: "acceptEdits" });
  const place = { project: scratch.project, dataDir: scratch.dataDir, env: scratch.env };
  const path = () => findTranscript(place, session.id)!;

  /** Runs a turn, checks the kinds of its items, and compares the whole conversation with the stored one. */
  const step = (name: string, kinds: string, act: () => Promise<unknown>) =>
    t.step(name, async () => {
      const earlier = session.view.items.length;
      await act();
      await session.idle();
      const live = session.view.items;
      assert.equal(live.slice(earlier).map((item) => item.problem?.code ?? item.kind).join(" "), kinds);
      const restored = await until(async () => {
        const items = path() && (await readPage(path())).items;
        return items?.length >= live.length && items;
      });
      assert.deepEqual(restored, live);
    });

  await step("parallel tools and an edit", "prompt thinking text tool tool tool tool text", async () => {
    await session.turn("tools");
    assert.deepEqual(session.view.items.at(-2).result.hunks[0].lines, ["-one", "+two"]);
  });
  await step("attachments", "prompt text", async () => {
    const attachments = [
      { kind: "image", label: "画面.png", mediaType: "image/png", base64: PIXEL },
      { kind: "text", label: 'Console "log"', text: "NullReferenceException\n" },
    ];
    await session.call("session.send", { prompt: { id: crypto.randomUUID(), text: "look", attachments } });
    await until(() => session.view.items.at(-1).kind === "text");
  });
  await step("a stopped reply", "prompt text turnInterrupted", async () => {
    await session.send("hang");
    await until(() => session.view.items.at(-1).text === "Half a reply");
    await session.call("session.stop");
  });
  released.resolve();
  await step("a stream that is cut and retried", "prompt text", () => session.turn("cut"));
  await step("a failed call", "prompt modelCallFailed", () => session.turn("fail"));
  await step("a custom command", "prompt text", () => session.turn("/greet Bob"));
  await step("a local command", "prompt output", () => session.turn("/context"));
  await step("nested subagents", "prompt tool text", () => session.turn("delegate"));
  await step("compaction", "prompt compaction output", () => session.turn("/compact"));

  await t.step("rebuilt subagent records agree with the requests and the live conversations", async () => {
    const records = await readDelegations(path());
    const requests = [await scratch.request("outer"), await scratch.request("inner")];
    assert.deepEqual(
      records.map(({ modelId, thinkingLevel }) => [modelId, thinkingLevel]),
      requests.map(({ model, effort }) => [model, effort]),
    );
    assert.deepEqual(records.map(({ id }) => id), session.view.delegations.map(({ id }) => id));
    assert.deepEqual(records.map(({ parentId, status, result }) => [parentId, status, result]), [
      [undefined, "completed", "Outer done"],
      [records[0].id, "completed", "OK"],
    ]);
    const stored = await readPage(subagentTranscript(path(), records[0].agentId));
    assert.deepEqual(stored.items, session.view.delegateItems[records[0].id]);
  });

  await t.step("a fork's rebuilt record has its own model, level and usage, and none of its parent's", async () => {
    await session.turn("fork");
    await session.idle();
    const { model, effort } = await scratch.request("forked work");
    const record = await until(async () =>
      (await readDelegations(path())).find(({ type, status }) => type === "fork" && status === "completed")
    );
    assert.deepEqual([record.modelId, record.thinkingLevel, record.usage.inputTokens], [model, effort, 1200]);
    const stored = await readPage(subagentTranscript(path(), record.agentId));
    assert.deepEqual(stored.items.map((item) => item.text ?? item.kind), ["OK"]);
  });

  session = await client.session();
  // The CLI falls back only from a model that has not answered yet.
  await step("a fallback", "prompt turnFellBack text", () => session.turn("fall back"));
});
