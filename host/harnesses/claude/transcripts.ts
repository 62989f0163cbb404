import { sep } from "node:path";
import type { Delegation } from "../../protocol/delegation.ts";
import type { Item, Page } from "../../protocol/items.ts";
import { dockError } from "../../protocol/problem.ts";
import type { Draft } from "../../protocol/prompt.ts";
import { unlessUnreadable } from "../../store/unreadable.ts";
import type { Place } from "../process/program.ts";
import type { Facts, Label, Sieve, Transcript, Transcripts } from "../transcripts.ts";
import { forkTranscript } from "./fork_transcript.ts";
import { sessionHolders } from "./other_writers.ts";
import { findPrompt, holdsEntry, readEvents, readRuns } from "./transcript/read_page.ts";
import { endConversationAt, isEmptyUpTo, rewoundTo } from "./transcript/rewind.ts";
import { readFacts } from "./transcript/session_facts.ts";
import { writeTitle } from "./transcript/session_label.ts";
import { readSiftedRuns } from "./transcript/sifted_runs.ts";
import { filesNamed, listedFolders, namesIn, projectLabel, SESSION_ID } from "./transcript/store_paths.ts";
import { readDelegations, readSubagentItems } from "./transcript/stored_delegations.ts";
import { whyUnwritable } from "./transcript/writability.ts";

export { findSubagentTranscript, setAsideUnstarted } from "./transcript/store_paths.ts";

class ClaudeTranscript implements Transcript {
  readonly #place: Place;
  #label?: Label;

  constructor(
    place: Place,
    readonly nativeId: string,
    readonly path: string,
    readonly size: number,
    readonly modifiedAt: number,
  ) {
    this.#place = place;
  }

  label(): Label | undefined {
    return this.#label ??= projectLabel(this.#place, this.path, this.modifiedAt);
  }

  facts(): Promise<Facts> {
    return readFacts(this.path);
  }

  runs(before?: string, sieve?: Sieve): AsyncIterable<Page> {
    return sieve ? readSiftedRuns(this.path, sieve, before) : readRuns(this.path, before);
  }

  eventsFrom(offset: number): ReturnType<Transcript["eventsFrom"]> {
    return readEvents(this.path, offset);
  }

  holds(messageId: string): boolean {
    return holdsEntry(this.path, messageId);
  }

  delegations(): Promise<Delegation[]> {
    return readDelegations(this.path);
  }

  async subagentItems({ agentId }: Delegation): Promise<Item[] | undefined> {
    return agentId ? await readSubagentItems(this.path, agentId) : undefined;
  }

  rename(title: string): void {
    writeTitle(this.path, this.nativeId, title);
    this.#label = undefined;
  }

  findPrompt(promptId: string): Promise<{ draft: Draft; isFirst: boolean } | undefined> {
    return Promise.try(() => {
      const found = findPrompt(this.path, promptId);
      return found && { draft: found.draft, isFirst: isEmptyUpTo(this.path, found.parentUuid) };
    });
  }

  /** On a resume, the CLI takes such a prompt back in with the tool result that it came with. */
  cannotRewindTo(promptId: string): boolean {
    return findPrompt(this.path, promptId)?.isMidTurn ?? false;
  }

  rewind(promptId: string): Promise<void> {
    return Promise.try(() => this.endAt(this.#entryBefore(promptId)));
  }

  endAt(entryId: string): void {
    endConversationAt(this.path, this.nativeId, entryId);
  }

  async fork(beforePromptId?: string): Promise<string> {
    const lastEntry = beforePromptId ? this.#entryBefore(beforePromptId) : rewoundTo(this.path);
    return await forkTranscript(this.#place, this.nativeId, lastEntry);
  }

  #entryBefore(promptId: string): string {
    const parentUuid = findPrompt(this.path, promptId)?.parentUuid;
    if (!parentUuid) throw dockError("promptNotFound");
    return parentUuid;
  }
}

function transcriptAt(place: Place, nativeId: string, path: string): Transcript | undefined {
  const info = unlessUnreadable(() => Deno.statSync(path));
  return info?.isFile ? new ClaudeTranscript(place, nativeId, path, info.size, info.mtime?.getTime() ?? 0) : undefined;
}

function list(place: Place): Transcript[] {
  const found = new Map<string, Transcript>();
  for (const folder of listedFolders(place)) {
    for (const name of namesIn(folder)) {
      const id = name.slice(0, -".jsonl".length);
      if (!name.endsWith(".jsonl") || !SESSION_ID.test(id) || found.get(id)?.label()) continue;
      const transcript = transcriptAt(place, id, folder + sep + name);
      if (transcript) found.set(id, transcript);
    }
  }
  return [...found.values()];
}

/** Claude Code's store, `projects/` in its config folder. */
export const claudeTranscripts: Transcripts = {
  keepsItemIds: true,
  list,
  find: (place, id) => filesNamed(place, id).map((path) => transcriptAt(place, id, path)).find((each) => each?.label()),
  whyUnwritable,
  holders: ({ env }, id) => sessionHolders(env, id),
  resumeInTerminal: ({ env: { CLAUDE_CONFIG_DIR } }, id) => ({
    args: ["--resume", id],
    env: { ...CLAUDE_CONFIG_DIR && { CLAUDE_CONFIG_DIR } },
  }),
};
