import { join } from "node:path";
import { write } from "./scratch.ts";

// deno-lint-ignore no-explicit-any
export type Row = Record<string, any>;

/** Builds a transcript with rows shaped as Claude Code writes them. Each row's parent is the one before, unless given. */
export class Transcript {
  readonly rows: Row[] = [];
  /** Set it to an earlier row's uuid to rewind. */
  tip: string | null = null;
  #count = 0;

  constructor(readonly cwd = "/project", readonly id: string = crypto.randomUUID()) {}

  add(row: Row): Row {
    const uuid = `00000000-0000-4000-8000-${String(++this.#count).padStart(12, "0")}`;
    const timestamp = new Date(Date.UTC(2026, 0, 1, 0, 0, this.#count)).toISOString();
    const origin = { userType: "external", entrypoint: "cli", cwd: this.cwd, sessionId: this.id, version: "2.1.358" };
    this.rows.push({ parentUuid: this.tip, isSidechain: false, uuid, timestamp, ...row, ...origin });
    this.tip = uuid;
    return this.rows.at(-1)!;
  }

  prompt(content: unknown, extra: Row = {}): Row {
    return this.add({ type: "user", message: { role: "user", content }, permissionMode: "default", ...extra });
  }

  /** Writes one reply, a row for each block. */
  reply(blocks: Row[], extra: Row = {}, model = "claude-sonnet-5-6"): Row[] {
    const id = `msg_${this.id.slice(0, 8)}${this.id.slice(-4)}_${this.#count}`;
    const stop_reason = blocks.some(({ type }) => type === "tool_use") ? "tool_use" : "end_turn";
    const usage = { input_tokens: 10, cache_read_input_tokens: 500, cache_creation_input_tokens: 40, output_tokens: 7 };
    return blocks.map((block, apiBlockIndex) => {
      const message = { id, type: "message", role: "assistant", model, content: [block], stop_reason, usage };
      return this.add({ type: "assistant", message, apiBlockIndex, ...extra });
    });
  }

  say(text: string, extra: Row = {}, model?: string): Row {
    return this.reply([{ type: "text", text }], extra, model)[0]!;
  }

  call(name: string, input: Row): Row {
    return { type: "tool_use", id: `toolu_${++this.#count}`, name, input };
  }

  /** A result hangs on the row of its own call, which is what makes parallel calls branch. */
  result(callRow: Row, content: string, toolUseResult?: Row): Row {
    const block = { tool_use_id: callRow.message.content[0].id, type: "tool_result", content };
    return this.add({
      parentUuid: callRow.uuid,
      type: "user",
      message: { role: "user", content: [block] },
      toolUseResult,
    });
  }

  turn(prompt: string, answer: string): this {
    this.prompt(prompt);
    this.say(answer);
    return this;
  }

  get lines(): string[] {
    return this.rows.map((row) => `${JSON.stringify(row)}\n`);
  }

  /** Writes the transcript, or other content in its place, into the store under that HOME. */
  save(home: string, content: string | Uint8Array = this.lines.join("")): string {
    const path = join(home, ".claude/projects", this.cwd.replace(/[^a-zA-Z0-9]/g, "-"), `${this.id}.jsonl`);
    write(path, content);
    return path;
  }
}

/** A folder that is removed at the end of the block. */
export function temporaryFolder() {
  const path = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "agent-dock-test-" }));
  return { path, [Symbol.dispose]: () => Deno.removeSync(path, { recursive: true }) };
}
