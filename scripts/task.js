// What npm's scripts call: installs and builds what is missing, then runs a Deno task or the product.
// Plain JavaScript, since in a fresh clone there is no Deno yet.
import { spawnSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { denoBinary } from "../bin/deno_binary.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const [task, ...args] = process.argv.slice(2);

const modified = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
const filesIn = (folder) => readdirSync(join(root, folder), { recursive: true }).map((name) => join(folder, name));

function run(program, programArgs, options) {
  const { status } = spawnSync(program, programArgs, { cwd: root, stdio: "inherit", ...options });
  if (status !== 0) process.exit(status ?? 1);
}

function denoTask(taskArgs, options) {
  const deno = denoBinary();
  const env = { ...process.env, PATH: dirname(deno) + delimiter + process.env.PATH, DENO_NO_UPDATE_CHECK: "1" };
  run(deno, ["task", "--quiet", ...taskArgs], { env, ...options });
}

// Before the slow steps, so that an npm that was ended during them is noticed too.
if (task === "start" && process.env.npm_lifecycle_event) await import("../bin/end_with_npm.js");

// Set-up talks on stderr, so that `--json` output stays clean.
const quietly = { stdio: ["ignore", 2, 2] };
if (task !== "build" && modified("node_modules/.package-lock.json") < modified("package-lock.json")) {
  console.error("Installing the dependencies. The first time, this can take a few minutes.");
  // `npm start --silent` would otherwise hide why an install failed.
  const options = ["--include=dev", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
  run(process.execPath, [process.env.npm_execpath, "ci", ...options], quietly);
}
const builtAt = modified("dist/host/main.js");
const sources = ["package-lock.json", ...["host", "panel", "styles", "l10n", "scripts"].flatMap(filesIn)];
// The quick tests read the sources.
if (task === "build" || task !== "test:quick" && sources.some((path) => modified(path) > builtAt)) {
  denoTask(["build"], quietly);
}

if (task === "start") {
  process.chdir(process.env.INIT_CWD ?? root);
  process.argv.splice(2, 1);
  await import("../bin/agent-dock.js");
} else if (task !== "build") {
  denoTask([task, ...args]);
}
