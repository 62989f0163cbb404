import type { ContentBlock, PromptCapabilities } from "@agentclientprotocol/sdk";
import { dockError } from "../../protocol/problem.ts";
import type { Attachment } from "../../protocol/prompt.ts";
import type { Message, OpenOptions } from "../harness.ts";
import { hostText } from "../host_text.ts";
import { introduce, readMentions } from "../mentions.ts";
import { binaryName, textAttachment } from "./attachment_text.ts";

/** Agents take a prompt that starts so for a command. Gemini CLI also drops it from a conversation that it loads. */
const LOOKS_LIKE_COMMAND = /^\s*[/$?]/;

export const BEFORE_COMMAND = hostText(
  "context",
  "The user's command comes next. Use no tool now, and answer only: OK",
);

/** The agent that reads a prompt, and what it can take. */
interface Reader extends PromptCapabilities {
  name: string;
  pdfAsImage?: boolean;
}

interface Setting extends Pick<OpenOptions, "place" | "role" | "instructions"> {
  /** Whether the user typed one of the agent's commands. */
  isCommand: boolean;
  reader: Reader;
}

const text = (text: string): ContentBlock => ({ type: "text", text });
const context = (words: string): ContentBlock => text(hostText("context", words));

function attachmentBlocks(attachment: Attachment, reader: Reader): ContentBlock[] {
  if (attachment.kind === "path") throw new TypeError(`Cannot send "${attachment.path}": it has not been read yet`);
  if (attachment.kind === "text") return [text(textAttachment(attachment))];
  const { label, base64: data } = attachment;
  const mimeType = attachment.kind === "image" ? attachment.mediaType : "application/pdf";
  if (attachment.kind === "image" ? reader.image : reader.pdfAsImage) {
    return [text(binaryName(label)), { type: "image", mimeType, data }];
  }
  if (attachment.kind === "pdf" && reader.embeddedContext) {
    return [{ type: "resource", resource: { uri: `file:///${encodeURIComponent(label)}`, mimeType, blob: data } }];
  }
  throw dockError("acpAttachmentRefused", reader.name, label);
}

/** Agents expand no `@path` in a text block, so the host reads what the user has mentioned. */
function mentionBlocks(typed: string, { place, reader }: Setting): ContentBlock[] {
  return readMentions(typed, place).flatMap((mention) => {
    const { content } = mention;
    if (typeof content === "string") return [context(introduce(mention))];
    return reader.image ? [context(introduce(mention)), { type: "image" as const, ...content }] : [];
  });
}

/**
 * A message as ACP prompts. An agent runs a command only where nothing stands before it, and takes all after it for
 * arguments, so whatever else the message holds goes in a prompt `before`.
 * @throws {DockError} If the agent cannot take an attachment.
 */
export function toPrompts(message: Message, setting: Setting): { before?: ContentBlock[]; prompt: ContentBlock[] } {
  const { isCommand, instructions, reader, role } = setting;
  const lead = [
    ...[instructions.join("\n\n"), message.context ?? ""].filter(Boolean).map(context),
    ...message.attachments.flatMap((attachment) => attachmentBlocks(attachment, reader)),
  ];
  if (isCommand) {
    // Instructions alone can wait for the next message, and save a request.
    const canWait = !message.context && message.attachments.length === 0;
    return { before: canWait ? undefined : [...lead, text(BEFORE_COMMAND)], prompt: [text(message.text.trim())] };
  }
  if (message.author === "user") lead.push(...mentionBlocks(message.text, setting));
  if (lead.length === 0 && LOOKS_LIKE_COMMAND.test(message.text)) {
    if (role === "child") return { prompt: [text(`Task: ${message.text}`)] };
    lead.push(context("The next message is plain text, and no command."));
  }
  return { prompt: [...lead, ...message.text.trim() ? [text(message.text)] : []] };
}
