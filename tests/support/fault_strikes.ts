import assert from "node:assert/strict";
import process from "node:process";
import { setTimeout as delay } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { reduce } from "../../host/protocol/reducer.ts";
import type { CatchUp } from "../../host/protocol/session_commands.ts";
import type { TestSession } from "./client.ts";
import { noneLeft } from "./fault_checks.ts";
import type { FaultKind, Round } from "./fault_plan.ts";
import type { FaultUser } from "./fault_user.ts";
import { type FaultWorld, settled } from "./fault_world.ts";
import { processesOf } from "./processes.ts";
import { until } from "./scratch.ts";

export interface Scene {
  world: FaultWorld;
  user: FaultUser;
  round: Round;
}

const pick = <T>(values: T[], { dice }: Round) => values[dice % values.length]!;

/** Attaches 8 MB to the draft, and takes it off again. */
export async function saveLargeDraft(page: TestSession) {
  const { draft } = page.view;
  const attachments = Array(8).fill({ kind: "text", label: "log", text: "x".repeat(1_000_000) });
  await page.call("session.saveDraft", { draft: { ...draft, attachments } });
  await page.call("session.saveDraft", { draft });
}

async function killHost({ world, user }: Scene) {
  process.kill(world.hostPid, "SIGKILL");
  await Promise.all([user.pause(), world.dock.closed]);
  user.noteFinished();
  await noneLeft(world);
  await world.startHost(user.sessionId);
  await user.revert?.check("After the kill");
  await user.repeatUnanswered();
}

/** The user goes on typing through this one. */
async function killCli({ world, round }: Scene) {
  const isCli = (command: string) => /^\S*claude .*stream-json|app-server|--acp|opencode\S* acp/.test(command);
  await until(() => {
    const victims = world.startedProcesses().filter(({ command }) => isCli(command));
    try {
      return victims.length > 0 && process.kill(pick(victims, round).pid, "SIGKILL");
    } catch {
      return false;
    }
  }, "a CLI to kill");
}

async function dropSocket({ world, user }: Scene) {
  const { page } = world;
  world.wire.drop();
  await Promise.all([user.pause(), page.client.close()]);
  await world.reconnect(user.sessionId);
  await user.repeatUnanswered();
  await settled(world.page);

  // What the cut-off page is told that it missed must bring it level.
  const positions = page.client.messages.flatMap((message) =>
    message.type === "reply" ? (message.result as CatchUp | undefined)?.position ?? [] : []
  );
  const { epoch, seq } = positions.at(-1)!;
  const after = { epoch, seq: seq + page.events.length };
  const catchUp = await world.page.client.call("session.open", { sessionId: page.id, after });
  assert.ok("missed" in catchUp);
  const level = catchUp.missed.reduce(reduce, page.view);
  assert.deepEqual([level.items, level.draft], [world.page.view.items, world.page.view.draft]);
}

async function stallClient({ world, user }: Scene) {
  await user.pause();
  const resume = world.wire.stall();
  const other = await (await world.dock.connect()).session(user.sessionId);
  // More than the sockets' buffers take.
  await saveLargeDraft(other);
  await settled(other);
  resume();
  // The host lets go of a finished delegate's items, which a page that came later asks for when it shows them.
  const shown = ({ view }: TestSession) => ({
    ...view,
    before: view.before,
    delegateItems: Object.keys(other.view.delegateItems).map((id) => view.delegateItems[id]),
  });
  await until(() => isDeepStrictEqual(shown(world.page), shown(other)), "", 30_000).catch(() =>
    assert.deepEqual(shown(world.page), shown(other))
  );
  await other.client.close();
}

/** Gives the next model calls trouble. Where the work is already over, a further prompt meets it. */
async function troubleApi({ world, user, round }: Scene, troubles: FaultWorld["model"]["troubles"]) {
  await user.pause();
  world.model.troubles = [...troubles];
  const hasLanded = () => world.model.troubles.length < troubles.length;
  await until(() => hasLanded() || !world.page.view.info.running);
  if (!hasLanded()) await user.send("once more", `[third ${round.number}]`);
  await until(hasLanded, "a model call to meet the fault");
}

async function hangApi(scene: Scene) {
  const hang = Promise.withResolvers<void>();
  await troubleApi(scene, [{ hold: hang.promise }]);
  await delay(scene.round.thenMs * 3);
  await scene.world.page.call("session.stop", { all: true });
  await settled(scene.world.page).finally(hang.resolve);
}

async function fillDisk({ world, user, round }: Scene) {
  await user.pause();
  const makeRoom = world.disk.fill(world.hostPid);
  try {
    await settled(world.page);
    await user.deed(round);
    await settled(world.page);
    await user.changeSetting(5000 + round.number);
    await user.type(`[typed on a full disk ${round.number}]`);
    await user.send("on a full disk", `[third ${round.number}]`);
    await settled(world.page);
  } finally {
    makeRoom();
  }
  // What could not be written then must still be there after a restart.
  user.noteFinished();
  await world.dock.stop();
  await world.startHost(user.sessionId);
}

async function loseSsh({ world, user, round }: Scene, how: "drop" | "freeze") {
  await until(() => processesOf(world.sshd.home).some(({ command }) => /stream-json|app-server|--acp/.test(command)));
  await user.pause();
  await delay(round.dice % 400);
  world.sshd[how]();
  await settled(world.page);
  const { status, failure } = world.page.view.delegations.at(-1)!;
  assert.equal(status, "failed");
  assert.match(failure!.code, /^(sshLost|sshFailed|remoteSilent)$/);
}

const burst = <T>(trouble: T, { dice }: Round): T[] => Array(1 + dice % 3).fill(trouble);

/** Each strikes, and then does what a user would to go on. */
export const STRIKES: Record<FaultKind, (scene: Scene) => Promise<void>> = {
  "host killed": killHost,
  "CLI killed": killCli,
  "socket dropped": dropSocket,
  "client stalled": stallClient,
  "API fails": (scene) => troubleApi(scene, burst({ status: pick([401, 429, 500, 529], scene.round) }, scene.round)),
  "API hangs": hangApi,
  "API cuts a stream": (scene) => troubleApi(scene, burst({ cut: true }, scene.round)),
  "disk full": fillDisk,
  "SSH dropped": (scene) => loseSsh(scene, "drop"),
  "SSH silent": (scene) => loseSsh(scene, "freeze"),
};
