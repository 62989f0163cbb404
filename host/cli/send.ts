import { Buffer } from "node:buffer";
import { basename, resolve } from "node:path";
import { ancestors, isInside } from "../editor/project_path.ts";
import { findRunningPanel } from "../editor/running_panel.ts";
import type { HostPlace } from "../host.ts";
import { LIMITS } from "../protocol/limits.ts";
import { DockError, dockError } from "../protocol/problem.ts";
import type { Attachment } from "../protocol/prompt.ts";
import { socketUrl } from "../protocol/socket_url.ts";
import type { ClientMessage, CommandResult, HostMessage } from "../protocol/wire.ts";
import { type CliCommand, printJson } from "./invocation.ts";

const LABEL_CHARACTERS = 40;

/** A selection made upwards gives its last line first. */
function linesOf(value: string): [number, number] {
  const [, first, last = first] = /^\s*(\d{1,9})\s*(?:-\s*(\d{1,9})\s*)?$/.exec(value) ?? [];
  if (!first) throw dockError("sendBadLines", value);
  return [Math.min(Number(first), Number(last)), Math.max(Number(first), Number(last))];
}

function fileAttachment(project: string, file: string, range: string | undefined): Attachment {
  const lines = range === undefined ? undefined : linesOf(range);
  // A shell user means the current folder; an editor that runs elsewhere and names the project means that.
  const path = resolve(isInside(project, Deno.cwd()) ? Deno.cwd() : project, file);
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
async function findPanelAbove(place: HostPlace): Promise<string | undefined> {
  for (const project of ancestors(place.project)) {
    const url = await findRunningPanel({ ...place, project });
    if (url) return url;
  }
}

function deliver(url: string, project: string, attachments: Attachment[]): Promise<CommandResult<"editor.send">> {
  const request: ClientMessage = { id: 1, command: "editor.send", args: { attachments } };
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
  async run({ place, json, values }) {
    const { file, lines, text } = values as Partial<Record<string, string>>;
    if (lines !== undefined && !file) throw dockError("sendLinesNeedFile");
    const attachments = [
      ...file ? [fileAttachment(place.project, file, lines)] : [],
      ...text?.trim() ? [textAttachment(text)] : [],
    ];
    if (attachments.length === 0) throw dockError("sendNeedsContent");

    const panel = await findPanelAbove(place);
    const { delivered } = panel ? await deliver(panel, place.project, attachments) : { delivered: false };
    if (json) printJson({ delivered });
    if (!delivered) throw panel ? dockError("panelNotOpen") : dockError("panelNotRunning", place.project);
  },
};
