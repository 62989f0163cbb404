import { LIMITS } from "../../host/protocol/limits.ts";
import { DockError, dockError, type Problem } from "../../host/protocol/problem.ts";
import type { ClientMessage, CommandArgs, CommandName, CommandResult } from "../../host/protocol/wire.ts";
import { randomId } from "../kit/random_id.ts";

export type Call = <Name extends CommandName>(name: Name, args: CommandArgs<Name>) => Promise<CommandResult<Name>>;

interface PendingCall {
  message: ClientMessage;
  resolve(result: never): void;
  reject(error: DockError): void;
}

/** Matches replies to calls. A call stays pending across a dropped connection, and goes out again on the next. */
export class Calls {
  #pending = new Map<number, PendingCall>();
  #nextId = 1;
  #send?: (message: ClientMessage) => void;

  call: Call = (command, args) =>
    new Promise((resolve, reject) => {
      const message = { id: this.#nextId++, key: randomId(), command, args };
      // The host may hang up on such a message, which would then be sent again for ever.
      if (new Blob([JSON.stringify(message)]).size > LIMITS.messageBytes) {
        throw dockError("messageTooLarge", LIMITS.messageBytes / 2 ** 20);
      }
      this.#pending.set(message.id, { message, resolve, reject });
      this.#send?.(message);
    });

  resume(send: (message: ClientMessage) => void): void {
    this.#send = send;
    for (const { message } of this.#pending.values()) send(message);
  }

  pause(): void {
    this.#send = undefined;
  }

  resolve(id: number, result: unknown): void {
    this.#pending.get(id)?.resolve(result as never);
    this.#pending.delete(id);
  }

  reject(id: number, problem: Problem): void {
    this.#pending.get(id)?.reject(new DockError(problem));
    this.#pending.delete(id);
  }
}
