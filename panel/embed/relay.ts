import { WebSocketTransport } from "../state/transport.ts";
import { listen, post } from "./bridge.ts";
import { socketUrl } from "../../host/protocol/socket_url.ts";
import type * as published from "./types/relay.d.ts";

export const relay: typeof published.relay = (port, url) => {
  const address = socketUrl(url);
  const sockets = new Map<string, WebSocketTransport>();

  function open(channel: string): void {
    const socket = new WebSocketTransport(address);
    sockets.set(channel, socket);
    socket.open({
      onMessage: (message) => post(port, { type: "from_host", channel, message }),
      onDrop: () => post(port, { type: "drop", channel }),
    });
  }

  const stopListening = listen(port, (heard) => {
    if (heard.type === "open" && !sockets.has(heard.channel)) open(heard.channel);
    if (heard.type === "to_host") sockets.get(heard.channel)?.send(heard.message);
    if (heard.type === "close") {
      sockets.get(heard.channel)?.close();
      sockets.delete(heard.channel);
    }
  });
  post(port, { type: "ready" });

  return () => {
    stopListening();
    for (const [channel, socket] of sockets) {
      socket.close();
      post(port, { type: "drop", channel });
    }
    sockets.clear();
  };
};
