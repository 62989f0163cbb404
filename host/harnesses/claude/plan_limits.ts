import type { SDKRateLimitInfo } from "@anthropic-ai/claude-agent-sdk";
import type { PlanWindow } from "../../protocol/usage.ts";
import type { AgentEvent } from "../harness.ts";

interface Window {
  /** From 0 to 1. */
  utilization?: number;
  /** Seconds since the epoch. */
  resetsAt?: number;
}

/** The CLI sends `unifiedWindows`, though the SDK's types leave it out. */
type Info = SDKRateLimitInfo & { unifiedWindows?: Record<string, Window | undefined> };

const WINDOW_NAME = /^(five_hour|seven_day)(?:_(.+))?$/;
const MINUTES: Record<string, number> = { five_hour: 5 * 60, seven_day: 7 * 24 * 60 };

/** Only a subscription has such limits. */
export function planOf(info: Info): AgentEvent {
  const named = { [info.rateLimitType ?? ""]: info, ...info.unifiedWindows };
  const windows = Object.entries(named).flatMap(([name, { utilization, resetsAt } = {}]): PlanWindow[] => {
    const [, length, scope] = WINDOW_NAME.exec(name) ?? [];
    if (!length || utilization === undefined) return [];
    const usedPercent = Math.round(100 * utilization);
    return [{
      minutes: MINUTES[length],
      scope: scope?.replaceAll("_", " "),
      usedPercent,
      resetsAt: resetsAt && resetsAt * 1000,
    }];
  });
  return { type: "plan", plan: { windows, isOnExtraUsage: info.isUsingOverage } };
}
