import type { ArgsOf, CommandTable, ResultOf } from "../protocol/command.ts";
import type { HostMessage } from "../protocol/wire.ts";

/** A connected page or script. */
export interface Client {
  send(message: HostMessage): void;
  /** Aborts when the client goes away. */
  closed: AbortSignal;
}

export type Handlers<Table extends CommandTable> = {
  [Name in keyof Table]: (
    args: ArgsOf<Table[Name]>,
    client: Client,
  ) => ResultOf<Table[Name]> | Promise<ResultOf<Table[Name]>>;
};
