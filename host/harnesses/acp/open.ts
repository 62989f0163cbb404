import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { InitializeResponse, McpServer } from "@agentclientprotocol/sdk";
import type { CatalogReport } from "../../protocol/models.ts";
import { type DockError, dockError } from "../../protocol/problem.ts";
import type { Agent, Harness, HostTool, OpenOptions } from "../harness.ts";
import type { Place, Program } from "../process/program.ts";
import { AcpAgent } from "./agent.ts";
import { Connection } from "./connection.ts";
import type { Profile } from "./profile.ts";
import { type ConfigReport, SessionConfig } from "./session_config.ts";

/** An agent may list hundreds of models. What is left over is learned by its next process. */
const LEARN_MILLISECONDS = 2000;

type Greeting = InitializeResponse & { cwd: string };

/** Begins a session, or goes on with the one named. */
async function openSession(
  connection: Connection,
  profile: Profile,
  { cwd, agentCapabilities: can, agentInfo }: Greeting,
  { mcpServers = [], resumeId }: { mcpServers?: McpServer[]; resumeId?: string } = {},
): Promise<{ sessionId: string; config: SessionConfig; catalog: CatalogReport }> {
  let sessionId: string;
  let report: ConfigReport;
  if (resumeId === undefined) {
    ({ sessionId, ...report } = await connection.request<ConfigReport & { sessionId: string }>("session/new", {
      cwd,
      mcpServers,
    }));
  } else {
    sessionId = resumeId;
    const refuse = (): DockError => dockError("harnessCannotResume", connection.program.name);
    const method = can?.sessionCapabilities?.resume ? "session/resume" : can?.loadSession && "session/load";
    if (!method) throw refuse();
    report = await connection.request<ConfigReport | null>(method, { sessionId, cwd, mcpServers }, refuse) ?? {};
  }
  const config = new SessionConfig(connection, sessionId, (id) => profile.describeModel(id, agentInfo?.name), report);
  // A session that is continued may come back on what it ran on, which says nothing of the defaults.
  const isFresh = resumeId === undefined;
  if (isFresh) config.noteDefaultLevel();
  if (profile.canTryModels?.(agentInfo?.name)) await config.learnLevels(LEARN_MILLISECONDS);
  const catalog = {
    models: config.models,
    agentTypes: [],
    commands: connection.commands.known,
    hookModels: [],
    ...isFresh && config.model && { cliDefaultModelId: config.selection.modelId ?? config.model },
    cliVersion: agentInfo?.version,
    signedIn: true,
  };
  return { sessionId, config, catalog };
}

export async function readCatalog(
  program: Program,
  profile: Profile,
  place: Place,
  signal?: AbortSignal,
): Promise<CatalogReport> {
  const launch = profile.launch(place);
  const emptyFolder = launch.avoidsFolder ? mkdtempSync(join(tmpdir(), "agent-dock-probe-")) : undefined;
  try {
    const connection = new Connection(program, { ...place, cwd: emptyFolder ?? place.cwd }, signal);
    await using supervisor = connection.supervisor;
    return await supervisor.startUp(async () => {
      const { catalog } = await openSession(connection, profile, await connection.start(launch, profile.signInPrompt));
      return { ...catalog, commands: await connection.commands.soon() };
    });
  } finally {
    if (emptyFolder) rmSync(emptyFolder, { recursive: true, force: true, maxRetries: 3 });
  }
}

export function openAgent(
  program: Program & Pick<Harness, "id">,
  profile: Profile,
  options: OpenOptions,
): Promise<Agent> {
  const { place, signal, resume } = options;
  // Once there is an agent, it closes by itself, having first cancelled its turn.
  const starting = new AbortController();
  let end = (): unknown => starting.abort(signal.reason);
  signal.throwIfAborted();
  const connection = new Connection(program, place, starting.signal);
  signal.addEventListener("abort", () => end(), { signal: connection.supervisor.over });
  return connection.supervisor.startUp(async () => {
    const launch = profile.launch(place, options);
    const greeting = await connection.start(launch, profile.signInPrompt);
    const can = greeting.agentCapabilities;
    const takesHostTools = Boolean(can?.mcpCapabilities?.http) && !launch.dropsMcpServers;
    // A call that waits for children is long, and they spend meanwhile.
    const tools = options.tools.map((tool): HostTool => ({
      ...tool,
      run: (args, call) => Promise.try(() => tool.run(args, call)).finally(() => agent.admit()),
    }));
    const hostTools = takesHostTools && options.tools.length > 0
      ? new (await import("./host_tools.ts")).HostTools({ ...options, tools }, profile, connection.supervisor.over)
      : undefined;
    const mcpServers: McpServer[] = [
      ...Object.entries(options.mcpServers).map(([name, server]) => ({ name, ...server, env: [] })),
      ...hostTools ? [hostTools.declaration] : [],
    ];
    const session = await openSession(connection, profile, greeting, { mcpServers, resumeId: resume?.nativeId });
    const agent: AcpAgent = new AcpAgent({
      ...session,
      harness: program.id,
      connection,
      profile,
      options,
      hostTools,
      asksToRead: launch.asksToRead,
      promptCapabilities: can?.promptCapabilities ?? {},
      readCatalog: () => readCatalog(program, profile, place, signal),
    });
    await agent.applyChoice();
    end = () => agent.close();
    return agent;
  });
}
