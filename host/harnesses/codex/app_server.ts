import { type AnyMessage, client, type ClientContext } from "@agentclientprotocol/sdk";
import { messageStream } from "../process/json_rpc.ts";
import type { Place, Program } from "../process/program.ts";
import type { CliStart } from "../process/running_cli.ts";
import { Supervisor } from "../process/supervisor.ts";
import { CLIENT_NAMES } from "./home.ts";
import type { Answerers, Calls, Notification, Requests } from "./methods.ts";

const REQUESTS: (keyof Requests)[] = [
  "item/commandExecution/requestApproval",
  "item/fileChange/requestApproval",
  "item/permissions/requestApproval",
  "item/tool/requestUserInput",
  "mcpServer/elicitation/request",
];

interface Listener {
  receive(notification: Notification): void;
  answerers: Answerers;
}

/** One `codex app-server`. It speaks JSON-RPC without the version field, so ACP's client serves once that is added. */
export class AppServer {
  version?: string;
  #connection!: ClientContext;
  #listener?: Listener;
  readonly #early: Notification[] = [];

  constructor(readonly supervisor: Supervisor) {}

  async start(clientName: string, { args, ...start }: CliStart = { args: [] }): Promise<void> {
    const app = client().onNotification("*", (message) => {
      const notification = message as Notification;
      if (this.#listener) this.#listener.receive(notification);
      else this.#early.push(notification);
    });
    for (const method of REQUESTS) {
      const answer = (params: unknown): Promise<object> => this.#listener!.answerers[method](params as never);
      app.onRequest(method, (params: unknown) => params, ({ params }) => answer(params));
    }
    const { readable, writable } = messageStream(this.supervisor.start({ ...start, args: ["app-server", ...args] }));
    const versioned = new TransformStream<AnyMessage, AnyMessage>({
      transform: (message, controller) => controller.enqueue({ ...message, jsonrpc: "2.0" }),
    });
    this.#connection = app.connect({ writable, readable: readable.pipeThrough(versioned) }).agent;
    const { userAgent } = await this.call("initialize", {
      clientInfo: { name: clientName, title: "Agent Dock", version: "1" },
      capabilities: { experimentalApi: true },
    });
    this.version = /\/(\d\S*)/.exec(userAgent)?.[1];
    await this.#connection.notify("initialized");
  }

  call<Method extends keyof Calls>(method: Method, params: Calls[Method][0]): Promise<Calls[Method][1]> {
    return this.#connection.request<Calls[Method][1], unknown>(method, params);
  }

  /** The listener also gets the notifications that have come so far. */
  listen(listener: Listener): void {
    this.#listener = listener;
    for (const notification of this.#early.splice(0)) listener.receive(notification);
  }
}

/**
 * Asks a process that lives for `work` alone.
 * @throws {DockError} If Codex is missing, silent or refuses.
 */
export async function withAppServer<Result>(
  program: Program,
  place: Place,
  work: (server: AppServer) => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  await using supervisor = new Supervisor(program, place, signal);
  return await supervisor.startUp(async () => {
    const server = new AppServer(supervisor);
    await server.start(CLIENT_NAMES.session);
    return await work(server);
  });
}
