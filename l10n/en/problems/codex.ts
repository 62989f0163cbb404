export const codexProblems = {
  codexCannotAttach: (label: string) =>
    `Codex takes text and images, but no PDF. Remove "${label}", or put it in the project and name its path.`,
  codexCommandTakesNoFiles: (command: string) => `/${command} takes no attachments. Remove them and send it again.`,
  codexThreadBusy: () => "Another Codex has this session open, such as one in a terminal. Close it there, or fork it.",
  codexCannotSeal: (file: string) =>
    `Codex cannot be kept read-only, since the commands that ${file} allows would run outside its sandbox. Set up Codex's elevated Windows sandbox, remove those rules, or choose a mode that asks.`,
  codexAnswerTooLate: () => "The turn ended before your answer reached Codex. Send it as a message.",
  codexCannotRewind: () => "An earlier Codex stored this session in a form that cannot be rewound. Fork it instead.",
  codexPromptStartsNoTurn: () =>
    "Codex can go back only to a prompt that began a turn. Choose the prompt before this one.",
};
