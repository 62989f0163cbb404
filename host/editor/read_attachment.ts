import { Buffer } from "node:buffer";
import { readFile } from "node:fs/promises";
import { LIMITS } from "../protocol/limits.ts";
import { type DockError, dockError } from "../protocol/problem.ts";
import type { Attachment } from "../protocol/prompt.ts";
import { findFile, imageType, readContent } from "./files/read_file.ts";

export type PathAttachment = Extract<Attachment, { kind: "path" }>;

/** A few lines may come from a file, such as a scene, that is too large to attach whole. */
const EXCERPT_SOURCE_BYTES = 32 * LIMITS.textAttachmentBytes;

function tooLarge(label: string, limit: number): DockError {
  return dockError("fileTooLarge", label, limit / 1024 / 1024);
}

function excerpt(path: string, text: string, [first, last]: [number, number]): Attachment {
  const lines = text.replace(/\n$/, "").split("\n");
  if (first < 1 || last < first || first > lines.length) {
    throw dockError("fileLinesOutOfRange", path, first, last, lines.length);
  }
  const end = Math.min(last, lines.length);
  const label = first === end ? `${path}:${first}` : `${path}:${first}-${end}`;
  const chosen = lines.slice(first - 1, end).join("\n");
  if (Buffer.byteLength(chosen) > LIMITS.textAttachmentBytes) throw tooLarge(label, LIMITS.textAttachmentBytes);
  return { kind: "text", label, text: chosen };
}

/**
 * Reads the project file that an attachment names. The result is labelled with its path, so the model can find it.
 * @throws {DockError} If it is outside the project, missing, binary or too large, or lacks those lines.
 */
export async function readAttachment(project: string, { path, lines }: PathAttachment): Promise<Attachment> {
  const file = await findFile(project, path);
  const label = file.path;
  if (/\.pdf$/i.test(label)) {
    if (file.bytes > LIMITS.pdfBytes) throw tooLarge(label, LIMITS.pdfBytes);
    return { kind: "pdf", label, base64: await readFile(file.absolute, "base64") };
  }
  const textLimit = lines ? EXCERPT_SOURCE_BYTES : LIMITS.textAttachmentBytes;
  const content = await readContent(file, textLimit);
  switch (content.kind) {
    case "text":
      return lines ? excerpt(label, content.text, lines) : { kind: "text", label, text: content.text };
    case "image":
      return { kind: "image", label, mediaType: content.mediaType, base64: content.base64 };
    case "binary":
      throw dockError("fileNotText", label);
    case "tooLarge":
      throw tooLarge(label, imageType(label) ? LIMITS.imageBytes : textLimit);
  }
}
