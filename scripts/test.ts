// The whole check: format, lint, types, then the tests. With paths as arguments, only those tests.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { installTestPrograms } from "./test_programs.ts";

function deno(args: string[], env: Record<string, string> = {}): boolean {
  return new Deno.Command(Deno.execPath(), { args, env, stdout: "inherit", stderr: "inherit" }).outputSync().success;
}

const whole = Deno.args.length === 0;
const checks = whole ? [["fmt", "--check"], ["lint"], ["task", "--quiet", "check"]].map((args) => deno(args)) : [];

const folder = mkdtempSync(join(tmpdir(), "agent-dock-report-"));
const reportPath = join(folder, "report.xml");
const selection = whole ? ["--parallel", "tests"] : Deno.args;
const testsPassed = deno(
  ["test", "-A", "--no-check", `--junit-path=${reportPath}`, ...selection],
  await installTestPrograms(),
);
const totals = /<testsuites[^>]* tests="(\d+)" failures="(\d+)" errors="(\d+)"/.exec(
  readFileSync(reportPath, { encoding: "utf8", flag: "a+" }),
);
rmSync(folder, { recursive: true });

const [tests = 0, failures = 0, errors = 0] = totals?.slice(1).map(Number) ?? [];
const failedTests = Math.max(failures + errors, testsPassed ? 0 : 1);
const failed = failedTests + checks.filter((passed) => !passed).length;
console.log(`${tests - failures - errors + checks.filter(Boolean).length} passed, ${failed} failed`);
Deno.exit(failed === 0 ? 0 : 1);
