import type { ClaudeConnection } from "../harnesses/claude/claude_connection.ts";
import { HOOK_LEVELS, inFamily } from "../harnesses/claude/subagent_choice.ts";
import type { LastAnswer } from "../harnesses/claude/transcript/session_facts.ts";
import type { Host } from "../host.ts";
import { isLevel, type Level, type PermissionMode } from "../protocol/models.ts";
import { dockError, toProblem } from "../protocol/problem.ts";
import type { SessionInfo } from "../protocol/session.ts";
import { clampLevel, findModel } from "../rules/models.ts";
import type { Session } from "./session.ts";
import type { Remembered } from "./session_memory.ts";

/** Below this no model's window is at stake, so a switch need not ask the CLI for one. */
const LARGE_CONTEXT_TOKENS = 100_000;

const detailOf = (error: unknown): string => toProblem(error).args.join(" ");

/**
 * The exact model to go back to where a resumed CLI would use another. An alias comes to name another model through a
 * variable or an update. Nothing where the CLI has not confirmed the id, or where the mode decides it.
 */
function exactModel({ model, modelId, thinkingLevel, permissionMode }: Remembered): string | undefined {
  if (!model || !modelId) return modelId;
  const [, alias = "", window = ""] = /^(\w+)(\[\w+\])?$/.exec(model.toLowerCase()) ?? [];
  const isConfirmed = thinkingLevel !== undefined && permissionMode !== "plan";
  return isConfirmed && inFamily(modelId, alias) ? modelId + window : undefined;
}

/** A session's own model, thinking level and permission mode, which no default and no resume may change. */
export class SessionSelection {
  readonly #host: Host;
  readonly #session: Session;
  /** The CLI's own word for its model, when it was last asked. */
  #reportedModel?: string;

  constructor(host: Host, session: Session) {
    this.#host = host;
    this.#session = session;
  }

  /** A new session does, until the header chooses. */
  get followsDefault(): boolean {
    const { model, started } = this.#session.memory.values;
    return !started && model === undefined;
  }

  /** The model to ask for. */
  get model(): string {
    const { model, modelId, started } = this.#session.memory.values;
    return started ? model || modelId || "" : model ?? this.#host.settings.values.model;
  }

  /** The level that the session will keep, chosen or not. Absent where the CLI has yet to decide. */
  get level(): Level | undefined {
    const { chosenLevel, thinkingLevel, started } = this.#session.memory.values;
    return chosenLevel ?? (started && isLevel(thinkingLevel) ? thinkingLevel : undefined);
  }

  /** Shows the current choices. Until a new session's CLI has reported, the catalog stands in for it. */
  publish(extra: Partial<SessionInfo> = {}): void {
    const { cliDefaultPermissionMode = "default" } = this.#host.catalog.current;
    const { chosenLevel, permissionMode = cliDefaultPermissionMode, started, ...known } = this.#session.memory.values;
    const isReported = started || this.#session.link.connection !== undefined;
    const { modelId = this.#expectedModelId(), thinkingLevel } = isReported ? known : {};
    this.#session.updateInfo({
      model: this.model,
      modelId,
      chosenLevel,
      thinkingLevel,
      permissionMode,
      isNew: !started,
      ...extra,
    });
  }

  async setModel(model: string, confirmed = false): Promise<void> {
    const { memory } = this.#session;
    const tokens = this.#session.view.info.context?.tokens ?? 0;
    if (!confirmed && tokens > LARGE_CONTEXT_TOKENS) {
      const window = await this.#host.catalog.withProbe((probe) => probe.contextWindow(model));
      if (tokens > window) throw dockError("contextTooLarge", tokens, window);
    }
    const connection = await this.#currentConnection();
    const previous = this.model;
    await connection?.switchModel(model || this.#host.catalog.current.cliDefaultModelId || "").catch((error) => {
      throw dockError("modelRefused", model, detailOf(error));
    });
    try {
      const modelId = this.#expectedModelId(model);
      memory.save({ model, modelId, thinkingLevel: undefined, contextWindow: undefined, currentAt: Date.now() });
    } catch (error) {
      await connection?.switchModel(previous);
      throw error;
    }
    await this.readBack(connection, { lastTurnUsage: {} });
  }

  async setLevel(level: Level | undefined): Promise<void> {
    const chosenLevel = level && clampLevel(level, HOOK_LEVELS);
    const connection = await this.#currentConnection();
    this.#session.memory.save({ chosenLevel, thinkingLevel: undefined, currentAt: Date.now() });
    await connection?.setLevel(chosenLevel);
    await this.readBack(connection);
  }

  async setPermissionMode(permissionMode: PermissionMode): Promise<void> {
    const { link, memory } = this.#session;
    const connection = await this.#currentConnection();
    // The CLI takes this mode only from its command line.
    const needsRestart = permissionMode === "bypassPermissions";
    if (!needsRestart) {
      await connection?.setPermissionMode(permissionMode).catch((error) => {
        throw dockError("modeRefused", permissionMode, detailOf(error));
      });
    }
    memory.save({ permissionMode, currentAt: Date.now() });
    if (needsRestart) link.requestReconnect();
    // The alias `opusplan` names another model in plan mode.
    await this.readBack(connection);
  }

  /** The CLI changes the mode too, as when a plan is approved. */
  modeReported(permissionMode: PermissionMode): void {
    const { memory, view } = this.#session;
    const awaitsRestart = view.info.reconnectPending && memory.values.permissionMode === "bypassPermissions";
    if (awaitsRestart || permissionMode === memory.values.permissionMode) return;
    memory.note({ permissionMode });
    this.publish();
    this.refresh();
  }

  /** Where the session went on elsewhere, its last answer there wins. Says whether it did. */
  adopt(answer: LastAnswer | undefined): boolean {
    const { memory } = this.#session;
    const own = memory.values;
    if (!answer || answer.at <= (own.currentAt ?? 0)) return false;
    const thinkingLevel = answer.level ?? "omit";
    memory.assume({
      model: answer.modelId === own.modelId ? own.model : "",
      modelId: answer.modelId,
      chosenLevel: thinkingLevel === own.thinkingLevel ? own.chosenLevel : answer.level,
      thinkingLevel,
      permissionMode: answer.permissionMode ?? own.permissionMode,
      currentAt: answer.at,
      leaf: undefined,
    });
    return true;
  }

  /** Before a resumed CLI's first request: the environment, the user's settings or the last turn may have had their say. */
  async restore(connection: ClaudeConnection): Promise<void> {
    const { memory } = this.#session;
    const { model, modelId, chosenLevel, thinkingLevel } = memory.values;
    if (model) await connection.restoreModel(model);
    const exact = exactModel(memory.values);
    if (exact && modelId !== (await connection.selection()).modelId) {
      await connection.restoreModel(exact);
      if (model) memory.note({ model: exact });
    }

    if (!chosenLevel && isLevel(thinkingLevel) && thinkingLevel !== (await connection.selection()).thinkingLevel) {
      await connection.setLevel(thinkingLevel);
      memory.note({ chosenLevel: thinkingLevel });
    }
  }

  /** Once connected, only what the CLI reports is shown. */
  async readBack(connection: ClaudeConnection | undefined, extra?: Partial<SessionInfo>): Promise<void> {
    const { memory, spend } = this.#session;
    if (connection) {
      const { model, ...selection } = await connection.selection();
      this.#reportedModel = model;
      memory.note(selection);
    }
    this.publish(extra);
    spend.contextChanged({});
  }

  /** Reads back after something that the CLI did. A model that one of its own commands set is the session's from now on. */
  refresh(): void {
    const session = this.#session;
    const { connection } = session.link;
    if (!connection) return;
    // A CLI that has gone is noticed where its output ends.
    session.inOrder(async () => {
      const before = this.#reportedModel;
      await this.readBack(connection);
      if (this.#reportedModel === before) return;
      session.memory.note({ model: this.#reportedModel });
      this.publish();
    }).catch(() => {});
  }

  /** A choice made now comes after any turn in a terminal, and must not hide it. */
  async #currentConnection(): Promise<ClaudeConnection | undefined> {
    const { link } = this.#session;
    await link.catchUp();
    return await link.settled();
  }

  #expectedModelId(model = this.model): string | undefined {
    const { models, cliDefaultModelId } = this.#host.catalog.current;
    return model ? findModel(models, model)?.resolvedId : cliDefaultModelId;
  }
}
