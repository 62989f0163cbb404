import { isAbsolute, relative } from "node:path";
import { forkTranscript } from "../harnesses/claude/fork_transcript.ts";
import { findPrompt } from "../harnesses/claude/transcript/read_page.ts";
import type { Host } from "../host.ts";
import { dockError } from "../protocol/problem.ts";
import type { Draft } from "../protocol/prompt.ts";
import type { RewindPreview } from "../protocol/session_commands.ts";
import { copyDelegations } from "./delegation_book.ts";
import type { Session } from "./session.ts";
import { SessionMemory } from "./session_memory.ts";

async function locate(session: Session, promptId: string): Promise<{ parentUuid: string | null; draft: Draft }> {
  const { path } = session.conversation;
  const found = path && await findPrompt(path, promptId);
  if (!found) throw dockError("promptNotFound");
  return found;
}

export async function previewRewind(host: Host, session: Session, promptId: string): Promise<RewindPreview> {
  const { error: _error, files, ...preview } = await (await session.link.ready()).rewindFiles(promptId, true);
  return { ...preview, files: files.map((file) => isAbsolute(file) ? relative(host.project, file) : file) };
}

/** Goes back to just before a prompt. The turns after it stay in the transcript, on a branch of their own. */
export async function rewind(
  host: Host,
  session: Session,
  promptId: string,
  what: { conversation: boolean; files: boolean },
): Promise<void> {
  if (session.activity !== "idle") throw dockError("sessionBusy");
  const { parentUuid, draft } = await locate(session, promptId);
  if (what.files) {
    const { canRewindFiles, error = "" } = await (await session.link.ready()).rewindFiles(promptId, false);
    if (!canRewindFiles) throw dockError("rewindFailed", error);
  }
  if (!what.conversation) return;

  if (parentUuid === null) {
    const successor = await host.sessions.create(session.choices);
    successor.outbox.putBeforeDraft(session.view.draft);
    successor.outbox.putBeforeDraft(draft);
    return await host.sessions.replace(session, successor);
  }
  await session.link.release();
  session.memory.save({ leaf: parentUuid, currentAt: Date.now() });
  await session.conversation.reloadItems();
  session.outbox.putBeforeDraft(draft);
}

/** A copy that goes on by itself, with the same model, level and mode: whole, or up to just before a prompt. */
export async function fork(host: Host, session: Session, promptId?: string): Promise<Session> {
  const cut = promptId ? await locate(session, promptId) : undefined;
  const { path } = session.conversation;
  let copy: Session;
  if (!path || cut?.parentUuid === null) {
    copy = await host.sessions.create(session.choices);
  } else {
    await session.conversation.catchUp();
    const id = await forkTranscript(host, session.id, cut?.parentUuid ?? session.leaf);
    const { modelId, thinkingLevel } = session.memory.values;
    new SessionMemory(host, id).save({ ...session.choices, modelId, thinkingLevel, currentAt: Date.now() });
    if (!cut) copyDelegations(host, session.view.delegations, id);
    copy = await host.sessions.open(id);
  }
  copy.outbox.putBeforeDraft(cut?.draft ?? session.view.draft);
  return copy;
}
