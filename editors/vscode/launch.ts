import { spawn } from "node:child_process";
import process from "node:process";
import { createInterface } from "node:readline";
import { nodeProgram, pathSetting } from "./programs.ts";
import { t } from "./words.ts";

const START_SECONDS = 90;
const KEPT_CHARACTERS = 2000;

/** One run of `agent-dock`. Where a host already serves the project, it only gives that one's address and ends. */
export class Launch {
  /** Undefined if the program is too old. Rejects with what it said, if it does not start. */
  readonly url: Promise<string | undefined>;
  /** The end of what it has written to stderr. */
  complaints = "";
  hasJoined = false;
  readonly stop: () => Promise<void>;

  constructor(program: string, project: string) {
    const dataFolder = pathSetting("dataFolder");
    const args = ["--no-open", "--json", `--end-with=${process.pid}`, `--project=${project}`];
    if (dataFolder) args.push(`--data-dir=${dataFolder}`);
    // Passed on to an agent's shell, that variable would keep any Electron program from starting.
    const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
    const options = { cwd: project, env, windowsHide: true };
    const child = program.endsWith(".js")
      ? spawn(nodeProgram("node"), [program, ...args], options)
      : spawn(program, args, options);
    child.stderr.setEncoding("utf8").on("data", (text) => {
      this.complaints = (this.complaints + text).slice(-KEPT_CHARACTERS);
    });
    child.on("exit", (status) => this.hasJoined = status === 0);
    const ended = new Promise<void>((resolve) => child.on("exit", () => resolve()).on("error", () => resolve()));
    this.stop = () => (child.kill(), ended);

    this.url = new Promise((resolve, reject) => {
      setTimeout(() => reject(new Error(t.notices.silent(START_SECONDS))), START_SECONDS * 1000).unref();
      // A wrapper script may print lines of its own.
      createInterface(child.stdout).on("line", (line) => {
        const url = /^\{"url":"([^"]+)"/.exec(line)?.[1];
        if (url) resolve(url);
      });
      child.on("error", reject).on("close", () => {
        // An older one names the option that it does not know.
        if (this.complaints.includes("--end-with")) resolve(undefined);
        else reject(new Error(this.complaints.trim() || program));
      });
    });
  }
}
