import type { EffortLevel, Options } from "@anthropic-ai/claude-agent-sdk";
import type { Level, ModelEntry, PermissionMode } from "../../protocol/models.ts";
import type { Settings } from "../../protocol/settings.ts";
import type { Environment } from "../../store/place.ts";
import { HOST_TOOLS_RULE } from "./host_tools.ts";
import { subagentEnv } from "./subagent_env.ts";

const CHEAP_WORK_LINE =
  "When you delegate with the Agent tool, give simple work (searching, reading, mechanical edits) " +
  "to the cheapest model on offer, and keep hard reasoning and design on your own model.";

export interface SessionSpawn {
  sessionId: string;
  project: string;
  env: Environment;
  settings: Settings;
  models: ModelEntry[];
  /** False for a session with no transcript yet. */
  resume: boolean;
  /** The entry that a rewound conversation goes on from. */
  leaf?: string;
  /** The session's own choices; the CLI decides what is left empty. */
  model: string;
  level?: Level;
  permissionMode?: PermissionMode;
  systemPromptLines: string[];
}

/** How a session's CLI is started. A resume names no model: that is restored once the CLI has said what it has. */
export function spawnOptions(spawn: SessionSpawn): Options & { env: Environment } {
  const { sessionId, settings, model, permissionMode } = spawn;
  const subagent = subagentEnv(settings, spawn.models);
  const append = [...spawn.systemPromptLines, ...settings.preferCheapSubagents ? [CHEAP_WORK_LINE] : []].join("\n\n");
  // `--model=…` stays a value even where it starts with a dash.
  const fresh = {
    sessionId,
    ...model && (model.startsWith("-") ? { extraArgs: { [`model=${model}`]: null } } : { model }),
  };
  return {
    ...spawn.resume ? { resume: sessionId, resumeSessionAt: spawn.leaf } : fresh,
    cwd: spawn.project,
    env: { ...spawn.env, ...subagent, CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS: "1" },
    // The user's Claude Code settings beat the environment, and flag settings beat those.
    settings: { permissions: { allow: [HOST_TOOLS_RULE] }, ...settings.subagentModel && { env: subagent } },
    effort: spawn.level as EffortLevel | undefined,
    permissionMode,
    allowDangerouslySkipPermissions: permissionMode === "bypassPermissions",
    // Without `snapshot: false` a resume may reuse the recorded prompt, and miss a changed setting.
    systemPrompt: { type: "preset", preset: "claude_code", snapshot: false, ...append && { append } },
    settingSources: ["user", "project", "local"],
    includePartialMessages: true,
    forwardSubagentText: true,
    perTaskStopAffordance: true,
    enableFileCheckpointing: true,
  };
}
