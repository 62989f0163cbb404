import assert from "node:assert/strict";
import { until } from "./scratch.ts";
import { checkStep } from "./sequence_checks.ts";
import { Turn } from "./sequence_turn.ts";
import type { SequenceWorld } from "./sequence_world.ts";

/** Answers the card of a hand-over. After an Allow, the session is to go on with the model that the card names. */
async function answerCard(world: SequenceWorld, harness: string, decision: string) {
  const { id, request } = await world.page.approval();
  assert.equal(request.kind, "handOver");
  await world.act("session.answer", { approvalId: id, answer: { decision } });
  if (decision === "deny") return;
  await until(() => world.info.harness === harness, "the hand-over");
  world.chose();
  world.expected.modelId = request.to.modelId;
}

export async function changeHarness(
  world: SequenceWorld,
  { harness, decision }: { harness: string; decision: string },
) {
  const { isNew, harness: from } = world.info;
  await world.act("session.setHarness", { harness });
  if (!isNew && harness !== from) await answerCard(world, harness, decision);
  await world.page.idle();
  await world.catalog();
}

/** The API refuses the user's key, and the user has that prompt sent again on another harness. */
export async function continueElsewhere(world: SequenceWorld, wanted: string) {
  const harness = wanted !== world.info.harness ? wanted : wanted === "claude" ? "codex" : "claude";
  const failed = new Turn(world, { job: { fault: "401" } });
  await failed.run();
  await checkStep(world, failed);

  const { part } = failed;
  part.job.fault = undefined;
  part.calls.length = 0;
  const turn = new Turn(world, {}, part);
  await turn.run(async () => {
    await world.act("session.setHarness", { harness, resend: true });
    await answerCard(world, harness, "allow");
    turn.headerBefore = { ...world.info, modelId: world.expected.modelId, thinkingLevel: undefined };
    await until(() => part.calls.length > 0, "the prompt to be sent again");
    turn.prompts.push(part);
  });
  await world.catalog();
  return turn;
}
