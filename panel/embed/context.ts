import type { Attachment } from "../../host/protocol/prompt.ts";
import type { Context } from "./types/elements.d.ts";

/** The chip for a context. Embedders may be untyped, so the shape is checked. */
export function attachmentFor(context: Context): Attachment {
  const { label, text, path, lines } = context as Partial<{ label: unknown; text: unknown; path: unknown; lines: [] }>;
  if (typeof text === "string") return { kind: "text", label: String(label ?? text.slice(0, 40)), text };
  if (typeof path !== "string") throw new TypeError('Cannot add the context: give a string as "text" or "path"');
  if (lines !== undefined && !(Array.isArray(lines) && lines.filter(Number.isInteger).length === 2)) {
    throw new TypeError('Cannot add the context: "lines" must be two whole numbers, such as [12, 30]');
  }
  const range = lines as [number, number] | undefined;
  const name = [path.split(/[\\/]/).at(-1), range?.join("-")].filter(Boolean).join(":");
  return { kind: "path", label: String(label ?? name), path, lines: range };
}
