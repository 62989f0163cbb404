import type { ClaudeUsage } from "../../host/demo/claude_api.ts";
import type { PreviewRow } from "../../host/protocol/models.ts";
import type { SessionInfo } from "../../host/protocol/session.ts";

/** What the scripted model does with a prompt or a task. */
export interface Job {
  /** Makes a file with a shell command, which needs leave. */
  command?: boolean;
  /** How the API answers while it is asked for the model that it was asked for first. */
  fault?: "refusal" | "404" | "401";
  launches?: Launch[];
}

export interface Launch extends Job {
  via: "foreground" | "background" | "workflow" | "skill" | "child";
  type: string;
  /** The model that the orchestrator asks for. */
  asks?: string;
}

/** What header and preview said at one time. */
export interface Claim {
  header: SessionInfo;
  /** By the model that the orchestrator asks for, or by "". */
  previews: Record<string, PreviewRow[]>;
}

/** One model request, to whichever API. */
export interface Call {
  harness: string;
  model: string;
  level: string;
  agentId?: string;
  /** The latest user text. */
  prompt: string;
  /** The marks of all prompts in it, in order. */
  prompts: string[];
  /** The marks that commands of the user's printed. */
  outputs: string[];
  tools: string[];
  /** Codex sums up the conversation on the old model before it switches. */
  isCompaction: boolean;
  /** What the API has billed for it. */
  usage(): ClaudeUsage | undefined;
  /** The header as the request arrived. */
  header: SessionInfo;
}

/** Stands in for each of Claude's aliases where the session is on Codex. */
export const ON_CODEX: Record<string, string | undefined> = {
  haiku: "gpt-6-luna",
  sonnet: "gpt-6-sol",
  opus: "gpt-6.2-sol",
  fable: "gpt-6.3-astra",
};

export const marksIn = (text: string, kind: "prompt" | "task" | "output") =>
  text.match(new RegExp(`${kind}#\\d+`, "g")) ?? [];

/** One prompt or one delegate's task: what the model is to do with it, and what came of that. */
export class Part {
  /** The text of the prompt or task. It is how a request is known to belong here. */
  readonly mark: string;
  readonly name: string;
  /** The file that its command makes. */
  readonly file: string;
  readonly calls: Call[] = [];
  /** The request whose reply launched it. */
  launchedBy?: Call;
  /** The claims that were in force at some time between its launch and its first request. */
  claims: Claim[] = [];
  /** The model that a card named for it. */
  onCard?: string;
  /** A card or its harness refused it, or a card refused its command. */
  refused = { launch: false, command: false };
  hasActed = false;
  /** Codex breaks off its reply for a prompt that is sent now. That reply never ends, and so is never billed. */
  isBrokenOff = false;
  /** Awaited before its first reply. */
  pause?: () => Promise<void>;

  constructor(number: number, readonly job: Job, readonly launch?: Launch, readonly delegates: Part[] = []) {
    this.mark = `${launch ? "task" : "prompt"}#${number}`;
    this.name = `agent_${number}`;
    this.file = `made-by-${number}.txt`;
  }

  get withDelegates(): Part[] {
    return [this, ...this.delegates.flatMap((each) => each.withDelegates)];
  }
}

/** The parts of one sequence. */
export class Cast {
  readonly #parts = new Map<string, Part>();
  readonly #subagents = new Map<string, Part>();
  #count = 0;

  add(job: Job, launch?: Launch): Part {
    const part = new Part(++this.#count, job, launch, job.launches?.map((each) => this.add(each, each)));
    this.#parts.set(part.mark, part);
    return part;
  }

  /** A subagent is known by its id and a child by its task. All else is a session's own. */
  partOf({ agentId, prompt, prompts, isCompaction }: Call): Part | undefined {
    if (isCompaction) return undefined;
    if (!agentId && prompts.length > 0) return this.#parts.get(prompts.at(-1)!);
    const part = this.#subagents.get(agentId!) ?? this.#parts.get(marksIn(prompt, "task").at(-1)!);
    if (agentId && part) this.#subagents.set(agentId, part);
    return part;
  }
}
