import { BUILT_IN, type HarnessId } from "../../host/protocol/models.ts";
import type { DockStore } from "../state/dock_store.ts";

/** The name of what a session or a child runs on. */
export function harnessName(store: DockStore, id: HarnessId): string {
  return id === BUILT_IN ? store.messages.get()!.delegation.builtIn : store.harness(id).displayName;
}
