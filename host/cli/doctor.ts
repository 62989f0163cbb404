import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { modelSettingsOf } from "../harnesses/claude/model_settings.ts";
import type { Probe } from "../harnesses/claude/probe.ts";
import { canForce, FORCE_SINCE_VERSION } from "../harnesses/claude/subagent_env.ts";
import type { CliCommand as Program } from "../harnesses/process/find_cli.ts";
import { CLI_IDS, findHarness } from "../harnesses/task_registry.ts";
import { describeProblem, type Problem, problem, toProblem } from "../protocol/problem.ts";
import type { Environment } from "../store/place.ts";
import { headlessHost } from "./headless_host.ts";
import { type CliCommand, printJson, table } from "./invocation.ts";

const VERSION_TIMEOUT_MS = 20_000;

interface CliCheck {
  name: string;
  path?: string;
  version?: string;
  problem?: Problem;
}

interface Override {
  name: string;
  value: string;
  source: string;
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

function overridesOf(env: Environment, probe: Probe | undefined): Override[] {
  const layers = [{ source: "environment", settings: { env } }, ...probe?.sources ?? []];
  return layers.flatMap(({ source, settings }) => {
    const { env, ...keys } = modelSettingsOf(settings);
    return Object.entries({ ...env, ...keys }).map(([name, value]) => (
      { name, value: typeof value === "string" ? value : JSON.stringify(value), source }
    ));
  });
}

export const command: CliCommand = {
  async run(invocation) {
    const host = headlessHost(invocation);
    const { env, settings } = host;

    const problems: Problem[] = settings.state.problem ? [settings.state.problem] : [];
    const [probe, ...clis] = await Promise.all([
      host.catalog.withProbe((probe) => probe).catch((error) => void problems.push(toProblem(error))),
      ...CLI_IDS.map((id) =>
        checkCli(id, () => findHarness(id, { configuredPath: settings.values[`${id}Path`], env }))
      ),
    ]);
    const { signedIn = false, cliVersion } = probe?.report ?? {};
    if (probe && !signedIn) problems.push(problem("signedOut"));
    if (!canForce(cliVersion)) problems.push(problem("cliTooOldToForce", cliVersion!, FORCE_SINCE_VERSION));

    const messages = await invocation.messages();
    const word = (each: Problem): string => describeProblem(messages, each);
    const overrides = overridesOf(env, probe);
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
