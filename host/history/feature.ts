import { readRuns } from "../harnesses/claude/transcript/read_page.ts";
import { oneLine, readLabel, TITLE_CHARACTERS, writeTitle } from "../harnesses/claude/transcript/session_label.ts";
import { findTranscript } from "../harnesses/claude/transcript/store_paths.ts";
import { readDelegations } from "../harnesses/claude/transcript/stored_delegations.ts";
import type { Feature, Host } from "../host.ts";
import type { ArgsOf, ResultOf } from "../protocol/command.ts";
import type { historyCommands, HistoryEntry } from "../protocol/history.ts";
import { dockError } from "../protocol/problem.ts";
import { Pacer } from "../store/pacer.ts";
import { ConversationFinder } from "./conversation_finder.ts";
import type { HistorySearch, Matcher } from "./history_search.ts";
import { parseQuery } from "./search_text.ts";
import { SessionList } from "./session_list.ts";

type ListCommand = (typeof historyCommands)["history.list"];

const LIST_ENTRIES = 100;
/** Indexing starts this long after the first list, by when the session picked from it has opened. */
const INDEX_DELAY_MS = 2000;
const ARCHIVED = "archived";

export function createFeature(host: Host): Feature<typeof historyCommands> {
  const sessions = new SessionList(host);
  const finder = new ConversationFinder();
  let search: Promise<HistorySearch> | undefined;
  let indexTimer: ReturnType<typeof setTimeout> | undefined;

  function loadSearch(): Promise<HistorySearch> {
    return search ??= import("./history_search.ts")
      .then(({ HistorySearch }) => new HistorySearch(host, sessions, (history) => host.publish({ history })));
  }

  function transcriptOf(sessionId: string): string {
    const path = findTranscript(host, sessionId);
    if (!path) throw dockError("transcriptMissing");
    return path;
  }

  async function list(args: ArgsOf<ListCommand>): Promise<ResultOf<ListCommand>> {
    const { archived = false, offset = 0, limit = LIST_ENTRIES } = args;
    const query = parseQuery(args.query ?? "");
    const archivedIds = new Set(host.records.list(ARCHIVED, host.project));
    const files = sessions.files();

    async function collect(matches?: Matcher): Promise<ResultOf<ListCommand>> {
      const pacer = new Pacer();
      const entries: HistoryEntry[] = [];
      for (const file of files) {
        if (archivedIds.has(file.id) !== archived) continue;
        if (pacer.isDue) await pacer.pause();
        const match = matches ? await matches(file) : {};
        const title = match && sessions.titleOf(file);
        if (title === undefined) continue;
        if (entries.length === offset + limit) return { entries: entries.slice(offset), hasMore: true };
        entries.push({ id: file.id, title, updatedAt: file.modifiedAt, archived, ...match });
      }
      return { entries: entries.slice(offset), hasMore: false };
    }

    if (query) return (await loadSearch()).search(query, files, collect);
    indexTimer ??= setTimeout(async () => (await loadSearch()).prepare(), INDEX_DELAY_MS);
    return collect();
  }

  return {
    handlers: {
      "history.list": list,
      "history.page": async ({ sessionId, before }) => {
        const conversation = await host.stored.findConversation(sessionId);
        if (!conversation?.label()) throw dockError("transcriptMissing");
        return await conversation.page(before);
      },
      "history.find": ({ sessionId, query: typed }) => {
        const query = parseQuery(typed);
        const session = host.sessions.loaded(sessionId);
        const path = session ? findTranscript(host, sessionId) : transcriptOf(sessionId);
        const stored = path ? { path } : undefined;
        return query ? finder.find(query, stored, session?.view.items ?? []) : [];
      },
      "history.rename": ({ sessionId, title: typed }) => {
        if (typed.trim().length > TITLE_CHARACTERS) throw dockError("titleTooLong", TITLE_CHARACTERS);
        const title = oneLine(typed);
        if (!title) throw dockError("titleEmpty");
        writeTitle(transcriptOf(sessionId), sessionId, title);
        host.sessions.loaded(sessionId)?.log.updateInfo({ title });
      },
      "history.archive": ({ sessionId, archived }) => {
        transcriptOf(sessionId);
        if (archived) host.records.put(ARCHIVED, host.project, sessionId, sessionId);
        else host.records.delete(ARCHIVED, host.project, sessionId);
      },
      "history.exportMarkdown": async ({ sessionId, language }) => {
        const { toMarkdown } = await import("./markdown_export.ts");
        const path = transcriptOf(sessionId);
        const session = host.sessions.loaded(sessionId);
        const runs = readRuns(path);
        const delegations = session?.view.delegations ?? await readDelegations(path);
        return toMarkdown({ title: readLabel(path).title, runs, delegations }, language, host.env);
      },
      "history.terminalCommand": async ({ sessionId }) => {
        transcriptOf(sessionId);
        const { terminalCommand } = await import("./terminal_command.ts");
        return terminalCommand(host, sessionId, { program: host.settings.values.claudePath || undefined });
      },
    },
    async close() {
      clearTimeout(indexTimer);
      finder.forget();
      await (await search)?.close();
    },
  };
}
