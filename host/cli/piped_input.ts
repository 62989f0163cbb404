import { Buffer } from "node:buffer";
import { LIMITS } from "../protocol/limits.ts";
import { describeProblem, dockError, problem } from "../protocol/problem.ts";
import type { Draft } from "../protocol/prompt.ts";
import type { Invocation } from "./invocation.ts";

/** As long as `claude -p` waits. Scripts leave the pipe open with nothing to say. */
const FIRST_BYTE_SECONDS = 3;

/** Gives nothing where the pipe stays silent. Once it has begun, it is read to its end. */
async function readPipe(): Promise<string | undefined> {
  const reader = Deno.stdin.readable.getReader();
  const silence = new Promise<undefined>((resolve) => setTimeout(() => resolve(undefined), FIRST_BYTE_SECONDS * 1000));
  // A stdin that is closed, or not open for reading, has nothing to say either.
  const first = await Promise.race([reader.read().catch(() => ({ value: undefined })), silence]);
  if (!first) return undefined;
  const chunks: Uint8Array[] = [];
  let size = 0;
  for (let chunk = first.value; chunk; chunk = (await reader.read()).value) {
    size += chunk.length;
    if (size > LIMITS.textAttachmentBytes) throw dockError("pipedTooLarge", LIMITS.textAttachmentBytes / 2 ** 20);
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

/**
 * The prompt of a command line. Beside a typed prompt, piped text is an attachment, so that it expands no mention and
 * runs no command. With none, it is the prompt.
 * @throws {DockError} If there is neither, or too much is piped.
 */
export async function promptWithInput({ argument, messages }: Invocation): Promise<Draft> {
  // It is locked where it serves as the lifeline.
  const piped = Deno.stdin.isTerminal() || Deno.stdin.readable.locked ? "" : await readPipe();
  if (piped === undefined) console.error(describeProblem(await messages(), problem("pipeSilent", FIRST_BYTE_SECONDS)));
  const hasPrompt = argument.trim() !== "";
  if (!piped?.trim()) {
    if (!argument) throw dockError("missingArgument", "PROMPT");
    return { text: argument, attachments: [] };
  }
  return hasPrompt
    ? { text: argument, attachments: [{ kind: "text", label: "stdin", text: piped }] }
    : { text: piped.trim(), attachments: [] };
}
