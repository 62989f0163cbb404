import { Buffer } from "node:buffer";
import { LIMITS } from "../protocol/limits.ts";
import { dockError } from "../protocol/problem.ts";
import type { Attachment, Draft } from "../protocol/prompt.ts";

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
