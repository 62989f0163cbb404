import { join, resolve } from "node:path";
import * as z from "zod/mini";
import { type CliCommand, findCli } from "../../harnesses/process/find_cli.ts";
import type { Host, SessionExtension } from "../../host.ts";
import { isActive } from "../../protocol/delegation.ts";
import type { ConsoleEntry, UnityState } from "../../protocol/editor.ts";
import { isCompileError, isRuntimeError } from "../../rules/console_text.ts";
import type { Session } from "../../sessions/session.ts";
import { homeFolder } from "../../store/home_folder.ts";
import { assetWarnings } from "./asset_warnings.ts";
import { consoleReport } from "./console_report.ts";
import { LogFile } from "./log_file.ts";
import { LogFollower, type LogReading, NO_LOG } from "./log_follower.ts";
import { ScriptChanges } from "./script_changes.ts";
import { sharedLogPath, type UnityProject } from "./unity_project.ts";

const POLL_MS = 500;
const CONSOLE_TOOL = "unity_console";

type Choices = Pick<UnityState, "mcpEnabled" | "customLogPath">;

/** What the host knows of a Unity project: it shows that in the panel and passes it on to each session. */
export class UnityAwareness {
  #choices: Choices;
  #follower: LogFollower;
  #reading: LogReading = NO_LOG;
  /** By session id, when its turns last changed a script. */
  readonly #scriptsChangedAt = new Map<string, number>();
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

  async clearConsole(): Promise<void> {
    this.#follower.clear();
    await this.console();
  }

  dismissScripts(sessionId: string): void {
    if (this.#scriptsChangedAt.delete(sessionId)) this.#publish();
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

  extendSession(session: Session): SessionExtension[] {
    const scripts = new ScriptChanges(this.unity.root);
    return [this.#tellAgent(scripts), this.#followTurns(session, scripts)];
  }

  close(): void {
    clearInterval(this.#timer);
  }

  #tellAgent(scripts: ScriptChanges): SessionExtension {
    const { root, name, version } = this.unity;
    return {
      systemPrompt: () =>
        `You are working in the Unity project ${JSON.stringify(name)} (Unity ${version || "of unknown version"}), ` +
        `whose root is ${JSON.stringify(root)}. The ${CONSOLE_TOOL} tool reads the latest compile's errors from the ` +
        "editor's log; Unity compiles again only once its window has focus. Move, rename and delete an asset " +
        "together with its .meta file, and let Unity create new .meta files. Library, Temp and obj are generated.",
      tools: () => [{
        name: CONSOLE_TOOL,
        description: "Reads Unity's Editor.log: whether the latest compile succeeded and is up to date, the errors " +
          "and warnings of scripts, shaders, packages and assets, and runtime errors.",
        input: z.object({}),
        run: async () => {
          await this.console();
          const reading = this.#reading;
          return consoleReport(reading, await scripts.since(reading.startedBy ?? Infinity));
        },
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

  /** Notes when a session's work has changed scripts, whatever tool it used. */
  #followTurns(session: Session, scripts: ScriptChanges): SessionExtension {
    let turnStartedAt = Infinity;
    let hasUsedTools = false;
    let noted: number | undefined;
    const look = async (): Promise<void> => {
      const [latest] = await scripts.since(turnStartedAt);
      if (!latest || latest.at === noted) return;
      this.#scriptsChangedAt.set(session.id, noted = latest.at);
      await this.console();
      this.#publish();
    };
    return {
      beforeTurn: () => {
        // Unity does not see a worktree.
        if (!this.host.attended || session.folder !== this.host.project) return;
        if (this.#hasCompiled(noted ?? 0)) this.dismissScripts(session.id);
        turnStartedAt = Date.now();
        hasUsedTools = false;
        scripts.takeStock();
      },
      // With no page open nothing else reads the log, and a compile is dated by when it was first read.
      beforeTool: async () => void await this.console(),
      onEvent: (event) => {
        hasUsedTools ||= event.type === "tool_result";
        const hasEnded = event.type === "turn_ended" ||
          event.type === "delegation" && !isActive(event.delegation) && !session.view.info.running;
        if (hasEnded && hasUsedTools) look();
      },
      close: () => this.dismissScripts(session.id),
    };
  }

  #hasCompiled(since: number): boolean {
    return (this.#reading.startedBy ?? -1) >= since;
  }

  #newFollower(): LogFollower {
    const { root } = this.unity;
    const log = (path: string, isShared = false): LogFile =>
      new LogFile(path, { root, project: this.host.project }, { isShared });
    const custom = this.#choices.customLogPath.trim().replace(/^"(.*)"$/, "$1")
      .replace(/^~(?=[\\/])/, () => homeFolder(this.host.env));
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
      compile: this.#reading.status,
      errorCount: this.#reading.entries.filter(isCompileError).length,
      runtimeErrorCount: this.#reading.entries.filter(isRuntimeError).length,
      scriptsCompiled: Object.fromEntries(
        Array.from(this.#scriptsChangedAt, ([id, at]) => [id, this.#hasCompiled(at)]),
      ),
      consoleRevision: this.#revision,
      mcpCommand: this.#mcpCommand,
    };
    this.host.publish({ editor: { unity } });
  }
}
