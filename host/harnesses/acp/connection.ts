import {
  client,
  type ClientContext,
  type InitializeResponse,
  PROTOCOL_VERSION,
  RequestError,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
  type SessionNotification,
} from "@agentclientprotocol/sdk";
import { DockError, problem } from "../../protocol/problem.ts";
import { withoutErrorBody } from "../api_error.ts";
import type { Refusal, TurnEnd } from "../harness.ts";
import { messageStream } from "../process/json_rpc.ts";
import { type Place, type Program, signedOut } from "../process/program.ts";
import { runRemote } from "../process/remote_commands.ts";
import type { CliStart } from "../process/running_cli.ts";
import { Supervisor } from "../process/supervisor.ts";
import { Commands } from "./commands.ts";

const AUTH_REQUIRED = -32000;

export interface Listener {
  onUpdate(notification: SessionNotification): void;
  onPermission(request: RequestPermissionRequest): Promise<RequestPermissionResponse>;
}

/** ACP has no codes for a model API's refusals, so they are known by their status or their usual words. */
export function refusalIn(text: string): Refusal | undefined {
  if (/\b429\b|rate.?limit|quota|too many requests|resource.exhausted|usage limit/i.test(text)) return "rateLimit";
  if (/\b401\b|unauthori[sz]ed|invalid.{0,12}api.?key|api.?key (is )?(not valid|missing)/i.test(text)) return "signIn";
}

export function detailOf(error: RequestError): string {
  const { details } = (error.data ?? {}) as { details?: unknown };
  return typeof details === "string" ? details : error.message.replace(/^Internal error: /, "");
}

/** One agent's process, as the other end of ACP. */
export class Connection {
  readonly supervisor: Supervisor;
  readonly commands = new Commands();
  /** Until there is one, what the agent sends is dropped or refused, the history that a load replays included. */
  listener?: Listener;
  #agent!: ClientContext;

  constructor(readonly program: Program, readonly place: Place, signal?: AbortSignal) {
    this.supervisor = new Supervisor(program, place, signal);
  }

  /** Starts the process and greets it. `cwd` is its folder, on its own machine. */
  async start(start: CliStart, signInPrompt?: string): Promise<InitializeResponse & { cwd: string }> {
    const { program, place, supervisor } = this;
    const process = supervisor.start(start);
    let printed = "";
    const watch = (chunk: Uint8Array): void => {
      printed = printed.slice(-1000) + chunk;
      if (signInPrompt && printed.includes(signInPrompt)) supervisor.fail(signedOut(program, place).problem);
    };
    process.stdout.on("data", watch);
    // A sign-in prompt would take the first line for its answer, and send it to the vendor.
    if (signInPrompt) process.stdin.write(" \n");
    this.#agent = client()
      .onNotification("session/update", ({ params }) => {
        if (params.update.sessionUpdate === "available_commands_update") {
          this.commands.take(params.update.availableCommands);
        }
        this.listener?.onUpdate(params);
      })
      .onRequest(
        "session/request_permission",
        ({ params }) => this.listener?.onPermission(params) ?? { outcome: { outcome: "cancelled" } },
      )
      .connect(messageStream(process)).agent;
    const [cwd, greeting] = await Promise.all([
      place.remote ? runRemote(place.remote, place.env, 'printf %s "$PWD"', supervisor.over) : place.cwd,
      this.request<InitializeResponse>("initialize", { protocolVersion: PROTOCOL_VERSION, clientCapabilities: {} }),
    ]);
    process.stdout.off("data", watch);
    const { protocolVersion: version } = greeting;
    if (version !== PROTOCOL_VERSION) throw new DockError(problem("acpVersionUnknown", program.name, version));
    return { ...greeting, cwd };
  }

  /**
   * @param explain Words a refusal that is not about signing in.
   * @throws {DockError} If the agent refuses or dies. Its `cause` is the refusal, where there was one.
   */
  request<Response>(method: string, params: object, explain?: (detail: string) => DockError): Promise<Response> {
    return this.supervisor.guard(
      this.#agent.request<Response>(method, params).catch((error) => {
        if (!(error instanceof RequestError)) throw error;
        const { problem, refusal } = this.failureOf(error);
        throw explain && refusal !== "signIn" ? explain(detailOf(error)) : new DockError(problem, { cause: error });
      }),
    );
  }

  notify(method: string, params: object): void {
    this.#agent.notify(method, params).catch(() => {});
  }

  failureOf(error: RequestError): Required<Pick<TurnEnd, "problem">> & Pick<TurnEnd, "refusal"> {
    const detail = detailOf(error);
    const refusal = error.code === AUTH_REQUIRED ? "signIn" : refusalIn(`${error.code} ${detail}`);
    if (refusal === "signIn") return { problem: signedOut(this.program, this.place).problem, refusal };
    return { problem: problem("harnessFailed", this.program.name, withoutErrorBody(detail)), refusal };
  }
}
