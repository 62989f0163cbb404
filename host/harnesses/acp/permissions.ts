import type {
  PermissionOptionKind,
  RequestPermissionRequest,
  RequestPermissionResponse,
} from "@agentclientprotocol/sdk";
import type { ToolItem } from "../../protocol/items.ts";
import type { PermissionMode } from "../../protocol/models.ts";
import type { OpenOptions } from "../harness.ts";
import { decide } from "../permission_gate.ts";
import type { Profile } from "./profile.ts";
import { diffsIn, hostToolOf } from "./tool_calls.ts";
import type { ShownCall, Turn } from "./turn.ts";

/** One program with plain words after it: nothing in it can start another command or write a file. */
const SIMPLE_COMMAND = /^([\w./-]+)(?: [^\n\r;&|<>$`(){}\\]*)?$/;

/** What "Always" grants for a call, in Claude Code's notation. Nothing where the call has no name of its own. */
export function grantFor({ name, input }: Pick<ToolItem, "name" | "input">): string | undefined {
  if (name === "Edit" || name === "Write") return "Edit";
  if (name !== "Bash") return name === "WebFetch" || name.startsWith("mcp__") ? name : undefined;
  const command = String(input.command);
  const program = SIMPLE_COMMAND.exec(command)?.[1];
  return program ? `Bash(${program}:*)` : command.endsWith(":*") ? undefined : `Bash(${command})`;
}

interface Hold {
  /** Whether the agent asks about reading only in order to be held. */
  asksToRead?: boolean;
  /** Whether the request that will follow the answer may start. */
  admit(): Promise<boolean>;
}

/** Answers an agent's requests for permission, as the mode says. */
export class Permissions {
  mode: PermissionMode;
  /** The policy that holds an agent to its mode outranks its own "always", so for such an agent it is kept here. */
  readonly #grants?: Set<string>;

  constructor(private readonly options: OpenOptions, profile: Profile, private readonly hold: Hold) {
    this.mode = options.rights.permissionMode ?? "default";
    this.#grants = profile.policyOf && new Set();
  }

  get grants(): string[] {
    return [...this.#grants ?? []];
  }

  revoke(grant: string): void {
    this.#grants?.delete(grant);
  }

  async answer(request: RequestPermissionRequest, turn: Turn | undefined): Promise<RequestPermissionResponse> {
    if (!turn || turn.over.aborted) return { outcome: { outcome: "cancelled" } };
    // The request's status is that of the question, which says nothing of the call.
    const shown = turn.updateCall({ ...request.toolCall, status: undefined });
    const kind = await this.#choose(request, shown, turn);
    const isAdmitted = await this.hold.admit();
    const choice = turn.over.aborted || !isAdmitted ? undefined : request.options.find((each) => each.kind === kind);
    if (choice && kind !== "reject_once" && shown.item.name === "Agent") turn.subagents.start(shown.item);
    return { outcome: choice ? { outcome: "selected", optionId: choice.optionId } : { outcome: "cancelled" } };
  }

  async #choose(request: RequestPermissionRequest, shown: ShownCall, turn: Turn): Promise<PermissionOptionKind> {
    // Their own cards are their approval.
    if (hostToolOf(shown.call, turn.hostTools)) return "allow_once";
    if (this.hold.asksToRead && ["Read", "Search"].includes(shown.item.name)) return "allow_once";
    if (shown.item.name === "Agent") {
      const applicant = {
        name: String(shown.item.input.subagent_type),
        modelId: () => undefined,
        pickableModels: () => [],
      };
      shown.isDenied = !(await this.options.subagents.admit(applicant, turn.over)).allowed;
      if (shown.isDenied) return "reject_once";
    }
    return await this.#decide(request, shown, turn.over);
  }

  async #decide(
    { toolCall, options: choices }: RequestPermissionRequest,
    shown: ShownCall,
    signal: AbortSignal,
  ): Promise<PermissionOptionKind> {
    const { name: tool, input } = shown.item;
    const files = diffsIn(toolCall).map(({ path }) => path);
    const isEdit = files.length > 0 && (toolCall.kind ?? shown.call.kind) === "edit";
    const grant = this.#grants ? grantFor(shown.item) : tool;
    const isGranted = grant !== undefined && this.#grants?.has(grant);
    const offersAlways = grant !== undefined && !isGranted && choices.some(({ kind }) => kind === "allow_always");
    // The card shows one call and one file, so it also names what else the agent asks about.
    const isAboutMore = toolCall.kind && toolCall.kind !== shown.call.kind;
    const reason = files.length > 1 ? files.join("\n") : isAboutMore ? toolCall.title ?? undefined : undefined;

    let wasAsked = false;
    const ask: OpenOptions["ask"] = (request, options) => {
      if (isGranted && !isEdit) return Promise.resolve({ decision: "allow" });
      wasAsked = true;
      return this.options.ask(request, options);
    };
    const permissionMode = isGranted && isEdit && this.mode === "default" ? "acceptEdits" : this.mode;
    const answer = await decide({ permissionMode, place: this.options.place, ask }, {
      tool,
      input,
      ...reason && { reason },
      edits: isEdit ? files : undefined,
      alwaysAllows: offersAlways ? [grant] : [],
      ...offersAlways && !this.#grants && { keptByAgent: true },
      takesNoReason: true,
    }, { signal });

    if (answer.decision !== "allow") {
      shown.isDenied = wasAsked && !signal.aborted;
      return "reject_once";
    }
    if (!answer.always || !offersAlways) return "allow_once";
    this.#grants?.add(grant);
    return this.#grants ? "allow_once" : "allow_always";
  }
}
