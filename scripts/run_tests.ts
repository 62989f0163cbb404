import { spawnSync } from "node:child_process";
import { appendFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";

export interface Tally {
  passed: number;
  failed: number;
  skipped?: number;
}

/**
 * Runs `deno test` with these arguments, and counts the tests and their steps.
 * @param within A command that runs the one after it, such as `unshare`.
 */
export function runTests(args: string[], env: Record<string, string>, within: string[] = []): Tally {
  const folder = mkdtempSync(join(tmpdir(), "agent-dock-report-"));
  const reportPath = join(folder, "report.xml");
  const [program, ...rest] = [...within, Deno.execPath(), "test", "-A", "--no-check", `--junit-path=${reportPath}`];
  const { status } = spawnSync(program!, [...rest, ...args], { env: { ...process.env, ...env }, stdio: "inherit" });
  const report = readFileSync(reportPath, { encoding: "utf8", flag: "a+" });
  const totals = /<testsuites[^>]* tests="(\d+)" failures="(\d+)" errors="(\d+)"/.exec(report);
  const skipped = report.match(/<skipped\b/g)?.length ?? 0;
  rmSync(folder, { recursive: true });
  const [tests = 0, failures = 0, errors = 0] = totals?.slice(1).map(Number) ?? [];
  const failed = Math.max(failures + errors, status === 0 ? 0 : 1);
  return { passed: tests - failures - errors - skipped, failed, skipped };
}

/** Prints the closing line, or adds it to TALLY_FILE for `.ci/run` to sum, and ends with a status to match. */
export function finish(...tallies: Tally[]): never {
  const sum = (key: keyof Tally): number => tallies.reduce((total, tally) => total + (tally[key] ?? 0), 0);
  const skipped = sum("skipped") > 0 ? `, ${sum("skipped")} skipped` : "";
  const line = `${sum("passed")} passed, ${sum("failed")} failed${skipped}`;
  if (process.env.TALLY_FILE) appendFileSync(process.env.TALLY_FILE, `${line}\n`);
  else console.log(line);
  Deno.exit(sum("failed") === 0 ? 0 : 1);
}
