import { setTimeout as delay } from "node:timers/promises";
import type { HookCallback, HookInput, Options } from "@anthropic-ai/claude-agent-sdk";
import { LineFile } from "../../store/line_file.ts";
import type { NextRequest, OpenOptions } from "../harness.ts";
import { WAIT_FOR_PERSON_SECONDS } from "../run_tool.ts";
import { findSubagentTranscript } from "./transcript/store_paths.ts";
import { readSubagentRun } from "./transcript/subagent_run.ts";

/** The CLI writes transcripts in batches, a moment after what they tell of. */
const FLUSH_POLL_MS = 25;
const FLUSH_POLLS = 80;

type Hooks = NonNullable<Options["hooks"]>;

export interface Requester {
  /** Who is about to ask: the subagent with this id or, with none, the agent itself. */
  describe(agentId: string | undefined): NextRequest;
  stopSubagent(agentId: string): Promise<void>;
}

function holdsCall(path: string, toolId: string): boolean {
  using file = new LineFile(path);
  return file.backward().take(200).some(({ bytes }) => bytes?.includes(toolId));
}

/** Only a subagent's transcript has what its replies cost, so this waits until the last of them is in it. */
async function replyWritten({ place }: OpenOptions, input: HookInput): Promise<void> {
  const toolId = input.hook_event_name === "PostToolBatch" ? input.tool_calls.at(-1)?.tool_use_id : undefined;
  for (let poll = 0; poll < FLUSH_POLLS; poll++) {
    const path = findSubagentTranscript(place, input.session_id, input.agent_id!);
    if (path && (toolId ? holdsCall(path, toolId) : (await readSubagentRun(path))?.status !== "interrupted")) return;
    await delay(FLUSH_POLL_MS);
  }
}

/**
 * Adds the gate at each point from which Claude Code goes on to a model request: a turn's start, the end of a reply's
 * tool calls, a compaction, and a subagent's start, where it follows the hook that is there.
 */
export function withRequestGate(hooks: Hooks, options: OpenOptions, requester: Requester, over: AbortSignal): Hooks {
  const { gate, role } = options;
  if (!gate) return hooks;

  const settle: HookCallback = async (input) => {
    if (input.agent_id && role === "session" && gate.isMetered()) await replyWritten(options, input).catch(() => {});
    return {};
  };
  const admit: HookCallback = async ({ agent_id: agentId }, _id, { signal }) => {
    if (await gate.admit(requester.describe(agentId), AbortSignal.any([signal, over]))) return {};
    // Any answer could start something, such as the parent's next turn, so the hook waits until the CLI has gone.
    if (over.aborted && gate.isMetered()) return await new Promise(() => {});
    // A subagent that is starting takes no refusal. One that has gone needs no stopping.
    if (agentId) await requester.stopSubagent(agentId).catch(() => {});
    return { continue: false };
  };
  const inTurn = (...steps: HookCallback[]): Hooks["Stop"] => [{
    timeout: WAIT_FOR_PERSON_SECONDS,
    hooks: [async (...call) => {
      for (const step of steps.slice(0, -1)) await step(...call);
      return await steps.at(-1)!(...call);
    }],
  }];
  const after = (event: keyof Hooks): HookCallback[] => hooks[event]?.flatMap((group) => group.hooks) ?? [];
  return {
    ...hooks,
    UserPromptSubmit: inTurn(admit),
    PostToolBatch: inTurn(settle, admit),
    PreCompact: inTurn(admit),
    SubagentStart: inTurn(...after("SubagentStart"), admit),
    SubagentStop: inTurn(...after("SubagentStop"), settle),
  };
}
