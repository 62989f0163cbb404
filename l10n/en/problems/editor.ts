export const editorProblems = {};
