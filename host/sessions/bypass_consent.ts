import type { OpenOptions } from "../harnesses/harness.ts";
import { problem } from "../protocol/problem.ts";
import { Declined } from "./coordinator.ts";
import type { SessionSelection } from "./session_selection.ts";

/** Asks before a stored session goes on with its checks bypassed, since nobody has chosen that since it was loaded. */
export class BypassConsent {
  /** Whether the last prompt came from a client that shows the card. A script's goes on as it always has. */
  isWanted = false;

  constructor(
    private readonly selection: Pick<SessionSelection, "inheritsBypass" | "modeChosen" | "setPermissionMode">,
    private readonly ask: OpenOptions["ask"],
  ) {}

  /**
   * Choosing a mode in the header answers the card too.
   * @throws {Declined | DockError} If it is not to go on, or cannot change its mode.
   */
  async confirm(signal: AbortSignal): Promise<void> {
    const { selection } = this;
    if (!this.isWanted || !selection.inheritsBypass) return;
    const answer = await this.ask({ kind: "bypass" }, { signal: AbortSignal.any([signal, selection.modeChosen]) });
    if (!selection.inheritsBypass) return;
    if (answer.decision !== "allow") throw new Declined(problem("turnInterrupted"));
    await selection.setPermissionMode(answer.permissionMode ?? "bypassPermissions");
  }
}
