#!/usr/bin/env node
import { spawn } from "node:child_process";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { denoBinary } from "./deno_binary.js";

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const deno = denoBinary();
const options = ["run", "-A", "--no-check", "--no-config", "--no-lock", "--node-modules-dir=manual"];
// Otherwise indexing a large project or history leaves the host some 40 to 70 MB larger.
options.push("--v8-flags=--optimize-for-size");
const program = [path("../dist/host/main.js"), ...process.argv.slice(2)];
const { npm_lifecycle_script: npmScript = "", ...inherited } = process.env;
const env = { ...inherited, DENO_NO_UPDATE_CHECK: "1" };
// Only `npx agent-dock` and `npm start`: a script of the user's may mean to leave the host running.
const followsNpm = /^(['"]?agent-dock['"]?|node scripts\/task\.js start)$/.test(npmScript);

if (process.execve && process.platform !== "win32") {
  const preload = followsNpm ? ["--preload", path("end_with_npm.js")] : [];
  process.execve(deno, [deno, ...options, ...preload, ...program], env);
}

// The host watches its stdin, a pipe that closes however this process ends. `run` needs stdin, and watches this process.
const readsInput = program.includes("run");
const host = spawn(deno, [...options, ...program], {
  env: { ...env, AGENT_DOCK_LIFELINE: readsInput ? `pid:${process.pid}` : "1" },
  stdio: [readsInput ? "inherit" : "pipe", "inherit", "inherit"],
});
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"]) {
  // A Windows console tells the host itself, and there `kill` would end it before it has cleaned up.
  process.on(signal, () => process.platform === "win32" || host.kill(signal));
}
host.on("exit", (code) => process.exit(code ?? 1));
if (followsNpm) await import("./end_with_npm.js");
