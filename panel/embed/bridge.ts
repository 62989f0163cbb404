import type { ClientMessage, HostMessage } from "../../host/protocol/wire.ts";
import type { BridgePort } from "./types/relay.d.ts";

/** Each element has a channel, which the relay gives a socket of its own, so that several can share a port. */
export type BridgeMessage =
  | { type: "open" | "close"; channel: string }
  | { type: "to_host"; channel: string; message: ClientMessage }
  | { type: "from_host"; channel: string; message: HostMessage }
  | { type: "drop"; channel: string }
  /** A relay has started, and knows of no channel yet. */
  | { type: "ready"; channel?: undefined };

export function post(port: BridgePort, message: BridgeMessage): void {
  port.postMessage({ agentDock: 1, ...message });
}

/** Hears the bridge's messages, and none of the embedder's own on that port. Returns the way to stop. */
export function listen(port: BridgePort, listener: (message: BridgeMessage) => void): () => void {
  const handleMessage = ({ data }: { data: unknown }): void => {
    if ((data as { agentDock?: number } | null)?.agentDock === 1) listener(data as BridgeMessage);
  };
  port.addEventListener("message", handleMessage);
  port.start?.();
  return () => port.removeEventListener("message", handleMessage);
}
