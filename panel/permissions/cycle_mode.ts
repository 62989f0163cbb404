import type { PermissionMode } from "../../host/protocol/models.ts";
import type { DockStore } from "../state/dock_store.ts";

/** No key leads to a mode that runs commands unasked. */
const CYCLE: PermissionMode[] = ["default", "acceptEdits", "plan"];

let lastStep: Promise<unknown> = Promise.resolve();

/** Moves the active session to the next mode. Each of several quick presses goes on from the one before. */
export function cycleMode(store: DockStore): void {
  const session = store.session.get();
  if (!session?.info.get()) return;
  lastStep = lastStep.then(() => {
    const mode = CYCLE[(CYCLE.indexOf(session.info.get()!.permissionMode) + 1) % CYCLE.length]!;
    return store.run("session.setPermissionMode", { sessionId: session.id, mode });
  });
}
