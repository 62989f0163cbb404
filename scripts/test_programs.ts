import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import which from "which";

const BROWSERS = [
  "chromium",
  "chromium-browser",
  "google-chrome",
  "google-chrome-stable",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
];

export const find = (names: string[]): string | undefined =>
  names.map((name) => which.sync(name, { nothrow: true })).find(Boolean) ?? undefined;
export const canUseApt = (): boolean => process.getuid?.() === 0 && find(["apt-get"]) !== undefined;

export function run(program: string, args: string[]): void {
  const { status } = spawnSync(program, args, {
    stdio: "inherit",
    env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" },
  });
  if (status !== 0) throw new Error(`Cannot install what the tests need: "${program} ${args.join(" ")}" failed`);
}

export function aptInstall(packages: string[]): void {
  run("apt-get", ["update", "-qq"]);
  run("apt-get", ["install", "-y", "-qq", "--no-install-recommends", ...packages]);
}

export async function browser(): Promise<string> {
  if (!find(BROWSERS) && canUseApt()) aptInstall(["chromium"]);
  const found = find(BROWSERS);
  if (found) return found;
  const { chromium } = await import("playwright-core");
  if (!existsSync(chromium.executablePath())) {
    run("node", ["node_modules/playwright-core/cli.js", "install", "chromium"]);
  }
  return chromium.executablePath();
}

function sshd(): string {
  const names = ["sshd", "/usr/sbin/sshd"];
  if (!(find(names) && find(["ssh"])) && canUseApt()) aptInstall(["openssh-server", "openssh-client"]);
  const found = find(names);
  if (!found) throw new Error('Cannot run the SSH tests: "sshd" is missing. Install the OpenSSH server, or set SSHD.');
  return found;
}

/** The path of a file in a package that is installed on first use, so that `npm start` does not download it. */
export function packagedProgram(name: string, version: string, file: string): string {
  const prefix = fileURLToPath(new URL(`../node_modules/.cache/${name}-${version}`, import.meta.url));
  const path = join(prefix, "node_modules", name, file);
  const options = ["--no-save", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
  if (!existsSync(path)) run("npm", ["install", "--prefix", prefix, ...options, `${name}@${version}`]);
  return path;
}

export const openCodeProgram = (): string =>
  packagedProgram(`opencode-${process.platform}-${process.arch}`, "1.19.5", "bin/opencode");

/** Finds or installs a browser, an SSH server and OpenCode, and returns the variables that the tests need. */
export async function installTestPrograms(): Promise<Record<string, string>> {
  openCodeProgram();
  return { CHROMIUM: process.env.CHROMIUM ?? await browser(), SSHD: process.env.SSHD ?? sshd() };
}
