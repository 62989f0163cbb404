import pLimit from "p-limit";
import { uncarriedRules } from "../harnesses/rights.ts";
import { isActive } from "../protocol/delegation.ts";
import type { HandOverRequest } from "../protocol/harnesses.ts";
import type { Item, NoticeItem, PromptItem } from "../protocol/items.ts";
import type { HarnessId } from "../protocol/models.ts";
import { dockError, type Problem, problem, toProblem } from "../protocol/problem.ts";
import type { SessionEvent } from "../protocol/session.ts";
import type { Thread } from "../store/records.ts";
import { freshThread } from "./agent_opener.ts";
import { Declined } from "./coordinator.ts";
import { divider } from "./dividers.ts";
import { DEFAULT_QUOTE_TOKENS, missedItems, type QuotedHistory, quoteHistory } from "./quoted_history.ts";
import type { Services } from "./services.ts";
import type { Session } from "./session.ts";

type Needs = Pick<Services, "records" | "stored" | "harnesses" | "catalogs" | "settings" | "attended">;

export interface HandOverOptions {
  /** Sends the last prompt again once the session is there. */
  resend?: boolean;
  /** In place of the model that the session had on that harness, or its default. */
  model?: string;
}

/** All that a hand-over would do, as things stand. */
interface Plan {
  request: HandOverRequest;
  history: QuotedHistory;
  thread: Thread;
  denyRules: string[];
  /** The prompt to send again. Where nothing came of it, it moves to the new segment along with `replaces`. */
  resent?: { prompt: PromptItem; replaces: Item[] };
}

/** The text that each session's open card is about, and the way to withdraw that card. */
const openCards = new WeakMap<Session, { text: string; withdrawal: AbortController }>();

const notice = (severity: NoticeItem["severity"], problem: Problem): NoticeItem => (
  { kind: "notice", id: crypto.randomUUID(), severity, problem }
);

function lastPrompt(items: Item[]): Plan["resent"] {
  const at = items.findLastIndex(({ kind }) => kind === "prompt");
  const [prompt, ...after] = at < 0 ? [] : items.slice(at);
  if (prompt?.kind !== "prompt") return undefined;
  return { prompt, replaces: after.every(({ kind }) => kind === "notice") ? [prompt, ...after] : [] };
}

/** The thread that the session would go on in. One whose transcript has gone begins anew. */
function threadOn({ stored }: Needs, { memory }: Session, harness: HarnessId, model: string | undefined): Thread {
  const earlier = memory.values.threads[harness] ?? {};
  const isThere = earlier.nativeId && (!stored.store(harness) || stored.transcript(memory.values, harness));
  const thread = isThere ? earlier : { ...freshThread(earlier), model: earlier.model };
  return model === undefined
    ? thread
    : { ...thread, model, modelId: undefined, thinkingLevel: undefined, contextWindow: undefined };
}

async function plan(
  host: Needs,
  session: Session,
  to: HarnessId,
  options: HandOverOptions,
  denyRules: string[],
): Promise<Plan> {
  const { memory, conversation, selection, view } = session;
  const harness = host.harnesses.allowed(to, { isNew: true });
  const thread = threadOn(host, session, to, options.model);
  const model = thread.model || thread.modelId || selection.askedOf(to).model;
  const window = thread.contextWindow ?? await selection.contextWindow(model, to);
  const missed = { from: 0, ...thread.missed, tokens: window ? Math.floor(window / 2) : DEFAULT_QUOTE_TOKENS };

  const stored = [...conversation.ownItems, ...await conversation.stored.transcriptItems()];
  // What is written lags a little behind a running turn.
  const items = session.activity === "idle"
    ? stored
    : [...new Map([...stored, ...view.items].map((item) => [item.id, item])).values()];
  const resent = options.resend ? lastPrompt(items) : undefined;
  const quoted = missedItems(items.slice(0, items.length - (resent?.replaces.length ?? 0)), missed);
  const history = quoteHistory(quoted, view.delegations, missed.tokens);
  const request: HandOverRequest = {
    kind: "handOver",
    from: {
      harness: memory.harness,
      name: host.harnesses.nameOf(memory.harness),
      modelId: view.info.modelId ?? (view.info.model || undefined),
    },
    to: {
      harness: to,
      name: harness.name,
      vendor: harness.vendor,
      modelId: thread.modelId ?? selection.expectedModelId(model, to) ?? (model || undefined),
    },
    isReturn: thread.nativeId !== undefined,
    tokens: history.tokens,
    leftOut: history.leftOut,
    droppedRules: uncarriedRules(harness, denyRules),
    mayActUnasked: !harness.capabilities.holdsModes || undefined,
    stopsWork: view.info.running || view.delegations.some(isActive) || session.holdsWork || undefined,
    resends: resent?.prompt.text,
  };
  return { request, history, thread: { ...thread, missed }, denyRules, resent };
}

/** Ends the old agent, starts the new one and only then moves the session, so that a failure leaves it where it was. */
async function carryOut(
  host: Needs,
  session: Session,
  to: HarnessId,
  options: HandOverOptions,
  denyRules: string[],
): Promise<Plan> {
  const { records } = host;
  const { memory, conversation, life, log, opener, outbox, selection } = session;
  const resentId = crypto.randomUUID();
  let done!: Plan;
  await opener.clear(to, life.closing);
  await session.stopAll();
  await life.holdClosed(async () => {
    await session.writers.lock(life.closing);
    await conversation.settle();
    await conversation.catchUp(() => {});
    await conversation.keepTranscriptItems();
    done = await plan(host, session, to, options, denyRules);
    const { request, thread, resent } = done;
    const { harness: from, values: { threads, denyRules: rulesBefore } } = memory;
    // It never starts with more rights than it had, whatever the new harness's own config says.
    memory.save({
      permissionMode: log.view.info.permissionMode,
      // A harness that has rules of its own is where these came from.
      denyRules: host.harnesses.get(to).capabilities.denyRules ? undefined : denyRules,
      threads: { ...threads, [to]: thread },
    });
    const agent = await opener.open(to, life.closing).catch((error) => {
      memory.note({ threads, denyRules: rulesBefore });
      throw error;
    });

    const { modelId = request.to.modelId } = agent.selection;
    const { toolOutputs, turns } = request.leftOut;
    const notices = [
      divider(request.from, { name: request.to.name, modelId }),
      ...toolOutputs + turns > 0 ? [notice("warning", problem("handOverShortened", toolOutputs, turns))] : [],
    ];
    try {
      records.atomically(() => {
        for (const { id } of resent?.replaces ?? []) records.delete("item", session.id, id);
        const left = memory.thread;
        const missed = left.missed ??
          {
            from: conversation.ownItems.length,
            tokens: DEFAULT_QUOTE_TOKENS,
            ...resent?.replaces.length && { resentId },
          };
        for (const item of notices) records.put("item", session.id, item.id, item);
        memory.save({
          ...memory.revised,
          harness: to,
          title: log.view.info.title,
          threads: { ...memory.values.threads, [from]: { ...left, missed } },
          thread: { model: thread.model ?? opener.askedFor(agent).model },
        });
        if (left.nativeId) host.stored.claim(from, left.nativeId, session.id);
      });
    } catch (error) {
      await agent.close();
      throw error;
    }
    // Turns that the thread had in a terminal meanwhile show, but have no say in a model that was just confirmed.
    await conversation.acknowledge();
    await conversation.load();
    log.updateInfo({ problem: undefined, isRateLimited: undefined, rateLimit: undefined, lastTurnUsage: {} });
    return agent;
  });
  selection.publish();
  if (done.resent) {
    const { text, attachments } = done.resent.prompt;
    outbox.putFirst({ id: resentId, text, attachments });
    session.turns.next();
  }
  return done;
}

/** Shows the card, and keeps it true while the conversation goes on beneath it. Gives what was accepted. */
async function confirm(
  session: Session,
  first: Plan,
  replan: () => Promise<Plan>,
): Promise<HandOverRequest | undefined> {
  const { log, approvals } = session;
  const id = crypto.randomUUID();
  const card = { text: first.history.text, withdrawal: new AbortController() };
  const { signal } = card.withdrawal;
  const inOrder = pLimit(1);
  let shown = first.request;
  const revise = async (): Promise<void> => {
    const { request, history } = await replan();
    card.text = history.text;
    shown = request;
    approvals.revise(id, request);
  };
  const onEvent = (event: SessionEvent): void => {
    if (event.type !== "turn_started" && event.type !== "turn_ended") return;
    // A retry or another prompt has got past the failure, so sending the last prompt again would run it twice.
    if (first.resent && (event.type === "turn_started" || event.outcome === "completed")) card.withdrawal.abort();
    else inOrder(revise).catch(() => card.withdrawal.abort());
  };
  log.follow({ send: (message) => message.type === "event" && onEvent(message.event), closed: signal });
  openCards.set(session, card);
  const { decision } = await approvals.ask(shown, { id, signal });
  if (openCards.get(session) === card) openCards.delete(session);
  card.withdrawal.abort();
  return decision === "allow" ? shown : undefined;
}

async function chooseForNewSession({ memory, life, selection }: Session, harness: HarnessId): Promise<void> {
  await life.holdClosed(() => Promise.resolve(memory.save({ harness })));
  selection.publish({ problem: undefined, context: undefined });
}

/**
 * Puts a session on another harness. One that has begun is handed over, which a person confirms on a card: this returns
 * once that is open. With nobody there it is done at once, and gives what the card would have said.
 * @throws {DockError} If the harness cannot be had or, with nobody there to accept that, cannot keep the deny rules.
 */
export async function setHarness(
  host: Needs,
  session: Session,
  to: HarnessId,
  options: HandOverOptions = {},
): Promise<HandOverRequest | undefined> {
  host.settings.requireReadable();
  openCards.get(session)?.withdrawal.abort();
  await session.catchUp();
  if (to === session.memory.harness) return void session.memory.save({ harness: to });
  const harness = host.harnesses.allowed(to, { isNew: true });
  harness.find(host.stored.place.env);
  await host.stored.loadStore(to);
  const catalog = host.catalogs.of(to).ready();
  if (!session.memory.hasBegun && session.view.info.running) throw dockError("sessionBusy");
  if (!session.memory.hasBegun) {
    await chooseForNewSession(session, to);
    return void catalog.then(() => session.selection.publish());
  }

  // A harness that no longer starts has no rules of its own to tell.
  const known = session.memory.values.denyRules ?? [];
  const canTell = session.capabilities.denyRules;
  const [denyRules] = await Promise.all([canTell ? session.denyRules().catch(() => known) : known, catalog]);
  const planned = await plan(host, session, to, options, denyRules);
  if (!host.attended) {
    const { droppedRules } = planned.request;
    if (droppedRules.length > 0) throw dockError("handOverDropsRules", harness.name, droppedRules.join(", "));
    return (await carryOut(host, session, to, options, denyRules)).request;
  }

  const replan = (): Promise<Plan> => plan(host, session, to, options, denyRules);
  const offer = (offered: Plan): void => {
    confirm(session, offered, replan).then((accepted) =>
      accepted && session.inOrder(async () => {
        // Settings may have changed meanwhile, and nothing runs on a model that the card did not name.
        const now = await replan();
        if (now.request.to.modelId === accepted.to.modelId) await carryOut(host, session, to, options, denyRules);
        else offer(now);
      })
    ).catch((error) => {
      if (!(error instanceof Declined)) session.log.updateInfo({ problem: toProblem(error) });
    });
  };
  offer(planned);
}

/** @throws {DockError} Unless a hand-over card is open. */
export function handOverText(session: Session): string {
  const card = openCards.get(session);
  if (!card) throw dockError("handOverNotOpen");
  return card.text;
}
