import type { SDKUserMessage } from "@anthropic-ai/claude-agent-sdk";
import { type Attachment, attachmentSchema, type Draft } from "../../../protocol/prompt.ts";
import { isHostText } from "../../host_text.ts";
import { type Block, blocksOf, type Content } from "./entry.ts";

type MessageContent = SDKUserMessage["message"]["content"];

const TEXT_ATTACHMENT = /^<attachment name="([^"]*)">\n(.*)\n<\/attachment>$/s;
/** An image block has no field for a name, so this goes before it. */
const IMAGE_NAME = /^<image name="([^"]*)"\/>$/;
/** What the CLI and its editor extensions add to a prompt. */
const ADDED_CONTEXT = /^<(system-reminder|ide_opened_file|ide_selection)>.*<\/\1>\s*$/s;

const isAdded = (text: string): boolean => ADDED_CONTEXT.test(text) || isHostText(text);
const escape = (label: string): string => label.replaceAll("&", "&amp;").replaceAll('"', "&quot;");
const unescape = (name: string): string => name.replaceAll("&quot;", '"').replaceAll("&amp;", "&");

function toBlocks(attachment: Attachment): Exclude<MessageContent, string> {
  const name = escape(attachment.label);
  switch (attachment.kind) {
    case "text":
      return [{ type: "text", text: `<attachment name="${name}">\n${attachment.text}\n</attachment>` }];
    case "image":
      return [
        { type: "text", text: `<image name="${name}"/>` },
        { type: "image", source: { type: "base64", media_type: attachment.mediaType, data: attachment.base64 } },
      ];
    case "pdf":
      return [{
        type: "document",
        title: attachment.label,
        source: { type: "base64", media_type: "application/pdf", data: attachment.base64 },
      }];
    case "path":
      throw new TypeError(`Cannot send "${attachment.path}": the file has not been read yet`);
  }
}

/** A prompt as message content. The typed text goes last, where the CLI looks for commands and `@` mentions. */
export function toContent({ text, attachments }: Draft): MessageContent {
  if (attachments.length === 0) return text;
  return [...attachments.flatMap(toBlocks), ...text.trim() ? [{ type: "text" as const, text }] : []];
}

function toAttachment({ type, text, title, source }: Block, previous: Block | undefined): Attachment | undefined {
  if (type === "image") {
    // That of a file which the prompt mentions.
    if (isHostText(previous?.text ?? "")) return undefined;
    const label = unescape(IMAGE_NAME.exec(previous?.text ?? "")?.[1] ?? source?.media_type ?? "");
    return attachmentSchema.safeParse({ kind: "image", label, mediaType: source?.media_type, base64: source?.data })
      .data;
  }
  if (type === "document" && typeof source?.data === "string") {
    const label = title ?? source.media_type ?? "";
    return source.type === "text" ? { kind: "text", label, text: source.data } : {
      kind: "pdf",
      label,
      base64: source.data,
    };
  }
  const [, name, body = ""] = TEXT_ATTACHMENT.exec(text ?? "") ?? [];
  return name === undefined ? undefined : { kind: "text", label: unescape(name), text: body };
}

/** The reverse of `toContent`, which also reads prompts written by other clients. */
export function fromContent(content: Content | undefined): Draft {
  if (typeof content === "string") return { text: isAdded(content) ? "" : content, attachments: [] };
  const attachments: Attachment[] = [];
  const typed: string[] = [];
  blocksOf(content).forEach((block, index, blocks) => {
    const attachment = toAttachment(block, blocks[index - 1]);
    const { text } = block;
    if (attachment) attachments.push(attachment);
    else if (typeof text === "string" && !IMAGE_NAME.test(text) && !isAdded(text)) typed.push(text);
  });
  return { text: typed.join("\n"), attachments };
}
