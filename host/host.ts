import type { CommandTable } from "./protocol/command.ts";
import type { Client, Handlers } from "./sessions/client.ts";
import type { SessionExtension } from "./sessions/extension.ts";
import type { Services } from "./sessions/services.ts";
import type { Session } from "./sessions/session.ts";
import type { SessionRegistry } from "./sessions/session_registry.ts";

export type { Client, SessionExtension };

/** What the features of a running host share. */
export interface Host extends Services {
  sessions: SessionRegistry;
  /** The connected pages and scripts, oldest first. */
  readonly clients: ReadonlySet<Client>;
  /** Changes files on the user's behalf, so that no session at work there is blamed. `write` gives their paths. */
  writeForUser(folder: string, write: () => Promise<string[]>): Promise<void>;
}

/** A part of the host with commands of its own. */
export interface Feature<Table extends CommandTable> {
  handlers: Handlers<Table>;
  extendSession?(session: Session): SessionExtension | SessionExtension[];
  /** Called whenever a client connects; slow start-up work belongs here, not in the constructor. */
  clientConnected?(): void;
  /** Set by the one feature that tracks who changes files. */
  writeForUser?: Host["writeForUser"];
  close?(): Promise<void> | void;
}
