import type { historyProblems as english } from "../../en/problems/history.ts";

export const historyProblems: typeof english = {};
