import type { Attachment } from "../../protocol/prompt.ts";

type TextAttachment = Extract<Attachment, { kind: "text" }>;

const escape = (label: string): string => label.replaceAll("&", "&amp;").replaceAll('"', "&quot;");
const unescape = (name: string): string => name.replaceAll("&quot;", '"').replaceAll("&amp;", "&");

export function textAttachment({ label, text }: TextAttachment): string {
  return `<attachment name="${escape(label)}">\n${text}\n</attachment>`;
}

export function readTextAttachment(block: string): TextAttachment | undefined {
  const [, name, text = ""] = /^<attachment name="([^"]*)">\n(.*)\n<\/attachment>$/s.exec(block) ?? [];
  return name === undefined ? undefined : { kind: "text", label: unescape(name), text };
}

/** A block of bytes has no field for a name, so this goes before it. */
export function binaryName(label: string): string {
  return `<image name="${escape(label)}"/>`;
}

export function readBinaryName(block: string): string | undefined {
  const name = /^<image name="([^"]*)"\/>$/.exec(block)?.[1];
  return name && unescape(name);
}
