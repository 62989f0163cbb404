import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdirSync, mkdtempSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import type { ChildScript } from "../../host/demo/child_script.ts";
import { claudeApiEnv, type ClaudeScript, startClaudeApi } from "../../host/demo/claude_api.ts";
import { configureCodex, startCodexApi } from "../../host/demo/codex_api.ts";
import { configureGemini, startGeminiApi } from "../../host/demo/gemini_api.ts";
import { obey } from "../support/claude_scripts.ts";
import { TestClient } from "../support/client.ts";
import { processesOf } from "../support/processes.ts";
import { until, write } from "../support/scratch.ts";
import { DRIVE_C, inWineRoot, NODE_FOLDER, onWindows, PACKAGES_FOLDER } from "./layout.ts";

/** Wine sets these from its registry, over what it is given. Some users have a HOME, which no CLI goes by. */
const START = `@echo off
set "USERPROFILE=%TEST_PROFILE%"
set "APPDATA=%USERPROFILE%\\AppData\\Roaming"
set "LOCALAPPDATA=%USERPROFILE%\\AppData\\Local"
set "TEMP=%LOCALAPPDATA%\\Temp"
set "TMP=%TEMP%"
set "HOME=C:\\elsewhere"
agent-dock.cmd %*
`.replaceAll("\n", "\r\n");

/** The command lines of the Node launcher and of the host. */
export const LAUNCHER = /^\S*node(\.exe)? .*agent-dock\.js/;
export const HOST = /^\S*deno\.exe /;

export const powerShell = (command: string, input: object = {}) => ({
  name: "PowerShell",
  input: { command, ...input },
});

/** Wine's own services start here, once, so that none of them is taken for a process of the product's. */
function bootWine() {
  const [program, ...args] = [...inWineRoot(), "sh", "-c", "wineserver --persistent && wineboot"];
  spawnSync(program!, args, { stdio: "ignore" });
}

/** A Windows profile and project, each with a space and Japanese in its path, and scripted APIs for the three CLIs. */
export class WindowsUser {
  readonly root = mkdtempSync(join(DRIVE_C, "tests/"));
  readonly home = join(this.root, "山田 太郎");
  readonly project = join(this.root, "My Game/設計");
  readonly dataDir = join(this.home, "AppData/Local/agent-dock");
  script: ClaudeScript = obey;
  childScript: ChildScript = () => undefined;
  readonly claude = startClaudeApi((request) => this.script(request));
  readonly codex = startCodexApi((request) => this.childScript(request));
  readonly gemini = startGeminiApi((request) => this.childScript(request));
  /** Only Linux sees this HOME, and by it tells whose a process is. */
  readonly #mark = this.root;
  readonly #env = {
    HOME: this.#mark,
    TEST_PROFILE: onWindows(this.home),
    WINEPATH: [NODE_FOLDER, join(NODE_FOLDER, "powershell"), join(PACKAGES_FOLDER, "node_modules/.bin")]
      .map(onWindows).join(";"),
    // Wine gives every program the profile in its registry, and Codex asks for that.
    CODEX_HOME: onWindows(join(this.home, ".codex")),
    POWERSHELL_TELEMETRY_OPTOUT: "1",
    ...claudeApiEnv(this.claude.url),
    ...configureCodex(this.home, this.codex.url),
    ...configureGemini(this.home, this.gemini.url),
  };

  constructor() {
    for (const folder of [this.project, join(this.home, "AppData/Local/Temp")]) mkdirSync(folder, { recursive: true });
    write(join(this.root, "start.cmd"), START);
    bootWine();
  }

  read(name: string) {
    return readFileSync(join(this.project, name), "utf8");
  }

  processes() {
    return processesOf(this.#mark);
  }

  /** Wine keeps a console's own process for good if the program was killed before it could attach. */
  async noProcessLeft() {
    const left = () => this.processes().filter(({ command }) => !command.includes("conhost.exe"));
    await until(() => left().length === 0).catch(() => {
      throw new Error(`Still running: ${JSON.stringify(left())}`);
    });
  }

  /** The command line that runs a Windows program in the project. */
  inProject(...command: string[]) {
    return [...inWineRoot(this.#env, this.project), "wine", ...command];
  }

  /** The command line that runs `agent-dock.cmd` there. */
  commandLine(args: string[]) {
    return this.inProject("cmd", "/c", onWindows(join(this.root, "start.cmd")), ...args);
  }

  /** Node under Wine cannot write to a pipe of Linux's, so the output goes through files. */
  launch([program, ...args]: string[]) {
    const paths = ["out", "err"].map((name) => join(this.root, `${crypto.randomUUID()}.${name}`));
    const files = paths.map((path) => openSync(path, "w"));
    const child = spawn(program!, args, { stdio: ["ignore", ...files] });
    files.forEach((file) => closeSync(file));
    const [stdout, stderr] = paths.map((path) => () => readFileSync(path, "utf8"));
    return { child, ended: once(child, "exit"), stdout: stdout!, stderr: stderr! };
  }

  /** Runs a command to its end. `last` is its last line of JSON. */
  async run(...args: string[]) {
    const { ended, stdout, stderr } = this.launch(this.commandLine([...args, "--json"]));
    const [code] = await ended;
    if (code !== 0) throw new Error(`"${args.join(" ")}" ended with ${code}: ${stderr()}${stdout()}`);
    return JSON.parse(stdout().trim().split("\n").at(-1)!);
  }

  async serve(...args: string[]) {
    const { child, ended, stdout, stderr } = this.launch(this.commandLine(["--no-open", "--json", ...args]));
    await until(() => stdout().includes("\n") || child.exitCode !== null, "the host's address");
    if (!stdout()) throw new Error(`The host did not start: ${stderr()}`);
    const { href: url, host, search } = new URL(JSON.parse(stdout()).url);
    return { url, ended, stderr, connect: () => TestClient.connect(`ws://${host}/ws${search}`) };
  }

  /** Signals the one process of this user's whose command line matches. */
  signal(command: RegExp, signal: NodeJS.Signals) {
    const found = this.processes().filter((each) => command.test(each.command));
    if (found.length !== 1) throw new Error(`Not one ${command} in ${JSON.stringify(this.processes())}`);
    process.kill(found[0]!.pid, signal);
  }

  async [Symbol.asyncDispose]() {
    await until(() => {
      const left = this.processes();
      spawnSync("sh", ["-c", 'kill -KILL "$@"', "sh", ...left.map(({ pid }) => String(pid))]);
      return left.length === 0;
    });
    for (const api of [this.claude, this.codex, this.gemini]) api.close();
  }
}
