import type { Problem } from "./problem.ts";
import type { Attachment } from "./prompt.ts";

export interface DiffHunk {
  oldStart: number;
  newStart: number;
  /** Each starts with a space, `+` or `-`. */
  lines: string[];
}

export interface ToolResult {
  text: string;
  isError: boolean;
  /** Set, beside `isError`, where the call never ran because its card was refused. The reason may be empty. */
  denied?: { reason: string };
  /** Set, beside `isError`, where the user stopped the turn before the call had a result of its own. */
  wasStopped?: true;
  /** What the user answered to each question of the call. */
  answers?: Record<string, string>;
  /** What the user wrote on approving the call's plan. */
  note?: string;
  /** The call only started something, which goes on in the background. */
  isBackground?: true;
  /** The change that an edit really made. */
  hunks?: DiffHunk[];
  images?: { mediaType: string; base64: string }[];
}

export interface PromptItem {
  kind: "prompt";
  id: string;
  text: string;
  attachments: Attachment[];
}

export interface TextItem {
  kind: "text" | "thinking";
  id: string;
  text: string;
  /** Set while `delta` events still add to the text. */
  streaming?: true;
  /** Thinking that is a note for the user, and reads as text. */
  isNote?: true;
}

/** Every harness's tools go by Claude Code's names and inputs where one fits: `Bash`, `Edit`, `Write`, `Read`. */
export interface ToolItem {
  kind: "tool";
  id: string;
  name: string;
  input: Record<string, unknown>;
  result?: ToolResult;
}

export interface NoticeItem {
  kind: "notice";
  id: string;
  severity: "info" | "warning" | "error";
  problem: Problem;
}

export interface CompactionItem {
  kind: "compaction";
  id: string;
  tokensBefore?: number;
}

/** What a slash command printed. */
export interface OutputItem {
  kind: "output";
  id: string;
  text: string;
}

/** One row of a conversation. It has the same id live and restored. */
export type Item = PromptItem | TextItem | ToolItem | NoticeItem | CompactionItem | OutputItem;

/** A run of items, oldest first. */
export interface Page {
  items: Item[];
  /** An opaque cursor for the page before this one; absent at the conversation's start. */
  before?: string;
}
