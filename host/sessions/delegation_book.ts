import type { Host } from "../host.ts";
import { type Delegation, isActive } from "../protocol/delegation.ts";
import type { Session } from "./session.ts";

const KIND = "delegation";

export function storedDelegations(host: Host, sessionId: string): Delegation[] {
  return host.records.list(KIND, sessionId);
}

/**
 * A session's records when it is loaded. The stored ones know why a model was chosen; the transcripts add subagents
 * from a terminal, and tell how one ended that the host did not see end. Nothing is running yet.
 */
export function restoreDelegations(host: Host, sessionId: string, fromTranscripts: Delegation[]): Delegation[] {
  const rebuilt = new Map(fromTranscripts.map((record) => [record.id, record]));
  const stored = storedDelegations(host, sessionId).map((record): Delegation => {
    const twin = rebuilt.get(record.id);
    rebuilt.delete(record.id);
    if (!twin) return record;
    const { modelId = record.modelId, thinkingLevel = record.thinkingLevel } = twin;
    const { status, result, endedAt, usage } = isActive(record) ? twin : record;
    return { ...record, modelId, thinkingLevel, status, result, endedAt, usage };
  });
  return [...stored, ...rebuilt.values()].map((record) =>
    isActive(record) ? { ...record, status: "interrupted", activity: undefined } : record
  );
}

export function copyDelegations(host: Host, records: Delegation[], sessionId: string): void {
  for (const record of records) host.records.put(KIND, sessionId, record.id, record);
}

/** A session's delegation records: each change is stored, then shown. */
export class DelegationBook {
  readonly #host: Host;
  readonly #session: Session;

  constructor(host: Host, session: Session) {
    this.#host = host;
    this.#session = session;
  }

  get all(): Delegation[] {
    return this.#session.view.delegations;
  }

  get(id: string): Delegation | undefined {
    return this.all.findLast((record) => record.id === id);
  }

  put(delegation: Delegation): void {
    this.#host.records.putOrReport(KIND, this.#session.id, delegation.id, delegation);
    this.#session.emit({ type: "delegation", delegation });
  }

  update(id: string, patch: Partial<Delegation>): void {
    const record = this.get(id);
    if (record) this.put({ ...record, ...patch });
  }
}
