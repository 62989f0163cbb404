export const budgets = {
  title: "Budgets",
  fields: { sessionUsd: "Session budget ($)", dayUsd: "Daily budget ($)", delegateUsd: "Delegate budget ($)" },
  off: "Off",
  hint: "Once one is spent, work pauses and asks you. The day's counts all projects, and terminal sessions too.",
  overshoot:
    "Each agent may still finish the request that it has under way. An agent that you added over ACP reports only at a turn's end, so it may finish that turn.",
  caps: {
    administrator: (cost: string, reason: string) =>
      `Your administrator allows at most ${cost}${reason && `: ${reason}`}`,
    project: (cost: string, reason: string) => `This project allows at most ${cost}${reason && `: ${reason}`}`,
  },

  spent: {
    sessionUsd: () => "This session's budget is spent",
    dayUsd: () => "Today's budget is spent",
    delegateUsd: (name: string) => `The budget for "${name}" is spent`,
  },
  figures: (spent: string, budget: string) => `${spent} of ${budget}. Work is paused, and nothing is lost.`,
  atLeast: (cost: string) => `At least ${cost}`,
  spenders: "Spent by",
  raiseTo: "Raise to ($)",
  onlyFor: { sessionUsd: "For this session only.", dayUsd: "For today only.", delegateUsd: "For this delegate only." },
  goOnWith: "Go on with",
  sameModel: "The same model",
  cheaperHint: "Delegates that are running keep their models.",
  raise: "Raise and go on",
  stop: "Stop here",

  unpriced: (model: string) => `${model} has no price`,
  unpricedHint: "A budget cannot count it. Give its price in US dollars for a million tokens, or let it run uncounted.",
  input: "Input price",
  output: "Output price",
  savePrice: "Save and go on",
  uncounted: "Run uncounted",
};
