import { WebSocketTransport } from "../state/transport.ts";
import { listen, post } from "./bridge.ts";
import { HOST_LEVEL } from "../../host/protocol/host_level.ts";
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

export const watchHost: typeof published.watchHost = (url, listener) => {
  const socket = new WebSocketTransport(socketUrl(url));
  let condition: published.HostCondition | undefined;
  let drops = 0;

  function report(next: published.HostCondition): void {
    if (next !== condition) listener(condition = next);
  }

  socket.open({
    onMessage(message) {
      drops = 0;
      if (message.type === "hello") report((message.level ?? 1) < HOST_LEVEL ? "tooOld" : "ready");
    },
    // A socket can break while its host lives, as when the machine sleeps. Deferred, so that the listener may stop this.
    onDrop: () => ++drops > 1 && queueMicrotask(() => report("gone")),
  });
  return () => socket.close();
};
