import process from "node:process";
import { replay, runSequence, Tally } from "../support/sequence_runner.ts";

// See "The sequence test" in docs/faults.md.
const { SEQUENCE, SEQUENCE_SEED = "1", SEQUENCE_STEPS = "80", SEQUENCE_SHRINK_SECONDS = "120" } = process.env;

Deno.test("whatever a user does, the model shown runs, and gets the conversation shown", async () => {
  if (SEQUENCE) return await replay(JSON.parse(SEQUENCE));
  const tally = new Tally();
  try {
    for (let seed = Number(SEQUENCE_SEED); tally.steps < Number(SEQUENCE_STEPS); seed++) {
      await runSequence(seed, tally, { shrinkSeconds: Number(SEQUENCE_SHRINK_SECONDS) });
    }
  } finally {
    console.log(`Passed: ${tally}`);
  }
});
