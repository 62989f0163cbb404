import type { ClientMessage } from "../../host/protocol/wire.ts";
import { randomId } from "../kit/random_id.ts";
import type { Transport, TransportListener } from "../state/transport.ts";
import { listen, post } from "./bridge.ts";
import type { BridgePort } from "./types/relay.d.ts";

/** Reaches the host through a relay, which also does the reconnecting. */
export class PortTransport implements Transport {
  #channel = "";
  #stopListening?: () => void;

  constructor(private readonly port: BridgePort) {}

  open(listener: TransportListener): void {
    const channel = this.#channel = randomId();
    this.#stopListening = listen(this.port, (heard) => {
      if (heard.type === "ready") post(this.port, { type: "open", channel });
      if (heard.channel !== channel) return;
      if (heard.type === "from_host") listener.onMessage(heard.message);
      if (heard.type === "drop") listener.onDrop();
    });
    post(this.port, { type: "open", channel });
  }

  send(message: ClientMessage): void {
    post(this.port, { type: "to_host", channel: this.#channel, message });
  }

  close(): void {
    this.#stopListening?.();
    post(this.port, { type: "close", channel: this.#channel });
  }
}
