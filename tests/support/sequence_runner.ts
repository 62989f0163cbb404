import fc from "fast-check";
import { checkStep } from "./sequence_checks.ts";
import { OPERATIONS, type Step, stepsOf } from "./sequence_operations.ts";
import { Turn } from "./sequence_turn.ts";
import { SequenceWorld } from "./sequence_world.ts";

const LONGEST_SEQUENCE = 120;

/** What has been done and checked. */
export class Tally {
  steps = 0;
  sequences = 0;
  requests = 0;
  readonly byOperation: Record<string, number> = {};

  toString() {
    const each = Object.entries(this.byOperation).sort(([, a], [, b]) => b - a).map((entry) => entry.join(" "));
    return `${this.steps} steps in ${this.sequences} sequences, with ${this.requests} requests (${each.join(", ")})`;
  }
}

class StepCommand implements fc.AsyncCommand<SequenceWorld, Tally> {
  constructor(readonly step: Step) {}

  check(world: Readonly<SequenceWorld>) {
    return Boolean(OPERATIONS[this.step[0]].when?.(world as SequenceWorld) ?? !OPERATIONS[this.step[0]].when);
  }

  async run(world: SequenceWorld, tally: Tally) {
    const [name, args] = this.step;
    world.log.push(String(this));
    const result = await OPERATIONS[name].run(world, args, undefined!);
    tally.requests += world.model.calls.length;
    await checkStep(world, result instanceof Turn ? result : undefined);
    tally.steps++;
    tally.byOperation[name] = (tally.byOperation[name] ?? 0) + 1;
  }

  toString() {
    return JSON.stringify(this.step);
  }
}

/** Each sequence has a host and a home of its own, so that a shorter one can be tried in its place. */
async function runCommands(commands: Iterable<fc.AsyncCommand<SequenceWorld, Tally>>, tally: Tally) {
  await using world = await SequenceWorld.start();
  tally.sequences++;
  try {
    await fc.asyncModelRun(() => ({ model: world, real: tally }), commands);
  } catch (error) {
    const calls = world.model.calls.map(({ model, level, agentId = "", prompt }) =>
      `  ${model}/${level} ${agentId} ${JSON.stringify(prompt.slice(-60))}`
    );
    const story = [...world.log, "The last step's requests:", ...calls].join("\n");
    throw new Error(`${(error as Error).message}\n\n${story}\n${world.dock.output.stderr}`, { cause: error });
  }
}

/** Runs one sequence as a failure printed it. */
export function replay(steps: Step[]) {
  return runCommands(steps.map((step) => new StepCommand(step)), new Tally());
}

/** Runs the sequence of one seed. A failure is shrunk for up to `shrinkSeconds`. */
export async function runSequence(seed: number, tally: Tally, { shrinkSeconds = 0 }) {
  const commands = fc.commands([stepsOf(OPERATIONS).map((step) => new StepCommand(step))], {
    maxCommands: LONGEST_SEQUENCE,
    size: "max",
    disableReplayLog: true,
  });
  let shrinkUntil = Infinity;
  const property = fc.asyncProperty(commands, async (sequence) => {
    if (Date.now() > shrinkUntil) return;
    await runCommands(sequence, shrinkUntil === Infinity ? tally : new Tally()).catch((error) => {
      shrinkUntil = Math.min(shrinkUntil, Date.now() + shrinkSeconds * 1000);
      throw error;
    });
  });
  const { failed, counterexample, errorInstance } = await fc.check(property, { seed, numRuns: 1, unbiased: true });
  if (!failed) return;
  const rerun = `SEQUENCE='[${counterexample![0]}]'`;
  throw new Error(`The sequence of seed ${seed} fails. To run it again: ${rerun}`, { cause: errorInstance });
}
