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

export interface OpenDiffDetail {
  /** Absolute. The file may have been deleted. */
  path: string;
  /** Where the first hunk starts in `after`. */
  line?: number;
  /** The file's bytes in base64, before the session or the chosen turn. Absent where it did not exist. */
  before?: string;
  /** The same, as the agent left them. */
  after?: string;
}

export interface Status {
  /** The active session's model, as the status line names it. Absent until a session shows. */
  model?: string;
  /** How many open sessions are at work, and how many wait for an answer. */
  running: number;
  waiting: number;
  /** What all projects have spent since local midnight. Absent until it is known. */
  today?: {
    costUsd: number;
    unpricedTokens: number;
    /** In the panel's language, such as `$1.20` or `at least $1.20`. */
    text: string;
  };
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
  /** Shows the chat and puts the caret in its composer. It may be called before the element has connected. */
  focusComposer(): void;
  /**
   * The absolute path of the file that an `open-file` event means. Where that is missing, ambiguous or outside the
   * session's folder, the panel says so and the result is undefined.
   */
  locateFile(path: string): Promise<string | undefined>;
  /** Calls the listener with the status, and again whenever it changes. Returns the way to stop. */
  watchStatus(listener: (status: Status) => void): () => void;
}

declare global {
  interface HTMLElementTagNameMap {
    "agent-dock": AgentDockElement;
    "agent-dock-settings": ConnectedElement;
  }

  interface HTMLElementEventMap {
    /** A file link was clicked. Unless this is cancelled, the host opens the editor that the user configured. */
    "open-file": CustomEvent<OpenFileDetail>;
    /** A diff was asked for in Changes, which offers that under the `opens-diffs` attribute. */
    "open-diff": CustomEvent<OpenDiffDetail>;
    attention: CustomEvent<AttentionDetail>;
  }
}
