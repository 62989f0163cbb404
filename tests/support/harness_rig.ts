import type { ChildReply } from "../../host/demo/child_script.ts";
import type { ClaudeReply } from "../../host/demo/claude_api.ts";
import type { Place } from "../../host/harnesses/process/program.ts";
import { runTask, type Task as ChildTask } from "../../host/harnesses/run_task.ts";
import type { PermissionRequest } from "../../host/protocol/approvals.ts";
import type { Usage } from "../../host/protocol/delegation.ts";
import type { Item } from "../../host/protocol/items.ts";
import type { PermissionMode } from "../../host/protocol/models.ts";
import { reduceItems } from "../../host/protocol/reducer.ts";
import { DEFAULT_SETTINGS } from "../../host/rules/default_settings.ts";
import { HarnessHomes } from "./harness_homes.ts";
import { type CliId, harnessNamed } from "./harnesses.ts";
import { Scratch } from "./scratch.ts";
import { Sshd } from "./sshd.ts";

export type Where = "local" | "remote";
export const PLACES: Where[] = ["local", "remote"];
export const FOREVER = new Promise(() => {});

interface Task extends Partial<ChildTask> {
  permissionMode?: PermissionMode;
  denyRules?: string[];
  /** The program that the settings name for the harness. */
  configuredPath?: string;
  /** Makes it a Built-in child, under these settings. */
  builtin?: object;
  /** The model's replies in turn, then `Done`; or one function for all. */
  replies?: ChildReply[] | ((model: string) => ChildReply);
  /** Whether the person allows a request. */
  allows?(request: PermissionRequest): boolean;
}

function forClaude({ command, write, tool, ...reply }: ChildReply): ClaudeReply {
  if (command) return { ...reply, tools: [{ name: "Bash", input: { command } }] };
  if (write) return { ...reply, tools: [{ name: "Write", input: { file_path: write.path, content: write.content } }] };
  return tool ? { ...reply, tools: [{ name: tool.name, input: { ...tool.input } }] } : reply;
}

/** The three real CLIs, here and behind a real sshd, driven through the `Harness` interface. */
export class HarnessRig {
  readonly scratch = new Scratch((request) => forClaude(this.#reply(request)));
  readonly homes = new HarnessHomes(this.scratch, (request) => this.#reply(request));
  sshd!: Sshd;
  readonly #replies = new Map<string, Task["replies"]>();

  static async start() {
    const rig = new HarnessRig();
    rig.sshd = await Sshd.start(rig.scratch, rig.homes);
    return rig;
  }

  place(where: Where, env: Record<string, string> = {}): Place {
    const remote = where === "remote" ? this.sshd.remote : undefined;
    return { cwd: this.scratch.project, env: { ...this.scratch.env, ...env }, remote };
  }

  home(where: Where) {
    return where === "remote" ? this.sshd.home : this.scratch.home;
  }

  folder(where: Where) {
    return where === "remote" ? this.sshd.remote.folder : this.scratch.project;
  }

  /** Starts a task, and gives all that comes of it. */
  launch(id: CliId, where: Where, { replies = [], allows = () => false, ...task }: Task = {}) {
    const { permissionMode = "default", denyRules = [], builtin, configuredPath = "", ...options } = task;
    const prompt = options.prompt ?? `--task ${crypto.randomUUID()} 日本語`;
    this.#replies.set(prompt, replies);
    const stopper = new AbortController();
    const api = id === "claude" ? this.scratch.api : this.homes[id];
    const seen = {
      items: [] as Item[],
      asked: [] as PermissionRequest[],
      selection: {} as Parameters<ChildTask["onSelection"]>[0],
      usage: undefined as Usage | undefined,
      requests: () => api.requests.filter((request) => request.prompt === prompt),
      stop: () => stopper.abort(),
    };
    const settings = { ...DEFAULT_SETTINGS, ...builtin };
    const report = runTask(harnessNamed(id, { [`${id}Path`]: configuredPath }), {
      place: this.place(where),
      prompt,
      model: "",
      chooseLevel: () => undefined,
      rights: { permissionMode, denyRules },
      attended: true,
      subagents: {
        settings: builtin && (() => settings),
        admit: () => Promise.resolve({ allowed: true }),
        earlier: [],
      },
      signal: stopper.signal,
      onEvent() {},
      onItem: (event) => seen.items = reduceItems(seen.items, event),
      onSelection: (selection) => seen.selection = selection,
      onUsage: (usage) => seen.usage = usage,
      ask(request) {
        seen.asked.push(request);
        return Promise.resolve({ decision: allows(request) ? "allow" : "deny" });
      },
      ...options,
    });
    return Object.assign(seen, { report });
  }

  async run(id: CliId, where: Where, task?: Task) {
    const running = this.launch(id, where, task);
    const report = await running.report;
    return { ...running, ...report };
  }

  async [Symbol.asyncDispose]() {
    await this.sshd[Symbol.asyncDispose]();
    this.homes[Symbol.dispose]();
    this.scratch[Symbol.dispose]();
  }

  #reply({ prompt, step, model }: { prompt: string; step: number; model: string }): ChildReply {
    const replies = this.#replies.get(prompt);
    return (typeof replies === "function" ? replies(model) : replies?.[step]) ?? { text: "Done" };
  }
}
