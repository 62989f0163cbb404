import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { ChildReply, ChildRequest } from "../../host/demo/child_script.ts";
import { codex } from "../../host/harnesses/codex/harness.ts";
import type { Agent, AgentEvent, Message, OpenOptions } from "../../host/harnesses/harness.ts";
import type { Answer, ApprovalRequest } from "../../host/protocol/approvals.ts";
import type { Delegation } from "../../host/protocol/delegation.ts";
import type { Item } from "../../host/protocol/items.ts";
import { reduceItems } from "../../host/protocol/reducer.ts";
import { DEFAULT_SETTINGS } from "../../host/rules/default_settings.ts";
import { HarnessHomes } from "./harness_homes.ts";
import { Scratch, until } from "./scratch.ts";

export const FOREVER = new Promise<never>(() => {});

export function spawnAgent(task_name: string, more: object = {}): ChildReply {
  const input = { task_name, message: `Task of ${task_name}`, ...more };
  return { tool: { name: "spawn_agent", namespace: "collaboration", input } };
}

/** The real Codex in a git repository, driven through the `Agent` interface. */
export class CodexRig {
  readonly scratch = new Scratch();
  /** The model's replies in turn, by prompt; then `OK`. */
  readonly replies: Record<string, ChildReply[]> = {};
  readonly homes = new HarnessHomes(this.scratch, ({ prompt, step }) => this.replies[prompt]?.[step]);
  readonly harness = codex(DEFAULT_SETTINGS)[0]!;
  readonly place = { cwd: this.scratch.project, env: this.scratch.env };
  readonly configPath = join(this.scratch.home, ".codex/config.toml");
  readonly #agents: Agent[] = [];

  constructor() {
    execFileSync("git", ["init", "-q"], { cwd: this.scratch.project });
  }

  get requests(): ChildRequest[] {
    return this.homes.codex.requests;
  }

  /** The whole of the last request. */
  get sent() {
    return JSON.stringify(this.requests.at(-1)!.body);
  }

  get config() {
    return readFileSync(this.configPath, "utf8");
  }

  async open(options: Partial<OpenOptions> = {}) {
    const seen = {
      events: [] as AgentEvent[],
      items: [] as Item[],
      delegateItems: {} as Record<string, Item[]>,
      records: new Map<string, Delegation>(),
      asked: [] as ApprovalRequest[],
      /** The person's answers in turn. Past them, a card waits until it is withdrawn. */
      answers: [] as Answer[],
    };
    const agent = await this.harness.open({
      place: this.place,
      role: "session",
      choice: { model: "" },
      rights: { denyRules: [] },
      attended: true,
      instructions: [],
      tools: [],
      mcpServers: {},
      subagents: { admit: () => Promise.resolve({ allowed: true }), earlier: [] },
      signal: new AbortController().signal,
      ask: (request, { signal }) =>
        new Promise((resolve) => {
          seen.asked.push(request);
          if (seen.answers.length > 0) resolve(seen.answers.shift()!);
          signal?.addEventListener("abort", () => resolve({ decision: "deny" }));
        }),
      ...options,
    });
    this.#agents.push(agent);
    (async () => {
      for await (const event of agent.events) {
        seen.events.push(event);
        if (event.type === "delegation") seen.records.set(event.delegation.name, event.delegation);
        if (event.type !== "item" && !("itemId" in event)) continue;
        const id = event.delegationId;
        if (id) seen.delegateItems[id] = reduceItems(seen.delegateItems[id] ?? [], event);
        else seen.items = reduceItems(seen.items, event);
      }
    })();

    const of = <Type extends AgentEvent["type"]>(type: Type) =>
      seen.events.filter((event): event is Extract<AgentEvent, { type: Type }> => event.type === type);
    /** Sends a message, shows it as a session would, and waits for its turn's end. */
    const say = async (text: string, more: Partial<Message> = {}) => {
      const message = { id: crypto.randomUUID(), text, attachments: [], author: "user" as const, ...more };
      const { id, attachments } = message;
      if (message.author === "user") seen.items.push({ kind: "prompt", id, text, attachments });
      const ended = of("turn_ended").length;
      agent.send(message);
      return { id, ...await until(() => of("turn_ended")[ended], `the end of "${text}"`, 30_000) };
    };
    return Object.assign(seen, { agent, of, say });
  }

  async transcript(nativeId: string) {
    const transcript = (await this.harness.transcripts!()).find(this.place, nativeId);
    assert.ok(transcript);
    return transcript;
  }

  async stored(nativeId: string) {
    const runs = await Array.fromAsync((await this.transcript(nativeId)).runs());
    return runs.reverse().flatMap(({ items }) => items);
  }

  async [Symbol.asyncDispose]() {
    await Promise.all(this.#agents.map((agent) => agent.close()));
    this.homes[Symbol.dispose]();
    this.scratch[Symbol.dispose]();
  }
}
