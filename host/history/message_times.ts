import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

/** A file that changed within this time of its last message is placed well enough by its own time. */
const CLOSE_MS = 60_000;

/**
 * When the last message was written, for the sessions whose file says otherwise, as after the store was copied.
 * Without it, each start would have to open all of those to find the newest. Losing it costs only that.
 */
export class MessageTimes {
  readonly #path: string;
  readonly #times = new Map<string, [changedAt: number, updatedAt: number]>();
  #isSaved = true;

  constructor(path: string) {
    this.#path = path;
    try {
      this.#times = new Map(JSON.parse(readFileSync(path, "utf8")));
    } catch { /* There is none yet, or it is damaged. */ }
  }

  /** The latest that the session's last message can be. */
  latest(id: string, changedAt: number): number {
    const known = this.#times.get(id);
    return known?.[0] === changedAt ? known[1] : changedAt;
  }

  note(id: string, changedAt: number, updatedAt: number): void {
    if (Math.abs(this.latest(id, changedAt) - updatedAt) < CLOSE_MS) return;
    this.#times.set(id, [changedAt, updatedAt]);
    this.#isSaved = false;
  }

  save(): void {
    if (this.#isSaved) return;
    this.#isSaved = true;
    const draft = `${this.#path}.${Deno.pid}`;
    try {
      mkdirSync(dirname(draft), { recursive: true, mode: 0o700 });
      writeFileSync(draft, JSON.stringify([...this.#times]), { mode: 0o600 });
      renameSync(draft, this.#path);
    } catch { /* A full disk must not cost the list. */ }
  }
}
