import assert from "node:assert/strict";
import { join } from "node:path";
import { refusedWith } from "./claude_scripts.ts";
import { until, write } from "./scratch.ts";
import type { SequenceWorld } from "./sequence_world.ts";

const HELD = "This prompt must reach no model";

/** The prompt came back to the draft with no request made, and the user deletes it. */
async function assertHeldBack(world: SequenceWorld) {
  await until(() => world.page.view.draft.text.includes(HELD), "the prompt to come back");
  await world.page.idle();
  assert.deepEqual(world.model.calls.map(({ model }) => model), [], "Requests past a budget or a policy");
  const seenReturns = world.info.draftReturns;
  await world.act("session.saveDraft", { draft: { text: "", attachments: [] }, seenReturns });
}

/** A prompt meets a spent budget, the user stops it, and turns the budget off again. */
export async function spentBudget(world: SequenceWorld, key: string) {
  await world.act("settings.update", { budgets: { [key]: 0 } });
  await world.page.send(HELD);
  const { id, request } = await world.page.approval();
  assert.deepEqual([request.kind, request.key], ["budget", key]);
  await world.act("session.answer", { approvalId: id, answer: { decision: "deny" } });
  await assertHeldBack(world);
  await world.act("settings.update", { budgets: {} });
}

/** The team bars the model that the session is on, and allows it again. The session must then still be on it. */
export async function barredModel(world: SequenceWorld) {
  const { modelId: model } = world.info;
  async function bar(deniedModels: unknown[]) {
    write(join(world.scratch.project, ".agent-dock/policy.json"), { deniedModels });
    await until(() => world.client.state.policy!.deniedModels.length === deniedModels.length, "the policy to be read");
  }
  await bar([model]);
  await assert.rejects(world.act("session.setModel", { model }), refusedWith("barredByProject"));
  await world.page.send(HELD);
  await assertHeldBack(world);
  assert.equal(world.info.problem?.code, "barredByProject");
  await bar([]);
}
