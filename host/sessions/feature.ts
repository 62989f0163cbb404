import type { Feature, Host } from "../host.ts";
import { isActive } from "../protocol/delegation.ts";
import type { sessionCommands } from "../protocol/session_commands.ts";
import { fork, previewRewind, rewind } from "./rewind.ts";
import type { Session } from "./session.ts";
import { submit } from "./typed_commands.ts";

type SessionHandler<Args, Result> = (session: Session, args: Args) => Result | Promise<Result>;
type Handler<Args, Result> = (args: Args) => Promise<Result>;

export function createFeature(
  host: Host,
): Feature<Omit<typeof sessionCommands, "session.setHarness" | "session.handOverText">> {
  const { sessions } = host;

  /** A handler for a command that names its session. */
  function on<Args extends { sessionId: string }, Result>(handle: SessionHandler<Args, Result>): Handler<Args, Result> {
    return async (args) => await handle(await sessions.open(args.sessionId), args);
  }

  /** The same, run after the session's earlier commands. */
  function inOrder<Args extends { sessionId: string }, Result>(
    handle: SessionHandler<Args, Result>,
  ): Handler<Args, Result> {
    return on((session, args) => session.inOrder(() => handle(session, args)));
  }

  function inNewTab(session: Session): { sessionId: string } {
    sessions.openTab(session);
    return { sessionId: session.id };
  }

  async function untouchedSession(): Promise<Session | undefined> {
    for (const { id } of sessions.tabs.all.filter(({ title }) => !title)) {
      const session = await sessions.open(id).catch(() => undefined);
      if (!session) continue;
      const { info, draft } = session.view;
      const isChosen = !session.selection.followsDefault || info.chosenLevel;
      if (info.isNew && !info.running && !isChosen && !draft.text && draft.attachments.length === 0) return session;
    }
  }

  return {
    clientConnected: () =>
      void host.catalog.readySoon().then(() => sessions.all().forEach(({ selection }) => selection.publish())),
    handlers: {
      "session.create": async () => inNewTab(await untouchedSession() ?? await sessions.create()),
      "session.open": async ({ sessionId, after }, client) => {
        const wasLoaded = sessions.loaded(sessionId) !== undefined;
        const session = await sessions.open(sessionId);
        if (wasLoaded && session.activity === "idle") {
          session.conversation.checkWriters();
          await session.inOrder(() => session.link.catchUp());
        }
        sessions.openTab(session);
        return session.log.follow(client, after);
      },
      "session.close": ({ sessionId }) => sessions.close(sessionId),
      "session.seen": ({ sessionId }) => sessions.tabs.seen(sessionId),
      "session.warm": on((session) => session.link.warm()),
      "session.send": on((session, { prompt, seenReturns }) => submit(session, prompt, seenReturns)),
      "session.editQueued": inOrder((session, { promptId, text }) => session.outbox.changeQueued(promptId, text)),
      "session.withdraw": inOrder((session, { promptId }) => session.outbox.changeQueued(promptId)),
      "session.saveDraft": inOrder((session, { draft, ...origin }) => session.outbox.saveDraft(draft, origin)),
      "session.stop": on(async (session, { all }) => {
        const delegates = all ? session.view.delegations.filter(isActive) : [];
        await session.turns.stop();
        await Promise.all(delegates.map(({ id }) => session.stopDelegation(id)));
      }),
      "session.answer": on((session, { approvalId, answer }) => session.approvals.answer(approvalId, answer)),
      "session.setModel": inOrder((session, { model, confirmed }) => session.selection.setModel(model, confirmed)),
      "session.setLevel": inOrder((session, { level }) => session.selection.setLevel(level)),
      "session.setPermissionMode": inOrder((session, { mode }) => session.selection.setPermissionMode(mode)),
      "session.reconnectMcp": on(async (session, { name }) => (await session.link.ready()).reconnectMcp(name)),
      "session.previewRewind": on((session, { promptId }) => previewRewind(host, session, promptId)),
      "session.rewind": inOrder((session, { promptId, ...what }) =>
        rewind(host, session, promptId, what).then(() => undefined)
      ),
      "session.fork": on(async (session, { promptId }) => inNewTab(await fork(host, session, promptId))),
      "delegation.stop": on((session, { delegationId }) => session.stopDelegation(delegationId)),
      "delegation.transcript": on((session, { delegationId }) => session.conversation.delegateItems(delegationId)),
      "settings.update": (patch) => host.settings.update(patch),
      "catalog.refresh": () => host.catalog.refresh(),
      "catalog.preview": async ({ sessionId, request }) => {
        const { previewSubagents } = await import("../harnesses/claude/preview.ts");
        const parent = sessionId ? (await sessions.open(sessionId)).selection : { model: host.settings.values.model };
        return await previewSubagents(host, parent, request);
      },
    },
  };
}
