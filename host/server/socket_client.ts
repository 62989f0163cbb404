import type { Client } from "../host.ts";
import { LIMITS } from "../protocol/limits.ts";
import { dockError, toProblem } from "../protocol/problem.ts";
import type { HostMessage } from "../protocol/wire.ts";
import type { RunningHost } from "../running_host.ts";
import type { RepeatedCalls } from "./repeated_calls.ts";

/** A client that leaves this much unread is cut off. It catches up when it reconnects. */
const BACKLOG_BYTES = 2 * LIMITS.messageBytes;
const KEY_CHARACTERS = 128;

function isDeeper(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth === 0 || Object.values(value).some((inner) => isDeeper(inner, depth - 1));
}

function parse(data: unknown): { id: number; key?: unknown; command?: unknown; args?: unknown } {
  if (typeof data !== "string") throw dockError("badMessage", "JSON");
  let message;
  try {
    message = JSON.parse(data);
  } catch {
    throw dockError("badMessage", "JSON");
  }
  if (!Number.isSafeInteger(message?.id)) throw dockError("badMessage", "id: int");
  return message;
}

/** Answers one message. Whatever it holds, the outcome is a reply or a failure, never a crash. */
export async function answerMessage(
  host: Pick<RunningHost, "call">,
  client: Client,
  data: unknown,
  repeats: RepeatedCalls,
): Promise<void> {
  let id: number | undefined;
  try {
    const { command, args, key, ...envelope } = parse(data);
    id = envelope.id;
    if ((data as string).length > LIMITS.messageBytes) {
      throw dockError("messageTooLarge", LIMITS.messageBytes / 2 ** 20);
    }
    if (isDeeper(args, LIMITS.messageNesting)) throw dockError("badMessage", `args: depth ≤ ${LIMITS.messageNesting}`);
    if (typeof command !== "string") throw dockError("badMessage", "command: string");
    if (key !== undefined && (typeof key !== "string" || !key || key.length > KEY_CHARACTERS)) {
      throw dockError("badMessage", `key: string of 1-${KEY_CHARACTERS}`);
    }
    const call = { command, key, text: data as string, closed: client.closed };
    client.send({ type: "reply", id, result: await repeats.answer(call, () => host.call(command, args, client)) });
  } catch (error) {
    client.send({ type: "failure", id, problem: toProblem(error) });
  }
}

/** Makes a socket, not yet open, a client of the host. */
export function attachSocket(host: RunningHost, socket: WebSocket, repeats: RepeatedCalls): void {
  const closing = new AbortController();
  const client: Client = {
    closed: closing.signal,
    send(message: HostMessage): void {
      if (socket.readyState !== WebSocket.OPEN) return;
      if (socket.bufferedAmount <= BACKLOG_BYTES) return socket.send(JSON.stringify(message));
      closing.abort();
      socket.close();
    },
  };
  socket.onopen = () => host.connect(client);
  socket.onmessage = ({ data }) => answerMessage(host, client, data, repeats);
  socket.onclose = socket.onerror = () => closing.abort();
}
