import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import { Dock } from "../support/dock.ts";
import { Scratch, until } from "../support/scratch.ts";
import { type Figure, figuresOf, median, repeat, timed } from "./figure.ts";
import { LAST_WORDS, LONG_TITLE, RARE_WORD, writeHistory } from "./generated_history.ts";
import { hostPid, memoryOf } from "./process_usage.ts";
import { settle, WatchedPage } from "./watched_page.ts";

/** Each query with the number of sessions that it must give: common, rare, absent, and of two characters. */
const QUERIES = { jitter: 50, [RARE_WORD]: 1, "no such words": 0, 移動: 50, n奇: 1 };

async function buildIndex(scratch: Scratch) {
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  let longestWait = 0;
  const indexing = await timed(async () => {
    await client.call("history.list", { query: RARE_WORD });
    await until(
      async () => {
        const wait = await timed(() => client.call("history.list", { limit: 1 }));
        longestWait = Math.max(longestWait, wait);
        // Asking without a break would take most of the host's time from the index.
        await delay(5 * wait);
        return !client.state.history?.indexing;
      },
      "the index",
      600_000,
    );
  });
  return { indexing, longestWait, peak: memoryOf(hostPid(dock.process.pid!), "VmHWM") };
}

/** A new host and a new browser: the history list, the long session, then searches. */
async function visit(scratch: Scratch, sessionId: string) {
  await using dock = await Dock.start(scratch);
  await using watched = await WatchedPage.launch();
  const { page } = watched;
  await page.goto(dock.url);
  await watched.composer.waitFor();
  await settle();
  const list = await watched.timeClick(() => page.getByRole("button", { name: "History" }).click(), LONG_TITLE);
  await settle();
  const { x, y } = await watched.seen(LONG_TITLE);
  const open = await watched.timeClick(() => page.mouse.click(x, y), LAST_WORDS);
  await settle();
  const elements = await watched.elements();

  const client = await dock.connect();
  let search = 0;
  for (const [query, count] of Object.entries(QUERIES)) {
    const took = await timed(async () => {
      assert.equal((await client.call("history.list", { query, limit: 50 })).entries.length, count, query);
    });
    search = Math.max(search, took);
  }
  const find = () =>
    timed(async () => assert.equal((await client.call("history.find", { sessionId, query: RARE_WORD })).length, 1));
  const [firstFind, nextFind] = [await find(), await find()];
  await page.keyboard.press("Control+f");
  await page.getByRole("search").getByRole("textbox").fill(RARE_WORD);
  const reach = await timed(() => watched.seen(RARE_WORD));
  await client.call("session.close", { sessionId });
  return {
    list,
    open,
    elements,
    search,
    firstFind,
    nextFind,
    reach,
    peak: memoryOf(hostPid(dock.process.pid!), "VmHWM"),
  };
}

async function measure(runs: number, scale: number) {
  using scratch = new Scratch();
  const sessionId = writeHistory(scratch, 500 * scale, 10_000 * scale);
  const built = await buildIndex(scratch);
  const visits = await repeat(runs, () => visit(scratch, sessionId));
  return figuresOf(visits.map((each) => ({ ...built, ...each, peak: Math.max(built.peak, each.peak) })));
}

export async function history(runs: number): Promise<Figure[]> {
  const usual = await measure(runs, 1);
  const list = usual("list", "Click to a list of 501 sessions", "ms", 200);
  const open = usual("open", "Click to the end of 10,000 messages", "ms", 250);
  const tenfold = await measure(runs, 10);
  return [
    list,
    open,
    usual("elements", "DOM elements then", "", 1500),
    usual("search", "Slowest of five history searches", "ms", 100),
    usual("firstFind", "Find in that conversation, first query", "ms"),
    usual("nextFind", "Find, later queries", "ms", 100),
    usual("reach", "Find showing the very first reply", "ms"),
    usual("indexing", "Building the search index", "ms"),
    usual("longestWait", "Slowest list request meanwhile", "ms"),
    tenfold("list", "Tenfold: click to a list of 5,001 sessions", "ms", 2 * median(list.samples)),
    tenfold("open", "Tenfold: click to the end of 100,000 messages", "ms", 2 * median(open.samples)),
    tenfold("search", "Tenfold: slowest of five history searches", "ms"),
    tenfold("firstFind", "Tenfold: Find, first query", "ms"),
    tenfold("reach", "Tenfold: Find showing the very first reply", "ms"),
    tenfold("indexing", "Tenfold: building the search index", "ms"),
    tenfold("peak", "Tenfold: the host's peak memory", "MB", 200),
  ];
}
