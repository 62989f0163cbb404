export const harnessProblems = {};
