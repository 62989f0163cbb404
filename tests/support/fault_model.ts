import type { ChildReply, ChildRequest } from "../../host/demo/child_script.ts";
import type { ClaudeReply, ClaudeRequest } from "../../host/demo/claude_api.ts";

type Trouble = Pick<ClaudeReply, "status" | "hold" | "cut">;
type ToolCall = NonNullable<ChildReply["tool"]>;

/** A request of the session's own agent. */
export interface OwnRequest {
  harness: string;
  model: string;
  /** Its whole conversation, as JSON. */
  conversation: string;
}

/** Enough for a fault to strike between the first and the last. */
export const FILE_COUNT = 200;

const streamed = (text: string) => ({ text: `${"word ".repeat(8)}${text}`, wordDelayMs: 8 });

const SHELL: Record<string, (command: string) => ToolCall> = {
  claude: (command) => ({ name: "Bash", input: { command } }),
  codex: (cmd) => ({ name: "exec_command", input: { cmd } }),
  gemini: (command) => ({ name: "run_shell_command", input: { command } }),
  oc: (command) => ({ name: "bash", input: { command, description: "A command" } }),
};
const RUN_AGENTS: Record<string, Omit<ToolCall, "input">> = {
  claude: { name: "mcp__agent_dock__run_agents" },
  codex: { name: "run_agents", namespace: "mcp__agent_dock" },
  gemini: { name: "mcp_agent_dock_run_agents" },
  oc: { name: "agent_dock_run_agents" },
};

/** Gemini CLI and OpenCode run a command in place of a subagent. */
function toolFor(harness: string, work: string, number: string): ToolCall | undefined {
  const [prompt, name] = [`task ${number}`, `helper_${number}`];
  if (work === "reply") return undefined;
  if (work === "child") return { ...RUN_AGENTS[harness]!, input: { agents: [{ prompt, name }] } };
  if (work === "files") {
    const command = `mkdir -p made; for n in $(seq ${FILE_COUNT}); do echo ${number} > made/$n.txt; done`;
    const call = SHELL[harness]!(command);
    const leave = harness === "codex" && { sandbox_permissions: "require_escalated", justification: "It writes." };
    return { ...call, input: { ...call.input, ...leave } };
  }
  if (work !== "command" && harness === "claude") {
    const input = { prompt, description: name, subagent_type: "general-purpose" };
    return { name: "Agent", input: { ...input, run_in_background: work === "background" } };
  }
  if (work !== "command" && harness === "codex") {
    return { name: "spawn_agent", namespace: "collaboration", input: { task_name: name, message: prompt } };
  }
  return SHELL[harness]!("ls");
}

/** The model behind all three APIs. `do <work> <n>` starts that work; a delegate answers `task <n>` with `[result n]`. */
export class FaultModel {
  /** What the next calls get, one each, on top of their replies. */
  troubles: Trouble[] = [];
  /** Delegates finish their replies only after this. */
  delegatesWait?: Promise<unknown>;
  own: OwnRequest[] = [];
  /** How many requests there have been, a delegate's too. */
  count = 0;

  claude(request: ClaudeRequest): ClaudeReply {
    // OpenCode asks for a title.
    if (request.tools.length === 0) return { text: "A title" };
    const harness = request.tools.includes("bash") ? "oc" : "claude";
    const { tool, ...reply } = this.#reply(harness, request, request.agentId, request.body.messages);
    return { ...reply, tools: tool && [tool as never] };
  }

  other(harness: string, request: ChildRequest): ChildReply {
    const { input, contents } = request.body as Record<string, unknown>;
    const reply = this.#reply(harness, request, request.subagent, input ?? contents);
    // Gemini CLI would retry any other status for minutes.
    return harness === "gemini" && reply.status && reply.status !== 401 ? { status: 400 } : reply;
  }

  #reply(
    harness: string,
    { model, prompt, step }: ChildRequest | ClaudeRequest,
    subagent: string | undefined,
    conversation: unknown,
  ): ChildReply {
    this.count++;
    if (subagent || prompt.startsWith("task ")) {
      return { ...streamed(`[result ${/\d+/.exec(prompt)}]`), hold: this.delegatesWait, ...this.troubles.shift() };
    }
    this.own.push({ harness, model, conversation: JSON.stringify(conversation) });
    if (prompt.startsWith("check")) return { text: "Checked" };
    const [, work, number] = step === 0 && /^do (\w+) (\d+)/.exec(prompt) || [];
    return { ...streamed("done"), tool: work ? toolFor(harness, work, number!) : undefined, ...this.troubles.shift() };
  }
}
