import assert from "node:assert/strict";
import process from "node:process";
import { setTimeout as delay } from "node:timers/promises";
import { findModel } from "../../host/rules/models.ts";
import { checkInvariants } from "../support/fault_checks.ts";
import { FAULT_KINDS, planRounds, type Round } from "../support/fault_plan.ts";
import { saveLargeDraft, type Scene, STRIKES } from "../support/fault_strikes.ts";
import { FaultUser } from "../support/fault_user.ts";
import { FaultWorld } from "../support/fault_world.ts";
import { until } from "../support/scratch.ts";

const { FAULTS = FAULT_KINDS.length, FAULT_SEED = 1, FAULT_KIND = "" } = process.env;
/** Shares no factor with the number of kinds, so that each kind also meets a session's first turn. */
const ROUNDS_PER_SESSION = 7;

/** A session on a model that is not the default. */
async function beginSession(world: FaultWorld, model: string) {
  await world.page.call("session.close");
  const page = world.page = await world.page.client.session();
  await page.call("session.setModel", { model });
  return new FaultUser(world, page.id, findModel(world.models, model)!.resolvedId!);
}

async function prepare({ world, user, round }: Scene) {
  world.forgetRequests();
  // With slack in the database's journal, only the transcript meets the full disk.
  if (round.kind === "disk full" && round.dice % 2) await saveLargeDraft(world.page);
  if (round.isCold) {
    await world.page.call("session.close");
    world.page = await world.page.client.session(user.sessionId);
  }
  if (round.work !== "child") return;
  const config = { harness: round.harness, modelId: "", ...round.isRemote && { remote: world.sshd.remote.name } };
  await world.page.call("children.setConfig", { config });
}

/** Resolves at the round's moment, or when the work is over if that comes first. */
async function moment({ page }: FaultWorld, { afterMessages, thenMs }: Round) {
  const { messages } = page.client;
  const start = messages.length;
  const eventsBefore = page.events.length;
  const isOver = () =>
    page.events.slice(eventsBefore).some(({ type }) => type === "turn_ended") &&
    page.client.state.tabs.find(({ id }) => id === page.id)?.activity === "idle";
  await until(() => messages.length - start >= afterMessages || isOver());
  await delay(thenMs);
}

async function play(scene: Scene) {
  const { world, user, round } = scene;
  await prepare(scene);
  // A child that is to lose its connection does not finish first.
  const struck = Promise.withResolvers<void>();
  const isSsh = round.kind.startsWith("SSH");
  world.model.delegatesWait = isSsh ? struck.promise : undefined;
  const strike = async () => {
    if (!isSsh) await moment(world, round);
    await STRIKES[round.kind](scene);
  };
  await Promise.all([strike().finally(struck.resolve), user.work(round)]);
  await checkInvariants(world, user, round.number);
  world.model.troubles = [];
}

Deno.test("faults at random moments lose nothing, double nothing and leave nothing running", async (t) => {
  const kinds = FAULT_KINDS.filter((kind) => kind.includes(FAULT_KIND));
  assert.ok(kinds.length > 0, `FAULT_KIND must be part of one of: ${FAULT_KINDS.join(", ")}`);
  assert.match(`${FAULTS} ${FAULT_SEED}`, /^[1-9]\d* \d+$/, "FAULTS and FAULT_SEED must be whole numbers");
  await using world = await FaultWorld.start();
  let user: FaultUser | undefined;
  let survived = 0;

  for (const round of planRounds(Number(FAULTS), Number(FAULT_SEED), kinds)) {
    const child = round.work === "child" ? ` on ${round.harness}${round.isRemote ? " over SSH" : ""}` : "";
    const passed = await t.step(`${round.number}: ${round.kind}, during a ${round.work}${child}`, async () => {
      if (!user || round.number % ROUNDS_PER_SESSION === 0) user = await beginSession(world, round.model);
      await play({ world, user, round });
    });
    if (passed) survived++;
    else {
      // One failure must not spoil the rounds after it.
      user = undefined;
      world.model.troubles = [];
      await world.dock.stop();
      await world.startHost();
    }
  }
  console.log(`${survived} of ${FAULTS} faults survived, with seed ${FAULT_SEED}`);
});
