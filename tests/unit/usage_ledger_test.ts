import assert from "node:assert/strict";
import { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { HarnessSet } from "../../host/harnesses/harness_set.ts";
import { totalTokens } from "../../host/protocol/delegation.ts";
import type { Problem } from "../../host/protocol/problem.ts";
import type { Settings } from "../../host/protocol/settings.ts";
import type { Split } from "../../host/protocol/usage.ts";
import { DEFAULT_SETTINGS } from "../../host/rules/default_settings.ts";
import { costAt, describeCost, formatUsd, sumFigures } from "../../host/rules/figures.ts";
import { impliedRates } from "../../host/usage/implied_rates.ts";
import { Indexer } from "../../host/usage/indexer.ts";
import { Ledger } from "../../host/usage/ledger.ts";
import { loadUsageLogs } from "../../host/usage/logs.ts";
import { splitBy } from "../../host/usage/report.ts";
import { findSavings } from "../../host/usage/savings.ts";
import { keyOf } from "../../host/usage/schema.ts";
import { usage as words } from "../../l10n/en/usage.ts";
import { write } from "../support/scratch.ts";
import { type Row, temporaryFolder, Transcript } from "../support/transcript.ts";

const SONNET = "claude-sonnet-5-6";
/** Of each reply of a `Transcript`. */
const REPLY = { inputTokens: 10, cacheReadTokens: 500, cacheWriteTokens: 40, outputTokens: 7 };
const REPLY_TOKENS = totalTokens(REPLY);

const tokens = (inputTokens: number, outputTokens = 0) => (
  { inputTokens, outputTokens, cacheReadTokens: 0, cacheWriteTokens: 0 }
);
const lines = (rows: object[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
const near = (actual: number, expected: number) =>
  assert.ok(Math.abs(actual - expected) < 1e-9, `${actual} ≠ ${expected}`);
const live = (nativeId: string, sessionId = nativeId) => ({
  harness: "claude",
  nativeId,
  project: "/project",
  owner: { sessionId },
});

function costState(replies: number, costUSD: number, extra: Row = {}) {
  const totals = {
    inputTokens: 10 * replies,
    outputTokens: 7 * replies,
    cacheReadInputTokens: 500 * replies,
    cacheCreationInputTokens: 40 * replies,
    costUSD,
  };
  return { type: "cost-state", modelUsage: { [`${SONNET}[1m]`]: totals }, ...extra };
}

/** A HOME and a data folder, on which any number of hosts keep a ledger. */
class Books {
  readonly #folder = temporaryFolder();
  readonly home = this.#folder.path;
  readonly problems: (Problem | undefined)[] = [];
  readonly #ledgers: Ledger[] = [];
  prices: Settings["prices"] = {};
  ledger = this.another();

  another() {
    const ledger = new Ledger({
      dataDir: this.home,
      prices: () => this.prices,
      report: (each) => this.problems.push(each),
    });
    this.#ledgers.push(ledger);
    return ledger;
  }

  /** Gives how many bytes there were to read. */
  async index(ledger = this.ledger) {
    let bytes = 0;
    const place = { project: "/project", dataDir: this.home, env: { HOME: this.home } };
    const logs = () => loadUsageLogs(new HarnessSet(place, { values: DEFAULT_SETTINGS }));
    const indexer = new Indexer(ledger, { env: place.env, logs });
    await indexer.catchUp((_done, total) => bytes = total);
    return bytes;
  }

  get total() {
    return sumFigures(this.ledger.parts({}));
  }

  tokensBy(split: Split) {
    return Object.fromEntries(
      splitBy(split, this.ledger.parts({}, { byTime: true })).map((row) => [row.key, totalTokens(row)]),
    );
  }

  [Symbol.dispose]() {
    for (const ledger of this.#ledgers) ledger.close();
    this.#folder[Symbol.dispose]();
  }
}

Deno.test("a transcript counts each reply once, rewound ones and subagents' too, and outlives its file", async () => {
  using books = new Books();
  const session = new Transcript();
  const first = session.prompt("ドアを直して");
  const [opening] = session.reply([{ type: "thinking" }, { type: "text", text: "Two rows" }]);
  opening.message = { ...opening.message, usage: { ...opening.message.usage, output_tokens: 1 } };
  session.tip = first.uuid;
  session.say("After a rewind");
  session.say("Made up by the CLI", {}, "<synthetic>");
  const path = session.save(books.home);
  const subagent = new Transcript().turn("Look", "Interrupted");
  const subagents = path.replace(".jsonl", "/subagents");
  // As a fork does, it opens with the reply that started it.
  write(join(subagents, "agent-a1.jsonl"), lines([session.rows[2], ...subagent.rows]));
  write(join(subagents, "agent-a1.meta.json"), { agentType: "Explore", toolUseId: "toolu_1" });
  write(join(subagents, "workflows/run/agent-w1.jsonl"), new Transcript().turn("Step", "Done").lines.join(""));

  await books.index();
  assert.deepEqual(books.tokensBy("agentType"), {
    main: 2 * REPLY_TOKENS,
    Explore: REPLY_TOKENS,
    subagent: REPLY_TOKENS,
  });
  assert.equal(totalTokens(books.ledger.ofDelegate(session.id, "toolu_1")), REPLY_TOKENS);

  assert.equal(await books.index(), 0);
  const appended = lines([session.prompt("More"), session.say("More")]);
  appendFileSync(path, appended);
  assert.equal(await books.index(), appended.length);

  rmSync(join(books.home, ".claude"), { recursive: true });
  await books.index();
  assert.deepEqual(books.tokensBy("session"), { [session.id]: 5 * REPLY_TOKENS });
  assert.deepEqual([books.ledger.titleOf(session.id), Object.keys(books.tokensBy("project"))], ["ドアを直して", [
    "/project",
  ]]);
});

Deno.test("damaged lines are skipped and counted, and a file saved another way reads the same", async () => {
  using books = new Books();
  const session = new Transcript().turn("One", "1").turn("Two", "2").turn("Three", "3").turn("Four", "4");
  const [prompt, one, , two, , three, , four] = session.lines;
  const negative = three.replace('"input_tokens":10', '"input_tokens":-10');
  const asText = three.replace('"output_tokens":7', '"output_tokens":"7"');
  const start = [
    "\uFEFF",
    prompt,
    "\n",
    one.replace("\n", "\r\n"),
    "\0\0\0\n",
    one.slice(0, 90),
    two,
    negative,
    asText,
  ];
  const path = session.save(books.home, [...start, four.slice(0, 200)].join(""));
  await books.index();
  assert.deepEqual([totalTokens(books.total), books.ledger.damagedLines()], [2 * REPLY_TOKENS, 5]);

  // The last line was only still being written.
  appendFileSync(path, four.slice(200).trimEnd());
  await books.index();
  assert.deepEqual([totalTokens(books.total), books.ledger.damagedLines()], [3 * REPLY_TOKENS, 4]);

  session.save(books.home, session.lines.toReversed().join("").repeat(2));
  await books.index();
  assert.deepEqual([totalTokens(books.total), books.ledger.damagedLines()], [4 * REPLY_TOKENS, 0]);
});

Deno.test("in whatever order two hosts hear requests and read files, each counts once and for whoever made it", async () => {
  const original = new Transcript().turn("One", "1").turn("Two", "2");
  const fork = new Transcript().turn("Three", "3");
  const copies = original.rows.map((row) => ({ ...row, sessionId: fork.id, forkedFrom: { sessionId: original.id } }));
  const hear = (ledger: Ledger, { id }: Transcript, { message }: Row, outputTokens = 7) =>
    ledger.record(live(id), { id: message.id, modelId: SONNET, usage: { ...REPLY, outputTokens } });
  const steps: ((books: Books, ledger: Ledger) => unknown)[] = [
    // The totals hold a compaction, which no reply shows. A fork's go on from the original's.
    (books) => original.save(books.home, lines([...original.rows, costState(3, 0.3)])),
    (books) => fork.save(books.home, lines([...copies, ...fork.rows, costState(4, 0.4)])),
    (_books, ledger) => hear(ledger, original, original.rows[1], 1),
    (_books, ledger) => hear(ledger, original, original.rows[1]),
    (_books, ledger) => hear(ledger, fork, fork.rows[1]),
    (books, ledger) => books.index(ledger),
    (books, ledger) => books.index(ledger),
  ];
  const order = fc.shuffledSubarray([...steps.keys()], { minLength: steps.length });
  await fc.assert(
    fc.asyncProperty(order, async (order) => {
      using books = new Books();
      const hosts = [books.ledger, books.another()];
      for (const step of order) await steps[step](books, hosts[step % 2]);
      await Promise.all(hosts.map((ledger) => books.index(ledger)));
      assert.deepEqual(books.tokensBy("session"), { [original.id]: 3 * REPLY_TOKENS, [fork.id]: REPLY_TOKENS });
      near(books.ledger.ofSession(original.id).costUsd, 0.3);
      near(books.ledger.ofSession(fork.id).costUsd, 0.1);
    }),
    { seed: 12, numRuns: 25 },
  );
});

Deno.test("in a fork, the output of a retracted reply counts, which only the totals hold", async () => {
  using books = new Books();
  const original = new Transcript().turn("One", "1");
  const fork = new Transcript().turn("Two", "2");
  const copies = original.rows.map((row) => ({ ...row, sessionId: fork.id, forkedFrom: { sessionId: original.id } }));
  const totals = costState(1, 0.1);
  totals.modelUsage[`${SONNET}[1m]`].outputTokens += 5;
  original.save(books.home);
  fork.save(books.home, lines([...copies, ...fork.rows, totals]));
  await books.index();
  assert.deepEqual(books.tokensBy("session"), { [original.id]: REPLY_TOKENS, [fork.id]: REPLY_TOKENS + 5 });
});

Deno.test("side calls still count after a killed CLI's totals have started again from less", () => {
  using books = new Books();
  const { ledger } = books;
  const request = (id: string) => ledger.record(live("a"), { id, modelId: SONNET, usage: tokens(100, 10) });
  const totals = (count: number) =>
    ledger.recordTotals(live("a"), { [SONNET]: { ...tokens(100 * count, 10 * count), costUsd: count } }, {
      isQuiet: true,
    });
  ["1", "2"].forEach(request);
  totals(2);
  request("3");
  totals(1);
  assert.equal(totalTokens(books.total), 330);
  totals(2);
  totals(2);
  assert.equal(totalTokens(books.total), 440);
  near(books.total.costUsd, 4);
});

Deno.test("a cost is the user's price, else the harness's figure, else its rates, else the list's, else unknown", async () => {
  using books = new Books();
  const { ledger } = books;
  const [listed, unknown] = ["claude-sonnet-4-5", "My-Gateway"];
  const cost = (session: string) => describeCost(ledger.ofSession(session), words);
  ledger.record(live("a"), { id: "1", modelId: unknown, usage: { ...tokens(1e6), costUsd: 0 } });
  assert.deepEqual([cost("a"), ledger.today().unpricedModels], ["unpriced", [unknown]]);

  ledger.record(live("a"), { id: "2", modelId: listed, usage: tokens(100_000, 10_000) });
  ledger.record(live("long"), { id: "3", modelId: `us.anthropic.${listed}-20250929-v1:0`, usage: tokens(300_000) });
  await ledger.loadListPrices();
  assert.deepEqual([cost("a"), cost("long")], ["at least $0.45", "$1.80"]);

  await ledger.stateRates([[listed, { input: 2, output: 10, cacheRead: 0.2, cacheWrite: 2.5 }]]);
  assert.equal(cost("a"), "at least $0.30");

  for (const [id, delegationId] of [["4"], ["5", "helper"], ["6", "helper"]]) {
    ledger.record(live("b"), { id, modelId: listed, usage: tokens(100_000, 10_000), delegationId });
  }
  ledger.recordTotals(live("b"), { [listed]: { ...tokens(300_000, 30_000), costUsd: 1.8 } }, { isQuiet: true });
  assert.deepEqual([cost("b"), formatUsd(ledger.ofDelegate("b", "helper").costUsd)], ["$1.80", "$1.20"]);
  assert.equal(cost("a"), "at least $0.60");

  ledger.record(live("c"), { id: "7", modelId: listed, usage: { ...tokens(1000), costUsd: 7 } });
  assert.equal(cost("c"), "$7.00");

  books.prices = { "my-gateway": { input: 0, output: 0 }, [listed]: { input: 1, output: 10 } };
  assert.deepEqual([cost("a"), cost("b"), cost("c")], ["$0.20", "$0.60", "$0.001"]);
});

Deno.test("a harness's figures correct the rates that were only guessed", () => {
  const truth = { input: 4, output: 20, cacheRead: 0.2, cacheWrite: 8 };
  const figures = [[1200, 21, 100_000, 0], [50, 900, 40_000, 9000], [9000, 100, 0, 0], [10, 4000, 900_000, 500]]
    .map(([inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens]) => (
      { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens }
    )).map((usage) => ({ ...usage, costUsd: costAt(truth, usage) }));
  const rounded = (rates: object) => Object.values(rates).map((rate) => Number(rate.toPrecision(3)));
  assert.deepEqual(rounded(impliedRates(figures)), [4, 20, 0.2, 8]);
  assert.deepEqual(rounded(impliedRates([figures[0]], { ...truth, cacheRead: 0.4, cacheWrite: 5 })), [4, 20, 0.2, 5]);
  // No rates explain these two, and none may come out below zero.
  const odd = [figures[0], { ...figures[0], outputTokens: 22, costUsd: figures[0].costUsd / 5 }];
  assert.ok(Object.values(impliedRates(odd)).every((rate) => rate > 0));
});

Deno.test("a cost that Claude Code only guessed at is no price", async () => {
  using books = new Books();
  const session = new Transcript().turn("One", "1");
  session.save(books.home, lines([...session.rows, costState(1, 5, { hasUnknownModelCost: true })]));
  await books.index();
  assert.deepEqual(books.total, { ...REPLY, costUsd: 0, unpricedTokens: REPLY_TOKENS });
});

Deno.test("no sum above nothing reads as nothing", () => {
  assert.deepEqual(
    [0, 0.00000123, 0.00004, 0.0084, 0.05, 0.0999, 0.31, 1234.5].map(formatUsd),
    ["$0.00", "$0.0000012", "$0.00004", "$0.0084", "$0.05", "$0.0999", "$0.31", "$1,234.50"],
  );
});

Deno.test("Codex's rollouts count by request, without repeats and what forks and subagents replay", async () => {
  using books = new Books();
  const start = Date.now() - 60_000;
  const row = (second: number, type: string, payload: object) => (
    { timestamp: new Date(start + second * 1000).toISOString(), type, payload }
  );
  const used = (count: number) => ({
    input_tokens: 100 * count,
    cached_input_tokens: 60 * count,
    output_tokens: 10 * count,
  });
  const rate_limits = { primary: { used_percent: 42, window_minutes: 300, resets_at: 2e9 }, secondary: null };
  const count = (second: number, total: number) =>
    row(second, "event_msg", {
      type: "token_count",
      info: { total_token_usage: used(total), last_token_usage: used(1) },
      rate_limits,
    });
  const turn = (second: number, turn_id: string, model: string) => row(second, "turn_context", { turn_id, model });
  const record = (response_id: string, turn_id: string, model: string) =>
    row(9, "token_usage_record", { response_id, turn_id, model, usage: used(1) });
  const save = (id: string, meta: object, rows: object[]) =>
    write(
      join(books.home, `.codex/sessions/2026/01/01/rollout-${id}.jsonl`),
      lines([row(0, "session_meta", { id, cwd: "/project", ...meta }), ...rows]),
    );
  const replayed = [turn(0, "t1", "old"), count(0, 1), count(0, 2)];
  save("old", {}, [turn(1, "t1", "old"), count(2, 1), count(3, 1), count(4, 2)]);
  save("fork", { forked_from_id: "old" }, [...replayed, turn(5, "t2", "old"), count(5, 2), count(6, 3)]);
  const source = { subagent: { thread_spawn: { parent_thread_id: "old", agent_role: "explorer" } } };
  save("helper", { source }, [...replayed, turn(5, "t3", "old"), count(6, 3)]);
  // The switch's compaction ran on the first model.
  const switched = [record("r2", "t5", "second"), count(9, 2), turn(9, "t5", "second"), record("r3", "t5", "second")];
  save("new", {}, [turn(8, "t4", "first"), record("r1", "t4", "first"), count(9, 1), ...switched]);
  // So did that of a subagent which was spawned in that turn.
  const compacted = row(9, "compacted", { resume_metadata: { previous_turn_settings: { model: "first" } } });
  save("spawned", { source: { subagent: { thread_spawn: { parent_thread_id: "new" } } } }, [
    turn(0, "t5", "second"),
    record("r4", "t6", "second"),
    compacted,
    turn(9, "t6", "second"),
  ]);
  // After a rewind, a switch of model first repeats the count of the file before.
  save("rewound", { history_base: { thread_id: "new" } }, [count(9, 2)]);

  await books.index();
  assert.deepEqual(books.tokensBy("session"), { old: 330, fork: 110, new: 440 });
  assert.deepEqual(books.tokensBy("model"), { old: 440, first: 330, second: 110 });
  assert.deepEqual([books.tokensBy("agentType").explorer, books.total.cacheReadTokens], [110, 8 * 60]);
  assert.deepEqual(books.ledger.plans().codex.windows, [{ minutes: 300, usedPercent: 42, resetsAt: 2e12 }]);
});

Deno.test("Gemini's chats count each reply once, in either format, unless an ACP agent has reported them", async () => {
  using books = new Books();
  const store = join(books.home, ".gemini/tmp/project");
  const reply = (id: string) => ({
    id,
    type: "gemini",
    timestamp: "2026-01-01T00:00:00Z",
    model: "gemini-2.5-flash",
    tokens: { input: 100, cached: 60, output: 7, thoughts: 3 },
  });
  write(join(books.home, ".gemini/projects.json"), { projects: { "/work/設計": "project" } });
  const amended = [{ ...reply("1"), tokens: null }, reply("1"), { $set: { messages: [reply("1"), reply("2")] } }];
  write(join(store, "chats/session-a.jsonl"), lines([{ sessionId: "a" }, ...amended]));
  write(join(store, "chats/a/helper.jsonl"), lines([{ sessionId: "helper" }, reply("3")]));
  write(join(store, "chats/session-b.json"), JSON.stringify({ sessionId: "b", messages: [reply("4")] }, null, 2));
  write(join(store, "chats/session-c.jsonl"), lines([{ sessionId: "c" }, reply("5")]));
  books.ledger.record({ ...live("c", "mine"), harness: "my-agent" }, { id: "x", modelId: "m", usage: tokens(100, 10) });

  await books.index();
  assert.deepEqual(books.tokensBy("session"), { a: 330, b: 110, mine: 110 });
  const { inputTokens, cacheReadTokens, outputTokens } = sumFigures(books.ledger.parts({ project: "/work/設計" }));
  assert.deepEqual([inputTokens, cacheReadTokens, outputTokens], [160, 240, 40]);
});

Deno.test("a ledger that cannot be written keeps what it hears, and a damaged one is set aside and rebuilt", async () => {
  using books = new Books();
  const path = join(books.home, "usage.db");
  mkdirSync(path);
  books.ledger.record(live("a"), { id: "1", modelId: SONNET, usage: tokens(1) });
  rmSync(path, { recursive: true });
  books.ledger.record(live("a"), { id: "2", modelId: SONNET, usage: tokens(2) });
  assert.deepEqual([books.problems.map((each) => each?.code), totalTokens(books.total)], [
    ["cannotSave", undefined],
    3,
  ]);

  await books.ledger.loadListPrices();
  books.ledger.close();
  writeFileSync(path, "Not a database".repeat(100));
  new Transcript().turn("One", "1").save(books.home);
  await books.index(books.ledger = books.another());
  assert.equal(totalTokens(books.total), REPLY_TOKENS);
  assert.match(readFileSync(String(books.problems.at(-1)!.args[0]), "utf8"), /^Not a database/);
});

Deno.test("the keys of stored entries never change, and ids that are alike get different ones", () => {
  assert.equal(keyOf("msg_01ABC"), 8586559433785049);
  assert.equal(new Set(Array.from({ length: 200_000 }, (_, index) => keyOf(`msg_${index}`))).size, 200_000);
});

Deno.test("the advice names the types that ran on a dear model, with the same tokens on the cheapest", () => {
  using books = new Books();
  const { ledger } = books;
  books.prices = {
    opus5: { input: 4, output: 20 },
    sonnet5: { input: 2, output: 10 },
    haiku5: { input: 0.1, output: 0.5 },
  };
  const ran = (agentType: string | undefined, modelId: string, delegationId?: string) =>
    ledger.record(live("a"), { id: crypto.randomUUID(), modelId, usage: tokens(1e6), agentType, delegationId });
  ["1", "1", "2"].forEach((id) => ran("explore", "opus5", id));
  ran("Plan", "haiku5", "3");
  ran("Plan", "unpriced", "4");
  ran("elsewhere", "opus5", "5");
  ran(undefined, "opus5");
  const hookModels = ["opus", "haiku", "sonnet", "fable"];
  const catalog = {
    hookModels,
    models: hookModels.map((id) => ({ id, displayName: id, resolvedId: `${id}5`, levels: [] })),
    agentTypes: ["Explore", "Plan"].map((name) => ({ name, description: "" })),
  };
  const cheaper = { model: "haiku", modelId: "haiku5", costUsd: 0.3 };
  assert.deepEqual(findSavings(ledger.parts({}), "claude", catalog, (id) => ledger.rates(id)), [
    { agentType: "Explore", modelId: "opus5", runs: 2, costUsd: 12, cheaper },
  ]);
});
