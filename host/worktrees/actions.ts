import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Host } from "../host.ts";
import type { ChildWorktree } from "../protocol/children.ts";
import { isActive } from "../protocol/delegation.ts";
import { dockError } from "../protocol/problem.ts";
import type { ApplyResult, WorktreeEntry } from "../protocol/worktrees.ts";
import type { Session } from "../sessions/session.ts";
import { portableRelative } from "../store/project_path.ts";
import { WorktreeChanges } from "../store/worktree_changes.ts";
import type { Worktree } from "../store/worktrees.ts";

/** A fork, or the session after a `/clear`, works in the same one. */
function sessionsIn({ sessions }: Host, { id }: Worktree): Session[] {
  return sessions.all().filter(({ memory }) => memory.values.worktree?.id === id);
}

function isBusy(host: Host, worktree: Worktree): boolean {
  const children = host.sessions.all().flatMap(({ delegations }) => delegations.get(worktree.id) ?? []);
  return children.some(isActive) || sessionsIn(host, worktree).some(({ activity }) => activity !== "idle");
}

/** @throws {DockError} If it is unknown, or an agent is working in it. */
async function atRest(host: Host, id: string): Promise<Worktree> {
  const worktree = await host.worktrees.get(id);
  if (isBusy(host, worktree)) throw dockError("sessionBusy");
  return worktree;
}

/** A child of a session in a worktree goes back there, while that exists. */
const targetOf = ({ project }: Host, { from }: Worktree): string => existsSync(from) ? from : project;

/** Git's paths start at the repository's root, and a session's at its folder. */
const fromFolder = ({ folder, path }: Worktree, paths: string[]): string[] =>
  paths.map((each) => portableRelative(folder, join(path, each)));

async function ownerOf(host: Host, worktree: Worktree): Promise<Session | undefined> {
  const { sessions } = host;
  const withChild = sessions.all().find(({ delegations }) => delegations.get(worktree.id));
  const open = sessionsIn(host, worktree).at(-1) ?? withChild;
  return open ?? (worktree.sessionId ? await sessions.open(worktree.sessionId).catch(() => undefined) : undefined);
}

async function amendChild(host: Host, worktree: Worktree, state: ChildWorktree["state"]): Promise<void> {
  if (worktree.childName === undefined) return;
  await ownerOf(host, worktree);
  for (const { delegations } of host.sessions.all()) {
    const child = delegations.get(worktree.id)?.child;
    if (child?.worktree) {
      delegations.update(worktree.id, { child: { ...child, worktree: { ...child.worktree, state } } });
    }
  }
}

async function entryOf(host: Host, worktree: Worktree): Promise<WorktreeEntry> {
  const { id, path, branch, childName } = worktree;
  const sessionId = sessionsIn(host, worktree).at(-1)?.id ?? worktree.sessionId;
  const name = childName ?? (await host.stored.findConversation(sessionId ?? ""))?.label()?.title ?? "";
  const entry = { id, path, branch, sessionId, name, isChilds: childName !== undefined };
  if (!existsSync(join(path, ".git"))) return { ...entry, state: "gone", changedFiles: 0, ignoredFiles: 0 };
  using changes = await WorktreeChanges.read(worktree, host.env);
  const state = isBusy(host, worktree) ? "busy" : "ready";
  return { ...entry, state, changedFiles: changes.paths.length, ignoredFiles: (await changes.ignored()).length };
}

export async function list(host: Host): Promise<WorktreeEntry[]> {
  return await Promise.all((await host.worktrees.all()).toReversed().map((worktree) => entryOf(host, worktree)));
}

export async function apply(host: Host, id: string): Promise<ApplyResult> {
  const worktree = await atRest(host, id);
  const target = targetOf(host, worktree);
  let result!: ApplyResult;
  await host.worktrees.oneAtATime(async () => {
    using changes = await WorktreeChanges.read(worktree, host.env);
    await host.writeForUser(target, async () => {
      result = await changes.apply(target);
      return fromFolder(worktree, result.applied);
    });
  });
  if (result.conflicts.length > 0) return result;
  host.worktrees.update({ ...worktree, conflicts: undefined });
  await amendChild(host, worktree, "applied");
  return result;
}

export async function resolve(host: Host, id: string, text: string): Promise<{ sessionId: string }> {
  const worktree = await atRest(host, id);
  const session = await ownerOf(host, worktree) ?? await host.sessions.create();
  const conflicts = await host.worktrees.oneAtATime(async () => {
    using changes = await WorktreeChanges.read(worktree, host.env);
    return await changes.markConflicts(targetOf(host, worktree));
  });
  if (conflicts.length === 0) throw dockError("worktreeHasNoConflicts");
  host.worktrees.update({ ...worktree, conflicts });
  for (const extension of sessionsIn(host, worktree).flatMap(({ extensions }) => extensions)) {
    await extension.conflictsMarked?.(fromFolder(worktree, conflicts), targetOf(host, worktree));
  }
  // As an attachment, a file's name cannot act as a mention.
  const files = conflicts.map((path) => join(worktree.path, path)).join("\n");
  const attachments = [{ kind: "text" as const, label: worktree.branch, text: files }];
  session.outbox.putFirst({ id: crypto.randomUUID(), text, attachments });
  session.turns.next();
  host.sessions.openTab(session);
  return { sessionId: session.id };
}

export async function remove(host: Host, id: string): Promise<void> {
  const worktree = await atRest(host, id);
  // On Windows a folder cannot go while a process works in it.
  await Promise.all(sessionsIn(host, worktree).map(({ life }) => life.holdClosed(() => Promise.resolve())));
  await host.worktrees.remove(worktree);
  await amendChild(host, worktree, "discarded");
  for (const { conversation } of sessionsIn(host, worktree)) await conversation.load();
}
