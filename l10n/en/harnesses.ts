const count = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? "" : "s"}`;

export const harnesses = {
  sessionHarness: "Session harness",
  folder: "Working folder",
  fromNextTurn: (next: string, now: string) => `From the next turn: ${next}. Until then: ${now}.`,
  paidSwitch: "This switch costs a request",
  paidSwitchWarning: (name: string) =>
    `${name} compacts the conversation for the new model with a paid request to the old one, which reads all of it.`,
  mayActUnasked: (name: string) => `${name}'s own config decides what it asks about, so it may act without asking.`,
  continueOn: (name: string) => `Continue on ${name}`,
  lacks: {
    fork: (name: string) => `${name} cannot fork a session.`,
    terminal: (name: string) => `${name} cannot resume this in a terminal.`,
    rewind: (name: string) => `${name} cannot rewind a conversation, so only files can go back.`,
    subagentSettings: (name: string, able: string) =>
      `This session is on ${name}, which picks its subagents' models itself. The settings for them show in a session on ${able}.`,
  },
  handOver: {
    title: (name: string) => `Continue this session on ${name}?`,
    sends: (recipient: string, tokens: string) => `The conversation goes to ${recipient}: about ${tokens} tokens.`,
    sendsMissed: (recipient: string, tokens: string) =>
      `Its earlier thread resumes, and what it missed goes to ${recipient}: about ${tokens} tokens.`,
    sendsNoHistory: (recipient: string) =>
      `There are no earlier turns to send. From here on, prompts go to ${recipient}.`,
    unknownVendor: (name: string) => `the provider that ${name} is set up with`,
    leftOut: (outputs: number, turns: number) =>
      `Left out to fit the model's window, oldest first: ${
        [outputs && count(outputs, "tool output"), turns && count(turns, "turn")].filter(Boolean).join(" and ")
      }.`,
    droppedRules: (name: string) => `${name} cannot enforce these deny rules:`,
    stopsWork: "The turn and the agents that are at work now will be stopped.",
    resends: (prompt: string) => `Then sent again: ${prompt}`,
    showText: "Show the text",
    accept: "Hand over",
    divider: "Hand-over",
  },
  agents: {
    title: "ACP agents",
    hint: "Any program that speaks the Agent Client Protocol can run sessions. Its variables are saved as plain text.",
    add: "New agent",
    delete: "Delete agent",
    fields: { name: "Name", command: "Command", args: "Arguments", env: "Variables" },
    incomplete: "Fill in a name and a command to save this agent.",
    openQuote: "Not saved: a quote in the arguments is not closed.",
    notAVariable: (line: string) => `Not saved: “${line}” is not of the form NAME=value.`,
    connected: (agent: string, models: number, id: string) =>
      `Connected. ${agent} lists ${count(models, "model")}. Its id for --harness is ${id}.`,
  },
};
