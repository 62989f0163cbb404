import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import type { ClaudeRequest, ClaudeScript } from "../../host/demo/claude_api.ts";
import type { TestSession } from "./client.ts";
import { type Scratch, write } from "./scratch.ts";

/** What the pinned CLI's aliases stand for. */
export const OPUS = "claude-opus-5-6";
export const SONNET = "claude-sonnet-5-6";
export const HAIKU = "claude-haiku-5-5";
export const FABLE = "claude-fable-5-2";

type ToolCall = { name: string; input: Record<string, unknown> };

/** A prompt on which a model that follows `obey` makes these calls. */
export const calling = (...tools: ToolCall[]) => `call ${JSON.stringify(tools)}`;

export const obey: ClaudeScript = ({ prompt, step }) =>
  prompt.startsWith("call ") && step === 0 ? { tools: JSON.parse(prompt.slice(5)) } : undefined;

/** A foreground Agent call, whose task is also its name. */
export const agent = (task: string, input: object = {}): ToolCall => (
  { name: "Agent", input: { description: task, prompt: task, run_in_background: false, ...input } }
);

export const bash = (command: string, input: object = {}): ToolCall => ({ name: "Bash", input: { command, ...input } });

export const ranOn = ({ model, effort = "omit" }: ClaudeRequest) => `${model}/${effort}`;

export const subagentRequest = (scratch: Scratch, task: string) =>
  scratch.api.requests.findLast(({ agentId, prompt }) => agentId && prompt === task);

/** Starts one subagent and gives the model that its request named. */
export async function delegateTo(scratch: Scratch, session: TestSession, input: object = {}) {
  const task = `task ${crypto.randomUUID()}`;
  await session.turn(calling(agent(task, input)));
  await session.idle();
  return subagentRequest(scratch, task)?.model;
}

/** Runs a turn and gives the model and level of its request. */
export async function ask(scratch: Scratch, session: TestSession) {
  const prompt = `question ${crypto.randomUUID()}`;
  await session.turn(prompt);
  return ranOn(await scratch.request(prompt));
}

export function writeAgent(scratch: Scratch, name: string, fields = "") {
  write(
    join(scratch.project, `.claude/agents/${name}.md`),
    `---\nname: ${name}\ndescription: For tests\n${fields}\n---\nHelp.\n`,
  );
}

export function userSettings(scratch: Scratch, settings: object) {
  write(join(scratch.home, ".claude/settings.json"), settings);
}

/** Runs Claude Code as from a terminal, and gives the session's id. */
export async function inTerminal(scratch: Scratch, args: string[]): Promise<string> {
  const running = promisify(execFile)(join(scratch.bin, "claude"), ["-p", "--output-format", "json", ...args], {
    cwd: scratch.project,
    env: scratch.env,
  });
  running.child.stdin!.end();
  return JSON.parse((await running.catch((error) => error)).stdout).session_id;
}

export const refusedWith = (code: string) => (error: { problem?: { code: string } }) => error.problem?.code === code;
