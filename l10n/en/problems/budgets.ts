const whose = (key: string, delegate: string): string =>
  key === "dayUsd" ? "today's budget" : key === "sessionUsd" ? "this session's budget" : `the budget for "${delegate}"`;

export const budgetProblems = {
  budgetLow: (key: string, spent: string, budget: string, delegate: string) =>
    `${spent} is spent of ${whose(key, delegate)} of ${budget}.`,
  budgetSpent: (key: string, spent: string, budget: string, delegate: string) =>
    `Stopped: ${spent} is spent of ${
      whose(key, delegate)
    } of ${budget} (budgets.${key}). Nothing is lost: raise the budget and send a message to go on.`,
  budgetNeedsPrice: (model: string) =>
    `Stopped: ${model} has no price, so a budget cannot count it. Add it to "prices" in your settings, or allow it on the panel's card.`,
};
