import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Item } from "../../host/protocol/items.ts";
import type { PreviewRow } from "../../host/protocol/models.ts";
import type { Problem } from "../../host/protocol/problem.ts";
import { FABLE, HAIKU, OPUS, SONNET } from "./claude_scripts.ts";
import { until } from "./scratch.ts";
import { type Call, type Claim, marksIn, ON_CODEX, type Part } from "./sequence_cast.ts";
import { checkSpend } from "./sequence_spend.ts";
import type { Turn } from "./sequence_turn.ts";
import type { SequenceWorld } from "./sequence_world.ts";

type Said = { modelId?: string; thinkingLevel?: string };

const ranOn = ({ model, level }: Call) => `${model}/${level}`;
const saying = ({ modelId, thinkingLevel }: Said) => `${modelId ?? "?"}/${thinkingLevel ?? "?"}`;
const family = (modelId = "") => /opus|sonnet|haiku|fable/.exec(modelId)?.[0] ?? modelId;
/** Under `auto`, Gemini CLI picks a model for each request. */
const isRouted = (modelId = "") => modelId.startsWith("auto");
/** What is not said claims nothing. */
const fits = (call: Call, { modelId = call.model, thinkingLevel = call.level }: Said) =>
  (modelId === call.model || isRouted(modelId)) && thinkingLevel === call.level;
const names = (warning: Problem | undefined, ...words: (string | undefined)[]) =>
  warning?.args.some((arg) => words.some((word) => word && String(arg).includes(word)));

/** The session's own requests against the header: as Send was pressed, and as each arrived. */
function checkOwnModels(turn: Turn, notices: Problem[]) {
  for (const part of turn.prompts) {
    for (const call of part.calls) {
      if (call.model !== turn.headerBefore.modelId && notices.some((notice) => names(notice, call.model))) continue;
      const isFirst = call === turn.part.calls[0];
      const header = isFirst ? turn.headerBefore : call.header;
      // A turn that the agent begins by itself may call the model before the page has heard of it.
      const isLaterTurn = part !== turn.part || !call.prompt.includes(part.mark);
      const said = [header, ...isLaterTurn && header.nextTurn ? [{ ...header, ...header.nextTurn }] : []];
      // What the user changes beside running work can overtake a request that is on its way.
      if (turn.plan.meanwhile && turn.plan.meanwhile.at !== "reply") said.push(turn.headerBefore, turn.world.info);
      // The plan's card named the model. The header follows once the CLI says that it has left plan mode.
      if (turn.plan.answers?.buildWith && !isFirst) said.push(turn.world.info);
      // The CLI tries a failed request again as it was.
      if (turn.plan.job?.fault && !isLaterTurn) said.push(turn.headerBefore);
      assert.ok(
        said.some((each) => fits(call, each)),
        `${part.mark} ran on ${ranOn(call)}, and the header said ${said.map(saying)}`,
      );
    }
  }
}

/** The preview speaks of a launch by the session. Under another parent, what is inherited is that one's. */
function underParent(row: PreviewRow, { header }: Claim, parent: Call): Said[] {
  if (fits(parent, header) && header.thinkingLevel && !header.nextTurn) return [row];
  const inherits = row.source === "parent" || row.source === "harness";
  if (inherits) return [{ modelId: row.type === "Explore" && family(parent.model) === "fable" ? OPUS : parent.model }];
  const isOfFamily = family(row.modelId) === family(parent.model) || family(row.modelId) === family(header.modelId);
  // An alias that meant the session's own model means its family's newest under a parent of another family.
  const alias = row.candidates.find(({ won }) => won)?.model;
  const newest = row.modelId === header.modelId && [OPUS, SONNET, HAIKU, FABLE].find((id) => family(id) === alias);
  return [{ modelId: newest || row.modelId }, ...isOfFamily ? [{ modelId: parent.model }] : []];
}

/** The request that launched a delegate. A subagent that fell back after a refusal passes on the model before. */
function parentOf(turn: Turn, { launchedBy }: Part): Call {
  const refused = turn.delegates.find(({ calls, job }) => job.fault === "refusal" && calls.includes(launchedBy!));
  return refused?.calls[0] ?? launchedBy!;
}

function saidOfDelegate(turn: Turn, part: Part): Said[] {
  const { launch, claims, onCard } = part;
  const parent = parentOf(turn, part);
  // An alias of the parent's family means the parent's own model.
  const asParent = (modelId: string) => [modelId, ...family(modelId) === family(parent.model) ? [parent.model] : []];
  if (onCard) return asParent(onCard).map((modelId) => ({ modelId }));
  const picked = turn.picked ? asParent(turn.picked).map((modelId) => ({ modelId })) : [];
  if (parent.harness === "codex") return [{ modelId: ON_CODEX[launch!.asks!] ?? parent.model }, ...picked];
  if (launch!.type === "fork") return [{ modelId: parent.model }];
  const previewed = claims.flatMap((claim) => {
    const row = claim.previews[launch!.asks ?? ""]?.find(({ type }) => type === launch!.type);
    return row ? underParent(row, claim, parent) : [];
  });
  return [...previewed, ...picked];
}

function checkDelegateModels(turn: Turn, part: Part) {
  const record = turn.recordOf(part);
  const [first, last] = [part.calls[0], part.calls.at(-1)!];
  const said = saidOfDelegate(turn, part);
  // Another model has another default level, so a warning of the model speaks for the level too.
  const isAccountedFor = ({ modelId, thinkingLevel }: Said) =>
    fits(first, { modelId })
      ? fits(first, { thinkingLevel }) || record.levelWarning
      : names(record.warning, first.model, family(modelId));
  assert.ok(
    said.some(isAccountedFor),
    `${part.mark} ran on ${ranOn(first)}, and preview or card said ${said.map(saying)}: ${JSON.stringify(record)}`,
  );
  if (record.source === "parent" && !record.warning) {
    const { model = first.model } = record.candidates.find(({ won }) => won)!;
    assert.equal(model, first.model, `The parent's model in the reason for that of ${part.mark}`);
  }
  if (last.model !== first.model && record.status === "completed") {
    assert.ok(names(record.warning, last.model), `${part.mark} moved to ${last.model} with no warning`);
  }
  if (record.status === "completed") {
    assert.equal(saying(record).replace(/off$/, "omit"), ranOn(last), `The record of ${part.mark}`);
  }
}

/** 1. Each request's model and level are what header, preview or card said beforehand, or a warning says otherwise. */
function checkModels(turn: Turn) {
  const { items, info } = turn.world.page.view;
  // An alias that was chosen during the turn may not have been routed yet.
  const isUnrouted = isRouted(info.model) && (info.model !== turn.headerBefore.model || turn.world.model.isCutOff);
  assert.ok(info.modelId || info.problem || isUnrouted, "The header names no model after a turn");
  const since = items.findLastIndex((item) => item.kind === "prompt" && item.text.startsWith(turn.part.mark));
  checkOwnModels(turn, items.slice(since).flatMap((item) => item.kind === "notice" ? [item.problem] : []));
  for (const part of turn.delegates) if (part.calls.length > 0) checkDelegateModels(turn, part);
}

/** Only the user changes the model and level of a session that has begun. */
function checkHeader({ info, expected }: SequenceWorld) {
  if (info.isNew || isRouted(info.model || info.modelId)) return;
  assert.equal(info.nextTurn, undefined, "A choice still waits for a turn that is over");
  for (const key of ["modelId", "thinkingLevel"] as const) {
    expected[key] ??= info[key];
    if (info[key]) assert.equal(info[key], expected[key], "The header changed by itself");
  }
}

/** Claude Code leaves out a prompt that was refused for good, and a notice after the error says so. */
function saidToBeForgotten(items: Item[]) {
  let prompt = "";
  let failed = "";
  return items.flatMap((item) => {
    if (item.kind === "prompt") prompt = item.text;
    if (item.kind !== "notice") return [];
    if (item.severity === "error") failed = prompt;
    return names(item.problem, "no longer sees") ? marksIn(failed, "prompt") : [];
  });
}

/** 2. The prompts in a request are those on screen, and those are the ones that the user sent and kept. */
async function checkPrompts(world: SequenceWorld, turn?: Turn) {
  const items = await world.items();
  for (const mark of saidToBeForgotten(items)) world.forgotten.add(mark);
  const shown = items.flatMap((item) => item.kind === "prompt" ? marksIn(item.text, "prompt") : []);
  assert.deepEqual(shown, world.expected.prompts, "The prompts on screen");
  const kept = (marks: string[]) => marks.filter((mark) => !world.forgotten.has(mark));
  for (const { mark, calls, job } of turn?.prompts ?? []) {
    assert.ok(
      calls.length > 0 || world.model.isCutOff,
      `${mark} reached no model: ${JSON.stringify(world.info.problem)}`,
    );
    const upToIt = shown.slice(0, shown.indexOf(mark) + 1);
    for (const { prompts } of calls) {
      assert.deepEqual(kept(prompts), kept(upToIt), `The prompts in a request for ${mark}`);
    }
    if (job.fault && job.fault !== "401" && world.info.harness === "gemini") world.forgotten.add(mark);
  }
}

/** 3. Every request belongs to the session or to a record. */
function checkOwnership(world: SequenceWorld, turn?: Turn) {
  const owned = new Set([...turn?.prompts ?? [], ...turn?.delegates ?? []].flatMap(({ calls }) => calls));
  const strays = world.model.calls.filter((call) =>
    !owned.has(call) && !(call.isCompaction && world.capabilities.switchCostsRequest)
  );
  assert.deepEqual(strays.map((call) => `${ranOn(call)} ${call.prompt}`), [], "Requests that belong to nothing");
}

/** 4. Nothing ran that a card or a limit refused, and all else did. */
function checkRefusals(turn: Turn) {
  const { scratch, model, settings } = turn.world;
  for (const { mark, calls, refused, file } of turn.part.withDelegates) {
    assert.ok(!refused.launch || calls.length === 0, `${mark} was refused, and ran`);
    assert.ok(!refused.command || !existsSync(join(scratch.root, file)), `The command of ${mark} was refused, and ran`);
  }
  const ran = turn.delegates.filter(({ calls }) => calls.length > 0);
  assert.ok(ran.length <= turn.allowance, `${ran.length} delegates ran where ${turn.allowance} had leave`);

  if (turn.isHindered || model.isCutOff) return;
  // A fork is refused while a model is forced.
  const mayBeForced = settings.subagentModel || turn.plan.meanwhile;
  const missing = turn.delegates.filter(({ launch, launchedBy, calls, refused }) =>
    launchedBy && calls.length === 0 && !refused.launch && !(launch!.type === "fork" && mayBeForced)
  );
  assert.deepEqual(missing.map(({ mark }) => mark), [], "Launches that nothing refused, and that never ran");
}

/** What a `!command` printed goes with the next prompt, once. */
function checkOutputs({ world: { expected }, part }: Turn) {
  const [first] = part.calls;
  if (!first) return;
  const waited = expected.outputs?.splice(0) ?? [];
  assert.deepEqual(first.outputs.filter((mark) => waited.includes(mark)), waited, "The output of a !command");
}

/** All that must hold after a step, with the turn that it ran, if any. */
export async function checkStep(world: SequenceWorld, turn?: Turn) {
  if (turn) {
    checkRefusals(turn);
    checkModels(turn);
    checkOutputs(turn);
  }
  // Claude Code takes note of a stopped background command in a turn of its own, which calls no model.
  await until(() => !world.info.running, "a turn that nobody asked for to end");
  checkHeader(world);
  await checkPrompts(world, turn);
  checkOwnership(world, turn);
  await checkSpend(world, turn);
  assert.equal(world.dock.output.stderr, "", "The host logged an error");
  Object.assign(world.model, { calls: [], isCutOff: false });
  for (const api of [world.scratch.api, world.homes.codex, world.homes.gemini]) api.requests.length = 0;
}
