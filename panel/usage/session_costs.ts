import { signal } from "@lit-labs/signals";
import type { Figures } from "../../host/protocol/usage.ts";
import { describeCost } from "../../host/rules/figures.ts";
import type { DockStore } from "../state/dock_store.ts";

/** As many as the host answers for at a time. */
const MOST_SESSIONS = 1000;

/** The costs of a list's sessions. They are asked for once the list shows, so that it never waits for them. */
export class SessionCosts {
  #spent = signal<Record<string, Figures>>({});
  #basis = "";

  /** Gives each session's cost in words, as far as it is known yet. */
  of(store: DockStore, listed: { id: string }[]): (sessionId: string) => string | undefined {
    const sessionIds = listed.slice(0, MOST_SESSIONS).map(({ id }) => id);
    const basis = [store.host.get()!.usage?.revision, ...sessionIds].join();
    if (basis !== this.#basis && listed.length > 0) {
      store.call("usage.ofSessions", { sessionIds })
        .then((spent) => this.#spent.set(spent), () => {/* The Usage view says why the ledger cannot be read. */});
    }
    this.#basis = basis;
    const spent = this.#spent.get();
    return (sessionId) => spent[sessionId] && describeCost(spent[sessionId], store.messages.get()!.usage);
  }
}
