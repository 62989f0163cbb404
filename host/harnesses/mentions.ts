import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { extname, resolve } from "node:path";
import { LIMITS } from "../protocol/limits.ts";
import { mentionsIn } from "../rules/mentions.ts";
import { homeFolder } from "../store/home_folder.ts";
import type { Place } from "./process/program.ts";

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
  /** Without any range of lines. */
  name: string;
  content: string | { mimeType: string; data: string };
}

function readMention(typed: string, { cwd, env }: Place): Mention | undefined {
  // A file's own name may end like a range of lines.
  const range = existsSync(resolve(cwd, typed)) ? null : /^(.+)#L(\d+)(?:-L?(\d+))?$/.exec(typed);
  const [, name = typed, first, last = first] = range ?? [];
  const path = resolve(cwd, name.replace(/^~(?=[\\/])/, () => homeFolder(env)));
  const holding = (content: Mention["content"]): Mention => ({ path: typed, name, content });
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) return holding(readdirSync(path).sort().slice(0, MAX_FOLDER_ENTRIES).join("\n"));
    const mimeType = IMAGE_TYPES[extname(path).toLowerCase()];
    if (!stats.isFile() || stats.size > (mimeType ? LIMITS.imageBytes : MAX_TEXT_BYTES)) return undefined;
    const bytes = readFileSync(path);
    if (mimeType) return holding({ mimeType, data: bytes.toString("base64") });
    if (bytes.includes(0)) return undefined;
    const text = new TextDecoder().decode(bytes);
    return holding(first ? text.split("\n").slice(Number(first) - 1, Number(last)).join("\n") : text);
  } catch {
    // Most words after an `@` are no file.
    return undefined;
  }
}

/** The files that a typed text mentions. One that is large or binary stays a path, which the agent's tools can read. */
export function readMentions(text: string, place: Place): Mention[] {
  const mentions = new Map<string, Mention>();
  for (const readings of mentionsIn(text)) {
    const mention = readings.values().map((each) => readMention(each, place)).find(Boolean);
    if (mention) mentions.set(mention.path, mention);
    if (mentions.size >= LIMITS.attachments) break;
  }
  return [...mentions.values()];
}

/** The words that give a model a mentioned file, or that go before its image. */
export function introduce({ path, content }: Mention): string {
  return `The user mentions @${path}${typeof content === "string" ? `, which holds:\n${content}` : ":"}`;
}
