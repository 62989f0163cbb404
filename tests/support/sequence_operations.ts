import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import fc from "fast-check";
import { backgroundJobs } from "../../host/protocol/jobs.ts";
import { findModel } from "../../host/rules/models.ts";
import { until } from "./scratch.ts";
import type { Job, Launch } from "./sequence_cast.ts";
import { changeHarness, continueElsewhere } from "./sequence_hand_over.ts";
import { ENTER_WORKTREE, MAKE_PLAN, START_SERVER } from "./sequence_model.ts";
import { revert } from "./sequence_revert.ts";
import { barredModel, spentBudget } from "./sequence_limits.ts";
import { billed } from "./sequence_spend.ts";
import { Turn } from "./sequence_turn.ts";
import type { SequenceWorld } from "./sequence_world.ts";

/** One thing that a user does. */
interface Operation<Args> {
  /** How often it is drawn. Those that start a process are rare, to keep a step cheap. */
  weight: number;
  args: fc.Arbitrary<Args>;
  when?(world: SequenceWorld): unknown;
  /** Gives the turn that it ran, if any. `during` is the turn that it interrupts. */
  run(world: SequenceWorld, args: Args, during: Turn): Promise<unknown>;
}
// deno-lint-ignore no-explicit-any
type Operations = Record<string, Operation<any>>;
export type Step = [name: string, args?: unknown];

const operation = <Args>(
  weight: number,
  args: fc.Arbitrary<Args>,
  run: Operation<Args>["run"],
  when?: Operation<Args>["when"],
): Operation<Args> => ({ weight, args, run, when });

const oneOf = <const T>(...values: T[]) => fc.constantFrom(...values);
const rarely = <T>(value: fc.Arbitrary<T>, oneIn: number) =>
  fc.oneof({ withCrossShrink: true }, { arbitrary: fc.constant(undefined), weight: oneIn - 1 }, value);
const NOTHING = fc.constant(undefined);
/** Stands for one of a list that is known only when the step runs. */
const INDEX = fc.nat(59);
const pick = <T>(list: T[], index: number) => list[index % list.length];

export const stepsOf = (operations: Operations): fc.Arbitrary<Step> =>
  fc.oneof(
    ...Object.entries(operations).map(([name, { weight, args }]) => (
      { weight, arbitrary: args.map((drawn): Step => drawn === undefined ? [name] : [name, drawn]) }
    )),
  );

const ALIAS = oneOf("haiku", "sonnet", "opus", "fable");
const OLDER_MODELS = ["claude-sonnet-4-6", "claude-haiku-4-5"];
const CLAUDE_MODEL = fc.oneof({ arbitrary: ALIAS, weight: 3 }, oneOf("", ...OLDER_MODELS));
const LEVEL = oneOf("", "low", "medium", "high", "xhigh", "max");
/** Gemini CLI is rarer, as it takes several times as long to start. */
const HARNESS = oneOf("claude", "claude", "claude", "claude", "codex", "codex", "codex", "gemini");
const TYPE = oneOf("general-purpose", "Explore", "plain", "pinned");

const setting = (weight: number, patch: fc.Arbitrary<object>) =>
  operation(weight, patch, (world, values) => world.act("settings.update", values));
const hasBegun = ({ expected }: SequenceWorld) => expected.prompts.length > 0;
const servers = ({ info }: SequenceWorld) => backgroundJobs(info.jobs);
const isOnClaude = ({ info }: SequenceWorld) => info.harness === "claude";

/** What can be changed at any time, during a turn too. */
const CHOICES: Operations = {
  /** A sequence that is written out can name the model. */
  model: operation<number | string>(8, INDEX, async (world, which) => {
    const { models } = await world.catalog();
    const offered = [...models.map(({ id }) => id), ...isOnClaude(world) ? OLDER_MODELS : []];
    const model = typeof which === "string" ? which : pick(offered, which);
    await world.act("session.setModel", { model });
    world.chose();
    const { modelId, nextTurn, permissionMode } = world.info;
    const shown = nextTurn?.modelId ?? modelId;
    // In plan mode Claude Code has its own idea of an alias.
    if (shown && permissionMode !== "plan") assert.equal(shown, findModel(models, model)?.resolvedId ?? model);
  }),
  level: operation(6, INDEX, async (world, index) => {
    const { models } = await world.catalog();
    const levels = (findModel(models, world.info.model) ?? models[0]).levels;
    await world.act("session.setLevel", { level: pick([undefined, ...levels], index) });
    world.chose();
  }),
  mode: operation(2, oneOf("default", "default", "acceptEdits", "plan"), async (world, mode) => {
    await world.act("session.setPermissionMode", { mode });
    world.chose();
  }),
  defaultModel: setting(2, fc.record({ model: CLAUDE_MODEL })),
  subagentModel: setting(5, fc.record({ subagentModel: CLAUDE_MODEL })),
  subagentLevel: setting(2, fc.record({ subagentThinkingLevel: LEVEL })),
  force: setting(5, fc.record({ forceSubagentModel: fc.boolean() })),
  rows: setting(
    4,
    fc.record({
      agentModelOverrides: fc.uniqueArray(fc.record({ name: TYPE, model: CLAUDE_MODEL, thinkingLevel: LEVEL }), {
        selector: ({ name }) => name,
      }),
    }),
  ),
  cheapSubagents: setting(1, fc.record({ preferCheapSubagents: fc.boolean() })),
  limit: setting(2, fc.record({ fanOutLimit: oneOf(1, 2, 3, 0) })),
};

/** What else a user does while work runs. */
const INTERRUPTIONS: Operations = {
  ...CHOICES,
  anotherPrompt: operation(4, NOTHING, (world, _, turn) => turn.send(world.model.cast.add({}))),
  sendNow: operation(6, NOTHING, async (world, _, turn) => {
    const part = world.model.cast.add({});
    const promptId = await turn.send(part);
    if (!world.capabilities.steer) return;
    turn.part.isBrokenOff = !isOnClaude(world) && turn.plan.meanwhile!.at === "reply";
    world.beginsNoTurn.add(part.mark);
    // Codex refuses where its turn has just ended. Either way the prompt begins the next.
    const refusals = ["turnNotBegun", ...isOnClaude(world) ? [] : ["cannotSendNow"]];
    await world.act("running.sendNow", { promptId }).catch((error) =>
      assert.ok(refusals.includes(error.problem?.code), error)
    );
  }),
  stop: operation(3, NOTHING, async (world) => {
    await world.act("session.stop", { all: true });
    await until(() => !world.info.running, "the turn to stop");
    world.model.isCutOff = true;
  }),
};

const FAULT = oneOf("refusal", "404", "401");
const subagent = (launches: fc.Arbitrary<Launch[] | undefined>): fc.Arbitrary<Launch> =>
  fc.record({
    via: oneOf("foreground", "background"),
    type: TYPE,
    asks: rarely(ALIAS, 4),
    command: rarely(fc.constant(true), 8),
    fault: rarely(FAULT, 20),
    launches,
  });
const LAUNCH: fc.Arbitrary<Launch> = fc.oneof(
  { weight: 20, arbitrary: subagent(rarely(fc.array(subagent(NOTHING), { minLength: 1, maxLength: 2 }), 4)) },
  { weight: 2, arbitrary: fc.record({ via: oneOf("workflow"), type: TYPE, asks: rarely(ALIAS, 3) }) },
  { weight: 1, arbitrary: fc.record({ via: oneOf("skill"), type: oneOf("general-purpose") }) },
  { weight: 1, arbitrary: fc.record({ via: oneOf("background"), type: oneOf("fork") }) },
  { weight: 1, arbitrary: fc.record({ via: oneOf("child"), type: oneOf("child") }) },
);

const turnOf = (weight: number, job: fc.Arbitrary<Job>) =>
  operation(
    weight,
    fc.record({
      job,
      answers: fc.record({
        permission: oneOf("allow", "deny"),
        fanOut: fc.oneof(oneOf("allow"), oneOf("deny"), ALIAS),
        launch: fc.oneof(oneOf("allow"), oneOf("deny"), ALIAS),
      }),
      meanwhile: rarely(fc.tuple(oneOf("reply", "delegate", "card"), stepsOf(INTERRUPTIONS)), 2),
    }),
    async (world, { meanwhile: [at, [name, args] = []] = [], ...plan }) => {
      const act = (turn: Turn) => INTERRUPTIONS[name].run(world, args, turn);
      const turn = new Turn(world, { ...plan, meanwhile: at && { at, act } });
      await turn.run();
      return turn;
    },
  );

async function promptItem(world: SequenceWorld, index: number) {
  const prompts = (await world.items()).filter(({ kind }) => kind === "prompt");
  const at = world.expected.prompts.slice(0, index % prompts.length + 1).findLastIndex((mark) =>
    !world.beginsNoTurn.has(mark)
  );
  return { promptId: prompts[at].id, before: world.expected.prompts.slice(0, at) };
}

/** Turns to a session. Only the one that is left stays open beside it. */
async function turnTo(world: SequenceWorld, sessionId?: string, prompts?: string[]) {
  const left = world.page.id;
  await world.show(sessionId, prompts);
  for (const { id } of world.client.state.tabs) {
    if (id !== left && id !== world.page.id) await world.client.call("session.close", { sessionId: id });
  }
}

export const OPERATIONS: Operations = {
  ...CHOICES,
  revert,
  prompt: turnOf(10, fc.record({ command: rarely(fc.constant(true), 3) })),
  delegate: turnOf(18, fc.record({ launches: fc.array(LAUNCH, { minLength: 1, maxLength: 3 }) })),
  apiFault: turnOf(3, fc.record({ fault: FAULT, launches: rarely(fc.array(LAUNCH, { maxLength: 1 }), 2) })),

  buildPlan: operation(
    3,
    fc.record({ buildWith: ALIAS, launches: fc.array(LAUNCH, { maxLength: 2 }) }),
    async (world, { buildWith, launches }) => {
      await world.act("session.setPermissionMode", { mode: "plan" });
      world.chose();
      const turn = new Turn(world, { job: { launches }, words: MAKE_PLAN, answers: { buildWith } });
      await turn.run();
      const models = new Set(turn.part.calls.slice(1).map(({ model }) => model));
      assert.deepEqual([...models], [world.expected.modelId], "The models that built the plan");
      return turn;
    },
    isOnClaude,
  ),

  enterWorktree: operation(1, NOTHING, async (world) => {
    const turn = new Turn(world, { words: ENTER_WORKTREE });
    await turn.run();
    return turn;
  }, isOnClaude),

  backgroundCommand: operation(3, NOTHING, async (world) => {
    const count = servers(world).length;
    const turn = new Turn(world, { words: START_SERVER });
    await turn.run();
    if (!turn.isHindered) assert.equal(servers(world).length, count + 1, "The listed background commands");
    return turn;
  }, isOnClaude),
  stopBackground: operation(4, INDEX, async (world, index) => {
    const { id: jobId } = pick(servers(world), index);
    await world.act("running.stop", { jobId });
    await until(() => !servers(world).some(({ id }) => id === jobId), "the background command to stop");
  }, (world) => servers(world).length),

  shellCommand: operation(4, NOTHING, async (world) => {
    const [jobId, number] = [crypto.randomUUID(), world.log.length];
    await world.act("running.shell", { jobId, command: `echo 'output#'${number}` });
    await until(() => world.info.jobs?.find(({ id }) => id === jobId)?.end, "the !command to end");
    (world.expected.outputs ??= []).push(`output#${number}`);
  }),

  terminal: operation(
    1,
    fc.record({ model: rarely(ALIAS, 2), effort: rarely(oneOf("low", "max"), 2) }),
    async (world, flags) => {
      const { scratch, model, page } = world;
      const part = model.cast.add({});
      const options = Object.entries(flags).flatMap(([name, value]) => value ? `--${name} ${value}` : []).join(" ");
      const line = `${await page.call("history.terminalCommand")} -p ${options} '${part.mark}' < /dev/null`;
      await promisify(execFile)("/bin/sh", ["-c", line], { env: scratch.env });
      world.expected.prompts.push(part.mark);
      const kept = (marks: string[]) => marks.filter((mark) => !world.forgotten.has(mark));
      const sent = part.calls.map(({ prompts }) => kept(prompts));
      assert.deepEqual(sent, [kept(world.expected.prompts)], "The terminal's prompts");
      Object.assign(world.expected, {
        modelId: part.calls[0].model,
        thinkingLevel: part.calls[0].level,
      });
      world.spend = billed(model.calls, world.spend);
      world.expected.spend = billed(model.calls, world.expected.spend);
      model.calls = [];
      await world.show(page.id);
    },
    (world) => hasBegun(world) && isOnClaude(world) && servers(world).length === 0,
  ),

  rewind: operation(1, INDEX, async (world, index) => {
    const { promptId, before } = await promptItem(world, index);
    const { page } = world;
    await world.act("session.rewind", { promptId, conversation: true, files: false });
    const successor = page.events.findLast((event) => event.type === "replaced");
    if (successor) await world.show(successor.sessionId);
    world.expected.prompts = before;
    if (successor) world.sessions.delete(page.id);
  }, (world) => hasBegun(world) && world.capabilities.rewind),

  fork: operation(1, rarely(INDEX, 2), async (world, index) => {
    const { modelId, thinkingLevel, prompts } = world.expected;
    const { promptId, before = [...prompts] } = index === undefined ? {} as never : await promptItem(world, index);
    const tabs = world.client.state.tabs.map(({ id }) => id);
    const { sessionId } = await world.act("session.fork", { promptId });
    assert.deepEqual(world.client.state.tabs.map(({ id }) => id).filter((id) => !tabs.includes(id)), [sessionId]);
    await turnTo(world, sessionId, before);
    Object.assign(world.expected, { modelId, thinkingLevel });
  }, (world) => hasBegun(world) && world.capabilities.fork),

  harness: operation(2, fc.record({ harness: HARNESS, decision: oneOf("allow", "allow", "deny") }), changeHarness),
  continueElsewhere: operation(1, HARNESS, continueElsewhere),

  budget: operation(2, oneOf("sessionUsd", "dayUsd"), spentBudget),
  barredModel: operation(1, NOTHING, barredModel, (world) => hasBegun(world) && /\d/.test(world.info.modelId ?? "")),

  newSession: operation(1, NOTHING, (world) => turnTo(world)),
  otherSession: operation(1, INDEX, async (world, index) => {
    const begun = [...world.sessions].filter(([, { prompts }]) => prompts.length > 0);
    await turnTo(world, pick(begun, index)[0]);
  }, ({ sessions }) => [...sessions.values()].some(({ prompts }) => prompts.length > 0)),

  idleRelease: operation(1, NOTHING, async (world) => {
    await world.act("settings.update", { idleSeconds: 0.01 });
    await until(() => world.info.connection === "none", "the idle CLI to be released");
    await world.act("settings.update", { idleSeconds: 600 });
  }, (world) => world.info.connection === "connected" && servers(world).length === 0),

  restart: operation(1, NOTHING, async (world) => {
    const records = world.page.view.delegations;
    await world.dock.stop();
    await world.startHost(world.page.id);
    assert.deepEqual(world.page.view.delegations, records, "The records after a restart");
  }, hasBegun),

  loseReply: operation(
    4,
    oneOf("once it is done", "at once"),
    (world, when) => Promise.resolve(world.losesReply = when),
  ),
};
