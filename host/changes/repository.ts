import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type GitOptions, runGit } from "../store/git.ts";
import type { Environment } from "../store/place.ts";
import { blobId } from "./file_version.ts";

/** Files are stored as they are, whatever a `.gitattributes` asks for. */
const ATTRIBUTES = "* -text -eol -filter -ident -working-tree-encoding !diff\n";

/** A write for each small file would take longer than reading it. */
const BATCH_BYTES = 32 * 1024;

const CONFIG = {
  "core.compression": "1",
  "core.longpaths": "true",
  "core.sharedRepository": "0600",
  "index.version": "4",
  "safe.directory": "*",
};

/** For each file of our own, as for all in the data folder. */
export const PRIVATE = { mode: 0o600 };

export interface FolderPlace {
  /** The folder whose files are tracked. */
  folder: string;
  dataDir: string;
  env: Environment;
}

/** Our own git repository for one folder. It lies in the data folder, and none of the user's git config applies. */
export class Repository {
  readonly path: string;
  readonly #env: Environment;
  readonly #closed = new AbortController();

  constructor(readonly place: FolderPlace) {
    this.path = join(place.dataDir, "snapshots", createHash("sha256").update(place.folder).digest("hex").slice(0, 16));
    this.#env = {
      ...Object.fromEntries(Object.entries(place.env).filter(([name]) => !/^GIT_(?!EXEC_PATH)/.test(name))),
      GIT_DIR: this.path,
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_CONFIG_GLOBAL: join(this.path, "no-config"),
      GIT_CONFIG_COUNT: String(Object.keys(CONFIG).length),
      ...Object.fromEntries(
        Object.entries(CONFIG).flatMap(([key, value], index) => [
          [`GIT_CONFIG_KEY_${index}`, key],
          [`GIT_CONFIG_VALUE_${index}`, value],
        ]),
      ),
    };
  }

  get signal(): AbortSignal {
    return this.#closed.signal;
  }

  git(args: string[], { env, cwd = this.path, input }: Partial<GitOptions> = {}): Promise<Buffer> {
    return runGit(args, { cwd, env: { ...this.#env, ...env }, input, signal: this.signal });
  }

  /** Runs `work` while no other host does, in a repository that exists. A host that dies gives the lock up. */
  async locked<Result>(work: () => Promise<Result>): Promise<Result> {
    mkdirSync(join(this.path, "info"), { recursive: true, mode: 0o700 });
    using lock = Deno.openSync(join(this.path, "lock"), { create: true, write: true, ...PRIVATE });
    await lock.lock(true);
    const attributes = join(this.path, "info", "attributes");
    if (!existsSync(attributes)) {
      await this.git(["init", "--quiet", "--bare", "--template=", "--shared=0600"]);
      writeFileSync(attributes, ATTRIBUTES, PRIVATE);
    }
    return await work();
  }

  async read(ids: string[]): Promise<Map<string, Buffer>> {
    const contents = new Map<string, Buffer>();
    if (ids.length === 0) return contents;
    const output = await this.git(["cat-file", "--batch"], { input: [...new Set(ids)].join("\n") });
    for (let at = 0; at < output.length;) {
      const start = output.indexOf("\n", at) + 1;
      const [id, , size] = output.toString("latin1", at, start - 1).split(" ");
      if (size === undefined) throw new Error(`The snapshots in ${this.path} lack ${id}`);
      contents.set(id!, output.subarray(start, start + Number(size)));
      at = start + Number(size) + 1;
    }
    return contents;
  }

  /** Stores contents, many of them as one pack, and gives their ids. */
  async write(contents: Iterable<Uint8Array>): Promise<string[]> {
    const ids: string[] = [];
    function* commands(): Generator<Uint8Array> {
      let [batch, bytes] = [[] as Uint8Array[], 0];
      for (const content of contents) {
        ids.push(blobId(content));
        batch.push(Buffer.from(`blob\ndata ${content.length}\n`), content);
        if ((bytes += content.length) < BATCH_BYTES) continue;
        yield Buffer.concat(batch);
        [batch, bytes] = [[], 0];
      }
      yield Buffer.concat([...batch, Buffer.from("done\n")]);
    }
    if (!Array.isArray(contents) || contents.length > 0) {
      await this.git(["fast-import", "--quiet", "--depth=0"], { input: commands() });
    }
    return ids;
  }

  /** Makes a tree of each list of blobs, which are named by their places in it. */
  async flatTrees(...lists: (string | undefined)[][]): Promise<string[]> {
    const entries = lists.map((ids) => ids.map((id, index) => id ? `100644 blob ${id}\t${index}\n` : "").join(""));
    const output = await this.git(["mktree", "--batch", "--missing"], { input: entries.join("\n") + "\n" });
    return output.toString().trim().split("\n");
  }

  /** Ends any git that still runs. */
  close(): void {
    this.#closed.abort();
  }
}
