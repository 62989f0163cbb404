import assert from "node:assert/strict";
import { FakeWorld } from "../support/fake_agent.ts";
import { until } from "../support/scratch.ts";

const tokens = (inputTokens: number) => ({ inputTokens, outputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0 });

Deno.test("a request that is known before the totals of the turn ahead of it counts once", async () => {
  await using world = new FakeWorld();
  const session = await world.session();
  const agent = await session.start("hello");
  const request = (id: string) => ({ type: "request", request: { id, modelId: "small", usage: tokens(100) } });
  const totals = (count: number) => ({ type: "totals", totals: { small: tokens(count) } });
  const work = (work: string) => ({ type: "work", work });
  // The last totals also hold a side call of 7 tokens.
  for (const event of [work("finishing"), request("a"), request("b"), totals(100), totals(207), work("none")]) {
    agent.events.emit(event);
  }
  agent.reply();
  await session.idle();
  assert.equal((await until(() => session.info().spend.small)).inputTokens, 207);
});
