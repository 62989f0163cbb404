export const historyProblems = {};
