import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isSessionsOwn } from "./fault_model.ts";
import type { FaultUser } from "./fault_user.ts";
import { type FaultWorld, settled } from "./fault_world.ts";
import { until } from "./scratch.ts";

const times = (text: string, mark: string) => text.split(mark).length - 1;

export async function noneLeft(world: FaultWorld) {
  await until(() => world.startedProcesses().length === 0, "", 20_000).catch(() =>
    assert.fail(`Left running: ${world.startedProcesses().map(({ command }) => command.slice(0, 200)).join("\n")}`)
  );
}

/** What the page shows, against the user's ledger. */
function checkView({ page, scratch }: FaultWorld, user: FaultUser, when: string) {
  const { items, draft, info, delegations, approvals, delegateItems, before } = page.view;
  assert.equal(before, undefined, "The session has outgrown one page");
  const typed = [...items.filter((item) => item.kind === "prompt"), draft].map(({ text }) => text).join("\n");
  for (const mark of user.marks) {
    assert.equal(times(typed, mark), 1, `${when}: ${mark} shows ${times(typed, mark)} times`);
  }

  if (user.idleSeconds) {
    const stored = JSON.parse(readFileSync(join(scratch.dataDir, "settings.json"), "utf8"));
    const shown = page.client.state.settings.values;
    assert.deepEqual([stored.idleSeconds, shown.idleSeconds], [user.idleSeconds, user.idleSeconds]);
  }

  for (const [id, result] of user.finished) {
    const record = delegations.find((each) => each.id === id);
    assert.deepEqual([record?.status, record?.result], ["completed", result], `${when}: ${id} is not as it ended`);
  }
  const tasks = delegations.map(({ task }) => task);
  assert.deepEqual(tasks, [...new Set(tasks)], `${when}: a delegation is doubled`);

  const streaming = [items, ...Object.values(delegateItems)].flat().filter((item) => "streaming" in item);
  assert.deepEqual([streaming, approvals, info.queue], [[], [], []], `${when}: something shows as under way`);
  assert.equal(info.modelId, user.modelId, `${when}: the header shows another model`);
}

/** Goes on with the session, and looks at what its model is then given. */
async function checkResume(world: FaultWorld, user: FaultUser, number: number) {
  const { page, scratch } = world;
  // The user gives up the draft.
  for (const mark of user.marks) if (page.view.draft.text.includes(mark)) user.marks.delete(mark);
  assert.equal(await page.turn(`check ${number}`), "completed", JSON.stringify(page.view.info.problem));
  await settled(page);

  const requests = scratch.api.requests.filter(isSessionsOwn);
  assert.deepEqual([...new Set(requests.map(({ model }) => model))], [user.modelId]);
  const given = JSON.stringify(requests.at(-1)!.body.messages.filter(({ role }) => role === "user"));
  const reports = page.view.delegations.filter(({ child, status }) => child && status === "completed")
    .map(({ task }) => `[${task.replace("task", "result")}]`);
  for (const mark of [...user.marks, ...reports]) {
    assert.equal(times(given, mark), 1, `The model is given ${mark} ${times(given, mark)} times`);
  }
}

/** All that must hold after a fault: live, then read back from disk, then on the next turn. */
export async function checkInvariants(world: FaultWorld, user: FaultUser, number: number) {
  await settled(world.page);
  user.noteFinished();
  checkView(world, user, "Live");

  await world.page.call("session.close");
  await noneLeft(world);
  world.page = await world.page.client.session(user.sessionId);
  await settled(world.page);
  checkView(world, user, "Restored");

  await checkResume(world, user, number);
  assert.equal(world.dock.output.stderr, "", "The host logged an error");
}
