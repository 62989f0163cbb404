import type { Entry } from "./change_log.ts";
import { type Change, isBinary, isSame, isUncopied, kindOf, type Version } from "./file_version.ts";
import { fromLines, type Merged, takeOut, toLines } from "./line_edits.ts";
import type { Repository } from "./repository.ts";

/** Several steps on one file as one. `before` holds what others did between them, so the difference is the agent's. */
export interface NetChange extends Change {
  /** The first step made the file. */
  isNew: boolean;
  /** Someone else has worked within the agent's lines, so `before` may make little sense by itself. */
  isMixed?: boolean;
}

/** A change, and what someone else has made of its result. */
export interface Overtaken extends Change {
  now?: Version;
}

export interface TakenOut {
  version?: Version;
  overlap?: Merged["overlap"];
}

function isMergeable(version?: Version): boolean {
  return !version || (!isUncopied(version) && kindOf(version) !== "link");
}

/** Works out what steps come to, leaving out what others did between them. */
export class NetChanges {
  readonly #repository: Repository;
  readonly #merged = new Map<string, TakenOut>();

  constructor(repository: Repository) {
    this.#repository = repository;
  }

  /** The changes of these entries or, with a prompt, what is left of that turn's. */
  async of(entries: Entry[], promptId?: string): Promise<NetChange[]> {
    const net = new Map<string, NetChange>();
    const undone = new Set(entries.flatMap((entry) => entry.kind === "undo" ? entry.id : []));
    const edited = new Set(
      entries.flatMap((entry) => entry.kind === "edit" ? entry.changes.map(({ path }) => path) : []),
    );
    for (const entry of entries) {
      if (!("changes" in entry) || entry.kind === "unlisted") continue;
      if (entry.kind === "merge" && !promptId) { for (const { path } of entry.changes) net.delete(path); }
      if (!promptId || (entry.kind === "edit" && entry.promptId === promptId)) {
        // A revert also takes along unlisted files, and the `.meta` files that Unity made or deleted.
        await this.#add(net, entry.changes.filter(({ path }) => edited.has(path)));
      } else if (entry.kind === "revert" && !undone.has(entry.id)) {
        for (const { path, after } of entry.left.filter((left) => left.promptId === promptId)) {
          if (after && net.has(path)) net.get(path)!.after = after;
          else net.delete(path);
        }
      }
    }
    return remaining(net);
  }

  /** The same for every step of the entries, listed or not. */
  async ofAll(entries: Entry[]): Promise<NetChange[]> {
    const net = new Map<string, NetChange>();
    for (const entry of entries) {
      if (entry.kind === "merge") {
        // The steps so far now lie between conflict markers, and cannot be taken out by themselves.
        for (const { path } of entry.changes) if (net.has(path)) net.get(path)!.isMixed = true;
      } else if ("changes" in entry) await this.#add(net, entry.changes);
    }
    return remaining(net);
  }

  /** What each file would hold now, had its change not been made. */
  async takeOut(changes: Overtaken[]): Promise<TakenOut[]> {
    const keyOf = ({ before, after, now }: Overtaken): string => JSON.stringify([before, after, now]);
    const open = changes.filter((change) => !plainly(change) && !this.#merged.has(keyOf(change)));
    const ids = open.flatMap(({ before, after, now }) => [before?.id, after?.id, now?.id].flatMap((id) => id ?? []));
    const contents = await this.#repository.read(ids);
    const results = new Map<string, TakenOut>();
    const texts = open.flatMap((change) => {
      const [before, after, now] = [change.before, change.after, change.now].map((each) =>
        each && contents.get(each.id)
      );
      if ([before, after, now].some((content) => content && isBinary(content))) {
        results.set(keyOf(change), { version: change.now, overlap: "whole" });
        return [];
      }
      return { change, ...takeOut(toLines(before), toLines(after), toLines(now)) };
    });
    const written = await this.#repository.write(texts.map(({ lines }) => fromLines(lines)));
    texts.forEach(({ change, lines, overlap }, index) => {
      const { before, after, now } = change;
      const mode = before && kindOf(before) !== kindOf(after!) ? before.mode : now!.mode;
      const version = before || lines.length > 0 ? { id: written[index]!, mode } : undefined;
      // Lines that someone has added to the agent's new file are nothing without it.
      results.set(keyOf(change), { version, overlap: before ? overlap : version && "part" });
    });
    for (const [key, result] of results) this.#merged.set(key, result);
    return changes.map((change) => plainly(change) ?? this.#merged.get(keyOf(change))!);
  }

  async #add(net: Map<string, NetChange>, changes: Change[]): Promise<void> {
    const known = changes.filter(({ path }) => net.has(path));
    const results = await this.takeOut(known.map(({ path, before }) => ({ ...net.get(path)!, now: before })));
    known.forEach(({ path, after }, index) => {
      const earlier = net.get(path)!;
      const { version: before, overlap } = results[index]!;
      const isMixed = earlier.isMixed || overlap === "part";
      if (isSame(earlier.before, earlier.after)) net.delete(path);
      else net.set(path, { path, before, after, isMixed, isNew: !before || (earlier.isNew && isMixed) });
    });
    for (const change of changes) if (!net.has(change.path)) net.set(change.path, { ...change, isNew: !change.before });
  }
}

function remaining(net: Map<string, NetChange>): NetChange[] {
  return [...net.values()].filter(({ before, after }) => !isSame(before, after));
}

/** The answer where it takes no look at the lines. */
function plainly({ before, after, now }: Overtaken): TakenOut | undefined {
  if (isSame(after, now)) return { version: before };
  if (isSame(before, after) || isSame(before, now)) return { version: now };
  if (!after || !now || ![before, after, now].every(isMergeable)) return { version: now, overlap: "whole" };
}
