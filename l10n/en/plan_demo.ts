/** The scripted model's lines. Only the demo loads them. */
export const planDemo = {
  plan: "## A sound for the door\n\n1. Give `Door` an `AudioSource`.\n2. Play it as the door opens.\n\n" +
    "Pick a cheaper model under **Build with**, type a note if you like, and approve.",
  building: (model: string) =>
    `The plan is approved, and \`${model}\` is answering now. Try \`/status\`, \`/permissions\` or \`/rewind\` next.`,
  declined: "Understood. We stay in plan mode; Alt+P leaves it.",
};
