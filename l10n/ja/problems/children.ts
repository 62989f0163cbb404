import type { childrenProblems as english } from "../../en/problems/children.ts";

export const childrenProblems: typeof english = {};
