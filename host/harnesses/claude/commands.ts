import type { SlashCommand as CliCommand } from "@anthropic-ai/claude-agent-sdk";
import type { SlashCommand } from "../../protocol/models.ts";

/**
 * Of its own commands, those that it lists and that do nothing for a person outside its terminal, and `usage`, for which
 * the panel has a view.
 */
const NOT_OFFERED = ["agents", "auto-mode-setup", "color", "fast", "focus", "usage", "workflow-launch-exec"];

export function offeredCommands(commands: CliCommand[]): SlashCommand[] {
  return commands.filter(({ name, builtin }) => !name.startsWith("__") && !(builtin && NOT_OFFERED.includes(name)))
    .map(({ name, description, argumentHint }) => ({ name, description, argumentHint }));
}
