export const acpProblems = {
  harnessCannotResume: (name: string) => `${name} cannot continue this conversation from its own records.`,
  acpModelRefused: (name: string, model: string, detail: string) =>
    `${name} does not take the model "${model}". Choose one from its list. ${detail}`.trim(),
  acpVersionUnknown: (name: string, version: number) =>
    `${name} speaks version ${version} of ACP, and Agent Dock speaks version 1.`,
  acpAttachmentRefused: (name: string, label: string) =>
    `${name} takes no attachment of this kind. Remove "${label}" and send again.`,
  acpReplyTooLong: (name: string) =>
    `${name} stopped because the reply or the conversation reached the model's length limit.`,
  acpReplyRefused: (name: string) => `The model that ${name} uses declined to go on.`,
  acpTooManySteps: (name: string) => `${name} stopped at its limit of steps, or because it was going in circles.`,
  acpNoReply: (name: string) =>
    `${name} ended the turn without a reply. A safety filter or a length limit may have blocked it.`,
  acpNoHostTools: (name: string) =>
    `${name} runs without Agent Dock's tools, so it cannot launch children: it takes no MCP server over HTTP, or does not trust this folder.`,
};
