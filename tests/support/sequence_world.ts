import { join } from "node:path";
import type { Usage } from "../../host/protocol/delegation.ts";
import type { CommandArgs, CommandName } from "../../host/protocol/wire.ts";
import { writeAgent } from "./claude_scripts.ts";
import type { TestClient, TestSession } from "./client.ts";
import { Dock } from "./dock.ts";
import { HarnessHomes } from "./harness_homes.ts";
import { commitFiles } from "./orchestrator.ts";
import { Scratch, until, write } from "./scratch.ts";
import { FORKED_SKILL, SequenceModel } from "./sequence_model.ts";

/** What the user expects of one session, from what they did in it. */
export interface Expected {
  /** The marks of its prompts. */
  prompts: string[];
  /** What its `!command`s printed since its last prompt. */
  outputs?: string[];
  /** What its header last said. Once the session has begun, only the user changes that. */
  modelId?: string;
  thinkingLevel?: string;
  /** What the API has billed for it, by model, children left out. */
  spend: Record<string, Usage>;
}

/** The built host with one page on it, and the real CLIs. */
export class SequenceWorld {
  readonly scratch: Scratch = new Scratch((request) => this.model.claude(request));
  readonly homes = new HarnessHomes(this.scratch, (request) => {
    return this.model.other(this.homes.codex.requests.includes(request) ? "codex" : "gemini", request);
  });
  readonly model = new SequenceModel(this.scratch.root, () => this.page.view.info);
  readonly sessions = new Map<string, Expected>();
  /** The marks of prompts that were sent into a turn, to which there is no going back. */
  readonly beginsNoTurn = new Set<string>();
  /** All that was done, for the report of a failure. */
  readonly log: string[] = [];
  /** What the APIs have billed in all, by model. */
  spend: Record<string, Usage> = {};
  isSpendKnown = true;
  /** The marks of failed prompts that their harness is known to forget. */
  readonly forgotten = new Set<string>();
  dock!: Dock;
  client!: TestClient;
  page!: TestSession;
  /** The socket that carries the next command drops, at once or with the reply on its way. */
  losesReply?: "at once" | "once it is done";

  static async start() {
    const world = new SequenceWorld();
    const { scratch } = world;
    scratch.env.CLAUDE_CODE_MAX_RETRIES = "0";
    writeAgent(scratch, "plain");
    writeAgent(scratch, "pinned", "model: sonnet\neffort: low");
    write(
      join(scratch.project, `.claude/skills/${FORKED_SKILL}/SKILL.md`),
      "---\ndescription: Runs as a subagent\ncontext: fork\n---\nDo $ARGUMENTS\n",
    );
    commitFiles(scratch.project, "main", { "README.md": "A project\n" });
    scratch.settings({ fanOutLimit: 2 });
    await world.startHost();
    return world;
  }

  get info() {
    return this.page.view.info;
  }

  get expected() {
    return this.sessions.get(this.page.id)!;
  }

  get settings() {
    return this.client.state.settings.values;
  }

  get capabilities() {
    return this.client.state.harnesses!.entries.find(({ id }) => id === this.info.harness)!.capabilities!;
  }

  async catalog(harness = this.info.harness) {
    const known = () => this.client.state.harnesses?.catalogs[harness];
    if (!known()?.models.length) await this.client.call("harness.inspect", { harness });
    return await until(() => known()?.models.length ? known() : undefined, `the catalog of ${harness}`);
  }

  async startHost(sessionId?: string) {
    this.dock = await Dock.start(this.scratch);
    this.client = await this.dock.connect();
    await this.show(sessionId);
  }

  /** Turns to a session or, with no id, a new one. A session that is not known yet is expected to hold `prompts`. */
  async show(sessionId?: string, prompts: string[] = []) {
    this.page = await this.client.session(sessionId);
    if (!this.sessions.has(this.page.id)) this.sessions.set(this.page.id, { prompts, spend: {} });
    await this.catalog();
  }

  /** A command that changes something. One whose reply is lost is sent again, as a page does. */
  async act<Name extends CommandName>(command: Name, own: object = {}) {
    const args = { ...command !== "settings.update" && { sessionId: this.page.id }, ...own } as CommandArgs<Name>;
    this.log.push(`  ${command} ${JSON.stringify(own)}${this.losesReply ? ", twice" : ""}`);
    const key = crypto.randomUUID();
    if (this.losesReply) {
      const doomed = await this.dock.connect();
      const reply = doomed.call(command, args, key).catch(() => {});
      if (this.losesReply === "once it is done") await reply;
      this.losesReply = undefined;
      await doomed.close();
    }
    return await this.client.call(command, args, key);
  }

  /** The user has chosen, so the header may say something else now. */
  chose() {
    this.expected.modelId = this.expected.thinkingLevel = undefined;
  }

  /** All that the chat shows when it is scrolled to its start. */
  async items() {
    let { items, before } = this.page.view;
    while (before) {
      const page = await this.client.call("history.page", { sessionId: this.page.id, before });
      [items, before] = [[...page.items, ...items], page.before];
    }
    return items;
  }

  async [Symbol.asyncDispose]() {
    await this.dock.stop();
    for (const part of [this.homes, this.scratch]) part[Symbol.dispose]();
  }
}
