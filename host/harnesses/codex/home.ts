import { join } from "node:path";
import { homeFolder } from "../../store/home_folder.ts";
import type { Environment } from "../../store/place.ts";

/** Codex writes the client's name into each rollout, which is how a child's is told from a session's. */
export const CLIENT_NAMES = { session: "agent-dock-panel", child: "agent-dock" } as const;

export function codexHome(env: Environment): string {
  return env.CODEX_HOME || join(homeFolder(env), ".codex");
}
