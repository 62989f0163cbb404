export const budgetDemo = {
  opening: "For this scene, Settings gets a small budget for each delegate. Here is one that takes its time.",
  name: "Study the notes",
  task: "Study the notes until nothing in them is unclear.",
  again: "Let me read them once more.",
  report: "The notes say that the door is done.",
  finished: "With more budget it got there: the door is done. You can turn the budget off in Settings.",
  stopped: "The subagent was stopped at its budget, and this session goes on. You can turn the budget off in Settings.",
};
