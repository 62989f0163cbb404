import process from "node:process";
import { replay, runSequence, Tally } from "../support/sequence_runner.ts";

// See "The sequence test" in docs/faults.md.
const { SEQUENCE, SEQUENCE_SEED = "1", SEQUENCE_STEPS = "80", SEQUENCE_SHRINK_SECONDS = "120" } = process.env;

/** A long run goes on past a failure, to find others. */
const MOST_FAILURES = Number(SEQUENCE_STEPS) / 100;

Deno.test("whatever a user does, the model shown runs, and gets the conversation shown", async (t) => {
  if (SEQUENCE) return await replay(JSON.parse(SEQUENCE));
  const tally = new Tally();
  const shrinkSeconds = Number(SEQUENCE_SHRINK_SECONDS);
  let failures = 0;
  for (let seed = Number(SEQUENCE_SEED); tally.steps < Number(SEQUENCE_STEPS) && failures < MOST_FAILURES; seed++) {
    if (!await t.step(`seed ${seed}`, () => runSequence(seed, tally, { shrinkSeconds }))) failures++;
  }
  console.log(`Passed: ${tally}`);
});

Deno.test("a Codex subagent's summary after a switch is booked under the model that made it", () =>
  replay([
    ["harness", { harness: "codex" }],
    ["model", "gpt-6.2-astra"],
    ["prompt", { job: {} }],
    ["model", "gpt-5.5"],
    ["delegate", { job: { launches: [{ via: "foreground", type: "plain" }] } }],
  ]));
