import type {
  CanUseTool,
  HookCallback,
  Options,
  PreToolUseHookInput,
  SubagentStartHookInput,
} from "@anthropic-ai/claude-agent-sdk";
import type { OpenOptions } from "../harness.ts";
import { WAIT_FOR_PERSON_SECONDS } from "../run_tool.ts";
import { elicit } from "../elicitation.ts";
import { isHostTool } from "./host_tools.ts";
import { approvalRequest, permissionResult } from "./permissions.ts";
import type { SubagentSteering } from "./subagent_steering.ts";
import type { SubagentTracker } from "./subagent_tracker.ts";

const NOT_FOR_A_CHILD = "This is not allowed here. Put what you would do in your report.";

/** The parts that answer. They exist once the CLI has started, which is before it asks anything. */
export interface Answerers {
  steering: SubagentSteering;
  subagents: SubagentTracker;
}

/** How all that a CLI asks of the host is answered. `over` withdraws any card that is still open. */
export function answerRequests(
  { place, role, rights, attended, ask, beforeTool }: OpenOptions,
  parts: () => Answerers,
  over: AbortSignal,
): Pick<Options, "canUseTool" | "onElicitation" | "hooks" | "askWhenAutoModeCannotCheck"> {
  const until = (signal: AbortSignal): AbortSignal => AbortSignal.any([signal, over]);

  const canUseTool: CanUseTool = async (tool, input, details) => {
    // Plan mode asks in spite of the allow rule.
    if (role === "session" && isHostTool(tool)) return { behavior: "allow", updatedInput: input };
    const call = { ...details, tool, input, place };
    const request = await approvalRequest(call);
    if (role === "child" && (request.kind !== "permission" || rights.permissionMode === "plan")) {
      return { behavior: "deny", message: NOT_FOR_A_CHILD };
    }
    const record = parts().subagents.recordOf(call.agentID);
    const delegate = record && { id: record.id, name: record.name };
    const answer = await ask(request, { delegate, signal: until(call.signal) });
    // Their agents pass no Agent hook, and the settings may have changed while the card was open.
    if (tool === "Workflow" || tool === "Skill") await parts().steering.upToDate();
    return permissionResult(answer, call);
  };
  const beforeLaunch: HookCallback = async (input, _id, { signal }) => {
    const { steering, subagents } = parts();
    const call = input as PreToolUseHookInput;
    return await steering.beforeLaunch({ ...call, model: await subagents.modelPassedOn(call) }, until(signal));
  };
  const holdTool: HookCallback = async (input) => {
    const { tool_name: tool, tool_use_id: toolId, tool_input, agent_id } = input as PreToolUseHookInput;
    await beforeTool?.({
      tool,
      toolId,
      input: tool_input as Record<string, unknown>,
      delegationId: parts().subagents.recordOf(agent_id)?.id,
    });
    return {};
  };
  const subagentStarted: HookCallback = async (input, _id, { signal }) => {
    await parts().subagents.hold(input as SubagentStartHookInput, until(signal));
    return {};
  };

  const timeout = WAIT_FOR_PERSON_SECONDS;
  return {
    canUseTool,
    hooks: {
      PreToolUse: [
        { matcher: "Agent", timeout, hooks: [beforeLaunch] },
        ...beforeTool ? [{ timeout, hooks: [holdTool] }] : [],
      ],
      SubagentStart: [{ timeout, hooks: [subagentStarted] }],
    },
    ...role === "session" && {
      askWhenAutoModeCannotCheck: attended,
      onElicitation: (request, { signal }) => elicit(request, (card) => ask(card, { signal: until(signal) })),
    },
  };
}
