import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { LIMITS } from "../../host/protocol/limits.ts";
import { Dock } from "../support/dock.ts";
import { Scratch, until } from "../support/scratch.ts";

const refusedWith = (code: string) => (error) => error.problem.code === code;

Deno.test("a queued prompt waits for its editor, and for no longer than that is there", async (t) => {
  let slow = Promise.withResolvers<void>();
  using scratch = new Scratch(({ prompt }) =>
    prompt.startsWith("slow") ? { text: "Hm", hold: slow.promise } : undefined
  );
  await using dock = await Dock.start(scratch);
  const session = await (await dock.connect()).session();
  const prompts = () => scratch.api.requests.map(({ prompt }) => prompt);

  /** Queues a prompt, opens it in another client's editor, and lets the turn end. */
  async function editPastTurn(queued: string, text: string) {
    slow = Promise.withResolvers();
    await session.send(`slow before ${queued}`);
    await scratch.request(`slow before ${queued}`);
    const promptId = await session.send(queued);
    const editor = await (await dock.connect()).session(session.id);
    await editor.call("session.holdQueued", { promptId, text });
    slow.resolve();
    await session.idle();
    assert.deepEqual([session.view.info.editing, session.view.info.queue.length], [[promptId], 1]);
    return { editor, promptId };
  }

  await t.step("a later prompt waits behind it, and Cancel lets both go", async () => {
    const { editor, promptId } = await editPastTurn("one", "one, half");
    await session.send("two");
    await session.call("session.holdQueued", { promptId });
    assert.equal(session.view.info.queue.length, 2);
    await editor.call("session.holdQueued", { promptId });
    await scratch.request("two");
    assert.deepEqual(prompts().slice(-2), ["one", "two"]);
    await session.idle();
    await assert.rejects(editor.call("session.holdQueued", { promptId, text: "late" }), refusedWith("alreadySent"));
  });

  await t.step("an editor that goes away lets an unchanged prompt go", async () => {
    await (await editPastTurn("three", "three")).editor.client.close();
    await scratch.request("three");
    await session.idle();
  });

  await t.step("and gives a changed one back to the draft, with what follows it", async () => {
    const { editor } = await editPastTurn("four", "four, half");
    await session.send("five");
    await editor.client.close();
    await until(() => session.view.info.queue.length === 0);
    assert.deepEqual([session.view.draft.text, session.view.info.editing], ["four, half\n\nfive", undefined]);
    assert.equal(prompts().at(-1), "slow before four");
  });

  await t.step("closing the tab keeps the edit", async () => {
    await editPastTurn("six", "six, half");
    await session.call("session.close");
    assert.equal((await session.client.session(session.id)).view.draft.text, "six, half");
  });
});

Deno.test("an attachment is stored and sent once", async (t) => {
  using scratch = new Scratch(() => ({ text: "Hm", hold: new Promise(() => {}) }));
  await using stack = new AsyncDisposableStack();
  let dock = stack.use(await Dock.start(scratch));
  let script = await (await dock.connect()).session();
  const pdf = { kind: "pdf", label: "a.pdf", base64: Buffer.alloc(300_000, "%PDF-").toString("base64") };
  const send = (text: string, attachments: object[]) =>
    script.call("session.send", { prompt: { id: crypto.randomUUID(), text, attachments } });
  function storedCopies() {
    using database = new DatabaseSync(join(scratch.dataDir, "agent-dock.db"), { readOnly: true });
    return database.prepare("SELECT kind FROM records WHERE length(value) > 400000").all().map(({ kind }) => kind);
  }

  await t.step("a lean client gets it with no key and no change of state; any other gets whole drafts", async () => {
    await script.send("Go on");
    const page = await dock.connect();
    const { position } = await page.call("session.open", { sessionId: script.id, lean: true });
    await send("Queued", [pdf]);
    await script.call("session.saveDraft", { draft: { text: "", attachments: [pdf] } });
    for (const text of ["a", "ab"]) await page.call("session.saveDraftText", { sessionId: script.id, text });
    await until(() => script.view.draft.text === "ab");
    assert.deepEqual(script.events.findLast(({ type }) => type === "draft")!.draft, { text: "ab", attachments: [pdf] });
    assert.deepEqual(script.view.info.queue[0].attachments, [pdf]);
    assert.equal(page.messages.filter((each) => JSON.stringify(each).includes(pdf.base64)).length, 1);
    assert.ok("view" in await script.call("session.open", { after: position }));
    assert.deepEqual(storedCopies(), ["attachment"]);
  });

  await t.step("it is there after a crash", async () => {
    await scratch.request("Go on");
    await dock.stop("SIGKILL");
    dock = stack.use(await Dock.start(scratch));
    script = await (await dock.connect()).session(script.id);
    assert.deepEqual(script.view.draft.attachments, [pdf, pdf]);
  });

  await t.step("one that is removed leaves the disk", async () => {
    script = await script.client.session();
    await script.call("session.saveDraft", { draft: { text: "", attachments: [{ ...pdf, label: "b.pdf" }] } });
    assert.equal(storedCopies().length, 2);
    await script.call("session.saveDraft", { draft: { text: "", attachments: [] } });
    assert.equal(storedCopies().length, 1);
  });

  await t.step("files are counted before any is read, and too much gets a reason", async () => {
    const named = (count: number, path: string) => Array(count).fill({ kind: "path", label: path, path });
    await assert.rejects(send("", named(LIMITS.attachments + 1, "missing.txt")), refusedWith("tooManyAttachments"));
    writeFileSync(join(scratch.project, "big.pdf"), Buffer.alloc(LIMITS.pdfBytes));
    await assert.rejects(
      send("", [...named(2, "big.pdf"), ...named(1, "missing.txt")]),
      refusedWith("messageTooLarge"),
    );
    await assert.rejects(send("x".repeat(LIMITS.messageBytes), []), refusedWith("messageTooLarge"));
    await script.call("session.seen");
  });
});

Deno.test("a host takes its last port again with a new token, and another where that is in use", async () => {
  using scratch = new Scratch();
  async function address() {
    await using dock = await Dock.start(scratch);
    return new URL(dock.url);
  }
  const [first, second] = [await address(), await address()];
  assert.equal(second.port, first.port);
  assert.notEqual(second.search, first.search);
  using _taken = Deno.listen({ hostname: "127.0.0.1", port: Number(first.port) });
  assert.notEqual((await address()).port, first.port);
});
