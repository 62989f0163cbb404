import type { Options } from "@anthropic-ai/claude-agent-sdk";
import type { HostTool } from "../harness.ts";
import { HOST_SERVER, runTool, WAIT_FOR_PERSON_SECONDS } from "../run_tool.ts";

/** The rule that lets the host's tools run unprompted: their own cards are their approval. */
export const HOST_TOOLS_RULE = `mcp__${HOST_SERVER}`;

/** The in-process MCP server that offers the host's tools to the model. */
export async function hostToolServer(tools: HostTool[]): Promise<Options["mcpServers"]> {
  if (tools.length === 0) return {};
  const { createSdkMcpServer, tool } = await import("@anthropic-ai/claude-agent-sdk/core");
  const definitions = tools.map((each) =>
    tool(each.name, each.description, each.input.shape, async (args, extra) => {
      const { signal, _meta } = extra as { signal: AbortSignal; _meta?: Record<string, string> };
      const { text, isError } = await runTool(each, args, { toolId: _meta?.["claudecode/toolUseId"], signal });
      return { content: [{ type: "text", text }], isError };
    })
  );
  const timeout = WAIT_FOR_PERSON_SECONDS * 1000;
  return { [HOST_SERVER]: createSdkMcpServer({ name: HOST_SERVER, tools: definitions, alwaysLoad: true, timeout }) };
}

export function isHostTool(toolName: string): boolean {
  return toolName.startsWith(`${HOST_TOOLS_RULE}__`);
}
