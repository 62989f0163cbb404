// The package's published types. The elements implement them, so the two cannot drift apart.
import type { BridgePort } from "./relay.d.ts";

export type { BridgePort };

/** Something for the composer: a piece of text, or a project file that is read when the message is sent. */
export type Context =
  | { label: string; text: string }
  | { label?: string; path: string; /** First and last line, from 1. */ lines?: [number, number] };

export interface OpenFileDetail {
  /** Relative to the project folder where the file lies inside it. */
  path: string;
  line?: number;
}

export interface AttentionDetail {
  /** Whether the session waits for an answer or has ended a turn. */
  reason: "waiting" | "finished";
  sessionId: string;
  title: string;
}

/** What both elements take. All but `port` are attributes too. */
export interface ConnectedElement extends HTMLElement {
  /** The URL that `agent-dock` printed, or its WebSocket URL. */
  url: string;
  /** A bridge to `relay`, for a page that cannot open the socket itself. It wins over `url`. */
  port: BridgePort | undefined;
  /** `auto`, the default, follows the user's setting. */
  language: "auto" | "en" | "ja";
  /** `auto`, the default, follows the user's setting. */
  theme: "auto" | "dark" | "light";
}

/** `<agent-dock>`: the whole panel. */
export interface AgentDockElement extends ConnectedElement {
  /**
   * Puts a chip in the composer. It may be called before the element has connected.
   * @throws {TypeError} If the context has neither `text` nor `path`.
   */
  addContext(context: Context): void;
  /** Takes back a chip that an equal context added, if the composer still holds it. */
  removeContext(context: Context): void;
}

declare global {
  interface HTMLElementTagNameMap {
    "agent-dock": AgentDockElement;
    "agent-dock-settings": ConnectedElement;
  }

  interface HTMLElementEventMap {
    /** A file link was clicked. Unless this is cancelled, the host opens the editor that the user configured. */
    "open-file": CustomEvent<OpenFileDetail>;
    attention: CustomEvent<AttentionDetail>;
  }
}
