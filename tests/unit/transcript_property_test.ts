import assert from "node:assert/strict";
import fc from "fast-check";
import { MessageMapper } from "../../host/harnesses/claude/transcript/message_mapper.ts";
import { fromContent, toContent } from "../../host/harnesses/claude/transcript/prompt_content.ts";
import { readSiftedRuns } from "../../host/harnesses/claude/transcript/sifted_runs.ts";
import { findIn, findStored } from "../../host/history/find.ts";
import { parseQuery } from "../../host/history/search_text.ts";
import type { Item } from "../../host/protocol/items.ts";
import { reduceItems } from "../../host/protocol/reducer.ts";
import { readPage } from "../support/claude_store.ts";
import { type Row, temporaryFolder, Transcript } from "../support/transcript.ts";

const RUNS = { seed: 20260101, numRuns: 150 };

// Some texts are longer than the reader's chunks, so that lines and characters straddle them.
const text = fc.tuple(fc.string({ unit: "binary", maxLength: 8 }), fc.constantFrom(0, 0, 0, 700, 3000))
  .map(([random, repeats]) => ` \nw${random}${"日本🙂".repeat(repeats)}`);
const block = fc.record({ kind: fc.constantFrom("text", "thinking", "tool", "tool"), text, delay: fc.nat(9) });
const turn = fc.record({
  prompt: text,
  replies: fc.array(fc.array(block, { minLength: 1, maxLength: 4 }), { maxLength: 3 }),
  compacts: fc.boolean(),
  rewindsTo: fc.option(fc.nat(), { freq: 2 }),
});
const turns = fc.array(turn, { minLength: 1, maxLength: 7 });
type Turn = typeof turn extends fc.Arbitrary<infer Value> ? Value : never;

/** Writes the turns, and works out apart from the reader what each row of the conversation must say. */
function play(script: Turn[]) {
  const transcript = new Transcript();
  const kept: { parent: string | null; labels: string[] }[] = [];
  for (const { prompt, replies, compacts, rewindsTo } of script) {
    if (rewindsTo !== null && kept.length > 0) transcript.tip = kept.splice(rewindsTo % kept.length)[0].parent;
    const labels = [`prompt ${prompt}`];
    kept.push({ parent: transcript.tip, labels });
    transcript.prompt(prompt);
    transcript.add({ type: "attachment", attachment: { type: "date" } });
    for (const blocks of replies) {
      const rows = transcript.reply(
        blocks.map(({ kind, text }) => kind === "tool" ? transcript.call("Bash", {}) : { type: kind, [kind]: text }),
      );
      labels.push(...blocks.map(({ kind, text }) => `${kind} ${text}`));
      const calls = blocks.map((each, at) => ({ ...each, row: rows[at] })).filter(({ kind }) => kind === "tool");
      for (const { row, text } of calls.sort((a, b) => a.delay - b.delay)) transcript.result(row, text);
      transcript.rows.push({ type: "last-prompt", leafUuid: transcript.tip });
    }
    if (!compacts) continue;
    transcript.add({
      type: "system",
      subtype: "compact_boundary",
      parentUuid: null,
      logicalParentUuid: transcript.tip,
    });
    transcript.prompt("Summary", { isCompactSummary: true });
    labels.push("compaction ");
  }
  return { transcript, labels: kept.flatMap(({ labels }) => labels) };
}

const labelOf = (item: Item) => `${item.kind} ${item.kind === "tool" ? item.result?.text : item.text ?? ""}`;

async function readAll(path: string, limit: number) {
  let page = await readPage(path, { limit });
  const items = page.items;
  while (page.before) items.unshift(...(page = await readPage(path, { limit, before: page.before })).items);
  return items;
}

Deno.test("pages of any size add up to the conversation, without what was rewound", async () => {
  using home = temporaryFolder();
  await fc.assert(
    fc.asyncProperty(turns, fc.integer({ min: 1, max: 12 }), async (script, limit) => {
      const { transcript, labels } = play(script);
      const path = transcript.save(home.path);
      const items = await readAll(path, limit);
      assert.deepEqual(items.map(labelOf), labels);
      assert.deepEqual(items, await readAll(path, Infinity));
    }),
    RUNS,
  );
});

Deno.test("Find skips most of a long file, and finds what reading all of it would", async () => {
  using home = temporaryFolder();
  const written = ["needle", "**Nee**dle", "ｎｅｅｄｌｅ", "nee\u001b[1mdle", "a needle, a needle"];
  const counts = { sifted: 0, whole: 0, matches: 0 };
  await fc.assert(
    fc.asyncProperty(
      fc.array(turn, { minLength: 30, maxLength: 40 }),
      fc.array(fc.tuple(fc.nat(), fc.constantFrom(...written)), { minLength: 1, maxLength: 4 }),
      async (drawn, needles) => {
        const script = drawn.map((each, at) => ({
          ...structuredClone(each),
          rewindsTo: at % 7 === 6 ? Math.floor(at * 0.6) : null,
        }));
        const blocks = script.flatMap(({ replies }) => replies.flat());
        for (const block of blocks) block.text = `hay ${"日本🙂".repeat(block.delay * 400)}`;
        for (const [at, needle] of needles) blocks[at % blocks.length].text += ` ${needle}`;
        const path = play(script.map((each) => ({ ...each, prompt: "Go on" }))).transcript.save(home.path);
        const query = parseQuery("needle")!;
        const whole = await readAll(path, Infinity);
        async function* runs(before, sieve) {
          for await (const run of readSiftedRuns(path, sieve, before)) {
            counts.sifted += run.items.length;
            yield run;
          }
        }
        const parts = [await findStored({ runs }, query, { withinMs: 0 })];
        while (parts.at(-1)!.next) {
          parts.push(await findStored({ runs }, query, { from: parts.at(-1)!.next, withinMs: 0 }));
        }
        assert.deepEqual(parts.flatMap(({ matches }) => matches), findIn(whole, query));
        counts.whole += whole.length;
        counts.matches += findIn(whole, query).length;
      },
    ),
    { ...RUNS, numRuns: 15 },
  );
  assert.ok(counts.matches > 5 && counts.sifted < 0.7 * counts.whole, JSON.stringify(counts));
});

Deno.test("damage to any one line costs at most that entry, with one notice", async () => {
  using home = temporaryFolder();
  const damages = [
    (line: string) => `${line.slice(0, line.length >> 1)}\n`,
    (line: string) => "\0".repeat(line.length),
    () => "[1, 2]\n",
  ];
  await fc.assert(
    fc.asyncProperty(turns, fc.nat(), fc.constantFrom(...damages), fc.nat(5), async (script, place, damage, limit) => {
      const { transcript, labels } = play(script.map((each) => ({ ...each, rewindsTo: null })));
      const { lines } = transcript;
      const at = place % lines.length;
      const items = await readAll(transcript.save(home.path, lines.with(at, damage(lines[at])).join("")), limit);
      const read = items.filter(({ kind }) => kind !== "notice").map(labelOf);
      assert.equal(items.length - read.length, 1);
      const unlike = labels.findIndex((label, index) => label !== read[index]);
      const rest = read.slice(read.length === labels.length ? unlike + 1 : unlike);
      assert.deepEqual(unlike < 0 ? read : rest, labels.slice(unlike + 1));
    }),
    RUNS,
  );
});

/** The SDK's messages for a row: a reply's block is streamed in pieces before it arrives whole. */
function* liveMessages(row: Row): Generator<{ message: Row; written?: Row }> {
  const stream = (event: Row) => ({ message: { type: "stream_event", event } });
  if (row.type === "assistant") {
    const [block] = row.message.content;
    if (row.apiBlockIndex === 0) yield stream({ type: "message_start", message: { id: row.message.id } });
    const whole: string = block.text ?? block.thinking ?? "";
    for (const piece of [whole.slice(0, 1), whole.slice(1, 3), whole.slice(3)]) {
      yield stream({ type: "content_block_delta", index: row.apiBlockIndex, delta: { [block.type]: piece } });
    }
  }
  const { type, subtype, uuid, message, isCompactSummary } = row;
  yield { message: { type, subtype, uuid, message, isSynthetic: isCompactSummary }, written: row };
}

Deno.test("live equals restored, wherever the stream is cut", async () => {
  using home = temporaryFolder();
  await fc.assert(
    fc.asyncProperty(turns, fc.nat(), async (script, place) => {
      const { transcript } = play(script.map((each) => ({ ...each, rewindsTo: null })));
      const stream = transcript.rows.flatMap((row) => [...liveMessages(row)]);
      const arrived = stream.slice(0, 1 + place % stream.length);
      const mapper = new MessageMapper();
      const events = [...arrived.flatMap(({ message }) => mapper.map(message)), ...mapper.endTurn()];
      const stored = arrived.map(({ written }) => written ? `${JSON.stringify(written)}\n` : "").join("");
      assert.deepEqual(events.reduce(reduceItems, []), await readAll(transcript.save(home.path, stored), 3));
    }),
    RUNS,
  );
});

Deno.test("a field of the wrong type in any row costs no other turn's reply", async () => {
  using home = temporaryFolder();
  const paths = ["type", "message", "message.content", "message.content.0", "toolUseResult", "attachment", "content"];
  await fc.assert(
    fc.asyncProperty(fc.nat(3), fc.constantFrom(...paths), fc.jsonValue({ maxDepth: 2 }), async (at, path, value) => {
      const transcript = new Transcript().turn("first", "1");
      transcript.prompt([{ type: "text", text: "second" }]);
      transcript.result(transcript.reply([transcript.call("Edit", {})])[0], "ok", {});
      transcript.add({ type: "system", subtype: "local_command", content: "x" });
      transcript.turn("last", "2");
      const keys = path.split(".");
      keys.slice(0, -1).reduce((part, key) => part[key] ??= {}, transcript.rows[2 + at])[keys.at(-1)!] = value;
      const read = (await readAll(transcript.save(home.path), 2)).map(labelOf);
      assert.deepEqual([...read.slice(0, 2), ...read.slice(-2)], ["prompt first", "text 1", "prompt last", "text 2"]);
    }),
    RUNS,
  );
});

Deno.test("a draft comes back from its message content unchanged", () => {
  const label = fc.oneof(fc.string({ unit: "binary" }), fc.constant('a"b&quot;>\n.cs'));
  const attachment = fc.oneof(
    fc.record({ kind: fc.constant("text"), label, text: fc.oneof(text, fc.constant("\n</attachment>")) }),
    fc.record({ kind: fc.constant("image"), label, mediaType: fc.constant("image/png"), base64: fc.base64String() }),
    fc.record({ kind: fc.constant("pdf"), label, base64: fc.base64String() }),
  ).map((each) => ({ ...each }));
  fc.assert(
    fc.property(fc.oneof(text, fc.constant("")), fc.array(attachment), (text, attachments) => {
      assert.deepEqual(fromContent(toContent({ text, attachments })), { text, attachments });
    }),
    RUNS,
  );
});
