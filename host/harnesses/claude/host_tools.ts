import type { Options } from "@anthropic-ai/claude-agent-sdk";
import type { HostTool } from "../../host.ts";
import { en } from "../../../l10n/en.ts";
import { describeProblem, DockError } from "../../protocol/problem.ts";

const SERVER = "agent_dock";

/** The options that offer the host's tools to the model through an in-process MCP server. */
export async function hostToolOptions(tools: HostTool[]): Promise<Pick<Options, "mcpServers" | "allowedTools">> {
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
  return {
    mcpServers: { [SERVER]: createSdkMcpServer({ name: SERVER, tools: definitions, alwaysLoad: true }) },
    allowedTools: tools.map(({ name }) => `mcp__${SERVER}__${name}`),
  };
}

export function isHostServer(name: string): boolean {
  return name === SERVER;
}

export function isHostTool(toolName: string): boolean {
  return toolName.startsWith(`mcp__${SERVER}__`);
}
