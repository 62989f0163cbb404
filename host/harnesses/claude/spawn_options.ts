import type { EffortLevel, Options, Settings } from "@anthropic-ai/claude-agent-sdk";
import type { Level } from "../../protocol/models.ts";
import { clampLevel } from "../../rules/models.ts";
import type { Environment } from "../../store/place.ts";
import type { OpenOptions } from "../harness.ts";
import { HOST_TOOLS_RULE } from "./host_tools.ts";
import { HOOK_LEVELS } from "./subagent_choice.ts";
import { startingSubagentEnv } from "./subagent_env.ts";

const CHEAP_WORK_LINE =
  "When you delegate with the Agent tool, give simple work (searching, reading, mechanical edits) " +
  "to the cheapest model on offer, and keep hard reasoning and design on your own model.";

type Spawn =
  & Pick<
    OpenOptions,
    "role" | "resume" | "choice" | "rights" | "instructions" | "subagents" | "gate"
  >
  & Partial<Pick<OpenOptions, "place">>;
type SpawnOptions = Options & { env: Environment };

export function effortOf(level: Level | null | undefined): EffortLevel | undefined {
  return level ? clampLevel(level, HOOK_LEVELS) as EffortLevel : undefined;
}

function asSession({ resume, instructions, subagents }: Spawn, sessionId: string): SpawnOptions {
  const append = [...instructions, ...subagents.settings?.().preferCheapSubagents ? [CHEAP_WORK_LINE] : []].join(
    "\n\n",
  );
  return {
    ...resume ? { resume: sessionId } : { sessionId },
    env: { CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS: "1" },
    // Without `snapshot: false` a resume may reuse the recorded prompt, and miss a changed setting.
    systemPrompt: { type: "preset", preset: "claude_code", snapshot: false, ...append && { append } },
    perTaskStopAffordance: true,
    enableFileCheckpointing: true,
  };
}

const AS_CHILD: SpawnOptions = {
  // Its conversation is kept with its parent's, and is no session of the project.
  persistSession: false,
  // With nothing in the background, the first result is the last.
  env: { CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1" },
  systemPrompt: { type: "preset", preset: "claude_code" },
  // A child cannot leave its parent's mode, and has nobody to interview.
  disallowedTools: ["EnterPlanMode", "ExitPlanMode", "AskUserQuestion"],
};

/** The host's own layer of permissions. The CLI replaces it whole on each change. */
export function flagPermissions({ role, place, rights: { denyRules } }: Spawn): Settings["permissions"] {
  // A remote's shell is Bash, so there a rule about PowerShell alone would deny nothing.
  const twins = place?.remote ? denyRules.map((rule) => rule.replace(/^\s*PowerShell\b/, "Bash")) : [];
  return { deny: [...new Set([...denyRules, ...twins])], ...role === "session" && { allow: [HOST_TOOLS_RULE] } };
}

/** How an agent's CLI is started. A resume names no model: that is restored once the CLI has said what it has. */
export function spawnOptions(spawn: Spawn, sessionId: string): SpawnOptions {
  const { role, resume, choice: { model, level }, rights: { permissionMode }, subagents } = spawn;
  const base = role === "session" ? asSession(spawn, sessionId) : AS_CHILD;
  const settings = subagents.settings?.();
  // A plain child gets its model as a user would give it. As a variable, `default` would reach the API as a name.
  const asVariable = !settings && model !== "" && model !== "default";
  const steering = { ...settings && startingSubagentEnv(settings, []), ...asVariable && { ANTHROPIC_MODEL: model } };
  const deniedModels = spawn.gate?.deniedModels() ?? [];
  return {
    ...base,
    // It then keeps subagents, skills, fallbacks and its own side calls off these. No other layer has that effect.
    ...deniedModels.length > 0 && { managedSettings: { deniedModels } },
    env: { ...base.env, ...steering },
    settings: {
      // The user's Claude Code settings beat the environment, and flag settings beat those.
      env: steering,
      permissions: flagPermissions(spawn),
      ...role === "child" && { useAutoModeDuringPlan: false },
    },
    // In one word, so that a model that starts with a dash stays a value.
    extraArgs: model && !asVariable && !resume ? { [`model=${model}`]: null } : {},
    effort: effortOf(level),
    permissionMode,
    allowDangerouslySkipPermissions: permissionMode === "bypassPermissions",
    settingSources: ["user", "project", "local"],
    includePartialMessages: true,
    forwardSubagentText: true,
  };
}
