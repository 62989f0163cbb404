import { isDeepStrictEqual } from "node:util";
import type { Attachment } from "../protocol/prompt.ts";
import { reduce } from "../protocol/reducer.ts";
import type { SessionEvent, SessionInfo, SessionView } from "../protocol/session.ts";
import type { CatchUp, Position } from "../protocol/session_commands.ts";
import type { Client } from "./client.ts";

/** A client further behind than either of these gets the whole view again. */
const KEPT_EVENTS = 1000;
const KEPT_CHARACTERS = 4_000_000;

/** The length of all the texts in a value, found without copying them. */
function charactersIn(value: unknown): number {
  if (typeof value === "string") return value.length;
  if (typeof value !== "object" || value === null) return 0;
  return Object.values(value).reduce((sum: number, inner) => sum + charactersIn(inner), 0);
}

function withoutContents(attachment: Attachment): Attachment {
  if (attachment.kind === "path") return attachment;
  return attachment.kind === "text" ? { ...attachment, text: "" } : { ...attachment, base64: "" };
}

/** Otherwise each change to a session would carry the attachments that wait in its queue. */
function leanInfo(info: SessionInfo): SessionInfo {
  return {
    ...info,
    queue: info.queue.map((each) => ({ ...each, attachments: each.attachments.map(withoutContents) })),
  };
}

const leanEvent = (event: SessionEvent): SessionEvent =>
  event.type === "info" ? { ...event, info: leanInfo(event.info) } : event;

/** A session's numbered events, the view that they add up to, and the clients that follow them. */
export class EventLog {
  #view: SessionView;
  #seq = 0;
  readonly #epoch = crypto.randomUUID();
  readonly #recent: { event: SessionEvent; characters: number }[] = [];
  #recentCharacters = 0;
  readonly #followers = new Map<Client, { lean?: boolean }>();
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
    this.#keep(event);
    const { info, draft } = this.#view;
    const whole = event.type === "draft_text" ? { type: "draft" as const, draft, author: event.author } : event;
    for (const [client, { lean }] of this.#followers) {
      client.send({ type: "event", sessionId: info.id, seq, event: lean ? leanEvent(event) : whole });
    }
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
  follow(client: Client, after?: Position, { lean }: { lean?: boolean } = {}): CatchUp {
    if (!client.closed.aborted) this.#followers.set(client, { lean });
    client.closed.addEventListener("abort", () => this.#followers.delete(client));
    const position = { epoch: this.#epoch, seq: this.#seq };
    const behind = after?.epoch === this.#epoch ? this.#seq - after.seq : -1;
    if (behind >= 0 && behind <= this.#recent.length) {
      const missed = this.#recent.slice(this.#recent.length - behind).map(({ event }) => event);
      if (lean) return { position, missed: missed.map(leanEvent) };
      if (!missed.some(({ type }) => type === "draft_text")) return { position, missed };
    }
    return { position, view: lean ? { ...this.#view, info: leanInfo(this.#view.info) } : this.#view };
  }

  #keep(event: SessionEvent): void {
    const characters = charactersIn(event);
    this.#recent.push({ event, characters });
    this.#recentCharacters += characters;
    while (this.#recent.length > KEPT_EVENTS || this.#recentCharacters > KEPT_CHARACTERS) {
      this.#recentCharacters -= this.#recent.shift()!.characters;
    }
  }
}
