import type { SlashCommand } from "../../protocol/models.ts";
import type { Message } from "../harness.ts";

/** The commands of Codex's terminal that its app server has a counterpart for. */
export const COMMANDS: SlashCommand[] = [
  { name: "compact", description: "Summarize the conversation to free up context", argumentHint: "" },
  { name: "review", description: "Review the uncommitted changes, or what you describe", argumentHint: "[what]" },
];

/** The command that a person typed. The host's own text never is one. */
export function typedCommand({ author, text }: Message): { name: string; rest: string } | undefined {
  const [, name, rest = ""] = /^\/(\S+)\s*(.*)$/s.exec(text.trim()) ?? [];
  return author === "user" && name ? { name, rest } : undefined;
}
