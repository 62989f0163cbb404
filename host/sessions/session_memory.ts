import type { Host } from "../host.ts";
import type { Usage } from "../protocol/delegation.ts";
import type { Level, PermissionMode, ThinkingLevel } from "../protocol/models.ts";

/** What Claude Code forgets about a session. */
export interface Remembered {
  project: string;
  /** Set once a prompt has gone to the CLI. */
  started?: boolean;
  /** Set once the CLI has written the transcript, so that a missing one means a deleted session. */
  hadTranscript?: boolean;
  /** The exact string that was chosen. Absent while a new session follows the default; empty where the CLI decided. */
  model?: string;
  modelId?: string;
  chosenLevel?: Level;
  thinkingLevel?: ThinkingLevel;
  permissionMode?: PermissionMode;
  /** When the choices above were last known to be current. A later answer in the transcript came from elsewhere. */
  currentAt?: number;
  /** The entry that a rewind went back to, until a turn has gone on from there. */
  leaf?: string;
  spend?: Record<string, Usage>;
  /** The CLI's running totals at the last turn's end. */
  reportedTotals?: Record<string, Usage>;
  contextWindow?: number;
}

const KIND = "session";

export class SessionMemory {
  readonly #host: Host;
  readonly #sessionId: string;
  #values: Remembered;

  constructor(host: Host, sessionId: string) {
    this.#host = host;
    this.#sessionId = sessionId;
    this.#values = SessionMemory.read(host, sessionId) ?? { project: host.project };
  }

  static read(host: Host, sessionId: string): Remembered | undefined {
    const stored = host.records.get<Remembered>(KIND, sessionId, "");
    return stored?.project === host.project ? stored : undefined;
  }

  get values(): Readonly<Remembered> {
    return this.#values;
  }

  /** For a person's choice, which must fail where it cannot be kept. */
  save(patch: Partial<Remembered>): void {
    this.#host.records.put(KIND, this.#sessionId, "", this.#with(patch));
    this.assume(patch);
  }

  /** For what has happened anyway. */
  note(patch: Partial<Remembered>): void {
    this.assume(patch);
    this.#host.records.putOrReport(KIND, this.#sessionId, "", this.#values);
  }

  /** For what can be worked out again; it is stored with the next change. */
  assume(patch: Partial<Remembered>): void {
    this.#values = this.#with(patch);
  }

  /** Takes what another host on this data folder has stored since. */
  reread(): void {
    const stored = SessionMemory.read(this.#host, this.#sessionId);
    if (stored && (stored.currentAt ?? 0) > (this.#values.currentAt ?? 0)) this.#values = stored;
  }

  #with(patch: Partial<Remembered>): Remembered {
    // A clock that was set back must not make an old answer look like news.
    return { ...this.#values, ...patch, currentAt: Math.max(this.#values.currentAt ?? 0, patch.currentAt ?? 0) };
  }
}
