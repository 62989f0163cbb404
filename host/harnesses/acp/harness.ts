import type { AcpAgent } from "../../protocol/settings.ts";
import type { Adapter, Harness } from "../harness.ts";
import { findCli } from "../process/find_cli.ts";
import type { Program } from "../process/program.ts";
import { geminiDenial } from "./gemini/denials.ts";
import type { Profile } from "./profile.ts";

/** The protocol library and the profile load with the first process. */
function overAcp(
  program: Program & Pick<Harness, "id">,
  loadProfile: () => Promise<Profile>,
): Pick<Harness, keyof Program | "id" | "catalog" | "open" | "folderCode"> {
  const load = async () => ({ ...await import("./open.ts"), profile: await loadProfile() });
  return {
    ...program,
    catalog: (place, signal) => load().then(({ readCatalog, profile }) => readCatalog(program, profile, place, signal)),
    open: (options) => load().then(({ openAgent, profile }) => openAgent(program, profile, options)),
    folderCode: async (place) => (await loadProfile()).folderCode(place),
  };
}

export const gemini: Adapter = ({ geminiPath: configuredPath }) => [{
  ...overAcp(
    { id: "gemini", name: "Gemini CLI", command: "gemini", find: (env) => findCli("gemini", { configuredPath, env }) },
    async () => (await import("./gemini/profile.ts")).geminiProfile,
  ),
  agentName: "Gemini",
  vendor: "Google",
  capabilities: { hidesLevels: true, switchesMidTurn: true, holdsModes: true, terminal: true },
  carries: (denyRule) => geminiDenial(denyRule) !== undefined,
  transcripts: async () => (await import("./gemini/transcripts.ts")).geminiTranscripts,
  usageLog: async () => (await import("./gemini/usage_log.ts")).usageLog,
}];

function userAgent(agent: AcpAgent): Harness {
  const { id, command } = agent;
  const name = agent.name || id;
  return {
    ...overAcp(
      { id, name, command, find: (env) => findCli(name, { configuredPath: command, env: { ...env, ...agent.env } }) },
      async () => (await import("./user_agent.ts")).userAgentProfile(agent),
    ),
    agentName: name,
    capabilities: {},
    carries: () => false,
  };
}

/** The programs that the setting `acpAgents` names. */
export const userAgents: Adapter = ({ acpAgents }) => acpAgents.map(userAgent);
