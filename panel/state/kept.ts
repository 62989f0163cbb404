/** What the user has typed or chosen, kept over a reload of the page. */
export class Kept<Value> {
  readonly #key: string;

  constructor(name: string, sessionId: string) {
    this.#key = `agent-dock-${name}-${sessionId}`;
  }

  read(): Value | undefined {
    try {
      return JSON.parse(sessionStorage.getItem(this.#key) ?? "null") ?? undefined;
    } catch { /* A sandboxed frame has no storage. */ }
  }

  write(value: Value): void {
    try {
      sessionStorage.setItem(this.#key, JSON.stringify(value));
    } catch { /* It then lasts as long as the page. */ }
  }
}
