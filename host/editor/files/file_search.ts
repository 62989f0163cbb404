import fuzzysort from "fuzzysort";
import type { ProjectTree } from "./project_tree.ts";

const RESULTS = 50;
/** Scoring costs far more time and memory than matching, so only this many paths of each kind of match are scored. */
const CANDIDATES = 300;
/** A project that is walked this quickly is walked before a search answers; a larger one in the background. */
const QUICK_WALK_MS = 150;
/** Keeps a folder as large as a whole home folder from filling the memory. */
const MOST_FILES = 300_000;
const FORGET_AFTER_MS = 5 * 60_000;

interface Index {
  paths: string[];
  /** Each path as it is compared. */
  keys: string[];
  builtAt: number;
  tookMs: number;
}

const comparable = (text: string): string => text.normalize("NFC").toLowerCase();

function hasInOrder(key: string, term: string, from: number): boolean {
  for (let index = 0; index < term.length; index++) {
    from = key.indexOf(term[index]!, from) + 1;
    if (from === 0) return false;
  }
  return true;
}

/** How promising a match is: 0 where the term is the file's name, up to 5 for letters strewn over the path. */
function tierOf(key: string, term: string): number {
  const name = key.lastIndexOf("/") + 1;
  const found = key.indexOf(term, name);
  if (found === name) return (key[name + term.length] ?? ".") === "." ? 0 : 1;
  if (found !== -1) return 2;
  if (key.includes(term)) return 3;
  return hasInOrder(key, term, name) ? 4 : 5;
}

function rank({ paths, keys }: Index, query: string): string[] {
  const terms = comparable(query).replaceAll("\\", "/").split(/\s+/).filter(Boolean);
  const lastTerm = terms.at(-1);
  if (lastTerm === undefined) return paths.filter((path) => !path.startsWith(".")).slice(0, RESULTS);
  const taken = [0, 0, 0, 0, 0, 0];
  const candidates = paths.filter((_, index) => {
    const key = keys[index]!;
    return terms.every((term) => hasInOrder(key, term, 0)) && taken[tierOf(key, lastTerm)]!++ < CANDIDATES;
  });
  const results = fuzzysort.go(terms.join(" "), candidates, {
    keys: [
      (path: string) => path.normalize("NFC"),
      (path: string) => path.slice(path.lastIndexOf("/") + 1).normalize("NFC"),
    ],
    limit: RESULTS,
    threshold: 0,
  });
  fuzzysort.cleanup();
  return results.map(({ obj }) => obj);
}

/** Fuzzy search over the project's paths. The index is forgotten when unused. */
export class FileSearch {
  #index?: Index;
  #building?: Promise<Index>;
  #forget?: ReturnType<typeof setTimeout>;

  constructor(readonly tree: ProjectTree) {}

  /** Builds the index ahead of a first search, unless there is one. */
  async prepare(): Promise<Index> {
    clearTimeout(this.#forget);
    this.#forget = setTimeout(() => this.#index = undefined, FORGET_AFTER_MS);
    return this.#index ?? await this.#rebuild();
  }

  async search(query: string): Promise<string[]> {
    return rank(await this.#current(), query);
  }

  /** The paths that end in `tail`, from the start of a word on. The folders above the project count too. */
  async endingIn(tail: string): Promise<string[]> {
    const { paths, keys } = await this.#current();
    const pattern = new RegExp(`[/ ]${RegExp.escape(comparable(tail).replaceAll("\\", "/"))}$`);
    const above = comparable(this.tree.project).replaceAll("\\", "/");
    return paths.filter((_, index) => pattern.test(`${above}/${keys[index]}`));
  }

  close(): void {
    clearTimeout(this.#forget);
  }

  async #current(): Promise<Index> {
    const index = await this.prepare();
    const fresh = performance.now() - index.builtAt > 10 * index.tookMs ? this.#rebuild() : index;
    return index.tookMs < QUICK_WALK_MS ? fresh : index;
  }

  #rebuild(): Promise<Index> {
    return this.#building ??= this.#build().finally(() => this.#building = undefined);
  }

  async #build(): Promise<Index> {
    const start = performance.now();
    const paths = (await this.tree.files(MOST_FILES)).sort((a, b) => a.length - b.length);
    const builtAt = performance.now();
    return this.#index = { paths, keys: paths.map(comparable), builtAt, tookMs: builtAt - start };
  }
}
