import assert from "node:assert/strict";
import fc from "fast-check";
import { problem } from "../../host/protocol/problem.ts";
import { ASLEEP, isSteady, step } from "../../host/sessions/life_cycle.ts";

const crash = problem("unexpected", "crash");

/** The world around a life cycle: it carries out effects late, in any order, and with any outcome. */
class World {
  state = ASLEEP;
  processes = 0;
  isInTurn = false;
  /** What each effect that is under way may lead to. */
  pending = [];
  readonly fates = new Map();
  readonly log = [];

  input(input) {
    const { state, effects } = step(this.state, input);
    const wasHeld = this.state.isHeld && state.isHeld && !state.isClosed;
    this.state = state;
    for (const effect of effects) {
      assert.ok(!wasHeld || !["open", "send"].includes(effect.type), `${effect.type} while held`);
      this.#apply(effect);
    }
  }

  #apply({ type, message }) {
    this.log.push(type);
    const givenUp = { type: "given_up", message, end: { outcome: "failed" } };
    if (type === "begin_turn" || type === "end_turn" || type === "abandon") {
      assert.equal(this.isInTurn, type !== "begin_turn", "turns begin and end in pairs");
      this.isInTurn = !this.isInTurn;
    }
    if (type === "abandon") this.#settle(message, "abandoned");
    if (type === "check") this.pending.push([{ type: "checked", message }, givenUp]);
    if (type === "send") this.pending.push([{ type: "sent", message }, givenUp]);
    if (type === "send" || type === "interrupt" || type === "close") assert.equal(this.processes, 1);
    if (type === "recover") this.pending.push([{ type: "recovered" }]);
    if (type === "close") this.pending.push([{ type: "gone" }]);
    if (type === "open") {
      assert.equal(++this.processes, 1, "never two processes");
      this.pending.push([{ type: "opened" }, { type: "open_failed", problem: crash }]);
    }
  }

  #settle(message, fate) {
    assert.equal(this.fates.get(message), "accepted", "a message is sent or given back, once");
    this.fates.set(message, fate);
  }

  finish(index, outcome) {
    const [outcomes] = this.pending.splice(index % this.pending.length, 1);
    const input = outcomes?.[outcome % outcomes.length];
    if (!input) return;
    if (input.type === "gone" || input.type === "open_failed") this.processes--;
    if (input.type === "sent" && this.state.turn.message === input.message) this.#settle(input.message, "sent");
    this.input(input);
  }

  prompt() {
    if (this.state.turn.is !== "none" || this.state.isClosed) return;
    const message = { id: String(this.fates.size) };
    this.fates.set(message, "accepted");
    this.input({ type: "prompted", message });
  }

  fromAgent(input) {
    if (this.state.process.is !== "open") return;
    if (input.type === "gone") this.processes--;
    this.input(input);
  }
}

const action = fc.oneof(
  {
    weight: 8,
    arbitrary: fc.tuple(fc.nat(3), fc.constantFrom(0, 0, 0, 1)).map((args) => (world) => world.finish(...args)),
  },
  { weight: 3, arbitrary: fc.constant((world) => world.prompt()) },
  {
    weight: 4,
    arbitrary: fc.constantFrom(
      { type: "turn_started" },
      { type: "turn_ended", end: { outcome: "completed" } },
      { type: "turn_ended", end: { outcome: "failed", refusal: "signIn" } },
      { type: "turn_lost", problem: crash },
      { type: "gone", problem: crash },
      ...["none", "finishing", "active", "background"].map((work) => ({ type: "work_changed", work })),
    ).map((input) => (world) => world.fromAgent(input)),
  },
  {
    weight: 3,
    arbitrary: fc.constantFrom({ type: "stopped" }, { type: "wanted" }, { type: "evicted" }, {
      type: "due",
      due: "restart",
    }, { type: "due", due: "release" })
      .map((input) => (world) => world.input(input)),
  },
  fc.constant((world) =>
    (world.state.isHeld || isSteady(world.state)) && world.input({ type: "held", isHeld: !world.state.isHeld })
  ),
);

Deno.test("in any order of events there is at most one process, and each message is sent or given back once", () => {
  const seen = new Set();
  fc.assert(
    fc.property(fc.array(action, { maxLength: 60, size: "max" }), (actions) => {
      const world = new World();
      for (const act of actions) act(world);

      // Left alone, it comes to rest.
      world.input({ type: "held", isHeld: false });
      for (let round = 0; world.pending.length > 0 || world.state.turn.is !== "none"; round++) {
        assert.ok(round < 100, "it is stuck");
        world.fromAgent({ type: "work_changed", work: "none" });
        world.fromAgent({ type: "turn_ended", end: { outcome: "completed" } });
        world.finish(0, 0);
      }
      assert.ok(![...world.fates.values()].includes("accepted"));

      world.input({ type: "closed" });
      while (world.pending.length > 0) world.finish(0, 0);
      assert.deepEqual([world.processes, world.state.process.is], [0, "none"]);
      world.log.forEach((effect) => seen.add(effect));
    }),
    { seed: 1, numRuns: 1500 },
  );
  assert.equal(seen.size, 10, `every effect came up: ${[...seen]}`);
});

Deno.test("a message waits for a stale process that is about to be free, but not for one that holds other work", () => {
  const message = { id: "a" };
  const effectsWith = (work) =>
    step({ ...ASLEEP, turn: { is: "checking", message }, process: { is: "open", due: "restart", work } }, {
      type: "checked",
      message,
    })
      .effects.map(({ type }) => type);
  assert.deepEqual(["none", "finishing", "active", "background"].map(effectsWith), [["close"], [], ["send"], ["send"]]);
});
