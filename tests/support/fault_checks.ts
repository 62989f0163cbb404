import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Round } from "./fault_plan.ts";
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
  const harness = user.route.at(-1)!;
  assert.deepEqual([info.harness, info.modelId], [harness, user.models[harness]], `${when}: the header`);
  const dividers = items.filter((item) => item.kind === "notice" && item.problem.code === "handedOver");
  assert.equal(dividers.length, user.route.length - 1, `${when}: the dividers of hand-overs`);
}

/** A hand-over that was accepted has happened, unless the fault took what it needs. Then it has not happened at all. */
function noteMove({ page: { view: { info } } }: FaultWorld, user: FaultUser, { kind }: Round) {
  const mayFail = ["host killed", "CLI killed", "disk full"].includes(kind);
  if (user.movingTo && (info.harness === user.movingTo || !mayFail)) user.route.push(user.movingTo);
  user.movingTo = undefined;
}

/** Gemini CLI forgets a prompt that failed, which the user sees as an error after it. */
function noteForgotten({ page: { view: { info, items } } }: FaultWorld, user: FaultUser) {
  let prompt = "";
  for (const item of info.harness === "gemini" ? items : []) {
    if (item.kind === "prompt") prompt = item.text;
    if (item.kind !== "notice" || item.severity !== "error") continue;
    for (const mark of user.marks) if (prompt.includes(mark)) user.forgotten.add(mark);
  }
}

/** Goes on with the session, and looks at what its model is then given. */
async function checkResume(world: FaultWorld, user: FaultUser, number: number) {
  const { page, model } = world;
  // The user gives up the draft.
  for (const mark of user.marks) if (page.view.draft.text.includes(mark)) user.marks.delete(mark);
  assert.equal(await page.turn(`check ${number}`), "completed", JSON.stringify(page.view.info.problem));
  await settled(page);

  // OpenCode puts the provider before a model's id.
  for (const each of model.own) assert.equal(each.model, user.models[each.harness]?.split("/").at(-1));
  const { harness, conversation: given } = model.own.at(-1)!;
  assert.equal(harness, user.route.at(-1));
  const reports = page.view.delegations.filter(({ child, status }) => child && status === "completed")
    .map(({ task }) => `[${task.replace("task", "result")}]`);
  for (const mark of [...user.marks, ...reports]) {
    const count = times(given, mark);
    assert.ok(count === 1 || count === 0 && user.forgotten.has(mark), `The model is given ${mark} ${count} times`);
  }
}

/** All that must hold after a fault: live, then read back from disk, then on the next turn. */
export async function checkInvariants(world: FaultWorld, user: FaultUser, round: Round) {
  await settled(world.page);
  user.noteFinished();
  noteMove(world, user, round);
  noteForgotten(world, user);
  checkView(world, user, "Live");
  await user.revert?.check("Live");

  await world.page.call("session.close");
  await noneLeft(world);
  world.page = await world.page.client.session(user.sessionId);
  await settled(world.page);
  checkView(world, user, "Restored");

  await user.revert?.undo();
  await user.budget?.check(user, round.number);
  user.revert = user.budget = undefined;

  await checkResume(world, user, round.number);
  assert.equal(world.dock.output.stderr, "", "The host logged an error");
}
