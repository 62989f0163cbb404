import type * as z from "zod/mini";

/** A request that a client can make: its arguments are checked, its result is typed. */
export interface Command<Args extends z.ZodMiniType = z.ZodMiniType, Result = unknown> {
  args: Args;
  /** Carries the result's type; never set. */
  result?: Result;
}

export type CommandTable = Record<string, Command>;

/** Declares a command, as in `returning<string>()(z.object({}))`. */
export function returning<Result = void>(): <Args extends z.ZodMiniType>(args: Args) => Command<Args, Result> {
  return (args) => ({ args });
}

export type ArgsOf<C extends Command> = z.infer<C["args"]>;
export type ResultOf<C extends Command> = C extends Command<z.ZodMiniType, infer Result> ? Result : never;
