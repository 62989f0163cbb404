import { isDeepStrictEqual } from "node:util";
import type { AgentEvent, Message, Work } from "../harnesses/harness.ts";
import { type Delegation, isActive, type Usage } from "../protocol/delegation.ts";
import type { SessionEvent, SessionInfo } from "../protocol/session.ts";
import type { Figures } from "../protocol/usage.ts";
import { FIRST_HARNESS } from "../rules/default_settings.ts";
import { asUsage, costAt, figuresOf, sumFigures } from "../rules/figures.ts";
import type { AgentSource, SessionExtension } from "../sessions/extension.ts";
import type { Session } from "../sessions/session.ts";
import type { Accounts } from "./accounts.ts";
import type { Conversation } from "./entries.ts";
import type { Part } from "./sums.ts";

/** A session that is being opened waits for this much of its files to be read. */
const QUICK_BYTES = 1024 * 1024;
/** The rest is read once it is on screen. Running delegates' files are read as often, as some report nothing live. */
const READ_DELAY_MS = 2000;
/** A change that is not the session's own, such as a long indexing's, shows after this long. */
const SHOW_DELAY_MS = 250;

function byModel(parts: (Figures & { modelId: string })[]): Record<string, Usage> {
  const groups = [...Map.groupBy(parts, ({ modelId }) => modelId)];
  return Object.fromEntries(groups.map(([modelId, own]) => [modelId, asUsage(sumFigures(own))]));
}

/** Feeds the ledger with what one session's agents report, and keeps the session's figures in step with the ledger. */
export class SessionUsage implements SessionExtension {
  readonly #accounts: Accounts;
  readonly #session: Session;
  readonly #stopListening: () => void;
  /** When the last typed prompt was sent. The turns that follow from it, as on a subagent's end, belong to it. */
  #promptedAt?: number;
  #showsLastTurn = false;
  /** The agents in which a subagent is at work, by their own ids. */
  readonly #working = new Set<string>();
  /** The agents that may begin another turn by themselves, each with the totals that it has given since. */
  readonly #unsettled = new Map<string, Record<string, Usage> | undefined>();
  #title = "";
  #readTimer?: ReturnType<typeof setTimeout>;
  #showTimer?: ReturnType<typeof setTimeout>;
  #isClosed = false;

  constructor(accounts: Accounts, session: Session) {
    this.#accounts = accounts;
    this.#session = session;
    this.#stopListening = accounts.ledger.onChange(({ sessionId }) => {
      if (sessionId === session.id) this.#show();
      else if (sessionId === undefined) this.#showTimer ??= setTimeout(() => this.#show(), SHOW_DELAY_MS);
    });
  }

  async opened(): Promise<void> {
    const { ledger } = this.#accounts;
    const { memory } = this.#session;
    const conversations = this.#conversations;
    if (conversations.length === 0) return;
    for (const conversation of conversations) ledger.claim(conversation);
    const { spend, threads, updatedAt } = memory.values;
    const first = conversations.find(({ harness }) => harness === FIRST_HARNESS);
    if (spend && first) {
      ledger.adoptTotals(first, spend, threads[FIRST_HARNESS]?.knownUntil ?? updatedAt ?? 0);
      memory.note({ spend: undefined });
    }
    await this.#readFiles(QUICK_BYTES);
    this.#readFilesSoon();
  }

  /** By the first request, its model's rates are known. */
  beforeTurn({ author }: Message): Promise<void> {
    if (author === "user") this.#promptedAt = Date.now();
    return this.#accounts.readCatalogs();
  }

  onAgentEvent(event: AgentEvent, source: AgentSource): void {
    const { ledger } = this.#accounts;
    const { delegations } = this.#session;
    if (event.type === "request") {
      const { delegationId } = event.request;
      const agentType = delegationId ? delegations.get(delegationId)?.type : undefined;
      ledger.record(this.#conversation(source), { ...event.request, agentType });
    } else if (event.type === "totals") {
      // The next turn's request can be read from the files before these totals, which do not hold it, are heard of.
      const isUnsettled = this.#unsettled.has(source.nativeId);
      if (isUnsettled) this.#unsettled.set(source.nativeId, event.totals);
      const hasSubagent = delegations.all.some((each) => isActive(each) && !each.child);
      ledger.recordTotals(this.#conversation(source), event.totals, { isQuiet: !isUnsettled && !hasSubagent });
    } else if (event.type === "work" || event.type === "closed") {
      if (event.type === "work" && event.work === "active") this.#working.add(source.nativeId);
      else this.#working.delete(source.nativeId);
      this.#settleTotals(event.type === "work" ? event.work : "none", source);
      this.#readFilesSoon();
    } else if (event.type === "plan") {
      ledger.notePlan(source.harness, { ...event.plan, at: Date.now() });
    } else if (event.type === "turn_ended" && !source.childId) {
      this.#show({ hasTurnEnded: true });
      void this.#readFiles();
    }
  }

  onEvent(event: SessionEvent): void {
    if (event.type === "reloaded") void this.#readFiles();
    if (event.type === "delegation" && !event.delegation.child) this.#readFilesSoon();
    if (event.type !== "info") return;
    const { title, lastTurnUsage } = event.info;
    // A switch of model has emptied it.
    if (this.#showsLastTurn && Object.keys(lastTurnUsage).length === 0) {
      this.#showsLastTurn = false;
      if (!event.info.running) this.#promptedAt = undefined;
    }
    if (title === this.#title) return;
    this.#title = title;
    queueMicrotask(() => this.#conversations.forEach((conversation) => this.#accounts.ledger.claim(conversation)));
  }

  close(): void {
    this.#isClosed = true;
    this.#stopListening();
    clearTimeout(this.#readTimer);
    clearTimeout(this.#showTimer);
  }

  get #conversations(): Conversation[] {
    return Object.entries(this.#session.memory.values.threads)
      .flatMap(([harness, { nativeId }]) => nativeId ? this.#conversation({ harness, nativeId }) : []);
  }

  #conversation({ harness, nativeId, childId }: AgentSource): Conversation {
    const { id: sessionId, view } = this.#session;
    return {
      harness,
      nativeId,
      project: this.#accounts.project,
      title: view.info.title,
      owner: { sessionId, childId },
    };
  }

  /** Once an agent has nothing left to do, its last totals hold all of its requests. */
  #settleTotals(work: Work, source: AgentSource): void {
    const totals = this.#unsettled.get(source.nativeId);
    if (work === "active" || work === "finishing") return void this.#unsettled.set(source.nativeId, totals);
    this.#unsettled.delete(source.nativeId);
    if (!totals || this.#session.view.info.running) return;
    this.#accounts.ledger.recordTotals(this.#conversation(source), totals, { isQuiet: true });
  }

  /** Its files hold the turns from a terminal, and what a host missed or heard only in part. */
  async #readFiles(maxBytes?: number): Promise<void> {
    const { indexer } = this.#accounts;
    await Promise.all(this.#conversations.map((each) => indexer.catchUpOn(each, maxBytes)))
      .catch((error) => this.#accounts.fail(error));
    this.#show();
  }

  #readFilesSoon(): void {
    if (this.#isClosed) return;
    this.#readTimer ??= setTimeout(async () => {
      await this.#readFiles();
      this.#readTimer = undefined;
      if (this.#working.size > 0) this.#readFilesSoon();
    }, READ_DELAY_MS);
  }

  #show({ hasTurnEnded = false } = {}): void {
    clearTimeout(this.#showTimer);
    this.#showTimer = undefined;
    if (this.#isClosed || this.#session.view.info.isNew && this.#conversations.length === 0) return;
    try {
      const { id: sessionId, view: { info }, log } = this.#session;
      const { ledger } = this.#accounts;
      const ownOf = (parts: Part[]): Record<string, Usage> => byModel(parts.filter(({ childId }) => !childId));
      const parts = ledger.parts({ sessionId });
      const earlierChildren = this.#showDelegations(parts);
      const children = [...parts.filter(({ childId }) => childId), ...earlierChildren];
      const figures: Partial<SessionInfo> = {
        spend: ownOf(parts),
        childSpend: children.length > 0 ? byModel(children) : undefined,
      };
      if (this.#promptedAt !== undefined && (hasTurnEnded || !info.running)) {
        const lastTurnUsage = ownOf(ledger.parts({ sessionId, since: this.#promptedAt }));
        if (Object.keys(lastTurnUsage).length > 0) [figures.lastTurnUsage, this.#showsLastTurn] = [lastTurnUsage, true];
      }
      const isSame = ([key, value]: [string, unknown]): boolean =>
        isDeepStrictEqual(info[key as keyof SessionInfo], value);
      if (!Object.entries(figures).every(isSame)) log.updateInfo(figures);
    } catch (error) {
      this.#accounts.fail(error);
    }
  }

  /** Gives what the children spent that ran before there was a ledger, and so have only their records. */
  #showDelegations(parts: Part[]): (Figures & { modelId: string })[] {
    const { delegations, id: sessionId } = this.#session;
    const { ledger } = this.#accounts;
    const [ofChild, ofSubagent] = (["childId", "delegationId"] as const).map((key) =>
      Map.groupBy(parts, (part) => part[key])
    );
    const earlier: (Figures & { modelId: string })[] = [];
    let firstRequestAt: number | undefined;
    for (const record of delegations.all) {
      const own = [...new Set([record.id, record.agentId])].flatMap((id) =>
        id && (ofChild!.get(id) ?? ofSubagent!.get(id)) || []
      );
      if (own.length > 0) delegations.setSpend(record.id, { usage: asUsage(sumFigures(own)) });
      if (own.length > 0 || isActive(record)) continue;
      // A session starts a delegate only once it has made a request, so an older one came with a fork.
      firstRequestAt ??= ledger.firstRequestAt(sessionId) ?? Infinity;
      const isInherited = record.startedAt < firstRequestAt;
      const usage = this.#priced(record);
      delegations.setSpend(record.id, { ...usage && { usage }, ...isInherited && { isInherited } });
      if (record.child && usage && !isInherited) earlier.push({ ...figuresOf(usage), modelId: record.modelId ?? "" });
    }
    return earlier;
  }

  #priced({ usage, modelId }: Delegation): Usage | undefined {
    const rates = usage?.costUsd === undefined && modelId && this.#accounts.ledger.rates(modelId);
    return usage && rates ? { ...usage, costUsd: costAt(rates, usage) } : usage;
  }
}
