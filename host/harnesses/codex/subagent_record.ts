import type { Delegation } from "../../protocol/delegation.ts";
import type { Candidate } from "../../protocol/models.ts";
import { type Spawn, spawnName } from "./items.ts";
import { thinkingLevelOf } from "./models.ts";

/** What a model gave `spawn_agent`. */
export type SpawnArguments = Partial<Record<"task_name" | "message" | "model" | "agent_type", unknown>>;

/** OpenAI's API encrypts the task of a newer model's subagent. */
const ENCRYPTED = /^gAAAA[\w=-]+/;

const textOf = (value: unknown): string | undefined => typeof value === "string" && value ? value : undefined;

export function readLaunch(args: SpawnArguments): { name: string; task: string; requestedModel?: string } {
  const task = textOf(args.message) ?? "";
  return {
    name: textOf(args.task_name) ?? "",
    task: ENCRYPTED.test(task) ? "" : task,
    requestedModel: textOf(args.model),
  };
}

export interface Origin {
  args?: SpawnArguments;
  pickedModel?: string;
  parentId?: string;
  parentModelId?: string;
  startedAt: number;
}

/** A subagent's record as it starts, live or stored. */
export function startRecord(
  spawn: Spawn,
  { args = {}, pickedModel, parentId, parentModelId, startedAt }: Origin,
): Delegation {
  const { task, requestedModel } = readLaunch(args);
  const wishes: Omit<Candidate, "won">[] = [
    ...pickedModel ? [{ source: "fanOut" as const, model: pickedModel }] : [],
    { source: "request", model: requestedModel },
    { source: "parent", model: parentModelId },
  ];
  const winner = wishes.find(({ model }) => model && model === spawn.model);
  // Such as a role's own model, or the config's default for subagents.
  if (spawn.model && !winner) wishes.splice(-1, 0, { source: "harness", model: spawn.model });
  const source = spawn.model ? winner?.source ?? "harness" : undefined;
  return {
    id: spawn.threadId,
    agentId: spawn.threadId,
    toolId: spawn.toolId,
    parentId,
    name: spawnName(spawn),
    type: textOf(args.agent_type) ?? "default",
    harness: "codex",
    status: "running",
    task: spawn.task ?? task,
    requestedModel,
    modelId: spawn.model,
    thinkingLevel: spawn.effort ? thinkingLevelOf(spawn.effort) : undefined,
    source,
    candidates: wishes.map((wish) => ({ ...wish, won: wish.source === source })),
    startedAt,
  };
}
