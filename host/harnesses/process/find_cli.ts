import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import process from "node:process";
import { dockError } from "../../protocol/problem.ts";
import { homeFolder } from "../../store/home_folder.ts";
import type { Environment } from "../../store/place.ts";
import { findIn, pathFolders, pathKeyOf } from "./search_path.ts";

/** How to start a CLI without a shell: `program`, then `args`, then the caller's own arguments. */
export interface CliCommand {
  /** The file that was found. */
  path: string;
  program: string;
  args: string[];
  /** The caller's environment, with a PATH on which the CLI also finds its `node`. */
  env: Environment;
}

/** Folders where installers put CLIs and Node, which a program started from the desktop often lacks on its PATH. */
export function userBinFolders(env: Environment, platform: string): string[] {
  if (platform === "win32") {
    const under = (base: string | undefined, folder: string): string[] => base ? [path.win32.join(base, folder)] : [];
    return [
      ...under(env.USERPROFILE, ".local\\bin"),
      ...under(env.APPDATA, "npm"),
      ...under(env.ProgramFiles, "nodejs"),
    ];
  }
  const home = env.HOME ?? "/";
  const nvm = path.join(home, ".nvm/versions/node");
  const nvmVersions = existsSync(nvm) ? readdirSync(nvm).sort(new Intl.Collator("en", { numeric: true }).compare) : [];
  return [
    ...[".local/bin", ".claude/local", ".npm-global/bin", ".volta/bin", ".bun/bin"].map((folder) =>
      path.join(home, folder)
    ),
    ...nvmVersions.reverse().map((version) => path.join(nvm, version, "bin")),
    ...platform === "darwin" ? ["/opt/homebrew/bin", "/usr/local/bin"] : [],
  ];
}

/** What an npm `.cmd` shim starts. Running that directly keeps arguments away from cmd.exe's quoting. */
export function shimTarget(shimPath: string, shimText: string): string | undefined {
  const targets = [...shimText.matchAll(/"%(?:dp0%|~dp0)\\?([^"]+)"/g)].map((match) => match[1]!);
  const target = targets.findLast((each) => each.toLowerCase() !== "node.exe");
  return target && path.win32.join(path.win32.dirname(shimPath), target);
}

function launchOf({ path: found, env }: Pick<CliCommand, "path" | "env">): Pick<CliCommand, "program" | "args"> {
  if (!/\.(cmd|bat)$/i.test(found)) return { program: found, args: [] };
  const target = shimTarget(found, readFileSync(found, "utf8"));
  if (!target) throw dockError("cliShimUnknown", found);
  if (/\.exe$/i.test(target)) return { program: target, args: [] };
  // As the shim does, this prefers a Node that lies beside it.
  return { program: findIn("node.exe", [path.dirname(found), ...pathFolders(env)]) ?? "node", args: [target] };
}

interface Search {
  configuredPath: string;
  env: Environment;
  fallback?: () => string | undefined;
}

/**
 * Finds a program: the configured one, else on PATH or in the usual user folders, else `fallback`.
 * @throws {DockError} `cliNotFound`, with the places tried.
 */
export function findProgram(name: string, { configuredPath, env, fallback }: Search): Pick<CliCommand, "path" | "env"> {
  const folders = [...new Set([...pathFolders(env), ...userBinFolders(env, process.platform)])];
  const searchPath = folders.join(path.delimiter);
  const configured = configuredPath.trim().replace(/^~(?=[\\/])/, () => homeFolder(env));

  const found = findIn(configured || name, folders) ??
    (configured ? undefined : fallback?.());
  if (!found) throw dockError("cliNotFound", name, configured || folders.join(", "));
  return { path: found, env: { ...env, [pathKeyOf(env)]: searchPath } };
}

/** Finds a CLI as `findProgram` does, and how to start it. */
export function findCli(name: string, search: Search): CliCommand {
  const found = findProgram(name, search);
  return { ...found, ...launchOf(found) };
}
