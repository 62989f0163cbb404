import { Buffer } from "node:buffer";
import { randomBytes, timingSafeEqual } from "node:crypto";
import { Server } from "@modelcontextprotocol/sdk/server";
// @ts-types="@modelcontextprotocol/sdk/server/webStandardStreamableHttp"
import { WebStandardStreamableHTTPServerTransport as Transport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import { CallToolRequestSchema, ListToolsRequestSchema, type Tool } from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod/mini";
import type { HostTool } from "./harness.ts";
import { HOST_SERVER, runTool } from "./run_tool.ts";

/** Clients give up on a call that shows no progress, some after a minute. */
const PROGRESS_MILLISECONDS = 15_000;

export interface ToolCall {
  name: string;
  args: Record<string, unknown>;
  meta?: Record<string, unknown>;
}

export interface ToolServerOptions {
  /** One that is `unlisted` can be called, but no model is told of it. */
  tools: (HostTool & { unlisted?: true })[];
  /** What the server tells its clients about itself, which most of them pass on to the model. */
  instructions?: string;
  /** The id of the item that shows a call. */
  toolIdOf(call: ToolCall): Promise<string | undefined> | string | undefined;
}

/** Offers the host's tools to one agent over MCP, on loopback and behind a secret. */
export class ToolServer {
  readonly url: string;
  /** The value of the `Authorization` header that every request needs. */
  readonly authorization = `Bearer ${randomBytes(32).toString("base64url")}`;
  readonly #options: ToolServerOptions;
  readonly #clients = new Map<string, Transport>();
  readonly #closing = new AbortController();

  constructor(options: ToolServerOptions) {
    this.#options = options;
    const { addr } = Deno.serve(
      { hostname: "127.0.0.1", port: 0, onListen() {}, signal: this.#closing.signal },
      (request) => this.#answer(request),
    );
    this.url = `http://127.0.0.1:${addr.port}/mcp`;
  }

  /** Also aborts the calls that are running. */
  close(): void {
    for (const transport of this.#clients.values()) transport.close();
    this.#closing.abort();
  }

  async #answer(request: Request): Promise<Response> {
    const [given, wanted] = [Buffer.from(request.headers.get("authorization") ?? ""), Buffer.from(this.authorization)];
    if (given.length !== wanted.length || !timingSafeEqual(given, wanted)) return new Response(null, { status: 403 });
    // Nothing is sent outside a call, so there is no stream to keep open.
    if (request.method === "GET") return new Response(null, { status: 405 });
    const clientId = request.headers.get("mcp-session-id");
    const transport = clientId ? this.#clients.get(clientId) : await this.#connect();
    return transport?.handleRequest(request) ?? new Response(null, { status: 404 });
  }

  async #connect(): Promise<Transport> {
    const { tools, instructions, toolIdOf } = this.#options;
    const server = new Server({ name: HOST_SERVER, version: "1" }, { capabilities: { tools: {} }, instructions });
    server.setRequestHandler(ListToolsRequestSchema, () => ({
      tools: tools.filter(({ unlisted }) => !unlisted).map(({ name, description, input }) => ({
        name,
        description,
        inputSchema: z.toJSONSchema(input, { io: "input", target: "draft-7" }) as Tool["inputSchema"],
      })),
    }));
    server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, sendNotification }) => {
      const { name, arguments: args = {}, _meta: meta } = params;
      const tool = tools.find((each) => each.name === name);
      if (!tool) return { content: [{ type: "text", text: `There is no tool "${name}".` }], isError: true };
      const progressToken = meta?.progressToken;
      let progress = 0;
      const beat = setInterval(() => {
        if (progressToken === undefined) return;
        sendNotification({ method: "notifications/progress", params: { progressToken, progress: ++progress } })
          .catch(() => {});
      }, PROGRESS_MILLISECONDS);
      try {
        const { text, isError } = await runTool(tool, args, { toolId: await toolIdOf({ name, args, meta }), signal });
        return { content: [{ type: "text", text }], isError };
      } finally {
        clearInterval(beat);
      }
    });
    const transport: Transport = new Transport({
      sessionIdGenerator: () => crypto.randomUUID(),
      onsessioninitialized: (id) => void this.#clients.set(id, transport),
      onsessionclosed: (id) => void this.#clients.delete(id),
    });
    await server.connect(transport);
    return transport;
  }
}
