// The whole check: format, lint, types, then the tests. With paths as arguments, only those tests.
import { finish, runTests, type Tally } from "./run_tests.ts";
import { installTestPrograms } from "./test_programs.ts";

function check(args: string[]): Tally {
  const { success } = new Deno.Command(Deno.execPath(), { args, stdout: "inherit", stderr: "inherit" }).outputSync();
  return { passed: Number(success), failed: Number(!success) };
}

const whole = Deno.args.length === 0;
const checks = whole ? [["fmt", "--check"], ["lint"], ["task", "--quiet", "check"]].map(check) : [];
finish(...checks, runTests(whole ? ["--parallel", "tests"] : Deno.args, await installTestPrograms()));
