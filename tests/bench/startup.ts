import { rmSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { Dock } from "../support/dock.ts";
import { processesOf } from "../support/processes.ts";
import { Scratch } from "../support/scratch.ts";
import { type Figure, figuresOf, repeat } from "./figure.ts";
import { LONG_TITLE, writeHistory } from "./generated_history.ts";
import { hostPid, memoryOf } from "./process_usage.ts";
import { WatchedPage } from "./watched_page.ts";

const IDLE_MS = 2000;

async function launch(scratch: Scratch) {
  const start = performance.now();
  await using dock = await Dock.start(scratch);
  const response = await fetch(dock.url);
  await response.arrayBuffer();
  const served = performance.now() - start;
  if (!response.ok) throw new Error(`The page answered ${response.status}`);
  await delay(IDLE_MS);
  const tree = processesOf(scratch.home).reduce((sum, { pid }) => sum + memoryOf(pid), 0);
  return { served, host: memoryOf(hostPid(dock.process.pid!)), tree };
}

async function firstView(scratch: Scratch) {
  await using dock = await Dock.start(scratch);
  await using watched = await WatchedPage.launch();
  const bodies: Promise<Uint8Array>[] = [];
  watched.page.on(
    "response",
    (response) => response.request().resourceType() === "script" && bodies.push(response.body()),
  );
  await watched.page.goto(dock.url);
  await watched.composer.waitFor();
  await delay(IDLE_MS);
  const scripts = (await Promise.all(bodies)).reduce((sum, body) => sum + gzipSync(body).length, 0) / 1000;
  return { scripts, host: memoryOf(hostPid(dock.process.pid!)) };
}

async function timeToList(scratch: Scratch) {
  await using dock = await Dock.start(scratch);
  await using watched = await WatchedPage.launch();
  await watched.page.goto(`${dock.url}#history`, { waitUntil: "commit" });
  const { at } = await watched.seen(LONG_TITLE);
  return at - await watched.page.evaluate(() => performance.timeOrigin);
}

async function firstAndLaterList(scratch: Scratch) {
  rmSync(scratch.dataDir, { recursive: true });
  return { first: await timeToList(scratch), later: await timeToList(scratch) };
}

export async function startup(runs: number): Promise<Figure[]> {
  using scratch = new Scratch();
  writeHistory(scratch, 500, 10_000);
  // The first launch makes the data folder and Deno's code cache.
  const first = await launch(scratch);
  const figure = figuresOf(await repeat(runs, () => launch(scratch)));
  const withPage = figuresOf([await firstView(scratch)]);
  const list = figuresOf(await repeat(runs, () => firstAndLaterList(scratch)));
  return [
    figure("served", "Launch to page served", "ms", 200),
    { name: "The very first launch", unit: "ms", samples: [first.served] },
    figure("host", "Idle memory of the host, no page open", "MB", 60),
    figure("tree", "Idle memory of all processes, launcher included", "MB"),
    withPage("host", "Memory of the host with a page open", "MB"),
    withPage("scripts", "Gzipped JS for the first view", "kB", 65),
    list("first", "Navigation to a list of 501 sessions, with a new data folder", "ms"),
    list("later", "Navigation to that list on a later launch", "ms"),
  ];
}
