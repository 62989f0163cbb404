import { realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import type { AllMessages } from "../l10n/en.ts";
import { defaultDataFolder, prepareDataFolder } from "./cli/data_folder.ts";
import { exit, exitWithParent, onExit } from "./cli/exit.ts";
import type { CliCommand, Invocation } from "./cli/invocation.ts";
import { loadMessages } from "./cli/language.ts";
import { describeProblem, dockError, toProblem } from "./protocol/problem.ts";

const COMMANDS: Record<string, () => Promise<{ command: CliCommand }>> = {
  run: () => import("./cli/run.ts"),
  show: () => import("./cli/show.ts"),
  changes: () => import("./cli/changes.ts"),
  usage: () => import("./cli/usage.ts"),
  models: () => import("./cli/models.ts"),
  explain: () => import("./cli/explain.ts"),
  send: () => import("./cli/send.ts"),
  doctor: () => import("./cli/doctor.ts"),
};

const COMMON_OPTIONS = {
  "project": { type: "string" },
  "data-dir": { type: "string" },
  "json": { type: "boolean" },
  "help": { type: "boolean", short: "h" },
} as const;

const { AGENT_DOCK_LIFELINE: lifeline, ...env } = Deno.env.toObject();
// Read leniently and first, since its settings name the language of the help and of a mistake in the arguments.
const givenDataDir = parseArgs({ args: Deno.args, options: COMMON_OPTIONS, strict: false }).values["data-dir"];
const dataDir = resolve(typeof givenDataDir === "string" ? givenDataDir : defaultDataFolder(env, Deno.build.os));
const messages = (): Promise<AllMessages> => loadMessages(env, dataDir);

/** The command's name is the first word that is neither an option nor an option's value. */
async function splitCommand(args: string[]): Promise<{ name?: string; rest: string[] }> {
  const firstWord = (own?: CliCommand["options"]) => {
    const options = { ...COMMON_OPTIONS, ...own };
    const { tokens } = parseArgs({ args, options, strict: false, tokens: true });
    return tokens.find((token) => token.kind !== "option" || !(token.name in options));
  };
  // A command's own options may come before its name.
  const named = args.find((word) => Object.hasOwn(COMMANDS, word));
  const first = firstWord(named ? (await COMMANDS[named]!()).command.options : undefined);
  return first?.kind === "positional" ? { name: first.value, rest: args.toSpliced(first.index, 1) } : { rest: args };
}

function parseOptions(args: string[], command: CliCommand): { values: Invocation["values"]; positionals: string[] } {
  try {
    return parseArgs({
      args,
      options: { ...COMMON_OPTIONS, ...command.options },
      allowPositionals: !!command.argument,
    });
  } catch (error) {
    throw dockError("badArguments", (error as Error).message);
  }
}

function prepareFolders(values: Invocation["values"]): { project: string; dataDir: string } {
  const project = resolve(values.project as string ?? ".");
  if (!statSync(project, { throwIfNoEntry: false })?.isDirectory()) throw dockError("projectMissing", project);
  if (!values.demo) prepareDataFolder(dataDir);
  return { project: realpathSync(project), dataDir };
}

async function main(): Promise<number | void> {
  const { name, rest } = await splitCommand(Deno.args);
  if (name !== undefined && !Object.hasOwn(COMMANDS, name)) throw dockError("unknownCommand", name);
  const { command } = name ? await COMMANDS[name]!() : await import("./cli/serve.ts");
  const { values, positionals } = parseOptions(rest, command);
  if (values.help) return console.log((await messages()).cli.help);
  const fits = positionals.length === 1 || (positionals.length === 0 && command.isArgumentOptional);
  if (command.argument && !fits) throw dockError("missingArgument", command.argument);
  const place = { ...prepareFolders(values), env };
  return await command.run({
    place,
    json: values.json === true,
    values,
    argument: positionals[0] ?? "",
    messages,
    onExit,
  });
}

exitWithParent(lifeline);
// One session's stray failure must not take the others down.
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  console.error(event.reason);
});
main().then((status) => exit(status ?? 0), async (error) => {
  console.error(describeProblem(await messages(), toProblem(error)));
  await exit(1);
});
