export const markdownExport = {
  user: "You",
  thinking: "Thinking",
  tool: (name: string) => `Tool: ${name}`,
  failed: "The tool failed.",
  attachment: (label: string) => `Attachment: ${label}`,
  delegation: (name: string, identity: string) => `Delegated: ${name} (${identity})`,
  compacted: "The conversation was compacted here.",
  redacted: "[redacted]",
};
