import { hostText } from "../host_text.ts";
import type { AppServer } from "./app_server.ts";

/** What Codex neither tells its model nor stores. A note in the thread does both. */
export interface Note {
  kind: "denial" | "command" | "context" | "cutReply";
  /** The item that it is about. */
  id: string;
  text: string;
}

const HEADINGS: Record<Note["kind"], string> = {
  denial: "The user denied a call, for this reason",
  command: "The user ran this command",
  context: "Agent Dock tells you this",
  cutReply: "Your reply was cut off after this much",
};

const NOTE = /^<agent-dock-context>\n([^\n(]+) \((\S+)\):\n(.*)\n<\/agent-dock-context>$/s;

export async function writeNote(server: AppServer, threadId: string, { kind, id, text }: Note): Promise<void> {
  // Only what the user typed gets the weight of an instruction.
  const role = kind === "denial" || kind === "command" ? "developer" : "user";
  const content = [{ type: "input_text", text: hostText("context", `${HEADINGS[kind]} (${id}):\n${text}`) }];
  await server.call("thread/inject_items", { threadId, items: [{ type: "message", role, content }] });
}

export function readNote(message: string): Note | undefined {
  const [, heading, id = "", text = ""] = NOTE.exec(message) ?? [];
  const kind = (Object.keys(HEADINGS) as Note["kind"][]).find((each) => HEADINGS[each] === heading);
  return kind && { kind, id, text };
}
