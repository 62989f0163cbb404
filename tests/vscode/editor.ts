import assert from "node:assert/strict";
import { type ChildProcess, spawn } from "node:child_process";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import type { FrameLocator, Page } from "playwright-core";
import { TestBrowser } from "../support/browser.ts";
import { run } from "../support/packed.ts";
import { processesOf } from "../support/processes.ts";
import { type Scratch, until, write } from "../support/scratch.ts";

const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 300_000);
const PREFIX = process.env.CODE_SERVER_PREFIX;
if (!PREFIX) throw new Error('Run these tests with "npm run test:vscode"');
const NODE = join(PREFIX, "bin/node");
const ENTRY = join(PREFIX, "share/code-server/out/node/entry.js");

const QUIET = {
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  // A tooltip under the resting pointer would cover what is clicked next.
  "workbench.hover.delay": 3_600_000,
  "workbench.reduceMotion": "on",
  "remote.autoForwardPorts": false,
  "chat.disableAIFeatures": true,
  "git.enabled": false,
  "files.autoSave": "off",
  "telemetry.telemetryLevel": "off",
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "security.workspace.trust.startupPrompt": "never",
};

export const eventually = <T>(check: () => T | Promise<T>, what?: string) => until(check, what, PATIENCE_MS);

/** A real code-server with the packed extension, on the scratch project, and one window of it in Chromium. */
export class Editor {
  page!: Page;
  /** All that code-server has printed. */
  output = "";
  readonly userData: string;
  #server?: ChildProcess;
  #browser?: TestBrowser;
  #failed = false;

  constructor(private readonly test: Deno.TestContext, private readonly scratch: Scratch) {
    this.userData = join(scratch.root, "code-server");
  }

  /** Replaces the user's settings. */
  settings(values: object) {
    const all = { ...QUIET, "agentDock.dataFolder": this.scratch.dataDir, ...values };
    // Settings of the machine's scope are read from the second.
    for (const folder of ["User", "Machine"]) write(join(this.userData, folder, "settings.json"), all);
  }

  async start({ asksForTrust = false, prepare = (_page: Page) => {} } = {}) {
    const { root, project } = this.scratch;
    // Without VSCODE_CLI, extensions would get the environment of this machine's login shell.
    const env = { ...this.scratch.env, ...JSON.parse(process.env.OFFLINE_NPM!), VSCODE_CLI: "1" };
    const common = [ENTRY, "--user-data-dir", this.userData, "--extensions-dir", join(root, "extensions")];
    await run(NODE, [...common, "--install-extension", process.env.VSIX!], { env });
    const options = ["--auth", "none", "--bind-addr", "127.0.0.1:0", "--disable-telemetry", "--disable-update-check"];
    if (!asksForTrust) options.push("--disable-workspace-trust");
    this.#server = spawn(NODE, [...common, ...options], { env, cwd: root, stdio: ["ignore", "pipe", "pipe"] });
    for (const stream of [this.#server.stdout!, this.#server.stderr!]) stream.on("data", (text) => this.output += text);
    const [url] = await eventually(() => /http:\/\/127\.0\.0\.1:\d+\//.exec(this.output), "code-server to listen");
    this.#browser = await TestBrowser.launch();
    this.page = await this.#browser.open("about:blank", { width: 1280, height: 760 });
    this.page.setDefaultTimeout(PATIENCE_MS);
    prepare(this.page);
    await this.page.goto(`${url}?folder=${encodeURIComponent(project)}`);
    await this.activity.waitFor();
  }

  /** Each step goes on from the window that the last one left, so those after a failure are skipped. */
  async step(name: string, act: () => Promise<void>) {
    const fn = () =>
      act().catch(async (error) => {
        const frames = this.page.frames().map((frame) => frame.locator("body").ariaSnapshot({ timeout: 5000 }));
        console.log(this.output, ...await Promise.all(frames.map((text) => text.catch(() => ""))));
        throw error;
      });
    if (!await this.test.step({ name, fn, ignore: this.#failed })) this.#failed = true;
  }

  /** Saves a picture of the window, where SCREENSHOTS names a folder for it. */
  async picture(name: string) {
    if (!process.env.SCREENSHOTS) return;
    // Among the tests' fonts, `system-ui` would be a serif.
    const setFont = () => {
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(`.monaco-workbench, body { font-family: sans-serif !important }
        agent-dock { --agent-dock-font: sans-serif !important }`);
      document.adoptedStyleSheets.push(sheet);
    };
    for (const frame of this.page.frames()) await frame.evaluate(setFont);
    await this.page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
  }

  get activity() {
    return this.page.locator(".activitybar").getByRole("tab", { name: /^Agent Dock/ });
  }

  get statusItem() {
    return this.page.locator('[id="agent-dock.agent-dock.status"]');
  }

  #webview(selector: string): FrameLocator {
    return this.page.frameLocator(`iframe.webview[src*="agent-dock.agent-dock"]${selector}`).frameLocator(
      "#active-frame",
    );
  }

  /** The panel in the activity bar. */
  get view() {
    return this.#webview('[src*="purpose=webviewView"]');
  }

  /** The panel as an editor tab. */
  get tab() {
    return this.#webview(':not([src*="purpose=webviewView"])');
  }

  /** Types into the quick input, and takes the row with that text once it is the first. */
  async #pick(typed: string, text: string) {
    const input = this.page.locator(".quick-input-widget input");
    const first = this.page.locator(".quick-input-list .monaco-list-row.focused").filter({ hasText: text });
    // A web view that is loading may take the focus, which closes the list.
    await eventually(async () => {
      const soon = { timeout: 5000 };
      try {
        await this.page.keyboard.press("F1");
        await input.fill(typed, soon);
        await first.click(soon);
        return true;
      } catch {
        // A list that opened before the extensions were read stays as it is.
        if (await input.isVisible()) await input.press("Escape");
        return false;
      }
    }, `"${text}" in the quick input`);
  }

  command(title: string) {
    return this.#pick(`>${title}`, title);
  }

  async reload() {
    await Promise.all([this.page.waitForEvent("load"), this.command("Developer: Reload Window")]);
  }

  async openFile(name: string) {
    await this.#pick(name, name);
    await this.page.locator(`.monaco-editor.focused[data-uri$="${name}"] .view-line`).first().waitFor();
  }

  async keys(...keys: string[]) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** The ids of the hosts that serve the scratch project. */
  hosts() {
    return processesOf(this.scratch.home).filter(({ command }) => /^\S+deno run .*dist\/host\/main\.js/.test(command));
  }

  /** Ends code-server's extension hosts at once, as a crash would. */
  killExtensionHost() {
    const found = processesOf(this.scratch.home).filter(({ command }) => command.includes("--type=extensionHost"));
    assert.ok(found.length > 0);
    for (const { pid } of found) process.kill(pid, "SIGKILL");
  }

  async [Symbol.asyncDispose]() {
    await this.#browser?.browser.close();
    // All that has this scratch HOME was started by this test.
    await eventually(() => {
      const left = processesOf(this.scratch.home);
      for (const { pid } of left) {
        try {
          process.kill(pid, "SIGKILL");
        } catch { /* It has just ended. */ }
      }
      return left.length === 0;
    });
    // VS Code throws errors of its own, as when it finds no gallery.
    const isOurs = (error: string) => /agent-dock\.agent-dock-|script-src 'self' https:\/\/\*/.test(error);
    assert.deepEqual(this.#browser?.errors.filter(isOurs) ?? [], []);
  }
}

export function writeScript(path: string, body: string) {
  write(path, `#!/bin/sh\n${body}\n`);
  chmodSync(path, 0o755);
}

export const composer = (panel: FrameLocator) => panel.getByRole("textbox", { name: /^(Message|メッセージ)$/ });
export const button = (panel: FrameLocator, name: string) => panel.getByRole("button", { name, exact: true });

export async function send(panel: FrameLocator, text: string) {
  await composer(panel).fill(text);
  await composer(panel).press("Enter");
}
