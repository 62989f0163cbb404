import type { Agent, AgentEvent, Harness, Message, OpenOptions } from "../../host/harnesses/harness.ts";
import type { Answer, PermissionRequest } from "../../host/protocol/approvals.ts";
import type { Item } from "../../host/protocol/items.ts";
import { reduceItems } from "../../host/protocol/reducer.ts";
import { until } from "./scratch.ts";

/** A harness's `Agent` with no session above it, and all that has come up from it. */
export class DrivenAgent {
  agent!: Agent;
  readonly events: AgentEvent[] = [];
  /** The cards of the last turn. */
  asked: PermissionRequest[] = [];
  answer: (request: PermissionRequest, signal?: AbortSignal) => Answer | Promise<Answer> = () => ({
    decision: "allow",
  });

  static async open(harness: Harness, options: Partial<OpenOptions> & Pick<OpenOptions, "place">) {
    const driven = new DrivenAgent();
    driven.agent = await harness.open({
      role: "session",
      choice: { model: "" },
      rights: { denyRules: [] },
      attended: true,
      instructions: [],
      tools: [],
      mcpServers: {},
      subagents: { admit: () => Promise.resolve({ allowed: true }), earlier: [] },
      async ask(request, { signal }) {
        driven.asked.push(request as PermissionRequest);
        return await driven.answer(request as PermissionRequest, signal);
      },
      signal: new AbortController().signal,
      ...options,
    });
    (async () => {
      for await (const event of driven.agent.events) driven.events.push(event);
    })();
    return driven;
  }

  /** Sends a message and gives what its turn brought. */
  async turn(text: string, more: Partial<Message> = {}) {
    const start = this.events.length;
    this.asked = [];
    this.agent.send({ id: crypto.randomUUID(), text, attachments: [], author: "user", ...more });
    const of = <Type extends AgentEvent["type"]>(type: Type) =>
      this.events.slice(start).filter((event) => event.type === type) as Extract<AgentEvent, { type: Type }>[];
    const end = await until(() => of("turn_ended")[0], `the end of "${text}"`);
    let items: Item[] = [];
    for (const event of this.events.slice(start)) {
      if ((event.type === "item" || "itemId" in event) && !event.delegationId) items = reduceItems(items, event);
    }
    return { ...end, items, tools: items.filter((item) => item.kind === "tool"), of };
  }

  async [Symbol.asyncDispose]() {
    await this.agent.close();
  }
}
