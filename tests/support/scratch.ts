import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import process from "node:process";
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import which from "which";
import { claudeApiEnv, type ClaudeScript, startClaudeApi } from "../../host/demo/claude_api.ts";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const IS_WINDOWS = process.platform === "win32";

/** Polls until `check` gives something truthy, and returns that. */
export async function until<T>(check: () => T | Promise<T>, what = String(check), timeoutMs = 60_000) {
  const deadline = Date.now() + timeoutMs;
  while (true) {
    const value = await check();
    if (value) return value as NonNullable<T>;
    if (Date.now() > deadline) throw new Error(`Timed out waiting for ${what}`);
    await delay(20);
  }
}

export function write(path: string, content: string | Uint8Array | object) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content));
}

/** A HOME, a project and a data folder of their own, a scripted Claude API, and a clean environment that uses them. */
export class Scratch {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), "agent-dock-test-")));
  readonly home = join(this.root, "home");
  /** First on PATH: put a program here to install it. */
  readonly bin = join(this.root, "bin");
  readonly dataDir = join(this.root, "data");
  project = join(this.root, "project");
  /** Answers the model calls; may be replaced at any time. */
  script: ClaudeScript;
  readonly api = startClaudeApi((request) => this.script(request));
  readonly env: Record<string, string>;

  constructor(script: ClaudeScript = () => undefined) {
    this.script = script;
    for (const folder of [this.home, this.bin, this.project]) mkdirSync(folder);
    // On Windows a link takes a privilege, and the tests that run there start no CLI.
    if (!IS_WINDOWS) {
      symlinkSync(which.sync("node"), join(this.bin, "node"));
      // Names the pinned CLI, so that one installed on this machine is never picked up.
      const claude = `node_modules/@anthropic-ai/claude-agent-sdk-${process.platform}-${process.arch}/claude`;
      symlinkSync(join(ROOT, claude), join(this.bin, "claude"));
    }
    this.env = {
      HOME: this.home,
      PATH: IS_WINDOWS ? process.env.PATH! : `${this.bin}:/usr/bin:/bin`,
      ...IS_WINDOWS && { USERPROFILE: this.home, SystemRoot: process.env.SystemRoot! },
      LANG: "C.UTF-8",
      CLAUDE_CODE_TMPDIR: join(this.root, "tmp"),
      ...claudeApiEnv(this.api.url),
    };
  }

  /** Writes Agent Dock's settings.json. */
  settings(values: object | string) {
    write(join(this.dataDir, "settings.json"), values);
  }

  /** Waits for the latest model call whose prompt holds the text. */
  request(text: string) {
    return until(() => this.api.requests.findLast(({ prompt }) => prompt.includes(text)), `a request with "${text}"`);
  }

  [Symbol.dispose]() {
    this.api.close();
    rmSync(this.root, { recursive: true, force: true, maxRetries: 10 });
  }
}
