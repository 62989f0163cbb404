import type { editorProblems as english } from "../../en/problems/editor.ts";

export const editorProblems: typeof english = {};
