import type { Feature, Host, SessionExtension } from "../host.ts";
import type { changesCommands } from "../protocol/changes.ts";
import type { Session } from "../sessions/session.ts";
import type { SessionChanges } from "./session_changes.ts";
import type { Tracked, Tracker } from "./tracker.ts";

/** What each session has changed in its folder: to review, revert, rewind and commit. */
export function createFeature(host: Host): Feature<typeof changesCommands> {
  let loading: Promise<Tracker> | undefined;
  const load = (): Promise<Tracker> => loading ??= import("./tracker.ts").then(({ Tracker }) => new Tracker(host));

  function reading<Args extends { sessionId: string }, Result>(
    handle: (changes: SessionChanges, args: Args) => Promise<Result>,
  ): (args: Args) => Promise<Result> {
    return async (args) => await handle((await load()).of(await host.sessions.open(args.sessionId)).changes, args);
  }

  /** The same, after which every page gets the new figures and branch. */
  function refreshing<Args extends { sessionId: string }, Result>(
    handle: (changes: SessionChanges, args: Args) => Promise<Result>,
  ): (args: Args) => Promise<Result> {
    return async (args) => {
      const [tracker, session] = [await load(), await host.sessions.open(args.sessionId)];
      return await handle(tracker.of(session).changes, args).finally(() => tracker.refresh(session));
    };
  }

  function extendSession(session: Session): SessionExtension {
    /** Set from the first turn on. */
    let tracked: Tracked | undefined;
    let preparing: Promise<void> | undefined;
    const refresh = async (): Promise<void> => await (await load()).refresh(session);
    return {
      opened: () => void (host.attended && !session.view.info.isNew && refresh()),
      async beforeTurn({ id, text, author }, signal) {
        tracked = (await load()).of(session);
        if (author === "user") tracked.changes.startTurn(id, text);
        const held = tracked.follower.beforeTurn(session.life.agent?.holdsTools === true);
        // Stop must not wait for a large folder's first snapshot.
        await Promise.race([held, new Promise((resolve) => signal.addEventListener("abort", resolve, { once: true }))]);
      },
      beforeTool: async (call) => await (tracked ??= (await load()).of(session)).follower.beforeTool(call),
      afterAllow: () => tracked?.follower.resume(),
      context: () => tracked?.changes.untold(),
      onEvent(event) {
        tracked?.follower.onEvent(event);
        if (event.type === "info" && event.info.connection === "connected") {
          // The agent starts as the user begins to type, which leaves time for the first snapshot. A turn reports a failure.
          preparing ??= load().then((tracker) => tracker.of(session).watch.prepare()).catch(() => {});
        }
        if (event.type !== "turn_ended" || !tracked) return;
        refresh();
        tracked.watch.clearOld();
      },
      amendPermission: async (request, delegate) =>
        host.attended ? await (await load()).amend(session, request, delegate) : request,
      async rewindFiles(promptId, { dryRun, withConversation }) {
        const tracker = await load();
        const rewind = await tracker.of(session).changes.rewindTo(promptId);
        const preview = await rewind?.preview((id) => tracker.titleOf(id));
        if (!preview || dryRun) return preview;
        const notRestored = await rewind!.carryOut({ tellsAgent: !withConversation });
        if (withConversation) tracker.of(session).changes.noteRewound(promptId);
        await tracker.publish();
        return { ...preview, notRestored };
      },
      async conflictsMarked(paths, otherFolder) {
        await (await load()).of(session).changes.restartFrom(otherFolder, paths);
        await refresh();
      },
      close: async () => await (await loading)?.forget(session),
    };
  }

  return {
    handlers: {
      "changes.list": reading((changes, { promptId }) => changes.list(promptId)),
      "changes.diff": reading((changes, { paths, promptId }) => changes.diff(paths, promptId)),
      "changes.images": reading((changes, { path, promptId }) => changes.images(path, promptId)),
      "changes.revert": refreshing(async (changes, request) => ({
        notReverted: await changes.reverts.revert(request),
      })),
      "changes.undoRevert": refreshing((changes, { id }) => changes.reverts.undo(id)),
      "changes.uncommitted": refreshing((changes) => changes.uncommitted()),
      "changes.commit": refreshing(async (changes, { id, paths, message }) => ({
        commits: await changes.commit(id, paths, message),
      })),
    },
    extendSession,
    writeForUser: async (folder, write) => await (await load()).watchOf(folder).change(write),
    close: async () => await (await loading)?.close(),
  };
}
