import { isDeepStrictEqual } from "node:util";
import { type Delegation, isActive } from "../protocol/delegation.ts";
import type { Item } from "../protocol/items.ts";
import type { ConversationEvent } from "../protocol/session.ts";
import type { SessionRecord } from "../store/records.ts";
import { withLayers } from "../rules/settings_layers.ts";
import type { EventLog } from "./event_log.ts";
import { ItemLog, storedItems } from "./item_log.ts";
import type { Services } from "./services.ts";
import type { SessionMemory } from "./session_memory.ts";

/**
 * A session's records when it is loaded. The stored ones know why a model was chosen; the transcripts add subagents
 * from a terminal, and tell how one ended that the host did not see end. Nothing is running yet.
 */
function restored(stored: Delegation[], fromTranscripts: Delegation[]): Delegation[] {
  const rebuilt = new Map(fromTranscripts.map((record) => [record.id, record]));
  const merged = stored.map((record): Delegation => {
    const twin = rebuilt.get(record.id);
    rebuilt.delete(record.id);
    if (!twin) return record;
    const { modelId = record.modelId, thinkingLevel = record.thinkingLevel } = twin;
    const { status, result, endedAt, usage } = isActive(record) ? twin : record;
    return { ...record, modelId, thinkingLevel, status, result, endedAt, usage };
  });
  return [...merged, ...rebuilt.values()].map((record) =>
    isActive(record) ? { ...record, status: "interrupted", activity: undefined } : record
  );
}

export async function restoredDelegations(
  { records, stored }: Pick<Services, "records" | "stored">,
  sessionId: string,
  session: SessionRecord,
): Promise<Delegation[]> {
  const read = await Promise.all(
    Object.keys(session.threads).map(async (harness) => {
      await stored.loadStore(harness);
      return await stored.transcript(session, harness)?.delegations?.() ?? [];
    }),
  );
  return restored(records.list("delegation", sessionId), read.flat());
}

/** A session's delegation records, and the conversations of those that no transcript holds. */
export class DelegationBook {
  readonly #services: Pick<Services, "records" | "stored" | "settings">;
  readonly #log: EventLog;
  readonly #memory: SessionMemory;
  readonly #itemLogs = new Map<string, ItemLog>();
  readonly #spend = new Map<string, Pick<Delegation, "usage" | "isInherited">>();

  constructor(services: Pick<Services, "records" | "stored" | "settings">, log: EventLog, memory: SessionMemory) {
    this.#services = services;
    this.#log = log;
    this.#memory = memory;
  }

  get all(): Delegation[] {
    return this.#log.view.delegations;
  }

  get(id: string): Delegation | undefined {
    return this.all.findLast((record) => record.id === id);
  }

  /** Shows those that are stored, or that a transcript tells of. Children run on while a transcript is read again. */
  async restore(): Promise<void> {
    for (const delegation of await restoredDelegations(this.#services, this.#log.view.info.id, this.#memory.values)) {
      if (!this.get(delegation.id)) this.#log.append({ type: "delegation", delegation });
    }
  }

  /** Each change is stored, then shown. */
  put(record: Delegation): void {
    const delegation = { ...this.#withSpend(record), candidates: this.#withLayers(record) };
    if (!isActive(delegation)) {
      this.#itemLogs.get(delegation.id)?.save();
      this.#itemLogs.delete(delegation.id);
    }
    this.#services.records.putOrReport("delegation", this.#log.view.info.id, delegation.id, delegation);
    this.#log.append({ type: "delegation", delegation });
  }

  /** The layers are those of the moment at which the model was decided. */
  #withLayers({ id, type, candidates }: Delegation): Delegation["candidates"] {
    const known = this.get(id)?.candidates ?? [];
    const plain = (list: typeof known): unknown[] => list.map(({ layer: _layer, ...candidate }) => candidate);
    return isDeepStrictEqual(plain(known), plain(candidates))
      ? known
      : withLayers(candidates, type, this.#services.settings.state.layers);
  }

  update(id: string, patch: Partial<Delegation>): void {
    const record = this.get(id);
    if (record) this.put({ ...record, ...patch });
  }

  /** Shows what the ledger says of a delegate, which from then on outranks what its harness says. */
  setSpend(id: string, spend: Pick<Delegation, "usage" | "isInherited">): void {
    const record = this.get(id);
    this.#spend.set(id, spend);
    const delegation = record && this.#withSpend(record);
    if (delegation && !isDeepStrictEqual(delegation, record)) this.#log.append({ type: "delegation", delegation });
  }

  /** Shows a change to a delegate's conversation and, with `keep`, stores it. */
  addItem(event: ConversationEvent & { delegationId: string }, { keep }: { keep: boolean }): void {
    const { delegationId } = event;
    if (keep && !this.#itemLogs.has(delegationId)) {
      this.#itemLogs.set(delegationId, new ItemLog(this.#services.records, delegationId));
    }
    this.#itemLogs.get(delegationId)?.add(event);
    this.#log.append(event);
  }

  /** A delegate's conversation: as the host has kept it, else from its transcript. */
  async items(id: string): Promise<Item[]> {
    const { records, stored } = this.#services;
    const record = this.get(id);
    const live = this.#log.view.delegateItems[id] ?? [];
    const kept = record ? storedItems(records, id) : [];
    const written = record && kept.length === 0
      ? await stored.transcript(this.#memory.values, record.harness)?.subagentItems?.(record) ?? []
      : kept;
    // What is written lags a little behind a running delegate.
    return [...new Map([...written, ...live].map((item) => [item.id, item])).values()];
  }

  #withSpend({ isInherited: _outdated, ...record }: Delegation): Delegation {
    return { ...record, ...this.#spend.get(record.id) };
  }
}
