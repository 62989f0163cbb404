import assert from "node:assert/strict";
import type { Answer, ApprovalRequest, FanOutRequest } from "../../host/protocol/approvals.ts";
import { isActive } from "../../host/protocol/delegation.ts";
import { findModel } from "../../host/rules/models.ts";
import { until } from "./scratch.ts";
import { type Claim, type Job, marksIn, ON_CODEX, type Part } from "./sequence_cast.ts";
import type { SequenceWorld } from "./sequence_world.ts";

/** How the user answers the cards of one turn. */
export interface Answers {
  permission?: "allow" | "deny";
  /** Or an alias, to go on with that model. */
  fanOut?: string;
  /** Or an alias, to edit the card first. */
  launch?: string;
  /** The alias that a plan is approved on. */
  buildWith?: string;
}

export interface TurnPlan {
  job?: Job;
  answers?: Answers;
  /** Added to the prompt's text. */
  words?: string;
  /** What the user does while the first reply is awaited, or that of the last delegate, or while a card is open. */
  meanwhile?: { at: "reply" | "delegate" | "card"; act(turn: Turn): Promise<unknown> };
}

/** One prompt with all the work that it starts, as a user sees it through. */
export class Turn {
  /** Its own, and those that were sent while it ran. */
  readonly prompts: Part[] = [];
  /** The header when Send was pressed. */
  headerBefore!: Claim["header"];
  /** How many delegates may run: so many for each prompt, or any number once a card has allowed it. */
  allowance = 0;
  /** The model picked on a fan-out card, which stands for later launches too. */
  picked?: string;
  /** Whether something may keep a launch from running. */
  isHindered = false;
  readonly #answered = new Set<string>();
  #meanwhile?: TurnPlan["meanwhile"];
  #release?: () => void;

  constructor(
    readonly world: SequenceWorld,
    readonly plan: TurnPlan,
    readonly part = world.model.cast.add(plan.job ?? {}),
  ) {
    this.#meanwhile = plan.meanwhile;
  }

  get delegates() {
    return this.part.withDelegates.slice(1);
  }

  /** The one record of a delegate that has called a model. */
  recordOf({ mark, calls: [{ agentId }] }: Part) {
    const found = this.world.page.view.delegations.filter((each) =>
      agentId ? each.agentId === agentId : each.task === mark
    );
    assert.equal(found.length, 1, `${mark} called a model, and has ${found.length} records`);
    return found[0];
  }

  /** @param begin Starts the turn, where that is not done with Send. */
  async run(begin = (): Promise<unknown> => this.send(this.part, this.plan.words)) {
    const { world, part } = this;
    const paused = { reply: part, delegate: part.delegates.at(-1) }[this.#meanwhile?.at as string];
    if (paused) paused.pause = () => new Promise((resolve) => this.#release = resolve);
    await this.#change(() => Promise.resolve());
    this.headerBefore = world.info;
    await begin();

    while (true) {
      const next = await until(() => this.#release ?? this.#openCard() ?? this.#isOver(), "the turn to end");
      if (next === true) break;
      if (typeof next !== "function") await this.#answer(next.id);
      else {
        await this.#doMeanwhile();
        this.#release = void next();
      }
    }
    world.model.starting.clear();
    // A prompt that was queued behind a turn that failed goes back to the draft.
    const queued = this.prompts[1];
    if (queued && marksIn(world.page.view.draft.text, "prompt").includes(queued.mark)) {
      assert.ok(this.plan.job?.fault, `${queued.mark} was put back for no reason`);
      this.prompts.pop();
      world.expected.prompts.pop();
    }
  }

  async send(part: Part, words = "") {
    const { world } = this;
    this.prompts.push(part);
    this.allowance += world.settings.fanOutLimit || Infinity;
    world.expected.prompts.push(part.mark);
    const prompt = { id: crypto.randomUUID(), text: `${part.mark} ${words}`.trim(), attachments: [] };
    await world.act("session.send", { prompt });
    return prompt.id;
  }

  #openCard() {
    return this.world.page.view.approvals.find(({ id }) => !this.#answered.has(id));
  }

  /** Also after a round trip, since the end of one turn can start the next. */
  async #isOver() {
    const { client, page, model } = this.world;
    const isQuiet = () =>
      client.state.tabs.find(({ id }) => id === page.id)?.activity === "idle" && !page.view.info.running &&
      !page.view.delegations.some(isActive) && page.view.info.queue.length === 0;
    const count = model.calls.length;
    return isQuiet() && (await page.call("session.seen"), isQuiet()) && count === model.calls.length;
  }

  async #doMeanwhile() {
    const { act } = this.#meanwhile!;
    this.#meanwhile = undefined;
    const limit = this.world.settings.fanOutLimit;
    await this.#change(() => act(this));
    const { fanOutLimit } = this.world.settings;
    if (fanOutLimit !== limit) this.allowance = Math.max(this.allowance, fanOutLimit || Infinity);
  }

  /** Does something, and reads what the page says after it. A launch that it overlaps may follow either claim. */
  async #change(act: () => Promise<unknown>) {
    const { world } = this;
    const { model } = world;
    const claim: Claim = { header: world.info, previews: {} };
    model.claims.push(claim);
    for (const part of model.starting) part.claims.push(claim);
    await act();
    const subagents = this.delegates.filter(({ launch }) => launch!.via !== "child");
    for (const asks of new Set(world.capabilities.subagentSettings && subagents.map(({ launch }) => launch!.asks))) {
      claim.previews[asks ?? ""] = await world.page.call("catalog.preview", { request: { model: asks } });
    }
    claim.header = world.info;
    model.claims = [claim];
    if (world.info.permissionMode === "plan") this.isHindered = true;
  }

  async #answer(approvalId: string) {
    const { world } = this;
    if (this.#meanwhile?.at === "card") await this.#doMeanwhile();
    this.#answered.add(approvalId);
    const request = world.page.view.approvals.find(({ id }) => id === approvalId)?.request;
    if (!request) return;
    world.log.push(`  card ${JSON.stringify(request).slice(0, 400)}`);
    const answer = await this.#decide(request);
    if (answer.decision === "deny") this.isHindered = true;
    const send = () => world.act("session.answer", { approvalId, answer });
    await (request.kind === "plan" ? this.#change(send) : send());
  }

  /** Notes on the parts what the card says of them, and what it refuses. */
  async #decide(request: ApprovalRequest): Promise<Answer> {
    const { permission = "allow", launch = "allow" } = this.plan.answers ?? {};
    const parts = this.part.withDelegates;
    if (request.kind === "fanOut") return await this.#decideFanOut(request);
    if (request.kind === "plan") {
      const model = this.plan.answers!.buildWith!;
      this.world.chose();
      this.world.expected.modelId = await this.#resolve(model);
      return { decision: "allow", permissionMode: "default", model };
    }
    if (request.kind === "permission") {
      const words = JSON.stringify(request.input).match(/task#\d+|made-by-\d+\.txt/g) ?? [];
      for (const { mark, file, refused } of permission === "deny" ? parts : []) {
        refused.launch ||= words.includes(mark);
        refused.command ||= words.includes(file);
      }
      return { decision: permission };
    }
    assert.equal(request.kind, "run", "A card that nothing called for");
    const part = parts.find(({ name }) => name === request.agents[0].name)!;
    part.refused.launch = launch === "deny";
    if (launch === "deny") return { decision: "deny" };
    const config = launch === "allow" ? request.config : { ...request.config, harness: "claude", modelId: launch };
    part.onCard = await this.#resolve(config.modelId, config.harness === "builtin" ? undefined : config.harness);
    return { decision: "launch", config };
  }

  async #decideFanOut({ waiting, models }: FanOutRequest): Promise<Answer> {
    const { fanOut = "allow" } = this.plan.answers ?? {};
    const running = this.delegates.filter(({ calls }) => calls.length > 0);
    assert.ok(running.length <= this.allowance, `${running.length} delegates ran before the card was answered`);
    const model = [fanOut, ON_CODEX[fanOut]].find((each) => models.includes(each!));
    this.picked = model && await this.#resolve(model);
    for (const { name, modelId } of waiting) {
      const part = this.delegates.find((each) => each.name === name);
      if (!part) continue;
      assert.deepEqual(part.calls, [], `${name} runs while its card is open`);
      part.refused.launch = fanOut === "deny";
      const takesPick = model && /ground$/.test(part.launch!.via) && (part.launch!.type !== "fork" || model !== fanOut);
      part.onCard = takesPick ? this.picked : modelId ?? part.onCard;
    }
    if (fanOut === "deny") return { decision: "deny" };
    this.allowance = Infinity;
    return { decision: "allow", model };
  }

  async #resolve(model: string, harness?: string) {
    return findModel((await this.world.catalog(harness)).models, model)?.resolvedId ?? model;
  }
}
