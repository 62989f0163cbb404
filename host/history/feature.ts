import type { Label } from "../harnesses/transcripts.ts";
import type { Feature, Host } from "../host.ts";
import type { ArgsOf, ResultOf } from "../protocol/command.ts";
import type { FoundPart, historyCommands } from "../protocol/history.ts";
import { dockError } from "../protocol/problem.ts";
import { oneLine, TITLE_CHARACTERS } from "../rules/titles.ts";
import { restoredDelegations } from "../sessions/delegation_book.ts";
import { SessionMemory } from "../sessions/session_memory.ts";
import type { StoredConversation } from "../sessions/stored_conversation.ts";
import { findIn, findStored } from "./find.ts";
import type { HistorySearch } from "./history_search.ts";
import { RECALLED_SESSIONS, recentPrompts } from "./recent_prompts.ts";
import { parseQuery } from "./search_text.ts";
import { type Matcher, SessionList } from "./session_list.ts";

type ListCommand = (typeof historyCommands)["history.list"];
type FindArgs = ArgsOf<(typeof historyCommands)["history.findPart"]>;

const LIST_ENTRIES = 100;
/** Indexing starts this long after the first list, by when the session picked from it has opened. */
const INDEX_DELAY_MS = 2000;
const FIND_PART_MS = 150;

export function createFeature(host: Host): Feature<typeof historyCommands> {
  const { stored, records, project } = host;
  let sessions: SessionList | undefined;
  let search: Promise<HistorySearch> | undefined;
  let indexTimer: ReturnType<typeof setTimeout> | undefined;

  const sessionList = (): SessionList => sessions ??= new SessionList(host);

  function loadSearch(): Promise<HistorySearch> {
    return search ??= import("./history_search.ts")
      .then(({ HistorySearch }) => new HistorySearch(host, sessionList(), (history) => host.publish({ history })));
  }

  /** @throws {DockError} If nothing of the session is stored. */
  async function read(sessionId: string): Promise<{ conversation: StoredConversation; label: Label }> {
    const conversation = await stored.findConversation(sessionId);
    const label = conversation?.label();
    if (!conversation || !label) throw dockError("transcriptMissing");
    return { conversation, label };
  }

  async function list(args: ArgsOf<ListCommand>): Promise<ResultOf<ListCommand>> {
    const { archived = false, offset = 0, limit = LIST_ENTRIES } = args;
    const query = parseQuery(args.query ?? "");
    const all = await stored.list();
    const archivedIds = new Set(records.list("archived", project));
    const { true: inArchive = [], false: outside = [] } = Object.groupBy(all, ({ id }) => `${archivedIds.has(id)}`);

    async function collect(matches?: Matcher): Promise<ResultOf<ListCommand>> {
      const end = offset + limit;
      const found = await sessionList().newest(archived ? inArchive : outside, end + 1, matches);
      const [archivedMatch] = matches && !archived ? await sessionList().newest(inArchive, 1, matches) : [];
      return {
        entries: found.slice(offset, end).map((entry) => ({ ...entry, archived })),
        hasMore: found.length > end,
        ...archivedMatch && { matchInArchive: true },
      };
    }

    if (query) return (await loadSearch()).search(query, all, collect);
    indexTimer ??= setTimeout(async () => (await loadSearch()).prepare(() => stored.list()), INDEX_DELAY_MS);
    return collect();
  }

  async function findPart({ sessionId, query: typed, from }: FindArgs, withinMs?: number): Promise<FoundPart> {
    const query = parseQuery(typed);
    const session = host.sessions.loaded(sessionId);
    const conversation = session?.conversation.stored ?? (await read(sessionId)).conversation;
    if (!query) return { matches: [] };
    // The CLI may not have written these down yet.
    if (from === undefined) return { matches: findIn(session?.view.items ?? [], query), next: "" };
    return await findStored(conversation, query, { from: from || undefined, withinMs });
  }

  return {
    extendSession: ({ id }) => ({
      onEvent({ type }): void {
        if (type === "turn_started" && records.get("archived", project, id)) records.delete("archived", project, id);
      },
    }),
    handlers: {
      "history.list": list,
      "history.prompts": async () => {
        const all = await stored.list();
        const newest = await sessionList().newest(all, RECALLED_SESSIONS);
        return await recentPrompts(newest.map(({ id }) => all.find((each) => each.id === id)!));
      },
      "history.page": async ({ sessionId, before }) => (await read(sessionId)).conversation.page(before),
      "history.find": async (args) => {
        const [latest, stored] = [await findPart(args), await findPart({ ...args, from: "" })];
        const oldestFirst = [...latest.matches, ...stored.matches].reverse();
        return [...new Map(oldestFirst.map((each) => [each.itemId, each])).values()];
      },
      "history.findPart": (args) => findPart(args, FIND_PART_MS),
      "history.rename": async ({ sessionId, title: typed }) => {
        if (typed.trim().length > TITLE_CHARACTERS) throw dockError("titleTooLong", TITLE_CHARACTERS);
        const title = oneLine(typed);
        if (!title) throw dockError("titleEmpty");
        const { id, record, harness } = (await read(sessionId)).conversation;
        const session = host.sessions.loaded(id);
        await (session?.rename(title) ??
          stored.rename(new SessionMemory(records, id, record!, () => harness), title));
      },
      "history.archive": async ({ sessionId, archived }) => {
        const { id } = (await read(sessionId)).conversation;
        if (archived) records.put("archived", project, id, id);
        else records.delete("archived", project, id);
      },
      "history.exportMarkdown": async ({ sessionId, language }) => {
        const { toMarkdown } = await import("./markdown_export.ts");
        const { conversation, label: { title } } = await read(sessionId);
        const { id, record, harness } = conversation;
        const delegations = host.sessions.loaded(id)?.view.delegations ?? await restoredDelegations(host, id, record!);
        const agentName = host.harnesses.find(harness)?.agentName ?? harness;
        const agentNames = new Map(host.harnesses.all.map((each) => [each.name, each.agentName]));
        return toMarkdown({ title, runs: conversation.runs(), delegations, agentName, agentNames }, language, host.env);
      },
      "history.terminalCommand": async ({ sessionId }) => {
        const { programOf, terminalCommand } = await import("./terminal_command.ts");
        const { conversation: { harness: id, transcript }, label: { folder = project } } = await read(sessionId);
        const start = transcript && stored.store(id)?.resumeInTerminal(stored.place, transcript.nativeId);
        if (!start) throw dockError("noTerminalCommand", host.harnesses.nameOf(id));
        return terminalCommand({ ...start, folder, program: programOf(host.harnesses.get(id), host.env) });
      },
    },
    async close() {
      clearTimeout(indexTimer);
      await (await search)?.close();
      sessions?.close();
    },
  };
}
