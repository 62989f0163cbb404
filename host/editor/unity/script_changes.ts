import { dirname, join } from "node:path";
import { ancestors } from "../../store/project_path.ts";
import { assetFiles, changedAt } from "./asset_files.ts";

/** What makes Unity compile. */
const SCRIPT = /\.(cs|asmdef|asmref|rsp)$/i;

export interface ScriptChange {
  /** From the Unity project's folder. */
  path: string;
  /** Milliseconds since the epoch. */
  at: number;
}

/** Finds the scripts of a Unity project that were written, moved or deleted, by their times on disk. */
export class ScriptChanges {
  #stock?: Promise<string[]>;
  /** A script that came or went is dated by its folder, and only once, since that goes on changing. */
  readonly #movedAt = new Map<string, number>();

  constructor(readonly root: string) {}

  /** Lists the scripts, so that those moved or deleted from here on are noticed. */
  takeStock(): void {
    this.#stock = assetFiles(this.root, SCRIPT);
  }

  /** The latest first. */
  async since(time: number): Promise<ScriptChange[]> {
    if (time === Infinity) return [];
    const present = new Set(await assetFiles(this.root, SCRIPT));
    for (const path of present.symmetricDifference(new Set(await this.#stock ?? present))) {
      const folders = ancestors(dirname(join(this.root, path)));
      this.#movedAt.set(path, (await Promise.all(folders.map(changedAt))).find(Boolean)!);
    }
    this.#stock = Promise.resolve([...present]);
    const changes = await Promise.all(Array.from(present.union(this.#movedAt), async (path) => ({
      path,
      at: Math.max(await changedAt(join(this.root, path)) ?? 0, this.#movedAt.get(path) ?? 0),
    })));
    return changes.filter(({ at }) => at > time).sort((a, b) => b.at - a.at);
  }
}
