export const childrenProblems = {};
