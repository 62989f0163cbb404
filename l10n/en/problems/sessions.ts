export const sessionProblems = { unexpected: (detail: string) => `Something went wrong: ${detail}` };
