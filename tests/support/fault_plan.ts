import fc from "fast-check";

export const FAULT_KINDS = [
  "host killed",
  "CLI killed",
  "socket dropped",
  "client stalled",
  "API fails",
  "API hangs",
  "API cuts a stream",
  "disk full",
  "SSH dropped",
  "SSH silent",
] as const;
export type FaultKind = (typeof FAULT_KINDS)[number];

const oneOf = <const T>(...values: T[]) => fc.constantFrom(...values);

/** Shares no factor with the number of kinds, so that each kind also meets a session's first turn. */
const ROUNDS_PER_SESSION = 7;
/** Where the sessions begin, in turn. `oc` is OpenCode. */
const SESSION_HARNESSES = ["claude", "codex", "gemini", "claude", "oc"];

const round = fc.record({
  work: oneOf(
    "reply",
    "command",
    "subagent",
    "background",
    "child",
    "child",
    "hand-over",
    "hand-over",
    "revert",
    "budget",
  ),
  /** For a hand-over. */
  movesTo: oneOf("claude", "claude", "codex", "codex", "gemini", "oc"),
  /** Gemini CLI is rarer, as it takes several times as long to start. */
  harness: oneOf("builtin", "builtin", "claude", "claude", "codex", "codex", "codex", "gemini"),
  isRemote: fc.boolean(),
  /** Whether the session's CLI has to start first. */
  isCold: fc.boolean(),
  /** For a round that begins a session: which of its harness's three models. */
  model: fc.nat(2),
  /** The strike comes after this many messages from the host, and then this many milliseconds. */
  afterMessages: fc.nat(60),
  thenMs: fc.nat(40),
  /** The pauses between the user's actions. */
  pausesMs: fc.array(fc.nat(120), { minLength: 4, maxLength: 4 }),
  /** Decides what else a kind leaves open, such as the victim or the HTTP status. */
  dice: fc.nat(5039),
});

export type Round = (typeof round extends fc.Arbitrary<infer Value> ? Value : never) & {
  number: number;
  kind: FaultKind;
  beginsSession: boolean;
  sessionHarness: string;
};

/** The same seed gives the same rounds. The kinds take turns. */
export function planRounds(count: number, seed: number, kinds: readonly FaultKind[]): Round[] {
  return fc.sample(fc.noBias(round), { seed, numRuns: count }).map((drawn, index) => {
    const kind = kinds[index % kinds.length]!;
    const number = index + 1;
    return {
      ...drawn,
      number,
      kind,
      beginsSession: number % ROUNDS_PER_SESSION === 0,
      sessionHarness: SESSION_HARNESSES[Math.floor(number / ROUNDS_PER_SESSION) % SESSION_HARNESSES.length]!,
      ...kind.startsWith("SSH") && { work: "child", isRemote: true },
      // Under a spent budget no request is made that could meet such a fault.
      ...kind.startsWith("API") && drawn.work === "budget" && { work: "hand-over" },
    };
  });
}
