import type { Options, Query, SDKUserMessage } from "@anthropic-ai/claude-agent-sdk";
import type { Environment } from "../../store/place.ts";
import type { Supervisor } from "../supervise_task.ts";
import type { AppliedSettings } from "./claude_cli.ts";

export interface ChildQuery {
  query: Query;
  settings(): Promise<AppliedSettings>;
  send(prompt: string): void;
}

/**
 * The Agent SDK over a supervised process, which may be on another machine. So `env` holds only what is to be added
 * there, and no option may name a local file.
 */
export async function openQuery(
  { start, over }: Supervisor,
  options: Options & { env: Environment },
): Promise<ChildQuery> {
  const sdk = await import("@anthropic-ai/claude-agent-sdk/core");
  const { readable, writable } = new TransformStream<SDKUserMessage, SDKUserMessage>();
  const query = sdk.query({
    prompt: readable,
    options: {
      ...options,
      settingsDelivery: "argv",
      // A child's conversation is kept with its parent's, and is no session of the project.
      persistSession: false,
      pathToClaudeCodeExecutable: "claude",
      spawnClaudeCodeProcess: ({ args, env }) => start({ args, env: env as Environment }),
    },
  });
  over.addEventListener("abort", () => query.close());
  return {
    query,
    settings: () => (query as Query & { getSettings(): Promise<AppliedSettings> }).getSettings(),
    send(content) {
      // A CLI that has gone is noticed where its output ends.
      writable.getWriter().write({ type: "user", message: { role: "user", content }, parent_tool_use_id: null })
        .catch(() => {});
    },
  };
}
