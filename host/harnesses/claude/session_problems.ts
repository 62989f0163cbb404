import { DockError, type Problem, problem } from "../../protocol/problem.ts";

/** Every harness's failures have one set of codes. Scripts know a Claude Code session's under these. */
export function inSession(general: Problem): Problem {
  const [, first = "", second = ""] = general.args;
  switch (general.code) {
    case "harnessCrashed":
      return problem("cliCrashed", String(second || first));
    case "harnessSilent":
      return problem("cliSilent", Number(first));
    case "harnessFailed":
      return problem("turnFailed", String(first));
    case "harnessSignedOut":
      return problem("signedOut");
    default:
      return general;
  }
}

export function rethrowInSession(error: unknown): never {
  throw error instanceof DockError ? new DockError(inSession(error.problem)) : error;
}
