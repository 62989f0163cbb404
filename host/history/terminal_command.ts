import { quote } from "shell-quote";
import type { Harness } from "../harnesses/harness.ts";
import { findIn, pathFolders } from "../harnesses/process/search_path.ts";
import type { Environment } from "../store/place.ts";

export interface TerminalStart {
  folder: string;
  env: Environment;
  program: string;
  args: string[];
}

const forPowerShell = (text: string): string => `'${text.replace(/['‘’]/g, "$&$&")}'`;
const asArgument = (text: string): string => /^[\w-]+$/.test(text) ? text : forPowerShell(text);

/** The harness's usual command, unless a terminal would find another program by it than the one that runs here. */
export function programOf(harness: Harness, env: Environment): string {
  try {
    const { path } = harness.find(env);
    return path === findIn(harness.command, pathFolders(env)) ? harness.command : path;
  } catch {
    return harness.command;
  }
}

/** A line for PowerShell on Windows, and for a POSIX shell elsewhere. */
export function terminalCommand({ folder, env, program, args }: TerminalStart, os: string = Deno.build.os): string {
  const variables = Object.entries(env);
  if (os === "windows") {
    return [
      `Set-Location -LiteralPath ${forPowerShell(folder)}`,
      ...variables.map(([name, value]) => `$env:${name} = ${forPowerShell(value)}`),
      ["&", forPowerShell(program), ...args.map(asArgument)].join(" "),
    ].join("; ");
  }
  const assignments = variables.map(([name, value]) => `${name}=${quote([value])}`);
  return [quote(["cd", folder]), "&&", ...assignments, quote([program, ...args])].join(" ");
}
