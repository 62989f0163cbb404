import { type ChildProcess, spawn, type SpawnOptions } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { TestClient } from "./client.ts";
import { ROOT, type Scratch } from "./scratch.ts";

interface LaunchOptions extends Pick<SpawnOptions, "uid" | "gid" | "cwd"> {
  /** What is piped in. With `null` the pipe stays open and silent. */
  input?: string | null;
}

function launch(scratch: Scratch, args: string[], { input, ...user }: LaunchOptions) {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const all = args.toSpliced(end, 0, "--data-dir", scratch.dataDir);
  const child = spawn(join(scratch.bin, "node"), [join(ROOT, "bin/agent-dock.js"), ...all], {
    cwd: scratch.project,
    env: scratch.env,
    stdio: [input === undefined ? "ignore" : "pipe", "pipe", "pipe"],
    ...user,
  });
  // A command may refuse its input before it has read all.
  if (typeof input === "string") child.stdin.on("error", () => {}).end(input);
  const output = { stdout: "", stderr: "" };
  child.stdout.setEncoding("utf8").on("data", (text) => output.stdout += text);
  child.stderr.setEncoding("utf8").on("data", (text) => output.stderr += text);
  return { child, output, closed: once(child, "close") };
}

/** Runs a command of the built product to its end. `lines` are the JSON lines of stdout; `last` is the final one. */
export async function runCommand(scratch: Scratch, args: string[], options: LaunchOptions = {}) {
  const { output, closed } = launch(scratch, args, options);
  const [code] = await closed;
  const lines = args.includes("--json")
    ? output.stdout.split("\n").filter(Boolean).map((line) => JSON.parse(line))
    : [];
  return { code, ...output, lines, last: lines.at(-1) };
}

/** A running copy of the built product. */
export class Dock {
  readonly #clients: TestClient[] = [];

  private constructor(
    readonly url: string,
    /** The `agent-dock` command's process. */
    readonly process: ChildProcess,
    readonly output: { stdout: string; stderr: string },
    readonly closed: Promise<unknown>,
  ) {}

  static async start(scratch: Scratch, args: string[] = [], options: LaunchOptions = {}) {
    const port = args.includes("--port") ? [] : ["--port", "0"];
    const { child, output, closed } = launch(scratch, [...port, "--no-open", "--json", ...args], options);
    await Promise.race([once(createInterface(child.stdout), "line", { signal: AbortSignal.timeout(60_000) }), closed]);
    if (!output.stdout) throw new Error(`The host did not start: ${output.stderr}`);
    return new Dock(JSON.parse(output.stdout).url, child, output, closed);
  }

  get socketUrl() {
    const { host, search } = new URL(this.url);
    return `ws://${host}/ws${search}`;
  }

  async connect() {
    const client = await TestClient.connect(this.socketUrl);
    this.#clients.push(client);
    return client;
  }

  async stop(signal: NodeJS.Signals = "SIGTERM") {
    this.process.kill(signal);
    await this.closed;
    await Promise.all(this.#clients.map((client) => client.close()));
  }

  [Symbol.asyncDispose]() {
    return this.stop();
  }
}
