import type { OpenOptions } from "../harness.ts";
import type { HeldCall, Hook } from "./hooks.ts";

const PATCHED_FILE = /^\*\*\* (Add|Update|Delete) File: (.+)$(\r?\n\*\*\* Move to: )?/gm;
const EDIT_NAMES: Record<string, string> = { Add: "Write", Update: "Edit", Delete: "Delete" };

/** A call as its rows will show it. A patch has one for each file. */
function rowsOf({ id, tool, args }: HeldCall): { tool: string; toolId: string; input: Record<string, unknown> }[] {
  if (tool !== "apply_patch") return [{ tool, toolId: id, input: args }];
  return [...String(args.command).matchAll(PATCHED_FILE)].sort((a, b) => a[2]! < b[2]! ? -1 : 1).map(
    ([, kind, path, moves], index) => ({
      tool: moves ? "Move" : EDIT_NAMES[kind!]!,
      toolId: `${id}:${index}`,
      input: { file_path: path!.trim() },
    }),
  );
}

/** Makes each call that can write wait for the host. */
export function toolHold(beforeTool: NonNullable<OpenOptions["beforeTool"]>): Hook {
  return {
    name: "hold_tool",
    matcher: "^(Bash|apply_patch|mcp__.+)$",
    async run(call) {
      const delegationId = call.threadId === call.rootId ? undefined : call.threadId;
      for (const row of rowsOf(call)) await beforeTool({ ...row, delegationId });
      return {};
    },
  };
}
