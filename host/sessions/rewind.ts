import { isAbsolute, relative } from "node:path";
import type { Item } from "../protocol/items.ts";
import { dockError } from "../protocol/problem.ts";
import type { Draft } from "../protocol/prompt.ts";
import type { RewindPreview, RewindResult } from "../protocol/session_commands.ts";
import { promptTitle } from "../rules/titles.ts";
import { freshThread } from "./agent_opener.ts";
import { itemsBefore } from "./dividers.ts";
import type { FilesRewound, RewindOptions } from "./extension.ts";
import type { Services } from "./services.ts";
import type { Session } from "./session.ts";
import { type SessionRegistry, successorOf } from "./session_registry.ts";

type Host = Pick<Services, "records" | "stored" | "harnesses"> & { sessions: SessionRegistry };

/** The point just before a prompt, and how a conversation can be made to end there. */
type Cut =
  & { draft: Draft }
  & (
    | { by: "beginningAnew" | "harness" }
    /** It lies in a segment on another harness, or opens one: a new thread gets these items as quoted history. */
    | { by: "quoting"; kept: Item[] }
  );

/** The session goes on where it is now, whichever harness once came after those items. */
function keptBefore({ harnesses }: Host, { memory, view }: Session, items: Item[], end: number): Item[] {
  return itemsBefore(items, end, { name: harnesses.nameOf(memory.harness), modelId: view.info.modelId });
}

async function cutAt(host: Host, session: Session, promptId: string): Promise<Cut> {
  const { conversation } = session;
  const { stored } = conversation;
  if (!stored.hasOwnItems) {
    const found = await stored.transcript?.findPrompt?.(promptId);
    if (!found) throw dockError("promptNotFound");
    return { draft: found.draft, by: found.isFirst ? "beginningAnew" : "harness" };
  }
  const own = conversation.ownItems;
  const items = [...own, ...await stored.transcriptItems()];
  const at = items.findIndex(({ id }) => id === promptId);
  const prompt = items[at];
  if (prompt?.kind !== "prompt") throw dockError("promptNotFound");
  const draft = { text: prompt.text, attachments: prompt.attachments };
  const hasPrompt = (from: number): boolean => items.slice(from, at).some(({ kind }) => kind === "prompt");
  if (!hasPrompt(0)) return { draft, by: "beginningAnew" };
  if (hasPrompt(own.length)) return { draft, by: "harness" };
  return { draft, by: "quoting", kept: keptBefore(host, session, items, at) };
}

function requireCapability({ harnesses }: Host, session: Session, capability: "rewind" | "fork"): void {
  if (session.capabilities[capability]) return;
  throw dockError(
    capability === "fork" ? "harnessCannotFork" : "harnessCannotRewind",
    harnesses.nameOf(session.memory.harness),
  );
}

async function rewindFiles(session: Session, promptId: string, options: RewindOptions): Promise<FilesRewound> {
  const { dryRun } = options;
  for (const extension of session.extensions) {
    const result = await extension.rewindFiles?.(promptId, options);
    if (result) return result;
  }
  const byAgent = session.capabilities.rewindFiles &&
    await session.life.holdOpen((agent) => agent.rewindFiles?.(promptId, { dryRun }));
  const { error = "", ...result } = byAgent || { canRewindFiles: false, files: [], insertions: 0, deletions: 0 };
  if (!dryRun && !result.canRewindFiles) throw dockError("rewindFailed", error);
  return { ...result, files: result.files.map((file) => isAbsolute(file) ? relative(session.folder, file) : file) };
}

export async function previewRewind(session: Session, promptId: string): Promise<RewindPreview> {
  const preview = await rewindFiles(session, promptId, { dryRun: true });
  return session.conversation.transcript?.cannotRewindTo?.(promptId) ? { ...preview, joinedTurn: true } : preview;
}

async function rewindConversation(host: Host, session: Session, promptId: string, cut: Cut): Promise<void> {
  const { memory, conversation, outbox } = session;
  if (cut.by === "beginningAnew") {
    const successor = await host.sessions.createFrom(successorOf(session));
    // A title that was only the prompt's first words goes with the prompt.
    const { title } = session.view.info;
    if (title && title !== promptTitle(cut.draft)) await successor.rename(title);
    successor.outbox.putBeforeDraft(session.view.draft);
    successor.outbox.putBeforeDraft(cut.draft);
    return await host.sessions.replace(session, successor);
  }
  await session.life.holdClosed(async () => {
    await session.writers.lock(session.life.closing);
    if (cut.by === "quoting") {
      const { records } = host;
      const kept = new Set(cut.kept.map(({ id }) => id));
      const threads = Object.entries(memory.values.threads).map(([harness, thread]) => [harness, freshThread(thread)]);
      records.atomically(() => {
        for (const { id } of conversation.ownItems) if (!kept.has(id)) records.delete("item", session.id, id);
        for (const item of cut.kept) records.put("item", session.id, item.id, item);
        memory.save({ ...memory.revised, threads: Object.fromEntries(threads) });
      });
    } else {
      await conversation.transcript!.rewind!(promptId);
      memory.note(memory.revised);
      // Going back to an earlier answer is no choice of its model.
      await conversation.acknowledge();
    }
    await conversation.load();
  });
  outbox.putBeforeDraft(cut.draft);
}

/** Goes back to just before a prompt. The turns after it stay in the harness's store, on a branch of their own. */
export async function rewind(
  host: Host,
  session: Session,
  promptId: string,
  what: { conversation: boolean; files: boolean },
): Promise<RewindResult> {
  if (session.activity !== "idle" || session.outbox.waitsForEditor) throw dockError("sessionBusy");
  if (what.conversation) requireCapability(host, session, "rewind");
  const { transcript } = session.conversation;
  if (what.conversation && transcript?.cannotRewindTo?.(promptId)) throw dockError("promptJoinedTurn");
  await session.catchUp();
  const cut = await cutAt(host, session, promptId);
  const done = what.files &&
    await rewindFiles(session, promptId, { dryRun: false, withConversation: what.conversation });
  // An agent does not say what it left: that is what a dry run would still change.
  const notRestored = done ? done.notRestored ?? (await previewRewind(session, promptId)).files : [];
  if (what.conversation) await rewindConversation(host, session, promptId, cut);
  return notRestored.length > 0 ? { notRestored } : undefined;
}

/** A copy that goes on by itself, with the same model, level and mode: whole, or up to just before a prompt. */
export async function fork(host: Host, session: Session, promptId?: string): Promise<Session> {
  const { records, sessions } = host;
  const { memory, conversation } = session;
  if (memory.hasBegun) requireCapability(host, session, "fork");
  await session.catchUp();
  const cut = promptId ? await cutAt(host, session, promptId) : undefined;
  const { stored } = conversation;
  const record = successorOf(session);
  const { harness, thread } = memory;
  let id: string = crypto.randomUUID();

  if (stored.hasOwnItems && cut?.by !== "beginningAnew") {
    const all = [...conversation.ownItems, ...await stored.transcriptItems()];
    const items = promptId ? keptBefore(host, session, all, all.findIndex(({ id }) => id === promptId)) : all;
    records.atomically(() => items.forEach((item) => records.put("item", id, item.id, item)));
    Object.assign(record, { title: session.view.info.title, threads: { [harness]: freshThread(thread) } });
  } else if (stored.transcript && cut?.by !== "beginningAnew") {
    id = await stored.transcript.fork!(promptId);
    const { modelId, thinkingLevel } = thread;
    const copy = { ...record.threads[harness], nativeId: id, modelId, thinkingLevel };
    record.threads = { [harness]: copy };
    const { lastAnswer } = await host.stored.transcript(record, harness)?.facts() ?? {};
    record.threads = { [harness]: { ...copy, knownPrompts: lastAnswer && [lastAnswer.promptId] } };
  }
  if (!cut) {
    for (const delegation of session.view.delegations) records.put("delegation", id, delegation.id, delegation);
  }
  const copy = await sessions.createFrom(record, id);
  copy.selection.followOn(session.selection);
  copy.outbox.putBeforeDraft(cut?.draft ?? session.view.draft);
  return copy;
}
