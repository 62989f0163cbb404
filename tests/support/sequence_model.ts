import { join } from "node:path";
import type { ChildReply, ChildRequest } from "../../host/demo/child_script.ts";
import type { ClaudeReply, ClaudeRequest } from "../../host/demo/claude_api.ts";
import type { SessionInfo } from "../../host/protocol/session.ts";
import { type Call, Cast, type Claim, marksIn, ON_CODEX, type Part } from "./sequence_cast.ts";

type ToolCall = { name: string; input: Record<string, unknown> };

export const FORKED_SKILL = "errand";
export const START_SERVER = "and start a server";
export const MAKE_PLAN = "and plan first";
export const ENTER_WORKTREE = "and enter a worktree";

/** The host's tool for children, by the name that each other harness gives it. */
const RUN_AGENTS = {
  codex: { name: "run_agents", namespace: "mcp__agent_dock" },
  gemini: { name: "mcp_agent_dock_run_agents" },
};
/** What their scripted APIs bill for every reply. */
const OTHERS_USAGE = { inputTokens: 1200, outputTokens: 30, cacheReadTokens: 0, cacheWriteTokens: 0 };

const childCall = ({ name, mark, launch }: Part) => ({ model_id: launch!.asks, agents: [{ name, prompt: mark }] });

function claudeLaunch(part: Part, tools: string[]): ToolCall {
  const { name, mark } = part;
  const { via, type, asks } = part.launch!;
  switch (via) {
    case "child":
      return { name: tools.find((tool) => tool.endsWith("__run_agents"))!, input: childCall(part) };
    case "skill":
      return { name: "Skill", input: { skill: FORKED_SKILL, args: mark } };
    case "workflow": {
      const options = JSON.stringify({ label: name, agentType: type, model: asks });
      const script = `export const meta = { name: "flow", description: "A flow" }; await agent("${mark}", ${options});`;
      return { name: "Workflow", input: { script } };
    }
    default: {
      const input = { description: name, prompt: mark, subagent_type: type, model: asks };
      return { name: "Agent", input: { ...input, run_in_background: via === "background" } };
    }
  }
}

/** Codex starts a subagent on another model only without its parent's conversation. */
function codexLaunch({ name, mark, launch }: Part) {
  const model = ON_CODEX[launch!.asks!];
  const input = { task_name: name, message: mark, ...model && { model, fork_turns: "none" } };
  return { name: "spawn_agent", namespace: "collaboration", input };
}

/** The tasks that Codex itself has turned down, as it has only so many subagents, and not all can nest. */
function pastCodexLimit(input: Record<string, string>[] = []): string[] {
  const refusal = /thread limit reached|^unsupported call: \w*spawn_agent/;
  const refused = input.filter(({ output }) => refusal.test(output)).map(({ call_id }) => call_id);
  return input.flatMap((item) => refused.includes(item.call_id) ? marksIn(item.arguments ?? "", "task") : []);
}

/** The model behind every API. It plays the parts of a cast, and notes each request on its part. */
export class SequenceModel {
  readonly cast = new Cast();
  /** The requests since the last check. */
  calls: Call[] = [];
  /** What the page says now. While a change is on its way, that is what it said before and what it will say after. */
  claims: Claim[] = [];
  /** Launched, and with no request yet. */
  readonly starting = new Set<Part>();
  /** Set once the user has cut the work off, after which no reply is given. */
  isCutOff = false;

  constructor(private readonly folder: string, private readonly header: () => SessionInfo) {}

  async claude(request: ClaudeRequest): Promise<ClaudeReply> {
    const { call, part } = await this.#receive("claude", request, request.body.messages);
    if (this.isCutOff) return { status: 401 };
    if (!part) return { text: "OK" };
    if (part.job.fault && call.model === part.calls[0].model && !part.hasActed) {
      const isRefusedAlready = part.job.fault === "refusal" && part.calls.length > 2;
      if (part.job.fault !== "refusal") return { status: Number(part.job.fault) };
      if (!isRefusedAlready) return { text: "No.", stopReason: "refusal", refusalCategory: "cyber" };
    }
    if (part.hasActed) return { text: "Done." };
    const isPlanning = call.prompt.endsWith(MAKE_PLAN) && part.calls.length === 1;
    if (isPlanning) return { tools: [{ name: "ExitPlanMode", input: {} }] };
    part.hasActed = true;
    const tools = part.delegates.flatMap((delegate) => {
      const tool = claudeLaunch(delegate, call.tools);
      return call.tools.includes(tool.name) ? [this.#launched(delegate, call, tool)] : [];
    });
    if (part.job.command) tools.push({ name: "Bash", input: { command: this.#command(part) } });
    if (call.prompt.endsWith(START_SERVER)) {
      tools.push({ name: "Bash", input: { command: "sleep 600", run_in_background: true } });
    }
    if (call.prompt.endsWith(ENTER_WORKTREE)) tools.push({ name: "EnterWorktree", input: {} });
    return { text: "On it.", tools };
  }

  async other(harness: keyof typeof RUN_AGENTS, request: ChildRequest): Promise<ChildReply> {
    const { input, contents, client_metadata } = request.body as Record<string, Record<string, string>>;
    const agentId = request.subagent && client_metadata.thread_id;
    const { call, part } = await this.#receive(harness, { ...request, agentId }, input ?? contents);
    if (this.isCutOff) return { status: 401 };
    const turnedDown = pastCodexLimit(input as never);
    for (const each of part?.delegates ?? []) each.refused.launch ||= turnedDown.includes(each.mark);
    const isAsked = part && call.prompt.includes(part.mark);
    if (isAsked && part.isBrokenOff) return { text: "On it.", hold: new Promise(() => {}) };
    if (isAsked && part.job.fault) return { status: Number(part.job.fault) || 404 };
    call.usage = () => OTHERS_USAGE;
    if (!isAsked) return { text: "OK" };

    // These get one tool call a reply, and only the launches that they have.
    const hasSubagents = JSON.stringify(request.body).includes('"name":"collaboration"');
    for (const each of part.delegates.filter(({ launchedBy }) => !launchedBy)) {
      const { via } = each.launch!;
      if (via === "child") {
        return { tool: this.#launched(each, call, { ...RUN_AGENTS[harness], input: childCall(each) }) };
      }
      if (hasSubagents && /ground$/.test(via)) return { tool: this.#launched(each, call, codexLaunch(each)) };
    }
    if (part.hasActed || !part.job.command) return { text: "Done." };
    part.hasActed = true;
    return { command: this.#command(part) };
  }

  async #receive(harness: string, request: Partial<ClaudeRequest> | ChildRequest, conversation: unknown) {
    const seen = request as ClaudeRequest;
    const call: Call = {
      harness,
      model: seen.model,
      level: seen.effort ?? "omit",
      agentId: seen.agentId,
      prompt: seen.prompt,
      prompts: marksIn(JSON.stringify(conversation), "prompt"),
      outputs: marksIn(JSON.stringify(conversation), "output"),
      tools: seen.tools ?? [],
      isCompaction: seen.prompt.includes("CONTEXT CHECKPOINT COMPACTION"),
      usage: () => seen.usage,
      header: this.header(),
    };
    this.calls.push(call);
    const part = this.cast.partOf(call);
    if (part) {
      this.starting.delete(part);
      if (part.calls.push(call) === 1) await part.pause?.();
    }
    return { call, part };
  }

  #launched(delegate: Part, by: Call, tool: ToolCall): ToolCall {
    delegate.launchedBy = by;
    delegate.claims = [...this.claims];
    this.starting.add(delegate);
    return tool;
  }

  #command({ file }: Part): string {
    return `touch ${join(this.folder, file)}`;
  }
}
