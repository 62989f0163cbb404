import { type Problem, problem } from "../../protocol/problem.ts";
import type { RateLimit } from "../../protocol/session.ts";
import { withoutErrorBody } from "../api_error.ts";
import type { Refusal } from "../harness.ts";
import { type Place, type Program, signedOut } from "../process/program.ts";
import type { RateLimitSnapshot, TurnError } from "./generated.ts";

const WARNING_PERCENT = 90;

export function refusalOf(error: TurnError | null): Refusal | undefined {
  const info = error?.codexErrorInfo ?? "";
  const statuses = typeof info === "string" ? [] : Object.values(info).map((each) => Object(each).httpStatusCode);
  if (info === "unauthorized" || statuses.includes(401)) return "signIn";
  const isLimit = typeof info === "string" && /(usage|rate|Spend)LimitExceeded$/.test(info);
  return isLimit || statuses.includes(429) ? "rateLimit" : undefined;
}

export function failureOf(program: Program, place: Place, error: TurnError | null): Problem {
  if (refusalOf(error) === "signIn") return signedOut(program, place).problem;
  return problem("harnessFailed", program.name, withoutErrorBody(error?.message ?? ""));
}

/** Goes by the fullest of a plan's windows. An API key has none. */
export function rateLimitOf({ primary, secondary }: RateLimitSnapshot): RateLimit | undefined {
  const [fullest] = [secondary, primary].filter((each) => !!each).sort((a, b) => b.usedPercent - a.usedPercent);
  if (!fullest) return undefined;
  const { usedPercent, resetsAt } = fullest;
  const status = usedPercent >= 100 ? "rejected" : usedPercent >= WARNING_PERCENT ? "warning" : "allowed";
  return { status, ...resetsAt && { resetsAt: resetsAt * 1000 } };
}
