import { LIMITS } from "../../../host/protocol/limits.ts";
import type { Attachment } from "../../../host/protocol/prompt.ts";
import type { Messages } from "../../../l10n/en.ts";

type Wording = Messages["chat"]["composer"];
type ImageType = Extract<Attachment, { kind: "image" }>["mediaType"];

/** Why something was not attached, in whichever language shows at the time. */
export type Refusal = (wording: Wording) => string;

const MEGABYTE = 2 ** 20;
/** The API refuses an image whose stated type is wrong, and a file's name often is. */
const SIGNATURES: [ImageType | "application/pdf", RegExp][] = [
  ["image/png", /^\x89PNG/],
  ["image/jpeg", /^\xff\xd8\xff/],
  ["image/gif", /^GIF8[79]a/],
  ["image/webp", /^RIFF.{4}WEBP/s],
  ["application/pdf", /^%PDF-/],
];

function readBase64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^.*?base64,/, ""));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

async function read(file: File): Promise<Attachment | Refusal> {
  const label = file.name;
  const start = String.fromCharCode(...new Uint8Array(await file.slice(0, 512).arrayBuffer()));
  const [type] = SIGNATURES.find(([, signature]) => signature.test(start)) ?? [];
  const unsupported: Refusal = (wording) => wording.unsupported(label);
  if (!type && start.includes("\0")) return unsupported;

  const limit = !type ? LIMITS.textAttachmentBytes : type === "application/pdf" ? LIMITS.pdfBytes : LIMITS.imageBytes;
  if (file.size > limit) return (wording) => wording.tooLarge(label, limit / MEGABYTE);
  if (type === "application/pdf") return { kind: "pdf", label, base64: await readBase64(file) };
  if (type) return { kind: "image", label, mediaType: type, base64: await readBase64(file) };
  const bytes = await file.arrayBuffer();
  try {
    return { kind: "text", label, text: new TextDecoder("utf-8", { fatal: true }).decode(bytes) };
  } catch {
    return unsupported;
  }
}

export function readAttachment(file: File): Promise<Attachment | Refusal> {
  return read(file).catch((): Refusal => (wording) => wording.unreadable(file.name));
}

/** Reads an attachment that an editor dragged in. The host checks it in full when the draft is saved. */
export function parseAttachment(json: string): Attachment | Refusal {
  const refusal: Refusal = (wording) => wording.unsupported(json.slice(0, 40));
  try {
    const value = JSON.parse(json);
    const content = { image: value.base64, pdf: value.base64, text: value.text, path: value.path }[String(value.kind)];
    return typeof value.label === "string" && typeof content === "string" ? value : refusal;
  } catch {
    return refusal;
  }
}

/** Why no more can be attached, which needs no file to be read. */
export function refuseAnother(attachments: readonly Attachment[]): Refusal | undefined {
  return attachments.length < LIMITS.attachments ? undefined : (wording) => wording.tooMany(LIMITS.attachments);
}

/** Why one message cannot hold all of these. */
export function refuseTogether(attachments: readonly Attachment[]): Refusal | undefined {
  if (attachments.length > LIMITS.attachments) return (wording) => wording.tooMany(LIMITS.attachments);
  if (new Blob([JSON.stringify(attachments)]).size < LIMITS.messageBytes) return undefined;
  return (wording) => wording.tooLargeTogether(LIMITS.messageBytes / MEGABYTE);
}
