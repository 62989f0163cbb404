import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { CliCommand as Program } from "../harnesses/process/find_cli.ts";
import { describeProblem, type Problem, problem, toProblem } from "../protocol/problem.ts";
import { FIRST_HARNESS } from "../rules/default_settings.ts";
import { headlessHost } from "./headless_host.ts";
import { type CliCommand, printJson, table } from "./invocation.ts";

const VERSION_TIMEOUT_MS = 20_000;

interface CliCheck {
  name: string;
  path?: string;
  version?: string;
  problem?: Problem;
}

async function checkCli(name: string, find: () => Program): Promise<CliCheck> {
  try {
    const { path, program, args, env } = find();
    const { stdout } = await promisify(execFile)(program, [...args, "--version"], { env, timeout: VERSION_TIMEOUT_MS });
    return { name, path, version: /\d+\.\d+\.\S+/.exec(stdout)?.[0] ?? stdout.trim() };
  } catch (error) {
    return { name, problem: toProblem(error) };
  }
}

export const command: CliCommand = {
  async run(invocation) {
    const host = headlessHost(invocation);
    const { env, settings } = host;

    const problems: Problem[] = settings.state.problem ? [settings.state.problem] : [];
    const [probe, ...clis] = await Promise.all([
      host.catalogs.of(FIRST_HARNESS).withProbe((probe) => probe).catch((error) =>
        void problems.push(toProblem(error))
      ),
      ...host.harnesses.all.map((harness) => checkCli(harness.id, () => harness.find(env))),
    ]);
    const { signedIn = false } = probe?.catalog ?? {};
    if (probe && !signedIn) problems.push(problem("signedOut"));
    problems.push(...probe?.problems ?? []);

    const messages = await invocation.messages();
    const word = (each: Problem): string => describeProblem(messages, each);
    const overrides = probe?.overrides ?? [];
    const report = {
      clis: clis.map((cli) => ({ ...cli, problem: cli.problem && word(cli.problem) })),
      signedIn,
      settingsPath: settings.path,
      overrides,
      problems: problems.map(word),
    };
    if (invocation.json) printJson(report);
    else {
      const { cli } = messages;
      console.log(
        table(report.clis.map(({ name, version, path, problem }) => [name, version ?? "-", path ?? problem!])),
      );
      console.log([signedIn ? cli.signedIn : cli.signedOut, cli.settingsFile(settings.path)].join("\n"));
      console.log(overrides.length === 0 ? cli.noOverrides : cli.overrides);
      if (overrides.length > 0) {
        console.log(table(overrides.map(({ name, value, source }) => ["", `${name}=${value}`, source])));
      }
      for (const line of report.problems) console.error(line);
    }
    // Being signed out is a finding; without Claude Code or readable settings nothing works at all.
    return probe && !settings.state.problem ? 0 : 1;
  },
};
