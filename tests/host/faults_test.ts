import assert from "node:assert/strict";
import process from "node:process";
import { setTimeout as delay } from "node:timers/promises";
import { findModel } from "../../host/rules/models.ts";
import { SpentBudget } from "../support/fault_budget.ts";
import { checkInvariants } from "../support/fault_checks.ts";
import { FAULT_KINDS, planRounds, type Round } from "../support/fault_plan.ts";
import { Revert } from "../support/fault_revert.ts";
import { saveLargeDraft, type Scene, STRIKES } from "../support/fault_strikes.ts";
import { FaultUser } from "../support/fault_user.ts";
import { FaultWorld } from "../support/fault_world.ts";
import { until } from "../support/scratch.ts";

/** Its first ten rounds strike a revert, a budget, a hand-over and a session on each harness. */
const DEFAULT_SEED = 2601;
const { FAULTS = FAULT_KINDS.length, FAULT_SEED = DEFAULT_SEED, FAULT_KIND = "" } = process.env;
/** None is its harness's default. */
const MODELS: Record<string, string[]> = {
  claude: ["sonnet", "haiku", "fable"],
  codex: ["gpt-6-sol", "gpt-6-luna", "gpt-6.2-sol"],
  gemini: ["gemini-3-flash-preview", "gemini-3.1-pro-preview", "gemini-2.5-flash"],
  oc: ["anthropic/claude-haiku-4-5", "anthropic/claude-opus-4-6", "anthropic/claude-sonnet-4-5"],
};

async function beginSession(world: FaultWorld, { sessionHarness: harness, model: index }: Round) {
  const model = MODELS[harness]![index]!;
  await world.page.call("session.close");
  const page = world.page = await world.page.client.session();
  await page.call("session.setHarness", { harness });
  await page.client.call("harness.inspect", { harness });
  await page.call("session.setModel", { model });
  const { models } = page.client.state.harnesses!.catalogs[harness]!;
  return new FaultUser(world, page.id, harness, findModel(models, model)?.resolvedId ?? model);
}

async function prepare({ world, user, round }: Scene) {
  world.forgetRequests();
  // With slack in the database's journal, only the transcript meets the full disk.
  if (round.kind === "disk full" && round.dice % 2) await saveLargeDraft(world.page);
  if (round.work === "revert") user.revert = await Revert.prepare(world, user, round.number);
  if (round.isCold) {
    await world.page.call("session.close");
    world.page = await world.page.client.session(user.sessionId);
  }
  if (round.work === "budget") user.budget = await SpentBudget.prepare(world, user, round.number);
  if (round.work !== "child" && round.work !== "hand-over") return;
  // The remote has no OpenCode.
  const harness = round.harness === "builtin" && user.route.at(-1) === "oc" ? "claude" : round.harness;
  const config = { harness, modelId: "", ...round.isRemote && { remote: world.sshd.remote.name } };
  await world.page.call("children.setConfig", { config });
}

/** Resolves at the round's moment, or when the work is over if that comes first. */
async function moment({ world: { page }, user, round: { afterMessages, thenMs, kind, dice } }: Scene) {
  if (user.revert && kind === "host killed") return await user.revert.begun().then(() => delay(dice % 20));
  const { messages } = page.client;
  const start = messages.length;
  const eventsBefore = page.events.length;
  const isOver = () =>
    page.events.slice(eventsBefore).some(({ type }) => type === "turn_ended") &&
    page.client.state.tabs.find(({ id }) => id === page.id)?.activity === "idle";
  // The budget's card is answered only once the disk is full, and until then nothing more happens.
  const isHeld = kind === "disk full" && user.budget;
  await until(() => messages.length - start >= afterMessages || isOver() || isHeld);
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
    if (!isSsh) await moment(scene);
    await STRIKES[round.kind](scene);
  };
  await Promise.all([strike().finally(struck.resolve), user.work(round)]);
  await checkInvariants(world, user, round);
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
    const child = round.work === "child" ? ` of ${round.harness}${round.isRemote ? " over SSH" : ""}` : "";
    if (round.beginsSession) user = undefined;
    const harness = user?.route.at(-1) ?? round.sessionHarness;
    const passed = await t.step(
      `${round.number}: ${round.kind} on ${harness}, during a ${round.work}${child}`,
      async () => {
        user ??= await beginSession(world, round);
        await play({ world, user, round });
      },
    );
    if (passed) survived++;
    else {
      // One failure must not spoil the rounds after it.
      user = undefined;
      world.model.troubles = [];
      await world.dock.stop();
      await world.startHost();
      await world.page.client.call("settings.update", { budgets: {} });
    }
  }
  console.log(`${survived} of ${FAULTS} faults survived, with seed ${FAULT_SEED}`);
});
