import type { Adapter, Harness } from "../harness.ts";
import { findCli } from "../process/find_cli.ts";
import { parseRule } from "../rights.ts";
import { deniesWebSearch } from "./sandbox.ts";

export const codex: Adapter = ({ codexPath }) => {
  const harness: Harness = {
    id: "codex",
    name: "Codex",
    agentName: "Codex",
    vendor: "OpenAI",
    command: "codex",
    capabilities: {
      rewind: true,
      fork: true,
      steer: true,
      switchCostsRequest: true,
      denyReason: true,
      holdsModes: true,
      memoryFiles: true,
      terminal: true,
      localModelsOptIn: true,
    },
    find: (env) => findCli("codex", { configuredPath: codexPath, env }),
    carries: (rule) => deniesWebSearch(parseRule(rule)),
    catalog: async (place, signal) => (await import("./catalog.ts")).readCatalog(harness, place, signal),
    open: async (options) => (await import("./open.ts")).openAgent(harness, options),
    folderCode: async (place) => (await import("./folder_config.ts")).folderCode(harness, place),
    ruleFiles: async (place) => [(await import("./rule_file.ts")).ruleFile(place)],
    transcripts: async () => (await import("./rollout/transcripts.ts")).transcriptsOf(harness),
    usageLog: async () => (await import("./usage_log.ts")).usageLog,
  };
  return [harness];
};
