import { createRequire } from "node:module";
import process from "node:process";
import type { Adapter, Harness } from "../harness.ts";
import { findCli } from "../process/find_cli.ts";

function bundledCli(): string | undefined {
  const { platform, arch } = process;
  try {
    const sdk = createRequire(import.meta.url).resolve("@anthropic-ai/claude-agent-sdk");
    return createRequire(sdk).resolve(
      `@anthropic-ai/claude-agent-sdk-${platform}-${arch}/claude${platform === "win32" ? ".exe" : ""}`,
    );
  } catch {
    return undefined;
  }
}

export const claude: Adapter = ({ claudePath }) => {
  const harness: Harness = {
    id: "claude",
    name: "Claude Code",
    agentName: "Claude",
    vendor: "Anthropic",
    command: "claude",
    capabilities: {
      rewind: true,
      rewindFiles: true,
      fork: true,
      steer: true,
      subagentSettings: true,
      anyModelId: true,
      switchesMidTurn: true,
      denyRules: true,
      denyReason: true,
      holdsModes: true,
      addFolders: true,
      memoryFiles: true,
      terminal: true,
    },
    // The configured CLI, else the user's own, else the one that came with the SDK.
    find: (env) => findCli("claude", { configuredPath: claudePath, env, fallback: bundledCli }),
    carries: () => true,
    catalog: async (place, signal) => (await import("./probe.ts")).readCatalog(harness, place, signal),
    probe: async (place, signal) => (await import("./probe.ts")).startProbe(harness, place, signal),
    open: async (options) => (await import("./agent.ts")).ClaudeAgent.open(harness, options),
    folderCode: async (place) => (await import("./folder_code.ts")).folderCode(place),
    ruleFiles: async (place) => (await import("./rule_files.ts")).ruleFiles(place),
    transcripts: async () => (await import("./transcripts.ts")).claudeTranscripts,
    usageLog: async () => (await import("./usage_log.ts")).usageLog,
  };
  return [harness];
};
