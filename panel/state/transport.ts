import type { ClientMessage, HostMessage } from "../../host/protocol/wire.ts";

export interface TransportListener {
  /** Every connection, the first and each later one, starts with a `hello`. */
  onMessage(message: HostMessage): void;
  /** The connection is gone. Getting it back is the transport's job. */
  onDrop(): void;
}

/** Carries messages between a panel and its host. */
export interface Transport {
  open(listener: TransportListener): void;
  /** Called only between a `hello` and the next drop. */
  send(message: ClientMessage): void;
  /** Stops for good, or until the next `open`. */
  close(): void;
}

const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 3000;

/** A WebSocket that reconnects by itself. */
export class WebSocketTransport implements Transport {
  #socket?: WebSocket;
  #retry?: ReturnType<typeof setTimeout>;
  #delay = FIRST_RETRY_MS;

  constructor(private readonly url: string | URL) {}

  open(listener: TransportListener): void {
    const socket = this.#socket = new WebSocket(this.url);
    socket.onmessage = ({ data }) => {
      this.#delay = FIRST_RETRY_MS;
      listener.onMessage(JSON.parse(data));
    };
    // Where it cannot connect, Node 22 fires only `error`.
    socket.onclose = socket.onerror = () => {
      socket.onclose = socket.onerror = null;
      listener.onDrop();
      this.#retry = setTimeout(() => this.open(listener), this.#delay);
      this.#delay = Math.min(this.#delay * 2, LONGEST_RETRY_MS);
    };
  }

  send(message: ClientMessage): void {
    this.#socket?.send(JSON.stringify(message));
  }

  close(): void {
    clearTimeout(this.#retry);
    if (!this.#socket) return;
    this.#socket.onclose = this.#socket.onerror = this.#socket.onmessage = null;
    this.#socket.close();
  }
}
