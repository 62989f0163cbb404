import type { ChildReply } from "../../host/demo/child_script.ts";
import type { ClaudeReply, ClaudeRequest } from "../../host/demo/claude_api.ts";

type Trouble = Pick<ClaudeReply, "status" | "hold" | "cut">;

const streamed = (text: string) => ({ text: `${"word ".repeat(8)}${text}`, wordDelayMs: 8 });

export const isSessionsOwn = ({ agentId, prompt }: ClaudeRequest) => !agentId && !prompt.startsWith("task ");

function firstReply(work: string, number: string): ClaudeReply["tools"] {
  const task = { prompt: `task ${number}`, name: `helper-${number}` };
  const agent = { prompt: task.prompt, description: task.name, subagent_type: "general-purpose" };
  if (work === "command") return [{ name: "Bash", input: { command: "ls" } }];
  if (work === "child") return [{ name: "mcp__agent_dock__run_agents", input: { agents: [task] } }];
  return work === "reply" ? [] : [{ name: "Agent", input: { ...agent, run_in_background: work === "background" } }];
}

/** The model behind all three APIs. `do <work> <n>` starts that work; a delegate answers `task <n>` with `[result n]`. */
export class FaultModel {
  /** What the next calls get, one each, on top of their replies. */
  troubles: Trouble[] = [];
  /** Delegates finish their replies only after this. */
  delegatesWait?: Promise<unknown>;

  claude(request: ClaudeRequest): ClaudeReply {
    if (!isSessionsOwn(request)) return { ...this.#delegateReply(request.prompt), ...this.troubles.shift() };
    if (request.prompt.startsWith("check")) return { text: "Checked" };
    const [, work, number] = request.step === 0 && /^do (\w+) (\d+)/.exec(request.prompt) || [];
    return { ...streamed("done"), tools: work ? firstReply(work, number!) : [], ...this.troubles.shift() };
  }

  other({ prompt }: { prompt: string }): ChildReply {
    const trouble = this.troubles.shift();
    // Gemini CLI would retry any other status for minutes.
    return { ...this.#delegateReply(prompt), ...trouble, ...trouble?.status && { status: 400 } };
  }

  #delegateReply(prompt: string) {
    return { ...streamed(`[result ${/\d+/.exec(prompt)}]`), hold: this.delegatesWait };
  }
}
