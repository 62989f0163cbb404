// Packs the extension and runs `tests/vscode` on it, in a network of their own that has only loopback.
// With paths as arguments, only those suites.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import process from "node:process";
import { finish, runTests } from "./run_tests.ts";
import { aptInstall, browser, canUseApt, find } from "./test_programs.ts";
import { packExtension } from "./vsix.ts";

const CODE_SERVER = "code-server=4.114.0";
const SUITES = "tests/vscode";
const CACHE = resolve("node_modules/.cache/vscode");

function need(program: string, purpose: string, debianPackage?: string): string {
  const names = [program, `/usr/sbin/${program}`, `/sbin/${program}`];
  if (debianPackage && !find(names) && canUseApt()) aptInstall([debianPackage]);
  const found = find(names);
  if (found) return found;
  console.error(`Cannot run the VS Code tests: "${program}" is missing. Install it; they use it to ${purpose}.`);
  process.exit(1);
}

function installCodeServer(): string {
  const prefix = join(CACHE, CODE_SERVER.replace("=", "-"));
  const mark = join(prefix, "installed");
  if (existsSync(mark)) return prefix;
  const micromamba = need("micromamba", "install code-server from conda-forge");
  console.error("Installing code-server (430 MB).");
  rmSync(prefix, { recursive: true, force: true });
  const from = ["--override-channels", "--channel", "conda-forge"];
  execFileSync(micromamba, ["create", "--yes", "--quiet", "--prefix", prefix, ...from, CODE_SERVER], {
    stdio: "inherit",
  });
  writeFileSync(mark, "");
  return prefix;
}

/** The extension's Install runs the real npm, which has no network there. Gives the settings that let it do without. */
function fillNpmCache(): Record<string, string> {
  const [cache, prefix] = [join(CACHE, "npm"), join(CACHE, "trial")];
  const options = ["--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund", "--loglevel=error"];
  const { dependencies, optionalDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
  const wanted = JSON.stringify({ dependencies, optionalDependencies });
  const mark = join(cache, "filled-for.json");
  if (!existsSync(mark) || readFileSync(mark, "utf8") !== wanted) {
    rmSync(prefix, { recursive: true, force: true });
    mkdirSync(prefix, { recursive: true });
    writeFileSync(join(prefix, "package.json"), wanted);
    execFileSync("npm", ["install", "--prefix", prefix, "--cache", cache, ...options], { stdio: "inherit" });
    rmSync(prefix, { recursive: true });
    writeFileSync(mark, wanted);
  }
  const registry = execFileSync("npm", ["config", "get", "registry"], { encoding: "utf8" }).trim();
  return { npm_config_cache: cache, npm_config_registry: registry, npm_config_offline: "true" };
}

/** The command that runs another with loopback as its only network. */
function isolation(): string[] {
  const [unshare, ip] = [need("unshare", "cut off the network, on Linux"), need("ip", "bring loopback up", "iproute2")];
  const asRoot = process.getuid!() === 0 ? [] : ["--map-root-user"];
  const options = ["--net", ...asRoot, "sh", "-c", '"$0" link set lo up && exec "$@"', ip];
  const { status, stderr } = spawnSync(unshare, [...options, "true"], { encoding: "utf8" });
  if (status === 0) return [unshare, ...options];
  console.error(`Cannot run the VS Code tests: this system lets them make no network of their own. ${stderr}`);
  process.exit(1);
}

const within = isolation();
const env = {
  CODE_SERVER_PREFIX: installCodeServer(),
  CHROMIUM: process.env.CHROMIUM ?? await browser(),
  OFFLINE_NPM: JSON.stringify(fillNpmCache()),
  VSIX: join(CACHE, "agent-dock.vsix"),
};
await packExtension(env.VSIX);

// Their names do not end in `_test.ts`, so that `npm test` passes them by.
const suites = readdirSync(SUITES).filter((name) => name.endsWith("_suite.ts")).map((name) => join(SUITES, name));
finish(runTests(Deno.args.length > 0 ? Deno.args : suites, env, within));
