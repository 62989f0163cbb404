import assert from "node:assert/strict";
import fc from "fast-check";
import { LIMITS } from "../../host/protocol/limits.ts";
import { reduce } from "../../host/protocol/reducer.ts";
import { sessionCommands } from "../../host/protocol/session_commands.ts";
import { RunningHost } from "../../host/running_host.ts";
import { RepeatedCalls } from "../../host/server/repeated_calls.ts";
import { answerMessage } from "../../host/server/socket_client.ts";
import { EventLog } from "../../host/sessions/event_log.ts";
import { Scratch, write } from "../support/scratch.ts";

const SEEDED = { seed: 20261225, numRuns: 300 };

function rig() {
  const scratch = new Scratch();
  write(`${scratch.dataDir}/settings.json`, {});
  const host = new RunningHost(scratch, true);
  const answer = async (data) => {
    const sent = [];
    await answerMessage(
      host,
      { send: (message) => sent.push(message), closed: AbortSignal.abort() },
      data,
      new RepeatedCalls(),
    );
    assert.equal(sent.length, 1);
    return sent[0];
  };
  return { answer, [Symbol.asyncDispose]: () => host.close().then(() => scratch[Symbol.dispose]()) };
}

Deno.test("any message gets exactly one answer, and nonsense is refused by name", async () => {
  await using host = rig();
  await fc.assert(
    fc.asyncProperty(fc.oneof(fc.string(), fc.json(), fc.uint8Array()), async (data) => {
      assert.equal((await host.answer(data)).problem.code, "badMessage");
    }),
    SEEDED,
  );
  const commands = Object.keys(sessionCommands).filter((name) =>
    /^(session|delegation)\./.test(name) && name !== "session.create"
  );
  const args = fc.oneof(
    fc.jsonValue(),
    fc.record({ sessionId: fc.oneof(fc.uuid(), fc.string()), prompt: fc.jsonValue() }),
  );
  await fc.assert(
    fc.asyncProperty(
      fc.nat(),
      fc.constantFrom(...commands, "__proto__", "constructor"),
      args,
      async (id, command, args) => {
        const answer = await host.answer(JSON.stringify({ id, command, args }));
        assert.equal(answer.id, id);
        assert.ok(
          answer.type === "reply" || ["badMessage", "sessionNotFound"].includes(answer.problem.code),
          JSON.stringify(answer),
        );
      },
    ),
    SEEDED,
  );
});

Deno.test("input past a limit is refused, each with its own message", async () => {
  await using host = rig();
  const call = (command, args) => host.answer(JSON.stringify({ id: 1, command, args }));
  const { result: { sessionId } } = await call("session.create", {});
  const send = async (prompt) =>
    (await call("session.send", {
      sessionId,
      prompt: { id: crypto.randomUUID(), text: "x", attachments: [], ...prompt },
    })).problem.code;
  const note = { kind: "text", label: "n", text: "" };
  assert.equal(await send({ text: " \n" }), "promptEmpty");
  assert.equal(await send({ text: "x".repeat(LIMITS.promptCharacters + 1) }), "promptTooLong");
  assert.equal(await send({ text: "x".repeat(LIMITS.messageBytes) }), "messageTooLarge");
  assert.equal(await send({ attachments: Array(LIMITS.attachments + 1).fill(note) }), "tooManyAttachments");
  assert.equal(
    await send({ attachments: [{ ...note, text: "あ".repeat(LIMITS.textAttachmentBytes / 2) }] }),
    "attachmentOverLimit",
  );
  const deep = await host.answer(
    `{"id":1,"command":"session.create","args":{"a":${"[".repeat(50_000)}${"]".repeat(50_000)}}}`,
  );
  assert.deepEqual(deep.problem, { code: "badMessage", args: ["args: depth ≤ 32"] });
});

Deno.test("the event log keeps no more than a few megabytes, however few events that is", () => {
  const log = new EventLog({ info: { id: "s" }, items: [] });
  const gone = { send() {}, closed: AbortSignal.abort() };
  const positions = ["a", "b", "c"].map((letter) => {
    const { position } = log.follow(gone);
    log.append({ type: "draft", draft: { text: letter.repeat(1_500_000), attachments: [] } });
    return position;
  });
  assert.deepEqual(positions.map((position) => log.follow(gone, position).missed?.length), [undefined, 2, 1]);
  assert.equal(log.follow(gone, positions[0]).view.draft.text[0], "c");
});

Deno.test("a client that comes back after any gap ends level with the host", () => {
  fc.assert(
    fc.property(fc.nat(1500), fc.nat(1500), (before, missed) => {
      const log = new EventLog({ info: { id: "s" }, items: [{ kind: "text", id: "t", text: "", streaming: true }] });
      const gone = { send() {}, closed: AbortSignal.abort() };
      const append = (count) =>
        Array.from({ length: count }, (_, n) => log.append({ type: "delta", itemId: "t", text: `${n} ` }));
      append(before);
      const { view, position } = log.follow(gone);
      append(missed);
      const caughtUp = log.follow(gone, position);
      assert.deepEqual(caughtUp.view ?? caughtUp.missed.reduce(reduce, view), log.view);
    }),
    { ...SEEDED, numRuns: 40 },
  );
});
