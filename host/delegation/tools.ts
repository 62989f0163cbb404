import * as z from "zod/mini";
import type { HostTool } from "../harnesses/harness.ts";
import { isActive } from "../protocol/delegation.ts";
import { LIMITS } from "../protocol/limits.ts";
import { type HarnessId, LEVELS } from "../protocol/models.ts";
import { modelIdSchema } from "../protocol/settings.ts";
import type { RunWish } from "../rules/run_match.ts";
import type { SessionChildren } from "./session_children.ts";
import { childReport, childSnapshot, configSnapshot } from "./snapshot.ts";

const MAX_AGENTS = 100;
const DEFAULT_WAIT_SECONDS = 600;
const MAX_WAIT_SECONDS = 900;

function optional<Schema extends z.ZodMiniType>(schema: Schema, description: string): z.ZodMiniOptional<Schema> {
  return z.optional(schema).check(z.describe(description));
}

const prose = z.string().check(z.maxLength(LIMITS.promptCharacters));

const configInput = z.object({
  harness: z.optional(z.string()),
  model_id: optional(modelIdSchema, "An id from that harness's own catalog. Leave it out unless the user named one"),
  mode: optional(z.enum(["", "local", "remote"]), "remote runs over SSH, where nothing is synced from here"),
  remote: optional(z.string(), "The name of a remote that the user saved in Settings"),
  worktree: optional(z.boolean(), "Gives each local child its own git worktree, without uncommitted changes"),
  summary: optional(prose, "A sentence or two for the user: what the children will do, and why"),
});

const runInput = z.extend(configInput, {
  thinking_level: optional(z.enum(["", ...LEVELS]), "Defaults to this session's; a higher one needs approval"),
  base_prompt: optional(prose, "Put before each agent's prompt"),
  agents: z.array(z.object({
    name: z.string().check(z.trim(), z.minLength(1), z.maxLength(200)),
    prompt: prose.check(z.trim(), z.minLength(1)),
  })).check(z.minLength(1), z.maxLength(MAX_AGENTS)),
});

const waitInput = z.object({
  ids: optional(z.array(z.string()), "Defaults to all children whose reports you have not had"),
  mode: optional(z.enum(["all", "any"]), "Defaults to all"),
  timeout_seconds: optional(
    z.number().check(z.minimum(0)),
    `Defaults to ${DEFAULT_WAIT_SECONDS}; at most ${MAX_WAIT_SECONDS}`,
  ),
});

function wishOf({ harness, model_id, mode, remote, worktree }: z.infer<typeof configInput>): RunWish {
  return { harness, modelId: model_id, mode, remote: remote?.trim(), worktree };
}

export function waitMilliseconds(seconds: number = DEFAULT_WAIT_SECONDS): number {
  return Math.min(seconds, MAX_WAIT_SECONDS) * 1000;
}

/** A tool that answers in JSON. */
function tool<Input extends z.ZodMiniObject>(
  name: string,
  description: string,
  input: Input,
  run: (args: z.infer<Input>, call: Parameters<HostTool["run"]>[1]) => Promise<object> | object,
): HostTool {
  return { name, description, input, run: async (args, call) => JSON.stringify(await run(args, call)) };
}

/** The orchestrator's five tools. */
export function orchestratorTools(children: SessionChildren, harnessIds: HarnessId[]): HostTool[] {
  const harness = optional(
    z.enum(["", ...harnessIds]),
    "builtin is a child like this session; the others are the plain CLIs",
  );
  return [
    tool(
      "create_orchestration_config",
      "Proposes the harness, model and place for child agents. The user may edit the proposal. Once approved it is " +
        "this session's active config, and run_agents calls that match it launch without asking.",
      z.extend(configInput, { harness }),
      async (args, { signal }) => {
        const verdict = await children.gate.decide(
          { card: "plan", wish: wishOf(args), summary: args.summary, agents: [] },
          signal,
        );
        if ("declined" in verdict) return { status: "declined", reason: verdict.declined };
        return { status: "approved", config: configSnapshot(verdict.config) };
      },
    ),
    tool(
      "run_agents",
      "Launches child agents on Claude Code, Codex or Gemini CLI, here or on a remote, and returns their ids " +
        "without waiting for their work. Use it when the user wants another harness, model or machine. Fields left " +
        "out come from the active config; anything else asks the user first. A child sees only its prompt. Ten run " +
        "at once and the rest queue. Call task_wait for the reports, or end your turn and they will come to you.",
      z.extend(runInput, { harness }),
      async (args, call) => {
        const { summary, agents, base_prompt: basePrompt } = args;
        const level = args.thinking_level || undefined;
        const result = await children.launch(
          { card: "confirmation", wish: wishOf(args), level, summary, basePrompt, agents },
          call,
        );
        if ("declined" in result) return { status: "declined", reason: result.declined };
        const error = "Not launched: the fan-out guard was not given the user's approval.";
        const refused = result.refused.map(({ name }) => ({ name, status: "declined", error }));
        const status = result.children.length > 0 ? "launched" : "declined";
        return { status, agents: [...result.children.map(childSnapshot), ...refused] };
      },
    ),
    tool(
      "task_wait",
      "Waits for children from run_agents and returns their reports. A timeout stops nobody.",
      waitInput,
      async ({ ids = [], mode = "all", timeout_seconds }, { signal }) => {
        const records = await children.wait(ids, mode, waitMilliseconds(timeout_seconds), signal);
        const timedOut = mode === "all" ? records.some(isActive) : records.length > 0 && records.every(isActive);
        return { timedOut, agents: records.map(childReport) };
      },
    ),
    tool(
      "task_list",
      "Lists this session's children from run_agents, with status, model and thinking level.",
      z.object({}),
      () => ({ agents: children.records().map(childSnapshot) }),
    ),
    tool(
      "task_stop",
      "Stops children from run_agents.",
      z.object({ ids: optional(z.array(z.string()), "Defaults to all that are running or queued") }),
      async ({ ids = [] }) => {
        const targets = children.records(ids).filter((record) => ids.length > 0 || isActive(record));
        await Promise.all(targets.map(({ id }) => children.stop(id)));
        const records = targets.flatMap(({ id }) => children.records([id]));
        children.markReported(records);
        return { agents: records.map(childReport) };
      },
    ),
  ];
}
