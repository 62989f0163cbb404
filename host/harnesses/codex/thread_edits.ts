import type { Place, Program } from "../process/program.ts";
import { withAppServer } from "./app_server.ts";
import { threadRights } from "./sandbox.ts";

/** Loaded with the rights that it last had, a thread could have Codex write its folder into config.toml as trusted. */
const LOAD = { ...threadRights("default", []), excludeTurns: true };

export async function renameThread(program: Program, place: Place, threadId: string, name: string): Promise<void> {
  await withAppServer(program, place, (server) => server.call("thread/name/set", { threadId, name }));
}

export async function revertThread(
  program: Program,
  place: Place,
  threadId: string,
  beforeTurnId: string,
): Promise<void> {
  await withAppServer(program, place, async (server) => {
    await server.call("thread/resume", { ...LOAD, threadId });
    await server.call("thread/revert", { threadId, beforeTurnId });
  });
}

export function forkThread(program: Program, place: Place, threadId: string, beforeTurnId?: string): Promise<string> {
  // A goal that the thread was given would otherwise start a turn in the copy.
  const params = { ...LOAD, threadId, beforeTurnId, deferGoalContinuation: true };
  return withAppServer(program, place, async (server) => (await server.call("thread/fork", params)).thread.id);
}
