// The whole check: format, lint, types, then the tests. With paths as arguments, only those tests.
import { finish, runTests, type Tally } from "./run_tests.ts";
import { installTestPrograms } from "./test_programs.ts";
import { skippedOn } from "./test_scope.ts";

function check(args: string[]): Tally {
  const { success } = new Deno.Command(Deno.execPath(), { args, stdout: "inherit", stderr: "inherit" }).outputSync();
  return { passed: Number(success), failed: Number(!success) };
}

const whole = Deno.args.length === 0;
const checks = whole ? [["fmt", "--check"], ["lint"], ["task", "--quiet", "check"]].map(check) : [];
const { files, reasons } = skippedOn(Deno.build.os);
const all = ["--parallel", ...files.length > 0 ? [`--ignore=${files.join(",")}`] : [], "tests"];
// Only the tests that other systems skip need these programs.
const tests = runTests(whole ? all : Deno.args, Deno.build.os === "linux" ? await installTestPrograms() : {});
if (whole) { for (const reason of reasons) console.log(reason); }
finish(...checks, tests);
