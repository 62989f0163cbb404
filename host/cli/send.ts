import { Buffer } from "node:buffer";
import { basename, resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { findRunningDemo, findRunningPanel } from "../editor/running_panel.ts";
import { LIMITS } from "../protocol/limits.ts";
import { describeProblem, DockError, dockError, problem } from "../protocol/problem.ts";
import type { Attachment } from "../protocol/prompt.ts";
import { socketUrl } from "../protocol/socket_url.ts";
import type { ClientMessage, CommandResult, HostMessage } from "../protocol/wire.ts";
import type { HostPlace } from "../store/place.ts";
import { ancestors, isInside } from "../store/project_path.ts";
import { type CliCommand, printJson } from "./invocation.ts";

const LABEL_CHARACTERS = 40;
/** A script may have started the host just before. */
const HOST_START_MS = 1500;

/** A selection made upwards gives its last line first. */
function linesOf(value: string): [number, number] {
  const [, first, last = first] = /^\s*(\d{1,9})\s*(?:-\s*(\d{1,9})\s*)?$/.exec(value) ?? [];
  if (!first) throw dockError("sendBadLines", value);
  return [Math.min(Number(first), Number(last)), Math.max(Number(first), Number(last))];
}

function fileAttachment(path: string, lines?: [number, number]): Attachment {
  return { kind: "path", label: basename(path) + (lines ? `:${[...new Set(lines)].join("-")}` : ""), path, lines };
}

function textAttachment(text: string): Attachment {
  const limit = LIMITS.textAttachmentBytes;
  if (Buffer.byteLength(text) > limit) throw dockError("sendTextTooLarge", limit / 2 ** 20);
  const letters = [...text.trim().replace(/\s+/g, " ")];
  const label = letters.slice(0, LABEL_CHARACTERS).join("") + (letters.length > LABEL_CHARACTERS ? "…" : "");
  return { kind: "text", label, text };
}

/** An editor often runs its tools in the open file's folder, somewhere below the project's. */
async function findPanel(place: HostPlace): Promise<{ url: string; isDemo?: true } | undefined> {
  const deadline = performance.now() + HOST_START_MS;
  do {
    for (const project of ancestors(place.project)) {
      const url = await findRunningPanel({ ...place, project });
      if (url) return { url };
    }
    const url = await findRunningDemo(place);
    if (url) return { url, isDemo: true };
    await delay(100);
  } while (performance.now() < deadline);
}

function deliver(url: string, project: string, attachments: Attachment[]): Promise<CommandResult<"editor.send">> {
  const request: ClientMessage = { id: 1, key: crypto.randomUUID(), command: "editor.send", args: { attachments } };
  const socket = new WebSocket(socketUrl(url));
  return new Promise((resolve, reject) => {
    socket.onclose = () => reject(dockError("panelNotRunning", project));
    socket.onmessage = ({ data }) => {
      const message: HostMessage = JSON.parse(data);
      if (message.type === "hello") socket.send(JSON.stringify(request));
      if (message.type === "reply") resolve(message.result as CommandResult<"editor.send">);
      if (message.type === "failure") reject(new DockError(message.problem));
    };
  });
}

export const command: CliCommand = {
  options: { file: { type: "string" }, lines: { type: "string" }, text: { type: "string" } },
  async run({ place, json, values, messages }) {
    const { file, lines, text } = values as Partial<Record<string, string>>;
    if (lines !== undefined && !file) throw dockError("sendLinesNeedFile");
    const range = lines === undefined ? undefined : linesOf(lines);
    const texts = text?.trim() ? [textAttachment(text)] : [];
    if (!file && texts.length === 0) throw dockError("sendNeedsContent");

    const panel = await findPanel(place);
    // A shell user means the current folder; an editor that runs elsewhere and names the project means that.
    const folder = isInside(place.project, Deno.cwd()) ? Deno.cwd() : place.project;
    const files = file ? [fileAttachment(panel?.isDemo ? file : resolve(folder, file), range)] : [];
    const result = panel ? await deliver(panel.url, place.project, [...files, ...texts]) : { delivered: false };
    if (json) printJson(result);
    if (!panel) throw dockError("panelNotRunning", place.project);
    if (!result.delivered) console.error(describeProblem(await messages(), problem("panelNotOpen")));
  },
};
