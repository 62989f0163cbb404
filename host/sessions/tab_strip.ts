import { isDeepStrictEqual } from "node:util";
import type { SessionTab } from "../protocol/session.ts";
import type { Services } from "./services.ts";

type Host = Pick<Services, "project" | "records" | "state" | "publish">;

/** The project's open sessions. The host keeps them, since a page's storage is lost whenever the port changes. */
export class TabStrip {
  readonly #host: Host;

  constructor(host: Host) {
    this.#host = host;
    const stored = host.records.list("tab", host.project);
    const lastSeenSessionId = host.records.get("lastSeen", host.project, "");
    host.publish({ tabs: stored.map((tab) => ({ ...tab, activity: "idle" })), lastSeenSessionId });
  }

  get all(): SessionTab[] {
    return this.#host.state.tabs;
  }

  add(tab: SessionTab): void {
    if (this.all.some(({ id }) => id === tab.id)) return;
    this.#store(tab);
    this.#host.publish({ tabs: [...this.all, tab] });
  }

  update(id: string, patch: Partial<SessionTab>): void {
    const tab = this.all.find((each) => each.id === id);
    const changed = tab && { ...tab, ...patch };
    if (!changed || isDeepStrictEqual({ jobs: undefined, ...tab }, { jobs: undefined, ...changed })) return;
    this.#store(changed);
    this.#host.publish({ tabs: this.all.map((each) => each === tab ? changed : each) });
  }

  seen(id: string): void {
    this.update(id, { unread: false });
    if (this.#host.state.lastSeenSessionId === id) return;
    this.#host.records.putOrReport("lastSeen", this.#host.project, "", id);
    this.#host.publish({ lastSeenSessionId: id });
  }

  remove(id: string): void {
    this.#host.records.delete("tab", this.#host.project, id);
    this.#host.publish({ tabs: this.all.filter((tab) => tab.id !== id) });
  }

  #store({ id, title, unread, branch }: SessionTab): void {
    this.#host.records.putOrReport("tab", this.#host.project, id, { id, title, unread, branch });
  }
}
