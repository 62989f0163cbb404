import assert from "node:assert/strict";
import fc from "fast-check";
import { LogParser } from "../../host/editor/unity/log_parser.ts";
import { consoleLine, isCompileError } from "../../host/rules/console_text.ts";
import { FAILED, failedCompile, lines, REQUESTED, SUCCEEDED } from "../support/unity.ts";

const SEEDED = { seed: 6, numRuns: 150 };
const DOOR = "Assets/Door.cs(14,9): error CS0103: The name 'hinge' does not exist in the current context";
const SLIME = "Assets/敵/Slime.cs(22,13): error CS0103: 現在のコンテキストに 'hp' という名前は存在しません";
const FOG = "Assets/Fog.cs(5,18): warning CS0618: 'Fog.Set(int)' is obsolete";

function parse(log: string | Uint8Array[], project = "/game") {
  const parser = new LogParser({ root: "/game", project });
  for (const chunk of typeof log === "string" ? [new TextEncoder().encode(log)] : log) parser.write(chunk);
  return parser.entries;
}
const errorsOf = (log: string) => parse(log).filter(isCompileError).map(consoleLine);

Deno.test("a diagnostic is split at its first place and code, whatever parentheses surround them", () => {
  const entries = parse(lines(
    "Assets\\Boss Fight (old)\\Wave (2).cs(7,31): error CS1002: ; expected in B.cs(1,2): error CS1: x",
    "error CS2001: Source file 'Assets/Gone.cs(1,1): error CS1: x' could not be found.",
    "/game/Assets/Burst.cs(1,2): error BC1016: Managed call",
  ));
  assert.deepEqual(entries.map(({ path, line, column, code }) => [path, line, column, code]), [
    ["Assets/Boss Fight (old)/Wave (2).cs", 7, 31, "CS1002"],
    [undefined, undefined, undefined, "CS2001"],
    ["Assets/Burst.cs", 1, 2, "BC1016"],
  ]);
});

Deno.test("paths start from the host's folder where that is a subfolder of the Unity project", () => {
  assert.equal(parse(lines(SLIME), "/game/Assets")[0]!.path, "敵/Slime.cs");
});

Deno.test("a clean compile clears the errors and keeps its own warnings", () => {
  const entries = parse(failedCompile([DOOR]) + lines(FOG, SUCCEEDED));
  assert.deepEqual(entries.map(consoleLine), [FOG]);
});

Deno.test("a last line counts without its line end, and a half-written repeat adds nothing", () => {
  assert.deepEqual(errorsOf(lines(REQUESTED) + DOOR), [DOOR]);
  assert.deepEqual(errorsOf(lines(REQUESTED, DOOR, FAILED) + DOOR.slice(0, -9)), [DOOR]);
  assert.deepEqual(errorsOf(failedCompile([DOOR]) + SUCCEEDED), []);
  assert.equal(parse("IOException: gone\nDoor.Open () (at Assets/Door.cs:41)")[0]!.line, 41);
});

Deno.test("an additional run does not end a compile", () => {
  assert.deepEqual(errorsOf(lines(REQUESTED, DOOR, "*** Tundra build requires additional run", SLIME, FAILED)), [
    DOOR,
    SLIME,
  ]);
});

Deno.test("an older editor's output replaces that of the same assembly only", () => {
  const output = (assembly: string, ...errors: string[]) =>
    lines(
      `-----CompilerOutput:-stdout--exitcode: 1--outfile: Temp/${assembly}.dll`,
      ...errors,
      "-----CompilerOutput:-stderr----------",
      "-----EndCompilerOutput---------------",
      ...errors,
    );
  assert.deepEqual(errorsOf(output("Game", DOOR) + output("Enemies", SLIME)), [DOOR, SLIME]);
  assert.deepEqual(errorsOf(output("Game", DOOR) + output("Enemies", SLIME) + output("Game")), [SLIME]);
});

Deno.test("an exception is counted, and placed at its first frame in the project", () => {
  const thrown = lines(
    "NullReferenceException: Object reference not set to an instance of an object",
    "  at UnityEngine.Object.Get () [0x00000] in <8f2c>:0",
    "Door.Open (System.Single speed) (at Assets/Boss Fight (old)/Door.cs:41)",
    "  at Door.Update () [0x0000c] in /game/Assets/Door.cs:19",
    "",
  );
  const [entry, ...others] = parse(thrown.repeat(3));
  assert.deepEqual([entry!.count, entry!.path, entry!.line, others], [3, "Assets/Boss Fight (old)/Door.cs", 41, []]);
  assert.equal(isCompileError(entry!), false);
});

Deno.test("a CRLF that is cut in two is one line end, and parts no exception from its stack", () => {
  const chunks = ["IOException: gone\r", "\nDoor.Open () (at Assets/Door.cs:41)\r\n"];
  assert.equal(parse(chunks.map((chunk) => new TextEncoder().encode(chunk)))[0]!.line, 41);
});

Deno.test("a Debug.Log message has the severity of its call", () => {
  const logged = (call: string) =>
    lines("燃料が少ない", `UnityEngine.Debug:${call} (object)`, "Lantern:Update () (at Assets/Lantern.cs:9)", "");
  const entries = parse(logged("Log") + logged("LogWarning") + logged("LogErrorFormat") + lines("Refreshing assets"));
  assert.deepEqual(entries.map(({ severity, message, line }) => [severity, message, line]), [
    ["info", "燃料が少ない", 9],
    ["warning", "燃料が少ない", 9],
    ["error", "燃料が少ない", 9],
  ]);
});

Deno.test("a message of several lines keeps them, and its place in the code", () => {
  const frame = "Door.Update () (at Assets/Door.cs:2)";
  const logged = ["UnityEngine.Debug:Log (object)", frame];
  const cases = [
    [["ArgumentOutOfRangeException: Index was out of range.", "Parameter name: index"], [frame]],
    [["NullReferenceException"], [frame]],
    [["Saved {", '  "hp": 3', "}"], logged],
    [["Ends in a line break"], ["", ...logged]],
  ];
  const log = cases.map((entry) => lines("Refreshing assets", ...entry.flat(), "", "(Filename: Door.cs Line: 2)", ""));
  assert.deepEqual(
    parse(log.join("").repeat(2)).map(({ message, line, count }) => [message, line, count]),
    cases.map(([message]) => [message!.join("\n"), 2, 2]),
  );
  assert.equal(parse(lines("IOException: no stack", "Refreshing assets"))[0]!.message, "IOException: no stack");
});

const errorLine = fc.record({
  folder: fc.constantFrom("Scripts", "敵", "Boss (old)"),
  line: fc.integer({ min: 1, max: 3 }),
  message: fc.constantFrom("; expected", "名前 'hp' がありません🙂", "'Set(1,2)' is <b>gone</b>"),
}).map(({ folder, line, message }) => `Assets/${folder}/A.cs(${line},1): error CS1002: ${message}`);
const compiles = fc.array(fc.record({ errors: fc.uniqueArray(errorLine, { maxLength: 4 }), announced: fc.boolean() }), {
  minLength: 1,
  maxLength: 5,
});
const logOf = (all: { errors: string[]; announced: boolean }[]) =>
  all.map(({ errors, announced }) =>
    errors.length ? failedCompile(errors, { announced }) : lines(...announced ? [REQUESTED] : [], SUCCEEDED)
  ).join("Refreshing native plugins\n");

Deno.test("after any run of compiles, announced or not, the errors are the last one's, each once", () => {
  fc.assert(fc.property(compiles, (all) => assert.deepEqual(errorsOf(logOf(all)), all.at(-1)!.errors)), SEEDED);
});

Deno.test("a log reads the same with a BOM and any line ends, and cut at any bytes", () => {
  fc.assert(
    fc.property(compiles, fc.constantFrom("\r\n", "\r"), fc.array(fc.nat(), { maxLength: 30 }), (all, end, cuts) => {
      const bytes = new TextEncoder().encode(`\uFEFF${logOf(all).replaceAll("\n", end)}`);
      const edges = [0, ...cuts.map((cut) => cut % bytes.length).sort((a, b) => a - b)];
      assert.deepEqual(parse(edges.map((edge, index) => bytes.subarray(edge, edges[index + 1]))), parse(logOf(all)));
    }),
    SEEDED,
  );
});

Deno.test("any bytes, or a line of megabytes, cost at most their own line", () => {
  const after = new TextEncoder().encode(`\n${failedCompile([SLIME])}`);
  const survives = (noise: Uint8Array) =>
    assert.deepEqual(parse([noise, after]).filter(isCompileError).map(consoleLine), [SLIME]);
  fc.assert(fc.property(fc.uint8Array({ maxLength: 400 }), survives), SEEDED);
  survives(new TextEncoder().encode("(1,1".repeat(1_000_000)));
});
