import assert from "node:assert/strict";
import { chmodSync, renameSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import type { ClaudeScript } from "../../host/demo/claude_api.ts";
import { sendMessage } from "../support/browser.ts";
import { Dock } from "../support/dock.ts";
import { processesOf } from "../support/processes.ts";
import { Scratch, until, write } from "../support/scratch.ts";
import { type Figure, figuresOf, percentile, repeat } from "./figure.ts";
import { busyTimeOf, hostPid } from "./process_usage.ts";
import { settle, WatchedPage } from "./watched_page.ts";

const LONG_REPLY_WORDS = 6000;
const SAMPLED_WORDS = 800;

/** Stands between the real CLI and the host, and writes the time of each streamed `STAMP` into it. */
const STAMPER = `#!/bin/bash
exec "$0-real" "$@" > >(exec node -e 'process.stdin.setEncoding("utf8").on("data", (text) =>
  process.stdout.write(text.replace(/(?<="text_delta","text":")STAMP/g, "at" + Date.now())))')
`;

function prose(words: number) {
  return Array.from({ length: words }, (_, at) => at % 60 === 59 ? "end.\n\n" : at % 9 ? "word " : "**bold** ").join(
    "",
  );
}

function script(project: string): ClaudeScript {
  const launch = (number: number) => ({
    name: "Agent",
    input: {
      description: `Part ${number}`,
      prompt: "work",
      subagent_type: "general-purpose",
      run_in_background: false,
    },
  });
  return ({ prompt, step }) => {
    if (prompt === "stamps") return { text: `Go ${"STAMP ".repeat(200)}Finished.`, wordDelayMs: 21 };
    if (prompt === "long") return { text: prose(LONG_REPLY_WORDS), wordDelayMs: 4 };
    if (prompt === "fan out" && step === 0) return { tools: Array.from({ length: 10 }, (_, number) => launch(number)) };
    if (prompt !== "work" || step === 12) return undefined;
    const read = { name: "Read", input: { file_path: join(project, "notes.txt"), offset: step + 1 } };
    return { text: prose(60), wordDelayMs: 5, tools: [read] };
  };
}

/** The processor time that a word costs near the start and near the end of the long reply, which is about to begin. */
async function costPerWord(words: () => number | Promise<number>, busyTime: () => number | Promise<number>) {
  const wordsBefore = await words();
  async function sampleAt(count: number) {
    await until(async () => (await delay(100), await words() - wordsBefore >= count), `word ${count}`, 300_000);
    return await Promise.all([words(), busyTime()]);
  }
  const costs = [];
  for (const from of [400, LONG_REPLY_WORDS - SAMPLED_WORDS - 400]) {
    const [start, end] = [await sampleAt(from), await sampleAt(from + SAMPLED_WORDS)];
    costs.push((end[1] - start[1]) / (end[0] - start[0]));
  }
  return costs;
}

async function converse() {
  using scratch = new Scratch();
  const answer = script(scratch.project);
  let firstRequestAt: number | undefined;
  scratch.script = (request) => (firstRequestAt ??= performance.now(), answer(request));
  scratch.settings({ fanOutLimit: 0 });
  write(join(scratch.project, "notes.txt"), "note\n".repeat(40));
  const cli = join(scratch.bin, "claude");
  renameSync(cli, `${cli}-real`);
  write(cli, STAMPER);
  chmodSync(cli, 0o755);

  await using dock = await Dock.start(scratch);
  await using watched = await WatchedPage.launch();
  const { page, composer } = watched;
  await page.goto(dock.url);
  await composer.click();
  await composer.fill("hello");
  const client = await dock.connect();
  const session = await client.session(client.state.tabs[0].id);
  await until(() => session.view.info.connection === "connected");
  await settle();
  const turnsEnded = (count: number) =>
    until(() => session.events.filter(({ type }) => type === "turn_ended").length >= count);

  const clis = () =>
    processesOf(scratch.home).filter(({ command }) => command.startsWith(`${cli}-real`)).map(({ pid }) => pid);
  const warm = clis();
  const sentAt = performance.now();
  await page.keyboard.press("Enter");
  const firstPrompt = await until(() => firstRequestAt) - sentAt;
  const cliStarts = clis().filter((pid) => !warm.includes(pid)).length;
  await turnsEnded(1);

  const [delays] = await Promise.all([watched.delaysUntil("Finished."), sendMessage(page, "stamps")]);
  assert.ok(delays.length > 150, `Only ${delays.length} of 200 words were seen while streaming`);
  await turnsEnded(2);

  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const pageTime = async () =>
    (await devtools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration")!.value * 1000;
  const [[pageEarly, pageLate], [hostEarly, hostLate]] = await Promise.all([
    costPerWord(() => watched.messages(), pageTime),
    costPerWord(() => session.events.length, () => busyTimeOf(hostPid(dock.process.pid!))),
    sendMessage(page, "long"),
  ]);
  await turnsEnded(3);

  await settle();
  const longestTask = await watched.longestTaskIn(() => Promise.all([sendMessage(page, "fan out"), turnsEnded(4)]));
  assert.equal(session.view.delegations.filter(({ status }) => status === "completed").length, 10);

  const [pageGrowth, hostGrowth] = [pageLate / pageEarly, hostLate / hostEarly];
  return { firstPrompt, cliStarts, paint: percentile(delays, 0.95), pageLate, pageGrowth, hostGrowth, longestTask };
}

export async function streaming(runs: number): Promise<Figure[]> {
  const figure = figuresOf(await repeat(runs, converse));
  return [
    figure("cliStarts", "CLI starts that a first prompt waits for", "", 0),
    figure("firstPrompt", "Enter to the first model request", "ms"),
    figure("paint", "CLI output to paint, 95th percentile", "ms", 32),
    figure("pageLate", "The page's processor time for a streamed word", "ms"),
    figure("pageGrowth", "Cost of a word late against early in 6,000: page", "×", 1.25),
    figure("hostGrowth", "Cost of a word late against early in 6,000: host", "×", 1.25),
    figure("longestTask", "Longest task with ten subagents (0: none over 50)", "ms", 50),
  ];
}
