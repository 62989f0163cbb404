import type { SlashCommand } from "../../host/protocol/models.ts";

/** The terminal's commands that the panel carries out itself. */
export const PANEL_COMMANDS = [
  "add-dir",
  "diff",
  "export",
  "help",
  "memory",
  "permissions",
  "plan",
  "resume",
  "rewind",
  "status",
  "tasks",
  "usage",
] as const;
export type PanelCommand = (typeof PANEL_COMMANDS)[number];

/** The panel's command that the text starts with. One of the harness's own, such as a user's skill, keeps its name. */
export function typedCommand(text: string, own: SlashCommand[]): { name: PanelCommand; rest: string } | undefined {
  const [, word = "", rest = ""] = /^[/／](\S+)\s*(.*)$/s.exec(text.trimEnd()) ?? [];
  const name = PANEL_COMMANDS.find((each) => each === word.toLowerCase());
  return name && !own.some((each) => each.name === name) ? { name, rest } : undefined;
}
