import { isDeepStrictEqual } from "node:util";
import { reduce } from "../protocol/reducer.ts";
import type { SessionEvent, SessionInfo, SessionView } from "../protocol/session.ts";
import type { CatchUp, Position } from "../protocol/session_commands.ts";
import type { Client } from "./client.ts";

/** A client further behind than this gets the whole view again. */
const KEPT_EVENTS = 1000;

/** A session's numbered events, the view that they add up to, and the clients that follow them. */
export class EventLog {
  #view: SessionView;
  #seq = 0;
  readonly #epoch = crypto.randomUUID();
  readonly #recent: SessionEvent[] = [];
  readonly #followers = new Set<Client>();
  readonly #onEvent?: (event: SessionEvent) => void;

  constructor(view: SessionView, onEvent?: (event: SessionEvent) => void) {
    this.#view = view;
    this.#onEvent = onEvent;
  }

  get view(): SessionView {
    return this.#view;
  }

  append(event: SessionEvent): void {
    this.#view = reduce(this.#view, event);
    const seq = ++this.#seq;
    if (this.#recent.push(event) > KEPT_EVENTS) this.#recent.shift();
    for (const client of this.#followers) client.send({ type: "event", sessionId: this.#view.info.id, seq, event });
    this.#onEvent?.(event);
  }

  updateInfo(patch: Partial<SessionInfo>): void {
    const { info } = this.#view;
    const isNews = Object.entries(patch).some(([key, value]) =>
      !isDeepStrictEqual(info[key as keyof SessionInfo], value)
    );
    if (isNews) this.append({ type: "info", info: { ...info, ...patch } });
  }

  /** Drops from the view what can be read from disk again. Clients keep what they have, so this is no event. */
  trim(kept: Partial<Pick<SessionView, "items" | "before" | "delegateItems">>): void {
    this.#view = { ...this.#view, ...kept };
  }

  /** Sends the client every event from here on, and gives what it needs to be level with them. */
  follow(client: Client, after?: Position): CatchUp {
    if (!client.closed.aborted) this.#followers.add(client);
    client.closed.addEventListener("abort", () => this.#followers.delete(client));
    const position = { epoch: this.#epoch, seq: this.#seq };
    const behind = after?.epoch === this.#epoch ? this.#seq - after.seq : -1;
    if (behind < 0 || behind > this.#recent.length) return { position, view: this.#view };
    return { position, missed: this.#recent.slice(this.#recent.length - behind) };
  }
}
