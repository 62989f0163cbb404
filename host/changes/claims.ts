/** Why a change may be a session's: a call names the file, a command runs, or the session is simply at work. */
export type Claim = { path: string } | "command" | "anything";

function strengthOf(claim: Claim, path: string): number {
  if (typeof claim === "object") return claim.path === path ? 3 : 0;
  return claim === "command" ? 2 : 1;
}

/** One session's claims. Of several sessions, a change goes to those with the strongest. */
export class Claims {
  readonly #all = new Map<string, { claim: Claim; endedAt?: number }>();

  /** Whether whatever changes now is claimed already. */
  get coversAll(): boolean {
    return this.#all.values().some(({ claim, endedAt }) => typeof claim === "string" && endedAt === undefined);
  }

  open(id: string, claim: Claim): void {
    this.#all.set(id, { claim });
  }

  /** Says whether it was open. */
  end(id: string): boolean {
    const entry = this.#all.get(id);
    if (!entry || entry.endedAt !== undefined) return false;
    entry.endedAt = performance.now();
    return true;
  }

  /** Says whether any claim awaits a snapshot. */
  endAll(): boolean {
    for (const id of this.#all.keys()) this.end(id);
    return this.#all.size > 0;
  }

  /** The strength for each path, in a snapshot that began at that time. It uses up the claims that had ended by then. */
  take(startedAt: number): (path: string) => number {
    const claims = [...this.#all.values()].map(({ claim }) => claim);
    for (const [id, { endedAt = Infinity }] of this.#all) if (endedAt <= startedAt) this.#all.delete(id);
    return (path) => Math.max(0, ...claims.map((claim) => strengthOf(claim, path)));
  }
}
