import type { AllMessages } from "../../l10n/en.ts";

type Wordings = AllMessages["problems"];
export type ProblemCode = keyof Wordings;
export type ProblemArgs<Code extends ProblemCode> = Parameters<Wordings[Code]>;

/** Something the host has to tell a person. It travels unworded, so each page shows it in its own language. */
export interface Problem {
  code: ProblemCode;
  args: (string | number)[];
}

export function problem<Code extends ProblemCode>(code: Code, ...args: ProblemArgs<Code>): Problem {
  return { code, args };
}

/** Words a problem. A code from a newer host shows as it is. */
export function describeProblem({ problems }: { problems: Partial<Wordings> }, { code, args }: Problem): string {
  const wording = problems[code] as ((...args: Problem["args"]) => string) | undefined;
  return wording?.(...args) ?? [code, ...args].join(" ");
}

/** An expected failure, with a cause and a way out that a person can read. */
export class DockError extends Error {
  constructor(readonly problem: Problem, options?: ErrorOptions) {
    super([problem.code, ...problem.args].join(" "), options);
  }
}

export function dockError<Code extends ProblemCode>(code: Code, ...args: ProblemArgs<Code>): DockError {
  return new DockError(problem(code, ...args));
}

export function toProblem(error: unknown): Problem {
  if (error instanceof DockError) return error.problem;
  return problem("unexpected", error instanceof Error ? error.message : String(error));
}
