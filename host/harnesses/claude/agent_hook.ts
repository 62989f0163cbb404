import type { Options, PreToolUseHookInput } from "@anthropic-ai/claude-agent-sdk";
import { WAIT_FOR_PERSON_SECONDS } from "./host_tools.ts";
import type { SubagentSteering } from "./subagent_steering.ts";

/** The hook that puts each Agent call before the steering. `gone` withdraws any card that it has opened. */
export function agentHook(steering: Pick<SubagentSteering, "beforeLaunch">, gone: AbortSignal): Options["hooks"] {
  return {
    PreToolUse: [{
      matcher: "Agent",
      timeout: WAIT_FOR_PERSON_SECONDS,
      hooks: [
        (input, _id, { signal }) =>
          steering.beforeLaunch(input as PreToolUseHookInput, AbortSignal.any([signal, gone])),
      ],
    }],
  };
}
