import { isDeepStrictEqual } from "node:util";
import type { Agent, AgentEvent, Message, TurnEnd } from "../harnesses/harness.ts";
import { DockError, dockError, type Problem, toProblem } from "../protocol/problem.ts";
import { ASLEEP, type Effect, type Input, isIdle, isSteady, type LifeCycle, step } from "./life_cycle.ts";

/** Thrown where the user declines what a turn needs, such as trusting the folder. That is no failure. */
export class Declined extends DockError {}

/** What the life cycle's effects come down to. */
export interface Duties {
  /** @throws {DockError | Declined} Unless a process may be started and, given one, take the message. */
  check(signal: AbortSignal, message?: Message): Promise<void>;
  open(signal: AbortSignal): Promise<Agent>;
  /** Brings the agent up to date, and gives what hands it the message at once. */
  prepare(agent: Agent, message: Message, signal: AbortSignal): Promise<() => void>;
  beginTurn(): void;
  /** The turn ends before its message has reached the agent. */
  abandon(message: Message, end: TurnEnd): void;
  endTurn(end: TurnEnd): void;
  recover(): Promise<void>;
  /** Why the turn that has just ended cannot have been stored. */
  whyLost(): Problem | undefined;
  report(problem: Problem): void;
  opened(agent: Agent): void;
  /** Every event of the agent, before the life cycle takes its share. */
  onEvent(event: AgentEvent, agent: Agent): void;
  changed(state: LifeCycle): void;
  idleMilliseconds(): number;
}

/** Applies the effects of a session's life cycle, and feeds it what comes of them. */
export class Coordinator {
  readonly #duties: Duties;
  readonly #closing = new AbortController();
  #state = ASLEEP;
  #changed = Promise.withResolvers<void>();
  #agent?: Agent;
  #opening?: Promise<void>;
  /** Aborts what is being done for a message that has not reached the agent. */
  #delivery = new AbortController();
  #idleTimer?: ReturnType<typeof setTimeout>;

  constructor(duties: Duties) {
    this.#duties = duties;
  }

  get state(): LifeCycle {
    return this.#state;
  }

  /** For a request that does no harm if the agent goes meanwhile. Anything else takes hold of it first. */
  get agent(): Agent | undefined {
    return this.#state.process.is === "open" ? this.#agent : undefined;
  }

  /** Aborts when the session closes. */
  get closing(): AbortSignal {
    return this.#closing.signal;
  }

  dispatch(input: Input): void {
    const { state, effects } = step(this.#state, input);
    // Otherwise two commands that wait, and ask again whenever they wake, would wake each other for ever.
    if (effects.length === 0 && isDeepStrictEqual(state, this.#state)) return;
    this.#state = state;
    for (const effect of effects) this.#apply(effect);
    this.restartIdleTimer();
    this.#duties.changed(this.#state);
    this.#changed.resolve();
    this.#changed = Promise.withResolvers();
  }

  restartIdleTimer(): void {
    clearTimeout(this.#idleTimer);
    if (!isIdle(this.#state)) return;
    this.#idleTimer = setTimeout(() => this.dispatch({ type: "due", due: "release" }), this.#duties.idleMilliseconds());
  }

  /** Runs `use` with the agent if there is one. Meanwhile no process starts or ends, and nothing is sent. */
  async hold<Result>(use: (agent: Agent | undefined) => Promise<Result> | Result): Promise<Result> {
    while (!isSteady(this.#state)) await this.#changed.promise;
    return await this.#holding(use);
  }

  /**
   * The same, with an agent that is started if need be.
   * @throws {DockError | Declined} If none can be.
   */
  async holdOpen<Result>(use: (agent: Agent) => Promise<Result> | Result): Promise<Result> {
    if (!this.agent) await this.#duties.check(this.closing);
    while (!isSteady(this.#state) || !this.agent) {
      if (this.#state.isClosed) throw dockError("sessionClosed");
      this.dispatch({ type: "wanted" });
      await (this.#state.process.is === "opening" ? this.#opening : this.#changed.promise);
    }
    return await this.#holding((agent) => use(agent!));
  }

  /** The same, once the agent has been ended with all that runs in it. An agent that `use` gives takes its place. */
  async holdClosed(use: () => Promise<Agent | void>): Promise<void> {
    while (!isSteady(this.#state) || this.#state.process.is !== "none") {
      if (!this.#state.isHeld) this.dispatch({ type: "evicted" });
      await this.#changed.promise;
    }
    await this.#holding(async () => {
      const agent = await use();
      if (agent) this.#adopt(agent);
    });
  }

  async close(): Promise<void> {
    this.#delivery.abort();
    this.dispatch({ type: "closed" });
    // After the agent was told to close, which it does more gently than an abort.
    this.#closing.abort();
    while (this.#state.process.is !== "none") await this.#changed.promise;
  }

  async #holding<Result>(use: (agent: Agent | undefined) => Promise<Result> | Result): Promise<Result> {
    this.dispatch({ type: "held", isHeld: true });
    try {
      return await use(this.agent);
    } finally {
      this.dispatch({ type: "held", isHeld: false });
    }
  }

  #apply(effect: Effect): void {
    const duties = this.#duties;
    switch (effect.type) {
      case "begin_turn":
        this.#delivery = new AbortController();
        return duties.beginTurn();
      case "check":
        return void this.#deliver(effect.message, async (signal) => {
          await duties.check(signal, effect.message);
          this.dispatch({ type: "checked", message: effect.message });
        });
      case "send":
        return void this.#deliver(effect.message, async (signal) => {
          const send = await duties.prepare(this.#agent!, effect.message, signal);
          signal.throwIfAborted();
          send();
          this.dispatch({ type: "sent", message: effect.message });
        });
      case "abandon":
        this.#delivery.abort();
        return duties.abandon(effect.message, effect.end);
      case "end_turn":
        return duties.endTurn(effect.end);
      case "recover":
        return void duties.recover().catch(console.error).then(() => this.dispatch({ type: "recovered" }));
      case "interrupt":
        // An agent that has gone says so in its events.
        return void this.#agent!.interrupt().catch(() => {});
      case "open":
        this.#opening = duties.open(this.closing).then((agent) => this.#adopt(agent), (error) => {
          this.dispatch({ type: "open_failed", problem: toProblem(error) });
          throw error;
        });
        return void this.#opening.catch(() => {});
      case "close":
        return void this.#agent!.close();
      case "report":
        return duties.report(effect.problem);
    }
  }

  async #deliver(message: Message, work: (signal: AbortSignal) => Promise<void>): Promise<void> {
    try {
      await work(this.#delivery.signal);
    } catch (error) {
      const end: TurnEnd = error instanceof Declined
        ? { outcome: "stopped" }
        : { outcome: "failed", problem: toProblem(error) };
      this.dispatch({ type: "given_up", message, end });
    }
  }

  #adopt(agent: Agent): void {
    this.#agent = agent;
    this.#duties.opened(agent);
    this.dispatch({ type: "opened" });
    void this.#follow(agent);
  }

  async #follow(agent: Agent): Promise<void> {
    for await (const event of agent.events) {
      try {
        this.#duties.onEvent(event, agent);
      } catch (error) {
        // One event that cannot be shown must not leave the session deaf to the rest.
        console.error(error);
      }
      const input = this.#inputOf(event);
      if (input) this.dispatch(input);
    }
  }

  #inputOf(event: AgentEvent): Input | undefined {
    switch (event.type) {
      case "turn_started":
        return event;
      case "turn_ended": {
        const problem = this.#duties.whyLost();
        return problem ? { type: "turn_lost", problem } : { type: "turn_ended", end: event };
      }
      case "work":
        return { type: "work_changed", work: event.work };
      case "stale":
        return { type: "due", due: "restart" };
      case "closed":
        return { type: "gone", problem: event.problem };
    }
  }
}
