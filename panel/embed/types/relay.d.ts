/** One end of a bridge: a `MessagePort`, or an object of this shape around a web view's own `postMessage`. */
export interface BridgePort {
  postMessage(message: unknown): void;
  addEventListener(type: "message", listener: (event: { data: unknown }) => void): void;
  removeEventListener(type: "message", listener: (event: { data: unknown }) => void): void;
  start?(): void;
}

/**
 * Connects the elements at the other end of `port` to the host at `url`, which they never see. It runs wherever
 * there is a `WebSocket`, and returns the way to stop.
 */
export function relay(port: BridgePort, url: string | URL): () => void;

/** `tooOld`: it lacks what the elements of this package need. `gone`: it does not answer, or refuses the token. */
export type HostCondition = "ready" | "tooOld" | "gone";

/** Tells the listener how the host at `url` is, and again whenever that changes. Returns the way to stop. */
export function watchHost(url: string | URL, listener: (condition: HostCondition) => void): () => void;
