import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { Harness } from "../harnesses/harness.ts";
import type { Host } from "../host.ts";
import { describeProblem, type Problem, problem, toProblem } from "../protocol/problem.ts";
import { FIRST_HARNESS } from "../rules/default_settings.ts";
import { headlessHost } from "./headless_host.ts";
import { type CliCommand, printJson, table } from "./invocation.ts";

const VERSION_TIMEOUT_MS = 20_000;
/** So many of the latest transcripts are tried for writing. */
const TRIED_TRANSCRIPTS = 100;

interface CliCheck {
  name: string;
  path?: string;
  version?: string;
  signedIn?: boolean;
  /** Why no session can start on it. */
  problem?: Problem;
}

async function printedVersion(harness: Harness, { env: hostEnv }: Host): Promise<string> {
  const { program, args, env } = harness.find(hostEnv);
  const running = promisify(execFile)(program, [...args, "--version"], { env, timeout: VERSION_TIMEOUT_MS });
  running.child.stdin?.end();
  const { stdout } = await running;
  return /\d+\.\d+\.\S+/.exec(stdout)?.[0] ?? stdout.trim();
}

async function checkCli(harness: Harness, host: Host): Promise<CliCheck> {
  const check: CliCheck = { name: harness.id };
  try {
    check.path = harness.find(host.env).path;
    const catalog = host.catalogs.of(harness.id);
    await catalog.refresh();
    const { problem, cliVersion, signedIn = true } = catalog.current;
    if (problem) return { ...check, problem, version: await printedVersion(harness, host).catch(() => undefined) };
    return { ...check, signedIn, version: cliVersion ?? await printedVersion(harness, host).catch(() => undefined) };
  } catch (error) {
    return { ...check, problem: toProblem(error) };
  }
}

/** Why a harness could not store a new conversation or, where it can, each of the latest ones. */
async function checkStore({ id }: Harness, { stored }: Host): Promise<Problem[]> {
  const store = await stored.loadStore(id);
  if (!store?.whyUnwritable) return [];
  const whole = store.whyUnwritable(stored.place);
  if (whole) return [whole];
  const latest = store.list(stored.place).sort((a, b) => b.modifiedAt - a.modifiedAt).slice(0, TRIED_TRANSCRIPTS);
  return latest.flatMap(({ nativeId }) => store.whyUnwritable!(stored.place, nativeId) ?? []);
}

export const command: CliCommand = {
  async run(invocation) {
    const host = headlessHost(invocation);
    const { settings, harnesses: { all: harnesses } } = host;

    const problems: Problem[] = settings.state.problem ? [settings.state.problem] : [];
    const clis = await Promise.all(harnesses.map((harness) => checkCli(harness, host)));
    const hasProbe = clis.some(({ name, problem }) => name === FIRST_HARNESS && !problem);
    const probe = hasProbe ? await host.catalogs.of(FIRST_HARNESS).withProbe((probe) => probe) : undefined;
    const usual = clis.find(({ name }) => name === settings.values.harness);
    // A harness that is not installed is trouble only where new sessions would run on it.
    problems.push(...clis.flatMap((cli) => (cli.path || cli === usual) && cli.problem || []));
    if (!usual) {
      problems.push(problem("harnessUnknown", settings.values.harness, clis.map(({ name }) => name).join(", ")));
    }
    const { signedIn = false } = probe?.catalog ?? {};
    if (probe && !signedIn) problems.push(problem("signedOut"));
    problems.push(...probe?.problems ?? []);
    for (const harness of harnesses) problems.push(...await checkStore(harness, host));

    const messages = await invocation.messages();
    const word = (each: Problem): string => describeProblem(messages, each);
    const overrides = probe?.overrides ?? [];
    const report = {
      clis: clis.map((cli) => ({ ...cli, problem: cli.problem && word(cli.problem) })),
      signedIn,
      settingsPath: settings.path,
      overrides,
      problems: [...new Set(problems.map(word))],
    };
    if (invocation.json) printJson(report);
    else {
      const { cli } = messages;
      console.log(
        table(report.clis.map(({ name, version, path, problem }) => [name, version ?? "-", path ?? problem!])),
      );
      // An ACP agent that starts may still lack a key, so of the others only a missing one is certain.
      if (signedIn) console.log(cli.signedIn(host.harnesses.nameOf(FIRST_HARNESS)));
      for (const { name } of clis.filter((each) => each.signedIn === false)) {
        console.log(cli.signedOut(host.harnesses.nameOf(name)));
      }
      console.log(cli.settingsFile(settings.path));
      console.log(overrides.length === 0 ? cli.noOverrides : cli.overrides);
      if (overrides.length > 0) {
        console.log(table(overrides.map(({ name, value, source }) => ["", `${name}=${value}`, source])));
      }
      for (const line of report.problems) console.error(line);
    }
    // Being signed out is a finding; without the default harness or readable settings no new session starts.
    return usual && !usual.problem && !settings.state.problem ? 0 : 1;
  },
};
