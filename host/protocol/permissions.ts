import * as z from "zod/mini";
import { returning } from "./command.ts";
import type { Problem } from "./problem.ts";

/** Something that runs without a card. */
export interface AlwaysRule {
  /** In Claude Code's notation, or a folder. */
  rule: string;
  /** The harness's config file that holds it. Without one, it ends with the agent's process. */
  file?: string;
}

export interface PermissionList {
  rules: AlwaysRule[];
  /** Those that were added to the session. */
  folders: string[];
  /** Why some of the files cannot be read. */
  problems: Problem[];
}

const sessionId = z.guid();
const folder = z.object({ sessionId, path: z.string() });

export const permissionCommands = {
  /** What the session's harness allows without asking. It starts no agent. */
  "permissions.list": returning<PermissionList>()(z.object({ sessionId })),
  /** Takes a listed rule out of its file, and out of every running session that it holds in. */
  "permissions.revoke": returning()(z.object({ sessionId, rule: z.string(), file: z.optional(z.string()) })),
  /** Lets the session work in a folder as in its own. The path may be relative to that, or start with `~`. */
  "permissions.addFolder": returning()(folder),
  "permissions.removeFolder": returning()(folder),
};
