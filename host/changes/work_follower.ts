import { realpathSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import type { ToolCall } from "../harnesses/harness.ts";
import type { ApprovalRequest } from "../protocol/approvals.ts";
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
 * Between turns, when the user is at work too, a delegate claims only what changes during its calls. A turn that only
 * waits for the user's answer claims nothing.
 */
export class WorkFollower {
  readonly #changes: SessionChanges;
  readonly #folder: string;
  readonly #delegates = new Set<string>();
  /** What to do when an edit tool has succeeded, by the id of its call. */
  readonly #edits = new Map<string, () => void>();
  /** The session's own calls that can write and have no result yet, by id. */
  readonly #calls = new Map<string | undefined, ToolCall>();
  readonly #cards = new Map<string, ApprovalRequest>();
  #isPaused = false;
  #resuming?: Promise<unknown>;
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
    if (!call.delegationId) this.#calls.set(call.toolId, call);
    if (this.#isInTurn) await this.#changes.claim(TURN, "anything");
    // It was stopped during that snapshot, and nothing would end its claim.
    if (!call.delegationId && !this.#calls.has(call.toolId)) return;
    await this.#claimCall(call);
    const path = namedPath(this.#folder, call);
    const onEdited = path && call.toolId && await this.#changes.keepCopy(path).catch(() => undefined);
    if (onEdited) this.#edits.set(call.toolId!, onEdited);
    // Its calls can be told apart, so it needs no claim for all of its time.
    if (call.delegationId && call.toolId) this.#changes.release(call.delegationId);
  }

  /** A call has been allowed. Resolves once the files are safe to change again. */
  async resume(): Promise<void> {
    if (this.#isPaused) this.#resuming = Promise.all(this.#calls.values().map((call) => this.beforeTool(call)));
    this.#isPaused = false;
    await this.#resuming;
  }

  onEvent(event: SessionEvent): void {
    if (event.type === "turn_started") this.#isInTurn = true;
    if (event.type === "tool_result") {
      this.#changes.release(event.itemId);
      if (!event.result.isError) this.#edits.get(event.itemId)?.();
      this.#edits.delete(event.itemId);
      this.#calls.delete(event.itemId);
      this.#pauseIfWaiting();
    }
    if (event.type === "approval" && !event.approval.delegate) {
      this.#cards.set(event.approval.id, event.approval.request);
      this.#pauseIfWaiting();
    }
    if (event.type === "approval_closed") this.#cards.delete(event.approvalId);
    if (event.type === "delegation") this.#followDelegate(event.delegation);
    if (event.type === "item" && event.item.kind === "tool" && !this.#isHeld && this.#isInTurn) {
      const { id, name, input, result } = event.item;
      if (canWrite(name)) {
        this.#claimCall({ tool: name, toolId: id, input }).then(() => result && this.#changes.release(id));
      }
    }
    if (event.type === "turn_ended") {
      this.#isInTurn = this.#isPaused = false;
      this.#calls.clear();
      this.#end(TURN);
    }
  }

  /** A card may wait for hours while the user goes on working. It counts only where no call runs beside it. */
  #pauseIfWaiting(): void {
    if (!this.#isHeld || this.#delegates.size > 0 || this.#cards.size === 0) return;
    const [calls, cards] = [[...this.#calls.values()], [...this.#cards.values()]];
    const hasCard = ({ tool }: ToolCall): boolean =>
      calls.filter((call) => call.tool === tool).length <=
        cards.filter((card) => card.kind === "permission" && card.tool === tool).length;
    if (!calls.every(hasCard)) return;
    this.#isPaused = true;
    this.#changes.stopWork();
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
