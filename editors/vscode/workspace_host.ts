import { watchHost } from "agent-dock/relay";
import { join } from "node:path";
import { EventEmitter, type ExtensionContext, ProgressLocation, window, workspace, type WorkspaceFolder } from "vscode";
import { install } from "./install.ts";
import { Launch } from "./launch.ts";
import { notices, Refusal } from "./notices.ts";
import type { Notice } from "./page_messages.ts";
import { findPrograms, pathSetting } from "./programs.ts";

/** After a reload, the host that is joined may be the last window's, on its way out. */
const LEAVING_MS = 30_000;

export type HostState = { url: string; notice?: undefined } | { url?: undefined; notice: Notice; hasDied?: boolean };

const failureOf = (error: unknown, notice: (detail: string) => Notice): HostState => ({
  notice: error instanceof Refusal ? error.notice : notice((error as Error).message),
});

/** The host of this window's folder: one that it starts, or one that already runs. */
export class WorkspaceHost {
  /** Absent until a panel asks for the host. */
  state?: HostState;
  readonly #changes = new EventEmitter<HostState>();
  readonly onChange = this.#changes.event;
  readonly #installFolder: string;
  #attempt = new AbortController();
  #stopped: Promise<unknown> = Promise.resolve();
  #installing?: Promise<void>;
  #project?: string;

  constructor(private readonly context: ExtensionContext) {
    this.#installFolder = join(context.globalStorageUri.fsPath, "hosts", context.extension.packageJSON.hostDigest);
  }

  get folder(): WorkspaceFolder | undefined {
    const folders = workspace.workspaceFolders?.filter(({ uri }) => uri.scheme === "file");
    return folders?.find(({ uri }) => uri.fsPath === this.context.workspaceState.get("folder")) ?? folders?.[0];
  }

  /** The workspace's folders have changed, and with them the one to work in. */
  get hasMoved(): boolean {
    return this.#project !== this.folder?.uri.fsPath;
  }

  async choose({ uri }: WorkspaceFolder): Promise<void> {
    await this.context.workspaceState.update("folder", uri.fsPath);
    await this.start();
  }

  /** Starts afresh, after ending the host if this window started it. */
  async start(mayRetry = true): Promise<void> {
    if (this.#installing) return;
    const stopping = this.stop();
    const { signal } = this.#attempt = new AbortController();
    this.#show({ notice: notices.starting });
    await stopping;
    try {
      await this.#launch(signal, mayRetry);
    } catch (error) {
      if (signal.aborted) return;
      this.stop();
      this.#show(failureOf(error, notices.startFailed));
    }
  }

  /** Lets go of the host, and ends it if this window started it. */
  stop(): Promise<unknown> {
    this.#attempt.abort();
    return this.#stopped;
  }

  install(): Promise<void> {
    if (!workspace.isTrusted) return this.start();
    return this.#installing ??= this.#install().then((failure) => {
      this.#installing = undefined;
      if (!this.state?.url) return failure ? this.#show(failure) : this.start();
      if (failure?.notice) window.showErrorMessage(`${failure.notice.text} ${failure.notice.detail ?? ""}`);
    });
  }

  async #install(): Promise<HostState | undefined> {
    if (!this.state?.url) this.#show({ notice: notices.installing });
    const cancelling = new AbortController();
    const progress = { location: ProgressLocation.Notification, title: notices.installing.text, cancellable: true };
    try {
      await window.withProgress(progress, (_, token) => {
        token.onCancellationRequested(() => cancelling.abort());
        return install(this.context.extensionPath, this.#installFolder, cancelling.signal);
      });
    } catch (error) {
      if (!cancelling.signal.aborted) return failureOf(error, notices.installFailed);
    }
  }

  async #launch(signal: AbortSignal, mayRetry: boolean): Promise<void> {
    const project = this.#project = this.folder?.uri.fsPath;
    if (!project) throw new Refusal(notices.noFolder);
    if (!workspace.isTrusted) throw new Refusal(notices.untrusted);
    const programs = findPrograms(project, this.#installFolder);
    for (const program of programs) {
      signal.throwIfAborted();
      const launch = new Launch(program, project);
      signal.addEventListener("abort", () => this.#stopped = launch.stop());
      const url = await launch.url;
      signal.throwIfAborted();
      if (url) return this.#follow(url, launch, signal, mayRetry);
    }
    const tooOld = pathSetting("path") ? notices.settingTooOld : notices.programTooOld;
    throw new Refusal(programs[0] ? tooOld(programs[0]) : notices.missing);
  }

  #follow(url: string, launch: Launch, signal: AbortSignal, mayRetry: boolean): void {
    const since = performance.now();
    const stopWatching = watchHost(url, (condition) => {
      if (condition === "ready") return this.#show({ url });
      if (condition === "gone" && launch.hasJoined && mayRetry && performance.now() - since < LEAVING_MS) {
        return void this.start(false);
      }
      this.stop();
      if (condition === "tooOld") this.#show({ notice: notices.runningTooOld });
      else this.#show({ notice: notices.ended(launch.complaints.trim()), hasDied: true });
    });
    signal.addEventListener("abort", stopWatching);
  }

  #show(state: HostState): void {
    this.#changes.fire(this.state = state);
  }
}
