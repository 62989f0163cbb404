import { childrenDemo as en } from "../../l10n/en/children_demo.ts";
import { childrenDemo as ja } from "../../l10n/ja/children_demo.ts";
import { HOST_TOOLS_RULE } from "../harnesses/claude/host_tools.ts";
import { CLI_IDS, CLI_NAMES, type CliId, whyNotInstalled } from "../harnesses/task_registry.ts";
import type { Environment } from "../store/place.ts";
import type { ClaudeReply, ClaudeRequest } from "./claude_api.ts";
import { configureCodex, startCodexApi } from "./codex_api.ts";
import { configureGemini, startGeminiApi } from "./gemini_api.ts";
import { type Scene, sceneLanguage } from "./scene.ts";

const LINES = { en, ja };
const WORD_DELAY_MS = 120;

export interface ChildrenDemo {
  scene: Scene;
  /** What points Codex and Gemini CLI at their scripted APIs. */
  env: Environment;
  close(): void;
}

function review(harness: CliId, { prompt }: { prompt: string }): Pick<ClaudeReply, "text" | "wordDelayMs"> | undefined {
  const lines = Object.values(LINES).find(({ task }) => prompt.includes(task));
  return lines && { text: lines.reviews[harness], wordDelayMs: WORD_DELAY_MS };
}

function closing(lines: typeof en, [waited]: ClaudeRequest["toolResults"]): string {
  // The CLI may append a reminder of its own to a tool's one line of JSON.
  const { agents = [] }: { agents?: Partial<Record<"name" | "modelId" | "report" | "error" | "status", string>>[] } =
    waited?.isError === false ? JSON.parse(waited.text.split("\n")[0]!) : {};
  const rows = agents.map(({ name, modelId, report, error, status }) =>
    `- **${name}**${modelId ? ` (\`${modelId}\`)` : ""}: ${report ?? error ?? status}`
  );
  return rows.length > 0 ? `${lines.closing}\n\n${rows.join("\n")}` : lines.declined;
}

function orchestrate(request: ClaudeRequest, lines: typeof en, env: Environment): ClaudeReply {
  if (request.step === 1) return { tools: [{ name: `${HOST_TOOLS_RULE}__task_wait`, input: {} }] };
  if (request.step > 1) return { text: closing(lines, request.toolResults) };
  const installed = CLI_IDS.filter((id) => !whyNotInstalled(id, { env, configuredPath: "" }));
  const tools = installed.map((harness) => ({
    name: `${HOST_TOOLS_RULE}__run_agents`,
    input: {
      harness,
      summary: lines.summary(CLI_NAMES[harness]),
      agents: [{ name: lines.name(CLI_NAMES[harness]), prompt: lines.task }],
    },
  }));
  return { text: lines.opening, tools };
}

/** Sets up Codex and Gemini CLI in the demo's HOME. The scene has one child run on each harness that `env` finds. */
export function startChildrenDemo(home: string, env: Environment): ChildrenDemo {
  const codex = startCodexApi((request) => review("codex", request));
  const gemini = startGeminiApi((request) => review("gemini", request));
  return {
    scene(request): ClaudeReply | undefined {
      const language = sceneLanguage(request, "children");
      return language ? orchestrate(request, LINES[language], env) : review("claude", request);
    },
    env: { ...configureCodex(home, codex.url), ...configureGemini(home, gemini.url) },
    close(): void {
      codex.close();
      gemini.close();
    },
  };
}
