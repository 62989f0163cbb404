import { homedir } from "node:os";
import { join, resolve } from "node:path";
import * as z from "zod/mini";
import { type CliCommand, findCli } from "../../harnesses/process/find_cli.ts";
import type { Host, SessionExtension } from "../../host.ts";
import type { ConsoleEntry, UnityState } from "../../protocol/editor.ts";
import { consoleText, isCompileError } from "../../rules/console_text.ts";
import { assetWarnings } from "./asset_warnings.ts";
import { LogFile } from "./log_file.ts";
import { LogFollower, type LogReading } from "./log_follower.ts";
import { sharedLogPath, type UnityProject } from "./unity_project.ts";

const POLL_MS = 500;
const CONSOLE_TOOL = "unity_console";

type Choices = Pick<UnityState, "mcpEnabled" | "customLogPath">;

/** What the host knows of a Unity project: it shows that in the panel and passes it on to each session. */
export class UnityAwareness {
  #choices: Choices;
  #follower: LogFollower;
  #reading: LogReading = { entries: [] };
  #revision = 0;
  #mcpCommand?: string;
  #timer?: ReturnType<typeof setInterval>;

  constructor(readonly host: Host, readonly unity: UnityProject) {
    this.#choices = { mcpEnabled: false, customLogPath: "", ...host.records.get("unity", unity.root, "v1") };
    this.#follower = this.#newFollower();
  }

  /** Starts to follow the log, and looks again for Unity's command. */
  show(): void {
    this.#mcpCommand = this.#findCommand()?.path;
    this.#publish();
    this.#timer ??= setInterval(() => this.host.clients.size > 0 && this.console(), POLL_MS);
    this.console();
  }

  async console(): Promise<ConsoleEntry[]> {
    const reading = await this.#follower.read();
    const last = this.#reading;
    this.#reading = reading;
    if (reading !== last && JSON.stringify(reading) !== JSON.stringify(last)) {
      this.#revision++;
      this.#publish();
    }
    return reading.entries;
  }

  async configure(change: Partial<Choices>): Promise<void> {
    const last = this.#choices;
    const choices = { ...last, ...change };
    this.host.records.put("unity", this.unity.root, "v1", choices);
    this.#choices = choices;
    if (choices.customLogPath !== last.customLogPath) this.#follower = this.#newFollower();
    if (choices.mcpEnabled !== last.mcpEnabled) this.host.sessions.reconnectAll();
    await this.console();
    this.#publish();
  }

  extendSession(): SessionExtension {
    const { root, name, version } = this.unity;
    return {
      systemPrompt: () =>
        `You are working in the Unity project ${JSON.stringify(name)} (Unity ${version || "of unknown version"}), ` +
        `whose root is ${JSON.stringify(root)}. The ${CONSOLE_TOOL} tool reads the latest compile's errors from the ` +
        "editor's log; Unity compiles again only once its window has focus. Move, rename and delete an asset " +
        "together with its .meta file, and let Unity create new .meta files. Library, Temp and obj are generated.",
      tools: () => [{
        name: CONSOLE_TOOL,
        description: "Reads Unity's Editor.log: the errors and warnings of the latest compile, and runtime exceptions.",
        input: z.object({}),
        run: () => this.#report(),
      }],
      mcpServers: (): Record<string, { command: string; args: string[] }> => {
        const cli = this.#choices.mcpEnabled ? this.#findCommand() : undefined;
        return cli ? { unity: { command: cli.program, args: [...cli.args, "mcp", "--project-path", root] } } : {};
      },
      amendPermission: (request) => (
        { ...request, warnings: [...request.warnings ?? [], ...assetWarnings(request.tool, request.input)] }
      ),
    };
  }

  close(): void {
    clearInterval(this.#timer);
  }

  async #report(): Promise<string> {
    const entries = await this.console();
    if (!this.#reading.path) return "No Editor.log is about this project, so its compile state is unknown.";
    const section = (title: string, chosen: ConsoleEntry[]): string =>
      `${title}: ${chosen.length}\n${consoleText(chosen)}`.trim();
    return [
      section("Errors in the latest compile", entries.filter(isCompileError)),
      section("Runtime errors", entries.filter(({ code, severity }) => !code && severity === "error")),
      section("Warnings", entries.filter(({ severity }) => severity === "warning")),
    ].join("\n\n");
  }

  #newFollower(): LogFollower {
    const { root } = this.unity;
    const log = (path: string, isShared = false): LogFile =>
      new LogFile(path, { root, project: this.host.project }, { isShared });
    const custom = this.#choices.customLogPath.trim().replace(/^"(.*)"$/, "$1")
      .replace(/^~(?=[\\/])/, () => this.host.env.HOME ?? homedir());
    return new LogFollower(
      custom
        ? [log(resolve(root, custom))]
        : [log(join(root, "Logs/Editor.log")), log(sharedLogPath(this.host.env), true)],
    );
  }

  #findCommand(): CliCommand | undefined {
    try {
      return findCli("unity", { configuredPath: "", env: this.host.env });
    } catch {
      return undefined;
    }
  }

  #publish(): void {
    const { name, version } = this.unity;
    const unity: UnityState = {
      name,
      version,
      ...this.#choices,
      logPath: this.#reading.path,
      errorCount: this.#reading.entries.filter(isCompileError).length,
      consoleRevision: this.#revision,
      mcpCommand: this.#mcpCommand,
    };
    this.host.publish({ editor: { unity } });
  }
}
