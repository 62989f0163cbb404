import { realpathSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import type { ToolCall } from "../harnesses/harness.ts";
import { type Delegation, isActive } from "../protocol/delegation.ts";
import type { SessionEvent } from "../protocol/session.ts";
import { toolKind } from "../rules/tool_kind.ts";
import { ancestors, portableRelative } from "../store/project_path.ts";
import type { Claim } from "./claims.ts";
import type { SessionChanges } from "./session_changes.ts";

const TURN = "turn";
/** Beside those that read and search. A subagent's own calls are held in their turn. */
const HARMLESS_TOOLS = /^(Agent|Task\w*|TodoWrite|AskUserQuestion|(Enter|Exit)PlanMode|ToolSearch|SendMessage)$/;

export function canWrite(tool: string): boolean {
  return !["read", "search"].includes(toolKind(tool)) && !HARMLESS_TOOLS.test(tool);
}

/** The way from the folder to the file that a call names, where that is the one file it changes. It may lead outside. */
export function namedPath(folder: string, { tool, input }: Pick<ToolCall, "tool" | "input">): string | undefined {
  if (toolKind(tool) !== "edit" || tool === "Move" || typeof input?.file_path !== "string") return undefined;
  const named = resolve(folder, input.file_path);
  for (const existing of ancestors(named)) {
    try {
      const real = resolve(realpathSync(existing), portableRelative(existing, named));
      const path = portableRelative(folder, real);
      return isAbsolute(path) ? undefined : path;
    } catch { /* It is yet to be made. */ }
  }
}

/**
 * Turns what a session's agents do into claims on its folder. A turn claims all from its first call that can write.
 * Between turns, when the user is at work too, a delegate claims only what changes during its calls.
 */
export class WorkFollower {
  readonly #changes: SessionChanges;
  readonly #folder: string;
  readonly #delegates = new Set<string>();
  /** What to do when an edit tool has succeeded, by the id of its call. */
  readonly #edits = new Map<string, () => void>();
  #isInTurn = false;
  /** Whether the session's own agent waits before each tool. */
  #isHeld = true;

  constructor(changes: SessionChanges, folder: string) {
    this.#changes = changes;
    this.#folder = folder;
  }

  /** An agent that cannot be held before a tool is held here instead. */
  async beforeTurn(isHeld: boolean): Promise<void> {
    this.#isInTurn = true;
    this.#isHeld = isHeld;
    if (!isHeld) await this.#changes.claim(TURN, "anything");
  }

  async beforeTool(call: ToolCall): Promise<void> {
    if (!canWrite(call.tool)) return;
    if (this.#isInTurn) await this.#changes.claim(TURN, "anything");
    await this.#claimCall(call);
    const path = namedPath(this.#folder, call);
    const onEdited = path && call.toolId && await this.#changes.keepCopy(path).catch(() => undefined);
    if (onEdited) this.#edits.set(call.toolId!, onEdited);
    // Its calls can be told apart, so it needs no claim for all of its time.
    if (call.delegationId && call.toolId) this.#changes.release(call.delegationId);
  }

  onEvent(event: SessionEvent): void {
    if (event.type === "turn_started") this.#isInTurn = true;
    if (event.type === "tool_result") {
      this.#changes.release(event.itemId);
      if (!event.result.isError) this.#edits.get(event.itemId)?.();
      this.#edits.delete(event.itemId);
    }
    if (event.type === "delegation") this.#followDelegate(event.delegation);
    if (event.type === "item" && event.item.kind === "tool" && !this.#isHeld && this.#isInTurn) {
      const { id, name, input, result } = event.item;
      if (canWrite(name)) {
        this.#claimCall({ tool: name, toolId: id, input }).then(() => result && this.#changes.release(id));
      }
    }
    if (event.type === "turn_ended") {
      this.#isInTurn = false;
      this.#end(TURN);
    }
  }

  #claimCall(call: ToolCall): Promise<void> {
    const path = namedPath(this.#folder, call);
    const claim: Claim = path ? { path } : "command";
    return this.#changes.claim(call.toolId ?? call.delegationId ?? TURN, claim);
  }

  #followDelegate(delegation: Delegation): void {
    const { id, child } = delegation;
    if (!isActive(delegation)) return void (this.#delegates.delete(id) && this.#end(id));
    if (this.#delegates.has(id) || child?.remote || child?.worktree) return;
    this.#delegates.add(id);
    if (child || !this.#isHeld) this.#changes.claim(id, "anything");
  }

  #end(id: string): void {
    if (this.#isInTurn || this.#delegates.size > 0) this.#changes.release(id);
    else this.#changes.stopWork();
  }
}
