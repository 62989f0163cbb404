import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { packagedProgram } from "../../scripts/test_programs.ts";
import { Dock } from "../support/dock.ts";
import { ROOT, Scratch, until } from "../support/scratch.ts";
import { type Figure, figuresOf, median, repeat, timed } from "./figure.ts";
import { writeHistory } from "./generated_history.ts";
import { hostPid, memoryOf } from "./process_usage.ts";

const OURS = [join(ROOT, "bin/agent-dock.js"), "usage", "--since", "2020-01-01", "--json"];
const CCUSAGE = ["claude", "daily", "--offline", "--json"];

/** Both start as users start them, through a launcher in Node.js. */
function run(scratch: Scratch, [launcher, ...args]: string[]) {
  const start = performance.now();
  const { stdout, stderr, status, error } = spawnSync(
    "/usr/bin/time",
    ["--format", "%U %S %M", join(scratch.bin, "node"), launcher, ...args],
    { cwd: scratch.project, env: scratch.env, encoding: "utf8" },
  );
  const time = performance.now() - start;
  assert.equal(status, 0, error ? "This group needs GNU time at /usr/bin/time." : stderr);
  const [user, system, kibibytes] = stderr.trim().split("\n").at(-1)!.split(" ").map(Number);
  return { time, cpu: 1000 * (user + system), peak: kibibytes * 1024 / 1e6, output: JSON.parse(stdout) };
}

function compare(scratch: Scratch) {
  rmSync(scratch.dataDir, { recursive: true, force: true });
  const ours = [...OURS, "--data-dir", scratch.dataDir];
  const ccusage = [packagedProgram("ccusage", "20.0.24", "src/cli.js"), ...CCUSAGE];
  const [theirs, first, later] = [ccusage, ours, ours].map((command) => run(scratch, command));
  const { inputTokens, outputTokens, cacheReadTokens, cacheCreationTokens } = theirs.output.totals;
  assert.ok(inputTokens > 0);
  for (const { output: { total } } of [first, later]) {
    assert.deepEqual(
      [total.inputTokens, total.outputTokens, total.cacheReadTokens, total.cacheWriteTokens],
      [inputTokens, outputTokens, cacheReadTokens, cacheCreationTokens],
    );
  }
  return {
    theirs: theirs.time,
    first: first.time,
    later: later.time,
    theirCpu: theirs.cpu,
    firstCpu: first.cpu,
    laterCpu: later.cpu,
    theirPeak: theirs.peak,
    firstPeak: first.peak,
    laterPeak: later.peak,
  };
}

/** A host reads the same history for its Usage view, and is asked something else meanwhile. */
async function indexInHost(scratch: Scratch) {
  rmSync(scratch.dataDir, { recursive: true, force: true });
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  let longestWait = 0;
  const indexing = await timed(async () => {
    await client.call("usage.report", { period: "today", allProjects: true });
    await until(
      async () => {
        longestWait = Math.max(longestWait, await timed(() => client.call("usage.ofSessions", { sessionIds: [] })));
        await delay(30);
        return !client.state.usage?.indexing;
      },
      "the ledger",
      600_000,
    );
  });
  return { indexing, longestWait, peak: memoryOf(hostPid(dock.process.pid!), "VmHWM") };
}

export async function usage(runs: number): Promise<Figure[]> {
  using scratch = new Scratch();
  writeHistory(scratch, 5000, 100_000);
  const figure = figuresOf(await repeat(runs, () => Promise.resolve(compare(scratch))));
  const inHost = figuresOf([await indexInHost(scratch)]);
  const theirs = figure("theirs", "Tenfold: ccusage", "ms");
  return [
    theirs,
    figure("first", "Tenfold: `usage`, the first time", "ms", 4 * median(theirs.samples)),
    figure("later", "Tenfold: `usage`, once indexed", "ms", 0.5 * median(theirs.samples)),
    figure("theirCpu", "CPU time of ccusage", "ms"),
    figure("firstCpu", "CPU time of `usage`, the first time", "ms"),
    figure("laterCpu", "CPU time of `usage`, once indexed", "ms"),
    figure("theirPeak", "Peak memory of ccusage", "MB"),
    figure("firstPeak", "Peak memory of `usage`, the first time", "MB", 200),
    figure("laterPeak", "Peak memory of `usage`, once indexed", "MB", 200),
    inHost("indexing", "The same indexing in a host", "ms"),
    inHost("longestWait", "Slowest other request meanwhile", "ms"),
    inHost("peak", "The host's peak memory then", "MB", 200),
  ];
}
