import { readdirSync, readFileSync, statSync } from "node:fs";
import { extname, resolve } from "node:path";
import { LIMITS } from "../../protocol/limits.ts";
import type { Place } from "../process/program.ts";

/** `@path`, `@"path with spaces"` or `@path#L3-9`, after white space. */
const MENTION = /(?<!\S)@(?:"([^"\n]+)"|(\S+))/g;
const MAX_TEXT_BYTES = 256 * 1024;
const MAX_FOLDER_ENTRIES = 200;
const IMAGE_TYPES: Record<string, string> = {
  ".png": "image/png",
  ".jpg": "image/jpeg",
  ".jpeg": "image/jpeg",
  ".gif": "image/gif",
  ".webp": "image/webp",
};

export interface Mention {
  /** As it was typed. */
  path: string;
  content: string | { mimeType: string; data: string };
}

function readContent(typed: string, { cwd, env }: Place): Mention["content"] | undefined {
  const [, name = typed, first, last = first] = /^(.+)#L(\d+)(?:-L?(\d+))?$/.exec(typed) ?? [];
  const path = resolve(cwd, name.replace(/^~(?=[\\/])/, () => env.HOME ?? env.USERPROFILE ?? "~"));
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) return readdirSync(path).sort().slice(0, MAX_FOLDER_ENTRIES).join("\n");
    const mimeType = IMAGE_TYPES[extname(path).toLowerCase()];
    if (!stats.isFile() || stats.size > (mimeType ? LIMITS.imageBytes : MAX_TEXT_BYTES)) return undefined;
    const bytes = readFileSync(path);
    if (mimeType) return { mimeType, data: bytes.toString("base64") };
    if (bytes.includes(0)) return undefined;
    const text = new TextDecoder().decode(bytes);
    return first ? text.split("\n").slice(Number(first) - 1, Number(last)).join("\n") : text;
  } catch {
    // Most words after an `@` are no file.
    return undefined;
  }
}

/** The files that a typed text mentions. One that is large or binary stays a path, which the agent's tools can read. */
export function readMentions(text: string, place: Place): Mention[] {
  const mentions = new Map<string, Mention>();
  for (const [, quoted, bare = ""] of text.matchAll(MENTION)) {
    // The sentence may go on right after the name, with punctuation or in Japanese.
    const readings = quoted ? [quoted] : [bare, /^.*\w/.exec(bare)?.[0], /^[!-~]*\w/.exec(bare)?.[0]];
    for (const path of readings) {
      const content = path && readContent(path, place);
      if (!path || content === undefined) continue;
      mentions.set(path, { path, content });
      break;
    }
    if (mentions.size >= LIMITS.attachments) break;
  }
  return [...mentions.values()];
}
