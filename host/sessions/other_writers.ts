import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { dockError } from "../protocol/problem.ts";
import type { EventLog } from "./event_log.ts";
import type { Services } from "./services.ts";
import type { SessionMemory } from "./session_memory.ts";

/** The CLI of a host that was just killed is gone within this time. */
const ORPHAN_GRACE_MS = 3000;
const POLL_MS = 100;

type Needs = Pick<Services, "dataDir" | "records" | "stored">;

/** Keeps two processes from writing one session at once: hosts by a lock, and terminals by what their harness tells. */
export class OtherWriters {
  readonly #services: Needs;
  readonly #log: EventLog;
  readonly #memory: SessionMemory;
  /** Our own agent's process, or "changing" while that starts or ends and would pass for another's. */
  readonly #ownProcess: () => number | "changing" | undefined;
  #lock?: Deno.FsFile;

  constructor(
    services: Needs,
    log: EventLog,
    memory: SessionMemory,
    ownProcess: () => number | "changing" | undefined,
  ) {
    this.#services = services;
    this.#log = log;
    this.#memory = memory;
    this.#ownProcess = ownProcess;
  }

  /** Whether any other process has it open, be that idle. */
  get isOpenElsewhere(): boolean {
    const { stored } = this.#services;
    const { nativeId = "" } = this.#memory.thread;
    return !this.#isLockFree() || !!stored.store(this.#memory.harness)?.holders?.(stored.place, nativeId).length;
  }

  /** Says whether another process has the session, and shows that. */
  check(): boolean {
    const isElsewhere = this.#holders().length > 0 || !this.#lock && !this.#isLockFree();
    const { writtenElsewhere, problem: shown } = this.#log.view.info;
    if (isElsewhere) this.#log.updateInfo({ writtenElsewhere: true });
    else if (writtenElsewhere) {
      this.#log.updateInfo({
        writtenElsewhere: undefined,
        problem: shown?.code === "sessionWrittenElsewhere" ? undefined : shown,
      });
    }
    return isElsewhere;
  }

  /**
   * Takes the session for this host, until `unlock`.
   * @throws {DockError} If another process has it.
   */
  async lock(signal: AbortSignal): Promise<void> {
    const deadline = performance.now() + ORPHAN_GRACE_MS;
    const isOtherHosts = (): boolean =>
      !(this.#lock ??= this.#tryLock()) || this.#holders().some(({ isHosts }) => isHosts);
    while (isOtherHosts() && performance.now() < deadline) await delay(POLL_MS, undefined, { signal });
    if (this.check() || !this.#lock) throw dockError("sessionWrittenElsewhere");
  }

  unlock(): void {
    this.#lock?.close();
    this.#lock = undefined;
  }

  /** Marks a process as some host's own, or takes that back. */
  mark(pid: number | undefined, isOurs: boolean): void {
    const { records } = this.#services;
    if (pid === undefined) return;
    if (isOurs) return records.putOrReport("cli", this.#id, String(pid), true);
    try {
      records.delete("cli", this.#id, String(pid));
    } catch { /* A mark without a process behind it does no harm. */ }
  }

  get #id(): string {
    return this.#log.view.info.id;
  }

  /** The system gives the lock back however a host ends. */
  #tryLock({ create = true } = {}): Deno.FsFile | undefined {
    const folder = join(this.#services.dataDir, "locks");
    try {
      if (create) mkdirSync(folder, { recursive: true, mode: 0o700 });
      const file = Deno.openSync(join(folder, this.#id), { create, write: true, mode: 0o600 });
      if (file.tryLockSync(true)) return file;
      file.close();
    } catch (error) {
      throw dockError("cannotSave", folder, (error as Error).message);
    }
  }

  #isLockFree(): boolean {
    try {
      using lock = this.#tryLock({ create: false });
      return lock !== undefined;
    } catch {
      // No host has ever locked it.
      return true;
    }
  }

  /** Another host's idle process does not count: that host catches up before it writes. */
  #holders(): { isHosts: boolean }[] {
    const { stored, records } = this.#services;
    const own = this.#ownProcess();
    const { nativeId } = this.#memory.thread;
    if (own === "changing" || !nativeId) return [];
    return (stored.store(this.#memory.harness)?.holders?.(stored.place, nativeId) ?? [])
      .filter(({ pid }) => pid !== own)
      .map(({ pid, idle }) => ({ idle, isHosts: records.get("cli", this.#id, String(pid)) === true }))
      .filter(({ idle, isHosts }) => !(idle && isHosts));
  }
}
