import type { McpServer } from "@agentclientprotocol/sdk";
import type { HostTool, OpenOptions } from "../harness.ts";
import { within } from "../process/running_cli.ts";
import { HOST_SERVER } from "../run_tool.ts";
import { type ToolCall, ToolServer } from "../tool_server.ts";
import { splitLongCalls } from "./long_calls.ts";
import type { Profile } from "./profile.ts";
import { HOST_TOOL_PREFIX } from "./tool_calls.ts";
import type { ShownCall, Turn } from "./turn.ts";

/** A call comes over HTTP and its item over stdio, in either order. */
const ITEM_WAIT_MILLISECONDS = 2000;

/** The host's tools for one ACP agent. MCP does not say which of the agent's tool calls a call is, so they are paired. */
export class HostTools {
  readonly declaration: McpServer;
  /** The turn under way, or the last. */
  turn?: Turn;
  readonly #waiting = new Set<() => void>();

  /** @param over Aborting closes the server. */
  constructor({ tools, instructions }: OpenOptions, profile: Profile, over: AbortSignal) {
    over.throwIfAborted();
    // An agent that is stopped does not always cancel its calls.
    const stoppable = tools.map((tool): HostTool => ({
      ...tool,
      run: (args, call) => tool.run(args, { ...call, signal: AbortSignal.any([call.signal, this.turn?.over ?? over]) }),
    }));
    const { longestCallSeconds, readsServerInstructions } = profile;
    const server = new ToolServer({
      tools: longestCallSeconds ? splitLongCalls(stoppable, longestCallSeconds * 0.9) : stoppable,
      instructions: readsServerInstructions && instructions.join("\n\n") || undefined,
      toolIdOf: (call) => this.#claimItem(call),
    });
    over.addEventListener("abort", () => server.close());
    const headers = [{ name: "Authorization", value: server.authorization }];
    this.declaration = { type: "http", name: HOST_SERVER, url: server.url, headers };
  }

  /** Takes the oldest open call whose title names the tool. There is none for a call from the agent's subagent. */
  async #claimItem({ name, args }: ToolCall): Promise<string | undefined> {
    const { turn } = this;
    if (!turn) return undefined;
    const claimed = Promise.withResolvers<string>();
    const fits = ({ isNamed, call: { kind, title } }: ShownCall): boolean =>
      !isNamed && (kind ?? "other") === "other" && Boolean(title?.includes(name));
    const claim = (): void => {
      const shown = turn.openCalls.find(fits);
      if (!shown) return;
      this.#waiting.delete(claim);
      turn.nameCall(shown, { name: HOST_TOOL_PREFIX + name, input: args });
      claimed.resolve(shown.item.id);
    };
    this.#waiting.add(claim);
    turn.onCall = () => this.#waiting.forEach((each) => each());
    claim();
    try {
      return await within(ITEM_WAIT_MILLISECONDS, claimed.promise);
    } finally {
      this.#waiting.delete(claim);
    }
  }
}
