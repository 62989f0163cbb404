import type { Options } from "@anthropic-ai/claude-agent-sdk";
import type { HostTool } from "../../host.ts";
import { en } from "../../../l10n/en.ts";
import { describeProblem, DockError } from "../../protocol/problem.ts";

const SERVER = "agent_dock";

/** A tool or hook that waits on a card must not time out while a person is away. */
export const WAIT_FOR_PERSON_SECONDS = 7 * 24 * 3600;

/** The rule that lets the host's tools run unprompted: their own cards are their approval. */
export const HOST_TOOLS_RULE = `mcp__${SERVER}`;

/** The in-process MCP server that offers the host's tools to the model. */
export async function hostToolServer(tools: HostTool[]): Promise<Options["mcpServers"]> {
  if (tools.length === 0) return {};
  const { createSdkMcpServer, tool } = await import("@anthropic-ai/claude-agent-sdk/core");
  const definitions = tools.map(({ name, description, input, run }) =>
    tool(name, description, input.shape, async (args, extra) => {
      const { signal, _meta } = extra as { signal: AbortSignal; _meta?: Record<string, string> };
      try {
        const text = await run(args as never, { toolId: _meta?.["claudecode/toolUseId"], signal });
        return { content: [{ type: "text", text }] };
      } catch (error) {
        const text = error instanceof DockError ? describeProblem(en, error.problem) : String(error);
        return { content: [{ type: "text", text }], isError: true };
      }
    })
  );
  const timeout = WAIT_FOR_PERSON_SECONDS * 1000;
  return { [SERVER]: createSdkMcpServer({ name: SERVER, tools: definitions, alwaysLoad: true, timeout }) };
}

export function isHostServer(name: string): boolean {
  return name === SERVER;
}

export function isHostTool(toolName: string): boolean {
  return toolName.startsWith(`${HOST_TOOLS_RULE}__`);
}
