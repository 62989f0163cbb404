export type ToolKind = "command" | "edit" | "read" | "search" | "other";

const TOOLS: Record<Exclude<ToolKind, "other">, string[]> = {
  command: ["Bash", "PowerShell"],
  edit: ["Edit", "MultiEdit", "NotebookEdit", "Write", "Move", "Delete"],
  read: ["Read", "NotebookRead", "Fetch", "WebFetch"],
  search: ["Grep", "Glob", "LS", "Search", "WebSearch"],
};

const KINDS = new Map(Object.entries(TOOLS).flatMap(([kind, names]) => names.map((name) => [name, kind as ToolKind])));

/** What a tool does, on any harness, by the name that its item has. */
export function toolKind(name: string): ToolKind {
  return KINDS.get(name) ?? "other";
}
