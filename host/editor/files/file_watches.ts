import { stat } from "node:fs/promises";
import type { Client } from "../../host.ts";
import { resolveInProject } from "../../store/project_path.ts";

const POLL_MS = 500;

/**
 * Tells a client when a file or folder that it shows has changed. It polls, since an edit often replaces a file, which
 * ends a system watch, and network drives send no events.
 */
export class FileWatches {
  #stamps = new Map<string, string>();
  readonly #timer = setInterval(() => this.#poll(), POLL_MS);

  constructor(readonly project: string, readonly client: Client) {
    client.closed.addEventListener("abort", () => this.close());
  }

  async watch(paths: string[]): Promise<void> {
    const known = this.#stamps;
    const stamps = this.#stamps = new Map();
    for (const path of paths) stamps.set(path, known.get(path) ?? await this.#stamp(path));
  }

  close(): void {
    clearInterval(this.#timer);
  }

  async #poll(): Promise<void> {
    const stamps = this.#stamps;
    for (const path of stamps.keys()) {
      const stamp = await this.#stamp(path);
      if (stamp === stamps.get(path)) continue;
      stamps.set(path, stamp);
      this.client.send({ type: "file_changed", path });
    }
  }

  async #stamp(path: string): Promise<string> {
    try {
      const { ino, size, mtimeMs } = await stat((await resolveInProject(this.project, path)).absolute);
      return `${ino} ${size} ${mtimeMs}`;
    } catch {
      return "missing";
    }
  }
}
