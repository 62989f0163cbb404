import { setTimeout as delay } from "node:timers/promises";
import type { harnessCommands } from "../protocol/harnesses.ts";
import type { sessionCommands } from "../protocol/session_commands.ts";
import { defaultModel, FIRST_HARNESS } from "../rules/default_settings.ts";
import type { Handlers } from "./client.ts";
import { memoryFiles } from "./memory_files.ts";
import { previewSubagents } from "./preview.ts";
import { ProjectNotices } from "./project_notices.ts";
import { fork, previewRewind, rewind } from "./rewind.ts";
import type { Services } from "./services.ts";
import type { Session } from "./session.ts";
import type { SessionRegistry } from "./session_registry.ts";
import { submit } from "./typed_commands.ts";

type Host = Services & { sessions: SessionRegistry };
type SessionHandler<Args, Result> = (session: Session, args: Args) => Result | Promise<Result>;
type Handler<Args, Result> = (args: Args) => Promise<Result>;

/** How long a loading page has the machine to itself: less if its pickers are empty until the catalog comes. */
const PAGE_LOAD_MS = { cached: 600, empty: 300 };

/** Renews the catalog that new sessions need, which loads the harness's adapter and starts its CLI. */
export async function prepareForPage({ catalogs, settings, sessions }: Host): Promise<void> {
  catalogs.inspect();
  const catalog = catalogs.of(settings.values.harness);
  await delay(catalog.current.models.length > 0 ? PAGE_LOAD_MS.cached : PAGE_LOAD_MS.empty);
  await catalog.ready();
  for (const { selection } of sessions.all()) selection.publish();
}

/** The commands about sessions, settings and harnesses. */
export function sessionHandlers(host: Host): Handlers<typeof sessionCommands & typeof harnessCommands> {
  const { sessions, catalogs, settings } = host;
  const notices = new ProjectNotices(host);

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

  /** The same for a choice, which comes after any turn in a terminal and must not hide it. */
  function choosing<Args extends { sessionId: string }>(handle: SessionHandler<Args, void>): Handler<Args, void> {
    return inOrder((session, args) => session.catchUp().then(() => handle(session, args)));
  }

  function inNewTab(session: Session): { sessionId: string } {
    sessions.openTab(session);
    return { sessionId: session.id };
  }

  async function untouchedSession(): Promise<Session | undefined> {
    for (const { id } of sessions.tabs.all.filter(({ title, branch }) => !title && !branch)) {
      const session = await sessions.open(id).catch(() => undefined);
      if (!session) continue;
      const { info, draft } = session.view;
      const { permissionMode, folders } = session.memory.values;
      const isChosen = !session.selection.followsDefault || info.chosenLevel || permissionMode || folders?.length ||
        info.harness !== settings.values.harness;
      if (info.isNew && !info.running && !info.jobs && !isChosen && !draft.text && draft.attachments.length === 0) {
        return session;
      }
    }
  }

  const handOver = () => import("./hand_over.ts");

  return {
    "session.create": async () => inNewTab(await untouchedSession() ?? await sessions.create()),
    "session.open": async ({ sessionId, after, lean }, client) => {
      const wasLoaded = sessions.loaded(sessionId) !== undefined;
      const session = await sessions.open(sessionId);
      if (wasLoaded && session.activity === "idle") {
        session.writers.check();
        await session.inOrder(() => session.catchUp());
      }
      sessions.openTab(session);
      return session.log.follow(client, after, { lean });
    },
    "session.close": ({ sessionId }) => sessions.close(sessionId),
    "session.seen": ({ sessionId }) => sessions.tabs.seen(sessionId),
    "session.warm": on((session) => session.warm()),
    "session.send": on((session, { prompt, seenReturns, confirmBypass = false }) => {
      session.bypass.isWanted = confirmBypass;
      return submit(session, prompt, seenReturns);
    }),
    "session.editQueued": inOrder(({ outbox }, { promptId, text }) => outbox.changeQueued(promptId, text)),
    "session.withdraw": inOrder(({ outbox }, { promptId }) => outbox.changeQueued(promptId)),
    "session.holdQueued": async ({ sessionId, promptId, text }, client) => {
      const { outbox, inOrder } = await sessions.open(sessionId);
      await inOrder(() => outbox.holdQueued(client, promptId, text));
    },
    "session.saveDraftText": inOrder(({ outbox }, { text, ...origin }) => outbox.saveDraftText(text, origin)),
    "session.saveDraft": inOrder(({ outbox }, { draft, ...origin }) => outbox.saveDraft(draft, origin)),
    "session.stop": on((session, { all }) => all ? session.stopAll() : session.turns.stop()),
    "session.answer": on((session, { approvalId, answer }) => session.answer(approvalId, answer)),
    "session.setHarness": inOrder(async (session, { harness, resend }) => {
      await (await handOver()).setHarness(host, session, harness, { resend });
    }),
    "session.handOverText": on(async (session) => (await handOver()).handOverText(session)),
    "session.setModel": choosing(({ selection }, { model, confirmed }) => selection.setModel(model, confirmed)),
    "session.setLevel": choosing(({ selection }, { level }) => selection.setLevel(level)),
    "session.setPermissionMode": choosing(({ selection }, { mode }) => selection.setPermissionMode(mode)),
    "session.reconnectMcp": on(({ life }, { name }) => life.holdOpen((agent) => agent.reconnectMcp?.(name))),
    "session.memoryFiles": on(memoryFiles),
    "session.previewRewind": on((session, { promptId }) => previewRewind(session, promptId)),
    "session.rewind": inOrder((session, { promptId, ...what }) => rewind(host, session, promptId, what)),
    "session.fork": on(async (session, { promptId }) => inNewTab(await fork(host, session, promptId))),
    "delegation.stop": on((session, { delegationId }) => session.stopDelegation(delegationId)),
    "delegation.transcript": on(({ delegations }, { delegationId }) => delegations.items(delegationId)),
    "settings.update": ({ layer, unset = [], ...patch }) => {
      const removed = Object.fromEntries(unset.map((key) => [key, undefined]));
      notices.whileEditing(() => settings.update({ ...removed, ...patch }, layer));
    },
    "settings.acknowledge": () => notices.acknowledge(),
    "catalog.refresh": ({ harness = FIRST_HARNESS }) => {
      catalogs.inspect();
      return catalogs.of(host.harnesses.get(harness).id).refresh();
    },
    "catalog.preview": async ({ sessionId, request }) => {
      const session = sessionId ? await sessions.open(sessionId) : undefined;
      const parent = session?.selection.choice ?? { model: defaultModel(settings.values, FIRST_HARNESS) };
      const harness = session?.memory.harness ?? FIRST_HARNESS;
      await catalogs.of(harness).ready();
      return await previewSubagents(host, harness, parent, request);
    },
    "harness.inspect": async ({ harness }) => {
      catalogs.inspect();
      if (harness) await catalogs.of(host.harnesses.get(harness).id).ready();
      for (const { selection } of sessions.all()) selection.publish();
    },
    "harness.test": async (agent) => {
      const harness = host.harnesses.with({ acpAgents: [agent] }).allowed(agent.id);
      const { cliVersion, models } = await harness.catalog(await host.trust.place(harness, host.project));
      return { version: cliVersion, modelCount: models.length };
    },
  };
}
