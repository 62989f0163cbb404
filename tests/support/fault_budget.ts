import assert from "node:assert/strict";
import type { FaultUser } from "./fault_user.ts";
import { type FaultWorld, settled } from "./fault_world.ts";
import { until } from "./scratch.ts";

/** Less than any request costs. */
const ROOM_USD = 0.00005;

/** A session's budget that its own requests have used up, so that only the ledger keeps it spent. */
export class SpentBudget {
  readonly #requestCount: number;

  private constructor(private readonly world: FaultWorld) {
    this.#requestCount = world.model.count;
  }

  /** Resolves with the card open: within a turn or, where the harness cannot be held there, before the next. */
  static async prepare(world: FaultWorld, user: FaultUser, number: number) {
    const { page } = world;
    const { spend, childSpend = {}, harness } = page.view.info;
    const spent = [spend, childSpend].flatMap(Object.values).reduce((sum, { costUsd = 0 }) => sum + costUsd, 0);
    await page.client.call("settings.update", { budgets: { sessionUsd: spent + ROOM_USD } });
    await user.send(`do ${["claude", "codex"].includes(harness) ? "command" : "reply"} ${number}`, `[dear ${number}]`);
    await user.send("and more", `[dearer ${number}]`);
    assert.equal((await page.approval()).request.kind, "budget");
    return new SpentBudget(world);
  }

  /** Another prompt meets the card again. Then the user turns the budget off. */
  async check(user: FaultUser, number: number) {
    const { page, model } = this.world;
    await user.send("past the budget", `[barred ${number}]`);
    await until(() => page.view.approvals[0] ?? model.count > this.#requestCount);
    assert.equal(model.count - this.#requestCount, 0, "Requests past a spent budget");
    assert.equal(page.view.approvals[0]!.request.kind, "budget");
    await settled(page);
    await page.client.call("settings.update", { budgets: {} });
  }
}
