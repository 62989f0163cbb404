import { existsSync } from "node:fs";
import type { Agent, Choice, Harness, OpenOptions } from "../harnesses/harness.ts";
import type { HarnessId, PermissionMode } from "../protocol/models.ts";
import { DockError, dockError, type Problem, problem, toProblem } from "../protocol/problem.ts";
import type { Thread } from "../store/records.ts";
import { Declined } from "./coordinator.ts";
import type { EventLog } from "./event_log.ts";
import type { SessionExtension } from "./extension.ts";
import { DEFAULT_QUOTE_TOKENS } from "./quoted_history.ts";
import type { RequestGuard } from "./request_guard.ts";
import type { Services } from "./services.ts";
import type { SessionMemory } from "./session_memory.ts";

interface Parts extends Pick<OpenOptions, "ask"> {
  log: EventLog;
  memory: SessionMemory;
  extensions: readonly SessionExtension[];
  guard: Pick<RequestGuard, "gate">;
  choiceFor(harness: HarnessId): Choice;
  permissionMode(): PermissionMode | undefined;
  admit: OpenOptions["subagents"]["admit"];
}

type Needs = Pick<Services, "project" | "settings" | "harnesses" | "catalogs" | "trust" | "stored" | "attended">;

/** A thread that begins anew, on the same model and level, and is owed all that the host has kept. */
export function freshThread({ model, modelId, chosenLevel, missed }: Thread): Thread {
  return { model: model || modelId, chosenLevel, missed: { from: 0, tokens: missed?.tokens ?? DEFAULT_QUOTE_TOKENS } };
}

/** Starts a session's agent with all that the session is: its thread, choices, rights and features. */
export class AgentOpener {
  readonly #services: Needs;
  readonly #parts: Parts;
  readonly #askedFor = new WeakMap<Agent, Choice>();

  constructor(services: Needs, parts: Parts) {
    this.#services = services;
    this.#parts = parts;
  }

  get folder(): string {
    return this.#parts.log.view.info.folder ?? this.#services.project;
  }

  /** What holds each tool call, where any feature wants that. */
  get beforeTool(): OpenOptions["beforeTool"] {
    const gates = this.#parts.extensions.filter((each) => each.beforeTool);
    return gates.length === 0
      ? undefined
      : async (call) => void await Promise.all(gates.map((each) => each.beforeTool!(call)));
  }

  /** What an agent was started on. */
  askedFor(agent: Agent): Choice {
    return this.#askedFor.get(agent)!;
  }

  async needsTrust(id: HarnessId): Promise<boolean> {
    const { trust, harnesses } = this.#services;
    return await trust.openQuestion(harnesses.get(id), this.folder) !== undefined;
  }

  /**
   * Makes sure that a harness may start here, asking the user where the folder brings code of its own.
   * @throws {DockError | Declined}
   */
  async clear(id: HarnessId, signal: AbortSignal): Promise<void> {
    const { harnesses, trust, stored, attended } = this.#services;
    const harness = harnesses.allowed(id);
    if (!existsSync(this.folder)) {
      throw dockError(this.#parts.memory.values.worktree ? "worktreeGone" : "sessionFolderMissing", this.folder);
    }
    await stored.loadStore(id);
    const question = attended && await trust.openQuestion(harness, this.folder);
    if (!question) return;
    if ((await this.#parts.ask(question, { signal })).decision !== "allow") {
      throw new Declined(problem("notTrusted", this.folder));
    }
    trust.remember(harness);
  }

  /** @throws {DockError} If it is missing, or does not start. */
  async open(id: HarnessId, signal: AbortSignal): Promise<Agent> {
    const { memory } = this.#parts;
    const harness = this.#services.harnesses.allowed(id);
    try {
      return await this.#open(harness, signal);
    } catch (error) {
      if (toProblem(error).code !== "harnessCannotResume") throw error;
      const { threads } = memory.values;
      memory.save({ threads: { ...threads, [id]: freshThread(threads[id]!) } });
      this.#notice("info", problem("resumedFromQuotes", harness.name));
      return await this.#open(harness, signal);
    }
  }

  #notice(severity: "info" | "warning", problem: Problem, id: string = crypto.randomUUID()): void {
    this.#parts.log.append({ type: "item", item: { kind: "notice", id, severity, problem } });
  }

  async #open(harness: Harness, signal: AbortSignal): Promise<Agent> {
    const { settings, trust, stored, catalogs, attended } = this.#services;
    const { log, memory, extensions, ask, admit } = this.#parts;
    const { threads, denyRules = [] } = memory.values;
    const permissionMode = this.#parts.permissionMode();
    const { nativeId, modelId, thinkingLevel, missed, stoppedWakeUps } = threads[harness.id] ?? {};
    // A harness may not have stored a first message that it got.
    const canResume = nativeId && (!stored.store(harness.id) || stored.transcript(memory.values, harness.id));
    const choice = this.#parts.choiceFor(harness.id);
    const gate = this.#parts.guard.gate(harness.id);
    const catalog = catalogs.of(harness.id);
    // Only the probe knows what an alias or the default stands for where no model is barred.
    if (harness.probe && gate.deniedModels().length > 0) await catalog.ready();
    const barred = gate.whyBarred(choice.model) ?? (canResume ? gate.whyBarred(modelId ?? "") : undefined);
    if (barred) throw new DockError(barred);
    const agent = await harness.open({
      place: await trust.place(harness, this.folder),
      role: "session",
      ...canResume
        ? { resume: { nativeId, ranOn: { modelId, thinkingLevel }, stoppedWakeUps } }
        : { newId: nativeId ?? (missed || memory.hasBegun ? crypto.randomUUID() : log.view.info.id) },
      choice,
      rights: { permissionMode, denyRules: denyRules.filter((rule) => harness.carries(rule)) },
      folders: () => memory.values.folders ?? [],
      attended,
      instructions: extensions.flatMap((each) => each.systemPrompt?.() ?? []),
      tools: extensions.flatMap((each) => each.tools?.() ?? []),
      mcpServers: Object.assign({}, ...extensions.map((each) => each.mcpServers?.())),
      subagents: { settings: () => settings.values, admit, earlier: log.view.delegations },
      gate,
      ask,
      beforeTool: this.beforeTool,
      signal,
    });
    this.#askedFor.set(agent, choice);
    catalog.accept(agent.catalog, choice.model);
    const [own = "", runs = ""] = [catalog.current.cliDefaultModelId, agent.selection.modelId];
    if (!choice.model && !canResume && runs && gate.whyBarred(own) && !gate.whyBarred(runs)) {
      this.#notice("warning", problem("barredSubstitute", own, runs), "barred-default");
    }
    return agent;
  }
}
