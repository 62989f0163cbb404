import type * as z from "zod/mini";
import type { ArgsOf, CommandTable, ResultOf } from "./protocol/command.ts";
import type { Item } from "./protocol/items.ts";
import type { Problem } from "./protocol/problem.ts";
import type { HostMessage, HostState } from "./protocol/wire.ts";
import type { CatalogService } from "./sessions/catalog_service.ts";
import type { Session } from "./sessions/session.ts";
import type { SessionRegistry } from "./sessions/session_registry.ts";
import type { HostPlace } from "./store/place.ts";
import type { RecordStore } from "./store/record_store.ts";
import type { SettingsFile } from "./store/settings_file.ts";

/** What the parts of a running host share. */
export interface Host extends HostPlace {
  settings: SettingsFile;
  records: RecordStore;
  catalog: CatalogService;
  sessions: SessionRegistry;
  /** False under `run`, where nobody can answer a card. */
  attended: boolean;
  readonly state: HostState;
  /** Replaces keys of the state and tells every page. */
  publish(patch: Partial<HostState>): void;
  /** The connected pages and scripts, oldest first. */
  readonly clients: ReadonlySet<Client>;
}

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

/** A tool that the host offers a session's model. It is always loaded and needs no permission prompt. */
export interface HostTool {
  name: string;
  description: string;
  input: z.ZodMiniObject;
  /** Gets arguments that passed `input`. A thrown error becomes an error result. */
  run(args: never, call: { toolId?: string; signal: AbortSignal }): Promise<string> | string;
}

/** What a feature adds to one session. The first three are read at each CLI start. */
export interface SessionExtension {
  systemPrompt?(): string | undefined;
  tools?(): HostTool[];
  mcpServers?(): Record<string, { command: string; args: string[] }>;
  approvalWarnings?(tool: string, input: Record<string, unknown>): Problem[];
  /** Stops a delegation if it is this feature's own, and says whether it was. */
  stopDelegation?(delegationId: string): Promise<boolean>;
  /** The stored conversation of a delegation that is this feature's own. */
  delegationItems?(delegationId: string): Item[] | undefined;
  close?(): Promise<void> | void;
}

/** A part of the host with commands of its own. */
export interface Feature<Table extends CommandTable> {
  handlers: Handlers<Table>;
  extendSession?(session: Session): SessionExtension;
  /** Called whenever a client connects; slow start-up work belongs here, not in the constructor. */
  clientConnected?(): void;
  close?(): Promise<void> | void;
}
