import { execFileSync } from "node:child_process";
import { join } from "node:path";
import type { ClaudeRequest, ClaudeScript } from "../../host/demo/claude_api.ts";
import type { TestSession } from "./client.ts";
import { type Scratch, until, write } from "./scratch.ts";

type ToolCall = [name: string, input: object];
// deno-lint-ignore no-explicit-any
type ToolAnswer = { isError: boolean; text: string } & Record<string, any>;

function parseAnswer({ text, isError }: ClaudeRequest["toolResults"][number]): ToolAnswer {
  return { ...isError ? {} : JSON.parse(text.split("\n")[0]!), isError, text };
}

/** Scripts a real Claude Code session's model to call the tools for children. Other prompts go to `children`. */
export class Orchestrator {
  children: ClaudeScript = () => undefined;
  readonly #plans = new Map<string, { calls: ToolCall[]; answers: ToolAnswer[] }>();

  constructor(scratch: Scratch) {
    scratch.script = (request) => {
      const plan = this.#plans.get(/errand-\d+\b/.exec(request.prompt)?.[0] ?? "");
      if (!plan) return this.children(request);
      if (request.step > 0) plan.answers[request.step - 1] = parseAnswer(request.toolResults[0]!);
      const [name, input] = plan.calls[request.step] ?? [];
      if (!name) return { text: "Done." };
      return { tools: [{ name: request.tools.find((tool) => tool.endsWith(`__${name}`))!, input: { ...input } }] };
    };
  }

  /** A prompt on which the model makes these calls in turn. `answers` fills with what the API is then sent. */
  plan(...calls: ToolCall[]) {
    const prompt = `errand-${this.#plans.size}`;
    const answers: ToolAnswer[] = [];
    this.#plans.set(prompt, { calls, answers });
    return { prompt, answers };
  }

  /** Runs such a turn to its end. */
  async turn(session: TestSession, ...calls: ToolCall[]) {
    const { prompt, answers } = this.plan(...calls);
    await until(() => !session.view.info.running);
    await session.turn(prompt);
    return answers;
  }
}

/** A `run_agents` call with one child for each prompt, named after it. */
export function runAgents(prompts: string[], fields: object = {}): ToolCall {
  return ["run_agents", { ...fields, agents: prompts.map((prompt) => ({ name: prompt, prompt })) }];
}

export const WAIT: ToolCall = ["task_wait", {}];

export function childNamed(session: TestSession, name: string) {
  return session.view.delegations.findLast((record) => record.name === name)!;
}

export function git(folder: string, ...args: string[]) {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  const env = { PATH: "/usr/bin:/bin", GIT_CONFIG_GLOBAL: "/dev/null" };
  return execFileSync("git", [...identity, ...args], { cwd: folder, env, encoding: "utf8" }).trim();
}

/** Makes the folder a repository with these files in one commit, and returns that commit. */
export function commitFiles(folder: string, branch: string, files: Record<string, string>) {
  for (const [name, content] of Object.entries(files)) write(join(folder, name), content);
  git(folder, "init", "-q", "-b", branch);
  git(folder, "add", "-A");
  git(folder, "commit", "-qm", "Start");
  return git(folder, "rev-parse", "HEAD");
}
