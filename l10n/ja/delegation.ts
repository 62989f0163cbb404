import type { delegation as english } from "../en/delegation.ts";

export const delegation: typeof english = {};
