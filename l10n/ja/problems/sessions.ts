import type { sessionProblems as english } from "../../en/problems/sessions.ts";

export const sessionProblems: typeof english = { unexpected: (detail) => `予期しないエラーが発生しました: ${detail}` };
