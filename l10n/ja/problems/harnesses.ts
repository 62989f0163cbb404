import type { harnessProblems as english } from "../../en/problems/harnesses.ts";

export const harnessProblems: typeof english = {};
