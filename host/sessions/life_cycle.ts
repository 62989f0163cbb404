import type { Message, TurnEnd, Work } from "../harnesses/harness.ts";
import type { Problem } from "../protocol/problem.ts";

export type Turn =
  | { is: "none" }
  /** Trust, other writers and what happened elsewhere are being looked at. */
  | { is: "checking"; message: Message }
  /** For a process that is fit to take it. */
  | { is: "waiting"; message: Message }
  | { is: "sending"; message: Message }
  | { is: "running" }
  /** It was cut off, and what of it was stored is being found out. */
  | { is: "recovering"; end: TurnEnd };

/** What is to happen to a process as soon as nothing runs in it. After a restart there is a new one. */
export type Due = "restart" | "release";

export type Process =
  | { is: "none" }
  | { is: "opening"; due?: Due; isRestart?: true }
  | { is: "open"; due?: Due; work: Work }
  | { is: "closing"; due: Due };

/** All that a session is doing. It has at most one turn and one process. */
export interface LifeCycle {
  turn: Turn;
  process: Process;
  /** A command is using the process, or its absence: meanwhile none starts or ends, and nothing is sent. */
  isHeld: boolean;
  isClosed: boolean;
}

export type Input =
  | { type: "prompted"; message: Message }
  | { type: "checked" | "sent"; message: Message }
  /** The message will not go to the agent. */
  | { type: "given_up"; message: Message; end: TurnEnd }
  | { type: "stopped" }
  | { type: "turn_started" }
  | { type: "turn_ended"; end: TurnEnd }
  /** The turn has ended, but the harness could not store it. */
  | { type: "turn_lost"; problem: Problem }
  | { type: "recovered" }
  /** A process is wanted ahead of any message. */
  | { type: "wanted" }
  | { type: "opened" }
  | { type: "open_failed"; problem: Problem }
  | { type: "work_changed"; work: Work }
  | { type: "due"; due: Due }
  /** The process is to end now, whatever runs in it. */
  | { type: "evicted" }
  | { type: "gone"; problem?: Problem }
  | { type: "held"; isHeld: boolean }
  | { type: "closed" };

export type Effect =
  | { type: "begin_turn" }
  | { type: "check" | "send"; message: Message }
  | { type: "abandon"; message: Message; end: TurnEnd }
  | { type: "end_turn"; end: TurnEnd }
  | { type: "recover" | "interrupt" | "open" | "close" }
  | { type: "report"; problem: Problem };

export interface Step {
  state: LifeCycle;
  effects: Effect[];
}

const NONE = { is: "none" } as const;

export const ASLEEP: LifeCycle = { turn: NONE, process: NONE, isHeld: false, isClosed: false };

const to = (state: LifeCycle, patch: Partial<LifeCycle> = {}, ...effects: Effect[]): Step => (
  { state: { ...state, ...patch }, effects }
);

const failed = (problem: Problem): TurnEnd => ({ outcome: "failed", problem });

function abandon(state: LifeCycle, end: TurnEnd): Step {
  const { turn } = state;
  return "message" in turn ? to(state, { turn: NONE }, { type: "abandon", message: turn.message, end }) : to(state);
}

function withDue(process: Process, due: Due): Process {
  // A restart includes a release, and shows as pending.
  return process.is === "opening" || process.is === "open"
    ? { ...process, due: process.due === "restart" ? "restart" : due }
    : process;
}

function evict(state: LifeCycle): Step {
  const closing = { is: "closing", due: "release" } as const;
  switch (state.process.is) {
    case "open":
      return to(state, { process: closing }, { type: "close" });
    case "closing":
      return to(state, { process: closing });
    case "opening":
      return to(state, { process: { is: "opening", due: "release" } });
    case "none":
      return to(state);
  }
}

function afterProcess(before: LifeCycle, problem: Problem | undefined): Step {
  const state: LifeCycle = { ...before, process: NONE };
  const { turn, process } = before;
  if (state.isClosed) return to(state);
  if (turn.is === "running") {
    const end: TurnEnd = problem ? failed(problem) : { outcome: "stopped" };
    return to(state, { turn: { is: "recovering", end } }, { type: "recover" });
  }
  if (turn.is === "sending") return abandon(state, problem ? failed(problem) : { outcome: "stopped" });
  if (process.is === "closing" && process.due === "restart") {
    return to(state, { process: { is: "opening", isRestart: true } }, { type: "open" });
  }
  return problem && turn.is === "none" ? to(state, {}, { type: "report", problem }) : to(state);
}

function react(state: LifeCycle, input: Input): Step {
  const { turn, process } = state;
  // What was begun for a message that has been stopped since counts for nothing.
  const isCurrent = "message" in input && "message" in turn && turn.message === input.message;
  switch (input.type) {
    case "prompted": {
      const { message } = input;
      if (turn.is !== "none" || state.isClosed) return to(state);
      return to(state, { turn: { is: "checking", message } }, { type: "begin_turn" }, { type: "check", message });
    }
    case "checked":
      return to(state, isCurrent ? { turn: { is: "waiting", message: input.message } } : {});
    case "sent":
      return to(state, isCurrent ? { turn: { is: "running" } } : {});
    case "given_up":
      return isCurrent ? abandon(state, input.end) : to(state);
    case "stopped":
      if (turn.is !== "running") return abandon(state, { outcome: "stopped" });
      return process.is === "open" ? to(state, {}, { type: "interrupt" }) : to(state);
    case "turn_started":
      if (turn.is !== "none" || process.is !== "open") return to(state);
      return to(state, { turn: { is: "running" } }, { type: "begin_turn" });
    case "turn_ended": {
      // Otherwise it ends a turn that began by itself, while a message is still on its way.
      if (turn.is !== "running") return to(state);
      const { end } = input;
      // Only a new process sees a sign-in that is made in a terminal meanwhile.
      const next = end.refusal === "signIn" ? withDue(process, "release") : process;
      return to(state, { turn: NONE, process: next }, { type: "end_turn", end });
    }
    case "turn_lost":
      if (turn.is !== "running") return to(state);
      // Only what was stored counts, and the next process goes on from there.
      return to(
        state,
        { turn: { is: "recovering", end: failed(input.problem) }, process: withDue(process, "release") },
        {
          type: "recover",
        },
      );
    case "recovered":
      return turn.is === "recovering" ? to(state, { turn: NONE }, { type: "end_turn", end: turn.end }) : to(state);
    case "wanted":
      if (process.is !== "none" || state.isHeld || state.isClosed) return to(state);
      return to(state, { process: { is: "opening" } }, { type: "open" });
    case "opened":
      return to(state, {
        process: { is: "open", work: "none", due: process.is === "opening" ? process.due : undefined },
      });
    case "open_failed": {
      const next: LifeCycle = { ...state, process: NONE };
      if (turn.is === "waiting") return abandon(next, failed(input.problem));
      const isUnasked = process.is === "opening" && process.isRestart && !state.isClosed;
      return isUnasked ? to(next, {}, { type: "report", problem: input.problem }) : to(next);
    }
    case "work_changed":
      return to(state, process.is === "open" ? { process: { ...process, work: input.work } } : {});
    case "due":
      return to(state, { process: withDue(process, input.due) });
    case "evicted":
      return evict(state);
    case "gone":
      return afterProcess(state, input.problem);
    case "held":
      return to(state, { isHeld: input.isHeld });
    case "closed":
      // What was under way stays in the outbox, and is recovered when the session is next opened.
      return to(state, { turn: NONE, isClosed: true });
  }
}

/** What the state itself calls for, whichever input led to it. */
function advance(state: LifeCycle): Step {
  const { turn, process } = state;
  if (state.isClosed) return evict(state);
  if (state.isHeld) return to(state);
  if (process.is === "none" && turn.is === "waiting") {
    return to(state, { process: { is: "opening" } }, { type: "open" });
  }
  if (process.is !== "open" || turn.is === "sending" || turn.is === "running") return to(state);

  if (process.due && process.work === "none") {
    return to(state, { process: { is: "closing", due: process.due } }, { type: "close" });
  }
  // A process that is about to be free is worth the wait; one that holds other work takes the message as it is.
  if (turn.is !== "waiting" || (process.due && process.work === "finishing")) return to(state);
  return to(state, { turn: { is: "sending", message: turn.message } }, { type: "send", message: turn.message });
}

/** The one way in which a session's life cycle moves. */
export function step(state: LifeCycle, input: Input): Step {
  const reaction = react(state, input);
  const advanced = advance(reaction.state);
  return { state: advanced.state, effects: [...reaction.effects, ...advanced.effects] };
}

/** Whether a turn, a subagent or the start of a turn of the agent's own is under way. */
export function isWorking({ turn, process }: LifeCycle): boolean {
  return turn.is !== "none" || process.is === "open" && (process.work === "active" || process.work === "finishing");
}

/** Whether there is a process that could be ended without ending anything else. */
export function isIdle({ turn, process }: LifeCycle): boolean {
  return turn.is === "none" && process.is === "open" && process.work === "none";
}

/** Whether a command may take hold: nothing is starting, ending or being sent. */
export function isSteady({ turn, process, isHeld }: LifeCycle): boolean {
  return !isHeld && turn.is !== "sending" && turn.is !== "recovering" &&
    (process.is === "none" || process.is === "open");
}
