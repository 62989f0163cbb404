import type { AllMessages } from "../../l10n/en.ts";
import type { Item } from "../protocol/items.ts";
import { describeProblem, type Problem } from "../protocol/problem.ts";
import type { SessionEvent } from "../protocol/session.ts";
import { lastReply } from "../rules/reply.ts";
import type { Session } from "../sessions/session.ts";
import type { Exchange } from "./summary.ts";

/** Follows the turns that one `run` starts, so that nothing from before them is reported as theirs. */
export class RunWatch {
  readonly exchange: Exchange = { items: [], outcome: "completed" };
  /** The last problem that was printed while a turn ran. */
  told?: Problem["code"];
  readonly #messages: AllMessages;
  readonly #turnItemIds = new Set<string>();
  readonly #warned = new Set<string>();

  constructor(messages: AllMessages) {
    this.#messages = messages;
  }

  see(session: Session, event: SessionEvent): void {
    const { exchange } = this;
    const { info, items } = session.view;
    if (event.type === "item" && !event.delegationId) this.#turnItemIds.add(event.item.id);
    if (event.type === "turn_ended") {
      this.#takeTurn(items.filter(({ id }) => this.#turnItemIds.has(id)));
      if (exchange.outcome !== "failed") exchange.outcome = event.outcome;
      if (event.outcome === "failed") exchange.problem ??= info.problem;
    }
    for (const warning of info.budgetWarnings ?? []) {
      const [key, , , delegate] = warning.args;
      if (!this.#warned.has(`${key} ${delegate}`)) console.error(describeProblem(this.#messages, warning));
      this.#warned.add(`${key} ${delegate}`);
    }
    // Nobody stopped it on purpose, so a script must not take what it has for the whole work.
    if (info.haltedBy && !exchange.problem) Object.assign(exchange, { outcome: "failed", problem: info.haltedBy });
    if (!info.running || !info.problem) return;
    // A retry is told at once: the last one can be minutes away.
    if (info.problem.code !== this.told) console.error(describeProblem(this.#messages, info.problem));
    this.told = info.problem.code;
    // No retry mends a refused key, and nobody is there to press Stop.
    if (event.type === "info" && info.problem.code === "unauthorized" && !exchange.problem) {
      Object.assign(exchange, { outcome: "failed", problem: info.problem });
      session.turns.stop();
    }
  }

  #takeTurn(items: Item[]): void {
    this.#turnItemIds.clear();
    this.exchange.items.push(...items);
    this.exchange.reply = lastReply(items) ?? this.exchange.reply;
  }
}
