import { isLevel } from "../../protocol/models.ts";
import { dockError } from "../../protocol/problem.ts";
import type { Agent, OpenOptions } from "../harness.ts";
import { type Program, signedOut } from "../process/program.ts";
import { Supervisor } from "../process/supervisor.ts";
import { HOST_SERVER, WAIT_FOR_PERSON_SECONDS } from "../run_tool.ts";
import { ToolServer } from "../tool_server.ts";
import { CodexAgent } from "./agent.ts";
import { AppServer } from "./app_server.ts";
import { readSetup, type Setup } from "./catalog.ts";
import { trustFor } from "./folder_config.ts";
import type { ThreadStartParams } from "./generated.ts";
import { CLIENT_NAMES } from "./home.ts";
import { hookArgs, hookTool, toolIdOf, trustHooks } from "./hooks.ts";
import { LaunchGate } from "./launch_gate.ts";
import { thinkingLevelOf } from "./models.ts";
import { remoteHomeSetup } from "./remote_home.ts";
import { REQUEST_HOOK_ARGS, requestHold } from "./request_hold.ts";
import { isSealed, threadRights } from "./sandbox.ts";
import { toolHold } from "./tool_hold.ts";
import { sealsByHiding } from "./windows_seal.ts";

type ThreadConfig = ThreadStartParams["config"];

/** A thread keeps tools that it was given directly for good, and one begun elsewhere can get none, so they go by MCP. */
function mcpConfig({ mcpServers, tools, gate }: OpenOptions, toolServer: ToolServer): ThreadConfig {
  const host = {
    url: toolServer.url,
    http_headers: { Authorization: toolServer.authorization },
    required: tools.length > 0 || !!gate,
    default_tools_approval_mode: "approve",
    supports_parallel_tool_calls: true,
    tool_timeout_sec: WAIT_FOR_PERSON_SECONDS,
    // Called from a script, a tool would have the model poll for its result.
    omit_tools_from: ["deferred", "code_mode"],
  };
  // A key for each server leaves the user's own servers in place.
  return Object.fromEntries(
    Object.entries({ ...mcpServers, [HOST_SERVER]: host }).map(([name, server]) => [`mcp_servers.${name}`, server]),
  );
}

/** Turns on what the panel can show, unless the user's config has a word on it. */
function panelConfig({ config }: Setup, { role, attended }: OpenOptions): ThreadConfig {
  const asks = Object(config.features).default_mode_request_user_input ?? attended;
  return {
    // Without a summary, a reasoning item holds no text.
    model_reasoning_summary: config.model_reasoning_summary ?? "auto",
    ...role === "session" && {
      "features.default_mode_request_user_input": asks,
      "tools.update_plan.enabled": Object(Object(config.tools).update_plan).enabled ?? true,
    },
  };
}

async function resumeThread(server: AppServer, threadId: string, params: ThreadStartParams) {
  try {
    return await server.call("thread/resume", { ...params, threadId, excludeTurns: true });
  } catch (error) {
    if (String(error).includes("no rollout found")) throw dockError("harnessCannotResume", "Codex");
    throw String(error).includes("active writer") ? dockError("codexThreadBusy") : error;
  }
}

export function openAgent(program: Program, options: OpenOptions): Promise<Agent> {
  const { place, choice, resume, rights } = options;
  const supervisor = new Supervisor(program, place, options.signal);
  return supervisor.startUp(async () => {
    const server = new AppServer(supervisor);
    const gate: LaunchGate = new LaunchGate(options, () => setup);
    const hooks = [gate.hook, ...options.beforeTool ? [toolHold(options.beforeTool)] : []];
    const holds = options.gate ? [requestHold(options.gate, (threadId) => agent.catchUp(threadId))] : [];
    // A remote cannot reach this machine's loopback.
    const toolServer = place.remote ? undefined : new ToolServer({
      tools: [...options.tools, ...hooks.map(hookTool), ...holds],
      toolIdOf,
    });
    supervisor.gone.then(() => toolServer?.close());
    const remoteSetup = place.remote && choice.model
      ? await remoteHomeSetup(place.remote, place.env, choice.model, supervisor.over)
      : undefined;
    await server.start(CLIENT_NAMES[options.role], {
      args: toolServer ? [...hookArgs(hooks), ...options.gate ? REQUEST_HOOK_ARGS : []] : [],
      env: toolServer &&
        { NO_PROXY: [place.env.NO_PROXY ?? place.env.no_proxy, "127.0.0.1"].filter(Boolean).join(",") },
      remoteSetup,
    });
    const [setup, hookTrust] = await Promise.all([
      readSetup(server, program, place, options.role),
      toolServer && trustHooks(server),
    ]);
    if (!setup.report.signedIn) throw signedOut(program, place);

    const permissionMode = rights.permissionMode ?? setup.report.cliDefaultPermissionMode ?? "default";
    const hidesPath = isSealed(permissionMode) && sealsByHiding(setup.config, place);
    const { config, ...sandbox } = threadRights(permissionMode, rights.denyRules, { hidesPath });
    const params: ThreadStartParams = {
      ...sandbox,
      ...!place.remote && { cwd: place.cwd },
      config: {
        ...panelConfig(setup, options),
        ...toolServer && mcpConfig(options, toolServer),
        ...hookTrust,
        ...trustFor(setup.agreedLayers),
        ...config,
      },
    };
    const wanted = choice.model ? setup.models.idOf(choice.model) : resume?.ranOn.modelId;
    const started = resume
      ? await resumeThread(server, resume.nativeId, params)
      : await server.call("thread/start", { ...params, ...wanted && !place.remote && { model: wanted } });
    // Codex would first compact the conversation on the model that it last ran on.
    if (resume && options.gate?.whyBarred(started.model)) throw dockError("harnessCannotResume", program.name);
    const kept = resume && (resume.ranOn.thinkingLevel ?? thinkingLevelOf(started.reasoningEffort));
    const agent: CodexAgent = new CodexAgent({
      program,
      options,
      server,
      setup,
      gate,
      started,
      holdsTools: !!hookTrust,
      // A profile or a project's own config can outrank the key in a remote run's config.toml; the turn names it too.
      choice: {
        modelId: wanted || started.model,
        level: choice.level,
        keptLevel: isLevel(kept) ? kept : undefined,
        permissionMode,
      },
    });
    return agent;
  });
}
