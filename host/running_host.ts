import { basename } from "node:path";
import type * as z from "zod/mini";
import { createFeature as changes } from "./changes/feature.ts";
import { createFeature as children } from "./delegation/feature.ts";
import { createFeature as editor } from "./editor/feature.ts";
import { readAttachment } from "./editor/read_attachment.ts";
import type { Adapter } from "./harnesses/harness.ts";
import { HarnessSet } from "./harnesses/harness_set.ts";
import { createFeature as history } from "./history/feature.ts";
import type { Client, Feature, Host } from "./host.ts";
import { createFeature as permissions } from "./permissions/feature.ts";
import { changesCommands } from "./protocol/changes.ts";
import { childrenCommands } from "./protocol/children.ts";
import type { CommandTable } from "./protocol/command.ts";
import { editorCommands } from "./protocol/editor.ts";
import { harnessCommands } from "./protocol/harnesses.ts";
import { historyCommands } from "./protocol/history.ts";
import { HOST_LEVEL } from "./protocol/host_level.ts";
import { permissionCommands } from "./protocol/permissions.ts";
import { dockError } from "./protocol/problem.ts";
import { runningCommands } from "./protocol/running.ts";
import { describeIssue } from "./protocol/schema_issue.ts";
import { sessionCommands } from "./protocol/session_commands.ts";
import { usageCommands } from "./protocol/usage.ts";
import type { HostState } from "./protocol/wire.ts";
import { worktreeCommands } from "./protocol/worktrees.ts";
import { createFeature as running } from "./running/feature.ts";
import { Catalogs } from "./sessions/catalogs.ts";
import { prepareForPage, sessionHandlers } from "./sessions/commands.ts";
import { FolderTrust } from "./sessions/folder_trust.ts";
import { SessionRegistry } from "./sessions/session_registry.ts";
import { StoredSessions } from "./sessions/stored_sessions.ts";
import type { Environment, HostPlace } from "./store/place.ts";
import { PolicyWatch } from "./store/policy_watch.ts";
import { RecordStore } from "./store/record_store.ts";
import { SettingsFile } from "./store/settings_file.ts";
import { Worktrees } from "./store/worktrees.ts";
import { createFeature as usage } from "./usage/feature.ts";
import { createFeature as worktrees } from "./worktrees/feature.ts";

type AnyFeature = Omit<Feature<CommandTable>, "handlers"> & { handlers: object };
type Handler = (args: unknown, client: Client) => unknown;

const COMMANDS: CommandTable = {
  ...sessionCommands,
  ...harnessCommands,
  ...permissionCommands,
  ...runningCommands,
  ...historyCommands,
  ...changesCommands,
  ...usageCommands,
  ...childrenCommands,
  ...worktreeCommands,
  ...editorCommands,
};

/** Puts the host's parts together, and routes each client's commands to them. */
export class RunningHost implements Host {
  readonly project: string;
  readonly dataDir: string;
  readonly env: Environment;
  readonly settings: SettingsFile;
  readonly policy: PolicyWatch;
  readonly records: RecordStore;
  readonly harnesses: HarnessSet;
  readonly trust: FolderTrust;
  readonly stored: StoredSessions;
  readonly worktrees: Worktrees;
  readonly catalogs: Catalogs;
  readonly readAttachment = readAttachment;
  readonly sessions: SessionRegistry;
  readonly clients = new Set<Client>();
  #state = {} as HostState;
  readonly #features: AnyFeature[];
  readonly #handlers: Map<string, Handler>;

  constructor(place: HostPlace, readonly attended: boolean, adapters?: Adapter[]) {
    ({ project: this.project, dataDir: this.dataDir, env: this.env } = place);
    this.settings = new SettingsFile(this.dataDir, this.project);
    this.settings.onChange(() => this.publish({ settings: this.settings.state }));
    this.policy = new PolicyWatch(place);
    this.policy.onChange((policy) => this.publish({ policy }));
    this.records = new RecordStore(this.dataDir, (problem) => this.publish({ problem: problem ?? null }));
    this.harnesses = new HarnessSet(place, this.settings, adapters);
    this.trust = new FolderTrust(place, this.records);
    this.stored = new StoredSessions(place, this.records, this.harnesses);
    this.worktrees = new Worktrees(place, this.records);
    this.catalogs = new Catalogs(this);
    this.publish({
      project: { path: this.project, name: basename(this.project) },
      settings: this.settings.state,
      policy: this.policy.state,
    });
    this.sessions = new SessionRegistry(
      this,
      (session) => this.#features.flatMap((each) => each.extendSession?.(session) ?? []),
    );
    const sessions = { handlers: sessionHandlers(this), clientConnected: () => void prepareForPage(this) };
    this.#features = [
      sessions,
      ...[usage, history, permissions, running, changes, children, worktrees, editor].map((create) => create(this)),
    ];
    this.#handlers = new Map(this.#features.flatMap(({ handlers }) => Object.entries(handlers)));
  }

  get state(): HostState {
    return this.#state;
  }

  publish(patch: Partial<HostState>): void {
    this.#state = { ...this.#state, ...patch };
    for (const client of this.clients) client.send({ type: "state", patch });
  }

  writeForUser(folder: string, write: () => Promise<string[]>): Promise<void> {
    return this.#features.find((feature) => feature.writeForUser)!.writeForUser!(folder, write);
  }

  connect(client: Client): void {
    this.clients.add(client);
    client.closed.addEventListener("abort", () => this.clients.delete(client));
    client.send({ type: "hello", protocol: 1, level: HOST_LEVEL, state: this.#state });
    for (const feature of this.#features) feature.clientConnected?.();
  }

  /** @throws {DockError} `badMessage` for an unknown command or arguments that its schema refuses. */
  call(command: string, args: unknown, client: Client): unknown {
    const handler = this.#handlers.get(command);
    if (!handler) throw dockError("badMessage", `command: ${JSON.stringify(command.slice(0, 100))}`);
    const parsed = COMMANDS[command]!.args.safeParse(args ?? {});
    if (parsed.success) return handler(parsed.data, client);
    const [issue] = parsed.error.issues as [z.core.$ZodIssue];
    throw dockError("badMessage", `${command} ${issue.path.join(".")}: ${describeIssue(issue)}`);
  }

  async close(): Promise<void> {
    await Promise.all([this.sessions.closeAll(), this.catalogs.close()]);
    await Promise.all(this.#features.map((feature) => feature.close?.()));
    this.settings.close();
    this.policy.close();
    this.records.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}
