import { Buffer } from "node:buffer";
import { LIMITS } from "../protocol/limits.ts";
import { dockError } from "../protocol/problem.ts";
import type { Attachment, Draft, Prompt } from "../protocol/prompt.ts";

function sizeAndLimit(attachment: Attachment): [bytes: number, limit: number] {
  switch (attachment.kind) {
    case "image":
      return [Buffer.byteLength(attachment.base64, "base64"), LIMITS.imageBytes];
    case "pdf":
      return [Buffer.byteLength(attachment.base64, "base64"), LIMITS.pdfBytes];
    case "text":
      return [Buffer.byteLength(attachment.text), LIMITS.textAttachmentBytes];
    case "path":
      return [0, 0];
  }
}

/** @throws {DockError} For a prompt that is empty or past a limit. */
export function checkPrompt({ text, attachments }: Draft): void {
  if (!text.trim() && attachments.length === 0) throw dockError("promptEmpty");
  if (text.length > LIMITS.promptCharacters) throw dockError("promptTooLong", LIMITS.promptCharacters);
  if (attachments.length > LIMITS.attachments) throw dockError("tooManyAttachments", LIMITS.attachments);
  for (const attachment of attachments) {
    const [bytes, limit] = sizeAndLimit(attachment);
    if (bytes > limit) throw dockError("attachmentOverLimit", attachment.label, limit / 2 ** 20);
  }
}

/**
 * The prompt with the files that it names read. They are counted first, and reading stops where they are too much.
 * @throws {DockError} For a prompt that is empty or past a limit, or a file that cannot be attached.
 */
export async function withFilesRead(
  prompt: Prompt,
  read: (file: Extract<Attachment, { kind: "path" }>) => Promise<Attachment>,
): Promise<Prompt> {
  checkPrompt(prompt);
  const attachments: Attachment[] = [];
  let encodedBytes = 0;
  for (const each of prompt.attachments) {
    const attachment = each.kind === "path" ? await read(each) : each;
    encodedBytes += "base64" in attachment ? attachment.base64.length : sizeAndLimit(attachment)[0];
    if (encodedBytes > LIMITS.messageBytes) throw dockError("messageTooLarge", LIMITS.messageBytes / 2 ** 20);
    attachments.push(attachment);
  }
  return { ...prompt, attachments };
}
