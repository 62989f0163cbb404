// What the extension and its web views say to each other, beside the relay's own messages.
import type { Context, OpenDiffDetail, Status } from "agent-dock";

/** Shown in place of the panel while there is no host to talk to. */
export interface Notice {
  text: string;
  /** A program's own words. */
  detail?: string;
  isBusy?: boolean;
  actions?: { label: string; command: string; argument?: string }[];
}

export type ToPage =
  | { kind: "notice"; notice?: Notice }
  /** Adds these, and takes the focus. */
  | { kind: "compose"; contexts: Context[] };

export type FromPage =
  | { kind: "loaded" | "focused" }
  | { kind: "action"; index: number }
  | { kind: "status"; status: Status }
  | { kind: "openFile"; path: string; line?: number }
  | { kind: "openDiff"; diff: OpenDiffDetail };
