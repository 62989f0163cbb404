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

const round = fc.record({
  work: oneOf("reply", "command", "subagent", "background", "child", "child"),
  /** Gemini CLI is rarer, as it takes several times as long to start. */
  harness: oneOf("builtin", "builtin", "claude", "claude", "codex", "codex", "codex", "gemini"),
  isRemote: fc.boolean(),
  /** Whether the session's CLI has to start first. */
  isCold: fc.boolean(),
  /** For a round that begins a session. */
  model: oneOf("sonnet", "haiku", "fable"),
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
};

/** The same seed gives the same rounds. The kinds take turns. */
export function planRounds(count: number, seed: number, kinds: readonly FaultKind[]): Round[] {
  return fc.sample(fc.noBias(round), { seed, numRuns: count }).map((drawn, index) => {
    const kind = kinds[index % kinds.length]!;
    return { ...drawn, number: index + 1, kind, ...kind.startsWith("SSH") && { work: "child", isRemote: true } };
  });
}
