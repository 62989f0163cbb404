import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { EventStream } from "../../host/harnesses/event_stream.ts";
import type { Agent, Harness, Message, OpenOptions, SelectionPatch, TurnEnd } from "../../host/harnesses/harness.ts";
import { DockError, type Problem } from "../../host/protocol/problem.ts";
import { RunningHost } from "../../host/running_host.ts";
import { until, write } from "./scratch.ts";

const CATALOG = {
  models: ["small", "large"].map((id) => ({ id, displayName: id, resolvedId: id, levels: ["low", "high"] as const })),
  agentTypes: [],
  commands: [],
  hookModels: [],
  cliDefaultModelId: "small",
};

/** An agent with no process, which does only what a test tells it to. */
export class FakeAgent implements Agent {
  readonly events = new EventStream();
  readonly catalog = CATALOG;
  readonly nativeId: string;
  readonly messages: Message[] = [];
  selection;
  isClosed = false;

  constructor(readonly options: OpenOptions) {
    const { resume, choice, newId } = options;
    this.nativeId = resume?.nativeId ?? newId!;
    this.selection = {
      modelId: choice.model || resume?.ranOn.modelId || "small",
      thinkingLevel: choice.level ?? "low",
    };
  }

  send(message: Message) {
    this.messages.push(message);
  }

  interrupt() {
    return Promise.resolve(this.end({ outcome: "stopped" }));
  }

  select({ model = this.selection.modelId, level = this.selection.thinkingLevel, permissionMode }: SelectionPatch) {
    this.selection = { modelId: model, thinkingLevel: level ?? "low" };
    return Promise.resolve(permissionMode === "bypassPermissions" ? "restart" as const : this.selection);
  }

  close(problem?: Problem) {
    this.isClosed = true;
    return Promise.resolve(this.events.emit({ type: "closed", problem }));
  }

  /** Answers the turn under way, and ends it. */
  reply(text = "OK") {
    this.events.emit({ type: "item", item: { kind: "text", id: crypto.randomUUID(), text } });
    this.events.emit({ type: "context" });
    this.end({ outcome: "completed" });
  }

  end(end: TurnEnd) {
    this.events.emit({ type: "turn_ended", ...end });
  }
}

/** A whole host in this process, with the fake harnesses `one` and `two`. Neither keeps a transcript. */
export class FakeWorld {
  readonly root = mkdtempSync(join(tmpdir(), "agent-dock-fake-"));
  readonly agents: (FakeAgent & { harness: string })[] = [];
  /** Awaited by each start; set it to hold or to fail one. */
  beforeOpen: (harness: string) => Promise<void> | void = () => {};
  host: RunningHost;
  readonly #client = { send() {}, closed: new AbortController().signal };

  constructor(settings: object = {}) {
    mkdirSync(join(this.root, "project"));
    write(join(this.root, "data/settings.json"), { harness: "one", ...settings });
    this.host = this.newHost();
  }

  newHost(attended = true) {
    const harnesses = ["one", "two"].map((id): Harness => ({
      id,
      name: id,
      agentName: id,
      command: id,
      vendor: `${id} inc.`,
      capabilities: { holdsModes: true },
      find: (env) => ({ path: id, program: id, args: [], env }),
      carries: () => false,
      catalog: () => Promise.resolve(CATALOG),
      open: async (options) => {
        await this.beforeOpen(id);
        const agent = Object.assign(new FakeAgent(options), { harness: id });
        this.agents.push(agent);
        return agent;
      },
    }));
    const place = { project: join(this.root, "project"), dataDir: join(this.root, "data"), env: { HOME: this.root } };
    return new RunningHost(place, attended, [() => harnesses]);
  }

  async restart() {
    await this.host.close();
    this.host = this.newHost();
  }

  get agent() {
    return this.agents.at(-1)!;
  }

  /** Opens a stored session or, with no id, a new one. */
  async session(id?: string, host = this.host) {
    const session = await (id ? host.sessions.open(id) : host.sessions.create());
    const call = async (command: string, args: object = {}) =>
      await host.call(command, { sessionId: session.id, ...args }, this.#client);
    const send = (text: string) => call("session.send", { prompt: { id: crypto.randomUUID(), text, attachments: [] } });
    /** Sends a prompt, and gives the agent once that has it. */
    const start = async (text: string) => (await send(text), await this.holderOf(text));
    const idle = () => until(() => session.activity === "idle" && !session.view.info.running);
    const turn = async (text: string, reply?: string) => ((await start(text)).reply(reply), await idle());
    const texts = () => session.view.items.map((item) => item.text ?? item.problem?.code);
    const answer = async (decision: string) => {
      const { id: approvalId, request } = await until(() => session.view.approvals[0]);
      await call("session.answer", { approvalId, answer: { decision } });
      return request;
    };
    return { id: session.id, session, call, send, start, idle, turn, texts, answer, info: () => session.view.info };
  }

  holderOf(text: string) {
    return until(
      () => this.agents.findLast((agent) => !agent.isClosed && agent.messages.at(-1)?.text === text),
      `"${text}" to be sent`,
      5000,
    );
  }

  async [Symbol.asyncDispose]() {
    await this.host.close();
    rmSync(this.root, { recursive: true });
  }
}

export const failWith = (problem: Problem) => () => Promise.reject(new DockError(problem));
