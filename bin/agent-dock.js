#!/usr/bin/env node
import { spawn } from "node:child_process";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { denoBinary } from "./deno_binary.js";

const deno = denoBinary();
const main = fileURLToPath(new URL("../dist/host/main.js", import.meta.url));
const args = [
  "run",
  "-A",
  "--no-check",
  "--no-config",
  "--no-lock",
  "--node-modules-dir=manual",
  main,
  ...process.argv.slice(2),
];
const env = { ...process.env, DENO_NO_UPDATE_CHECK: "1" };

if (process.execve && process.platform !== "win32") process.execve(deno, [deno, ...args], env);

// The host watches its stdin, a pipe that closes however this process ends.
const host = spawn(deno, args, { env: { ...env, AGENT_DOCK_LIFELINE: "1" }, stdio: ["pipe", "inherit", "inherit"] });
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => host.kill(signal));
host.on("exit", (code) => process.exit(code ?? 1));
