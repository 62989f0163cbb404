import { childrenDemo as en } from "../../l10n/en/children_demo.ts";
import { childrenDemo as ja } from "../../l10n/ja/children_demo.ts";
import type { ClaudeReply, ClaudeRequest } from "./claude_api.ts";
import { configureCodex, startCodexApi } from "./codex_api.ts";
import { configureGemini, startGeminiApi } from "./gemini_api.ts";
import { otherHarnessReply } from "./hand_over_scene.ts";
import { type Scene, sceneLanguage } from "./scene.ts";

/** The harnesses that the demo can script, and their names. */
const NAMES = { claude: "Claude Code", codex: "Codex", gemini: "Gemini CLI" };
type Scripted = keyof typeof NAMES;

const TOOL_PREFIX = "mcp__agent_dock__";
const LINES = { en, ja };
const WORD_DELAY_MS = 120;

export interface ChildrenDemo {
  scene: Scene;
  /** What points Codex and Gemini CLI at their scripted APIs. */
  env: Record<string, string>;
  close(): void;
}

function review(
  harness: Scripted,
  { prompt }: { prompt: string },
): Pick<ClaudeReply, "text" | "wordDelayMs"> | undefined {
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

function orchestrate(request: ClaudeRequest, lines: typeof en, isInstalled: (harness: string) => boolean): ClaudeReply {
  if (request.step === 1) return { tools: [{ name: `${TOOL_PREFIX}task_wait`, input: {} }] };
  if (request.step > 1) return { text: closing(lines, request.toolResults) };
  const installed = (Object.keys(NAMES) as Scripted[]).filter(isInstalled);
  const tools = installed.map((harness) => ({
    name: `${TOOL_PREFIX}run_agents`,
    input: {
      harness,
      summary: lines.summary(NAMES[harness]),
      agents: [{ name: lines.name(NAMES[harness]), prompt: lines.task }],
    },
  }));
  return { text: lines.opening, tools };
}

/** Sets up Codex and Gemini CLI in the demo's HOME. The scene has one child run on each harness that is installed. */
export function startChildrenDemo(home: string, isInstalled: (harness: string) => boolean): ChildrenDemo {
  const codex = startCodexApi((request) => review("codex", request) ?? otherHarnessReply(request));
  const gemini = startGeminiApi((request) => review("gemini", request) ?? otherHarnessReply(request));
  return {
    scene(request): ClaudeReply | undefined {
      const language = sceneLanguage(request, "children");
      return language ? orchestrate(request, LINES[language], isInstalled) : review("claude", request);
    },
    env: { ...configureCodex(home, codex.url), ...configureGemini(home, gemini.url) },
    close(): void {
      codex.close();
      gemini.close();
    },
  };
}
