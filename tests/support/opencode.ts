import type { AcpAgent } from "../../host/protocol/settings.ts";
import { openCodeProgram } from "../../scripts/test_programs.ts";
import type { Scratch } from "./scratch.ts";

/** A proxy on loopback that refuses everything, so that a CLI which is given it reaches no other machine. */
export class DeadEnd {
  /** The first line of each request. */
  readonly requests: string[] = [];
  readonly env: Record<string, string>;
  readonly #listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });

  constructor() {
    const url = `http://127.0.0.1:${this.#listener.addr.port}`;
    this.env = { HTTP_PROXY: url, HTTPS_PROXY: url, NO_PROXY: "127.0.0.1,localhost" };
    this.#refuseAll();
  }

  async #refuseAll() {
    for await (using connection of this.#listener) {
      const bytes = new Uint8Array(200);
      await connection.read(bytes).catch(() => {});
      this.requests.push(new TextDecoder().decode(bytes).split("\r")[0]!);
    }
  }

  [Symbol.dispose]() {
    this.#listener.close();
  }
}

/** The real OpenCode as an entry of `acpAgents`, on the scratch's Claude API. It asks before commands, edits and subagents. */
export function openCode(scratch: Scratch, deadEnd: DeadEnd, { asksBeforeCommands = true } = {}): AcpAgent {
  const config = {
    autoupdate: false,
    enabled_providers: ["anthropic"],
    model: "anthropic/claude-sonnet-4-6",
    permission: { bash: asksBeforeCommands ? "ask" : "allow", edit: "ask", task: "ask" },
    provider: { anthropic: { options: { baseURL: `${scratch.api.url}/v1`, apiKey: "scripted-key" } } },
  };
  return {
    id: "oc",
    name: "OpenCode",
    command: openCodeProgram(),
    args: ["acp"],
    // At each start it tries to install its plugin package.
    env: { ...deadEnd.env, OPENCODE_DISABLE_MODELS_FETCH: "1", OPENCODE_CONFIG_CONTENT: JSON.stringify(config) },
  };
}
