import type { Item, OutputItem, PromptItem, ToolResult } from "../../../protocol/items.ts";
import { problem } from "../../../protocol/problem.ts";
import { readDenial } from "../../denial.ts";
import { isHostText } from "../../host_text.ts";
import { noteOn } from "../plan_note.ts";
import { type Block, blocksOf, type Content, type Entry, tagged, textOf, type ToolDetails } from "./entry.ts";
import { fromContent } from "./prompt_content.ts";

/** Messages in the user's role that are meant for the model alone. */
const FOR_THE_MODEL =
  /^(<system-reminder>.*?)?<(task-notification|agent-dock-report|local-command-caveat|user-prompt-submit-hook)>/s;
/** A message from a teammate, another session or a channel. A line of the CLI's may announce it. */
const RELAYED =
  /^\s*(?:Another Claude session[^\n]*\n+)?<(teammate-message|cross-session-message|agent-message|channel) /;
const COMMAND = /^<command-(name|message)>/;
const OUTPUT = /^<(local-command|bash)-std(out|err)>/;
const INTERRUPTION = /^\[Request interrupted by user[^\]]*\]$/;
/** The result that the CLI gives a call whose turn is stopped, also while its card is open. */
const STOPPED_CALL =
  /^The user doesn't want to [^\n]* STOP what you are doing and wait for the user to tell you how to proceed\./;

/** What a command printed, without the tags that the CLI stores it in. */
export function outputItem(id: string, stored: string): OutputItem | undefined {
  const text = stored.replace(/<\/?(local-command|bash)-std(out|err)>/g, "").trim();
  return text ? { kind: "output", id, text } : undefined;
}

function asTyped(text: string): string {
  if (text.startsWith("<bash-input>")) return `!${tagged(text, "bash-input") ?? ""}`;
  if (text.startsWith("<user-memory-input>")) return `#${tagged(text, "user-memory-input") ?? ""}`;
  const name = COMMAND.test(text) && tagged(text, "command-name");
  return name ? `${name} ${tagged(text, "command-args") ?? ""}`.trim() : text;
}

function relayedItem(id: string, text: string, tag: string): Item {
  const messages = [...text.matchAll(new RegExp(`<${tag} ([^]*?)">([^]*?)(?:</${tag}>|$)`, "g"))];
  const senders = messages.map(([, fields]) => /(?:teammate_id|from|source)="([^"]*)/.exec(fields!)?.[1] ?? tag);
  const body = messages.map(([, , each]) => each!.trim()).join("\n\n") || text;
  const told = problem("messageRelayed", [...new Set(senders)].join(", ") || tag, body);
  return { kind: "notice", id, severity: "info", problem: told };
}

function itemOf(id: string, content: Content | undefined, { origin }: Entry): Item | undefined {
  const { text, attachments } = fromContent(content);
  const envelope = origin?.kind === "human" ? undefined : RELAYED.exec(text)?.[1];
  if (envelope) return relayedItem(id, text, envelope);
  if (FOR_THE_MODEL.test(text) || (!text && attachments.length === 0)) return undefined;
  if (OUTPUT.test(text)) return outputItem(id, text);
  if (INTERRUPTION.test(text)) return { kind: "notice", id, severity: "info", problem: problem("turnInterrupted") };
  return { kind: "prompt", id, text: asTyped(text), attachments };
}

function storedItem(entry: Entry, id: string): Item | undefined {
  const { type, attachment } = entry;
  // A prompt that arrived during a turn is stored as an attachment to that turn.
  if (attachment?.type === "queued_command" && !attachment.isMeta) {
    return itemOf(attachment.source_uuid ?? id, attachment.prompt, entry);
  }
  if (type === "system" && entry.subtype === "local_command") return itemOf(id, entry.content, entry);
  if (type !== "user" || blocksOf(entry.message?.content).some((block) => block.type === "tool_result")) {
    return undefined;
  }
  return itemOf(id, entry.message?.content, entry);
}

/** The row for something that the user did: a prompt, a command, its output or an interruption. */
export function userItem(entry: Entry): Item | undefined {
  if (!entry.uuid || entry.isMeta || entry.isSynthetic || entry.isCompactSummary || entry.noCommandRan) {
    return undefined;
  }
  const item = storedItem(entry, entry.uuid);
  // A subagent's prompt is its task, which its record holds.
  const isTask = item?.kind === "prompt" && (entry.isSidechain || entry.parent_tool_use_id);
  return isTask ? undefined : item;
}

export function promptOf(entry: Entry): PromptItem | undefined {
  const item = userItem(entry);
  return item?.kind === "prompt" ? item : undefined;
}

/** The id that a message was sent under, by the user or the host. What the CLI writes in the user's role has none. */
export function sentIdOf(entry: Entry): string | undefined {
  const { type, uuid, attachment, message } = entry;
  const isQueued = attachment?.type === "queued_command";
  const content = isQueued ? attachment.prompt : type === "user" ? message?.content : undefined;
  if (!blocksOf(content).some(({ text }) => typeof text === "string" && isHostText(text))) return promptOf(entry)?.id;
  return attachment?.source_uuid ?? uuid;
}

export function isCompactCommand(prompt: PromptItem | undefined): boolean {
  return /^\/compact(\s|$)/.test(prompt?.text ?? "");
}

function withoutReminder(text: string): string {
  const start = text.trimEnd().endsWith("</system-reminder>") ? text.lastIndexOf("\n<system-reminder>") : -1;
  return start < 0 ? text : withoutReminder(text.slice(0, start).trimEnd());
}

export function toolResult(block: Block, details: ToolDetails | undefined): ToolResult {
  const text = withoutReminder(textOf(block.content)).replace(/^<tool_use_error>(.*)<\/tool_use_error>$/s, "$1");
  const patch = Array.isArray(details?.structuredPatch) ? details.structuredPatch : [];
  const hunks = patch.map(({ oldStart, newStart, lines }) => ({ oldStart, newStart, lines }));
  const images = blocksOf(block.content).flatMap(({ type, source }) =>
    type === "image" && source?.media_type && source.data ? { mediaType: source.media_type, base64: source.data } : []
  );
  const isError = block.is_error === true;
  const denied = isError && readDenial(text);
  const { backgroundTaskId, timeoutMs, taskType, scheduledFor, nextFireAt } = details ?? {};
  const isBackground = !isError &&
    (backgroundTaskId || taskType || scheduledFor || nextFireAt || timeoutMs !== undefined);
  const answers = Object.entries(details?.answers ?? {}).map(([question, answer]) => [question, String(answer)]);
  const note = typeof details?.plan === "string" && noteOn(details.plan);
  return {
    text,
    isError,
    ...answers.length > 0 && { answers: Object.fromEntries(answers) },
    ...note && { note },
    ...denied && { denied },
    ...isError && STOPPED_CALL.test(text) && { wasStopped: true },
    ...isBackground && { isBackground: true },
    ...hunks.length > 0 && { hunks },
    ...images.length > 0 && { images },
  };
}
