// Runs the packed product's Windows builds under Wine. Arguments go to `deno test`, in place of the list of files.
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import manifest from "../package.json" with { type: "json" };
import {
  CACHE,
  CONDA_PACKAGES,
  DRIVE_C,
  IN_NAMESPACE,
  inWineRoot,
  NODE_FOLDER,
  onWindows,
  PACKAGES_FOLDER,
  WINE_ROOT,
} from "../tests/windows/layout.ts";
import { finish, runTests } from "./run_tests.ts";
import { aptInstall, browser, canUseApt, find, run } from "./test_programs.ts";

function refuse(why: string): never {
  console.error(`Cannot run the Windows tests: ${why}`);
  Deno.exit(1);
}

/** Makes a folder under another name first, so that an install that was cut short is not taken for a whole one. */
function installOnce(folder: string, what: string, install: (draft: string) => void): void {
  if (existsSync(folder)) return;
  console.error(`Installing ${what} in ${folder}`);
  const draft = `${folder}.partial`;
  // Mounts are made only in namespaces of their own, so none shows here. The option is a second guard.
  run("rm", ["-rf", "--one-file-system", draft]);
  install(draft);
  renameSync(draft, folder);
}

function runInWineRoot(script: string, env?: Record<string, string>, cwd?: string): void {
  const [program, ...args] = [...IN_NAMESPACE, ...inWineRoot(env, cwd), "sh", "-ec", script];
  run(program!, args);
}

function installWine(): void {
  installOnce(WINE_ROOT, "Wine (1.9 GB)", (draft) => {
    if (!find(["mmdebstrap"])) aptInstall(["mmdebstrap", "debian-archive-keyring"]);
    run("unshare", ["--mount", "mmdebstrap", "--variant=apt", "--include=wine,wine64", "trixie", draft]);
  });
  // Written when the server ends. Without that wait, Node aborts for want of random numbers.
  if (!existsSync(join(WINE_ROOT, "wine/system.reg"))) runInWineRoot("wineboot --init; wineserver --wait");
}

function installProduct(): void {
  mkdirSync(PACKAGES_FOLDER, { recursive: true });
  rmSync(join(PACKAGES_FOLDER, "node_modules/agent-dock"), { recursive: true, force: true });
  rmSync(join(PACKAGES_FOLDER, "package-lock.json"), { force: true });
  run("npm", ["pack", "--silent", "--ignore-scripts", "--pack-destination", PACKAGES_FOLDER]);
  const dependencies = {
    "agent-dock": `file:agent-dock-${manifest.version}.tgz`,
    "@openai/codex": manifest.devDependencies["@openai/codex"],
    "@google/gemini-cli": manifest.devDependencies["@google/gemini-cli"],
  };
  writeFileSync(join(PACKAGES_FOLDER, "package.json"), JSON.stringify({ dependencies }));
  const options = ["--ignore-scripts", "--no-bin-links", "--no-audit", "--no-fund", "--loglevel=error"];
  run("npm", ["install", "--prefix", PACKAGES_FOLDER, "--os=win32", "--cpu=x64", "--prefer-offline", ...options]);
  // Only npm on Windows writes the .cmd launchers. Node under Wine cannot write to a pipe of Linux's.
  runInWineRoot(
    `wine cmd /c npm rebuild --ignore-scripts ${Object.keys(dependencies).join(" ")} </dev/null >/tmp/log 2>&1 ||
      { cat /tmp/log; exit 1; }; wineserver --kill`,
    { WINEPATH: onWindows(NODE_FOLDER) },
    PACKAGES_FOLDER,
  );
}

if (process.platform !== "linux" || process.arch !== "x64" || !canUseApt()) {
  refuse("they need root on Debian for x64, such as in a virtual machine, since Wine runs in a chroot.");
}
if (!existsSync(NODE_FOLDER) && !find(["micromamba"])) {
  refuse('"micromamba" is missing, which fetches Node and PowerShell for Windows. Install it, and put it on the PATH.');
}
if (!find(["ip"])) aptInstall(["iproute2"]);
mkdirSync(CACHE, { recursive: true });
// Two runs would replace each other's product.
const lock = Deno.openSync(join(CACHE, "lock"), { create: true, write: true });
lock.lockSync(true);
installWine();
installOnce(NODE_FOLDER, "Node and PowerShell", (draft) => {
  mkdirSync(join(DRIVE_C, "programs"), { recursive: true });
  const options = ["--yes", "--quiet", "--platform=win-64", "--channel=conda-forge", "--no-deps"];
  run("micromamba", ["create", "--prefix", draft, ...options, ...CONDA_PACKAGES]);
});
installProduct();

const files = readdirSync("tests/windows").filter((name) => name.endsWith("_wine.ts"));
const args = Deno.args.length > 0 ? Deno.args : files.map((name) => `tests/windows/${name}`);
finish(runTests(args, { CHROMIUM: process.env.CHROMIUM ?? await browser() }, IN_NAMESPACE));
