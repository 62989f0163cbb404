import { dockError } from "../../protocol/problem.ts";
import { type Attachment, attachmentSchema, type Draft } from "../../protocol/prompt.ts";
import type { Message } from "../harness.ts";
import { hostText, isHostText } from "../host_text.ts";
import { typedCommand } from "./commands.ts";
import type { SkillMetadata, UserInput } from "./generated.ts";

const TEXT_ATTACHMENT = /^<attachment name=("(?:[^"\\]|\\.)*")>\n(.*)\n<\/attachment>$/s;
/** An image has no field for a name, so this goes before it. */
const IMAGE_NAME = /^<image name=("(?:[^"\\]|\\.)*")\/>$/;
/** What Codex's editor extension and desktop app put before the words that were typed. */
const EDITOR_CONTEXT =
  /^\s*# (?:Context from my IDE setup|Files mentioned by the user):.*?\n## My request(?: for Codex)?:\n/s;
const WORD_JOINER = "\u2060";

/**
 * Codex loads a skill for `$name`, and a plugin or app for `[@name](…)`, in any text of a message. An invisible joiner
 * after the sign keeps just those from matching, and leaves `$HOME` in an attached script as it is.
 */
export function inert(text: string, skills: Pick<SkillMetadata, "name">[]): string {
  const names = new Set(skills.map(({ name }) => name));
  return text
    .replaceAll(/\$(?=([\w:-]+))/g, (sign, name) => names.has(name) ? sign + WORD_JOINER : sign)
    .replaceAll(/\[[$@](?=[\w:-]+\]\s*\()/g, (sign) => sign + WORD_JOINER);
}

const restored = (text: string): string => text.replaceAll(/(?<=[$@])\u2060/g, "");

/**
 * A message as Codex's input, with the typed text last.
 * @throws {DockError} For an attachment that Codex cannot take.
 */
export function toInput(message: Message, skills: SkillMetadata[], mentioned: string[] = []): UserInput[] {
  const { text, attachments, author, context } = message;
  const plain = (text: string): UserInput => ({ type: "text", text: inert(text, skills) });
  const attached = attachments.flatMap((attachment): UserInput[] => {
    const name = JSON.stringify(attachment.label);
    if (attachment.kind === "text") return [plain(`<attachment name=${name}>\n${attachment.text}\n</attachment>`)];
    if (attachment.kind !== "image") throw dockError("codexCannotAttach", attachment.label);
    const url = `data:${attachment.mediaType};base64,${attachment.base64}`;
    return [plain(`<image name=${name}/>`), { type: "image", url }];
  });
  const skill = skills.find(({ name }) => name === typedCommand(message)?.name);
  return [
    ...[...context ? [context] : [], ...mentioned].map((each) =>
      plain(isHostText(each) ? each : hostText("context", each))
    ),
    ...attached,
    ...skill ? [{ type: "skill" as const, name: skill.name, path: skill.path }] : [],
    ...text.trim() ? [author === "user" ? { type: "text" as const, text } : plain(text)] : [],
  ];
}

export interface StoredInput {
  type: string;
  text?: string;
  image_url?: string;
  path?: string;
}

function labelOf(quoted: string | undefined): string | undefined {
  try {
    return quoted && JSON.parse(quoted);
  } catch {
    return undefined;
  }
}

function toAttachment({ type, text = "", image_url, path }: StoredInput, before?: StoredInput): Attachment | undefined {
  if (type === "local_image" && path) return { kind: "path", label: path.split(/[\\/]/).at(-1)!, path };
  if (type === "image") {
    const [, mediaType, base64] = /^data:([^;]+);base64,(.*)$/s.exec(image_url ?? "") ?? [];
    const label = labelOf(IMAGE_NAME.exec(restored(before?.text ?? ""))?.[1]) ?? mediaType;
    return attachmentSchema.safeParse({ kind: "image", label, mediaType, base64 }).data;
  }
  const [, name, body = ""] = TEXT_ATTACHMENT.exec(restored(text)) ?? [];
  const label = labelOf(name);
  return label === undefined ? undefined : { kind: "text", label, text: body };
}

/** The reverse of `toInput`, for a message from any client. Nothing where it holds only the host's words. */
export function fromInput(parts: StoredInput[]): Draft | undefined {
  const attachments: Attachment[] = [];
  const typed: string[] = [];
  parts.forEach((part, index) => {
    const attachment = toAttachment(part, parts[index - 1]);
    if (attachment) attachments.push(attachment);
    else if (part.text && !isHostText(part.text) && !IMAGE_NAME.test(part.text)) {
      typed.push(part.text.replace(EDITOR_CONTEXT, ""));
    }
  });
  return typed.length + attachments.length > 0 ? { text: typed.join("\n"), attachments } : undefined;
}
