import { type RunConfig, runConfigSchema } from "../protocol/children.ts";
import { BUILT_IN } from "../protocol/models.ts";
import { PERMISSION_MODES, type PermissionMode } from "../protocol/models.ts";
import { describeProblem, DockError, dockError } from "../protocol/problem.ts";
import { describeIssue } from "../protocol/schema_issue.ts";
import { setHarness } from "../sessions/hand_over.ts";
import { ignoredKeys } from "../sessions/project_notices.ts";
import type { Session } from "../sessions/session.ts";
import { submit, typedModelId } from "../sessions/typed_commands.ts";
import { createInWorktree } from "../sessions/worktree_session.ts";
import { headlessHost, openSession } from "./headless_host.ts";
import { type CliCommand, printJson } from "./invocation.ts";
import { promptWithInput } from "./piped_input.ts";
import { RunWatch } from "./run_watch.ts";
import { printSummary, summarize } from "./summary.ts";

function modeOf(value: string): PermissionMode {
  const mode = PERMISSION_MODES.find((each) => each.toLowerCase() === value.toLowerCase());
  if (!mode) throw dockError("badOption", "--permission-mode", value, PERMISSION_MODES.join(" | "));
  return mode;
}

function runConfigOf(value: string): RunConfig {
  let json: unknown;
  try {
    json = JSON.parse(value);
  } catch {
    throw dockError("badOption", "--run-config", value, "JSON");
  }
  const parsed = runConfigSchema.safeParse(json);
  if (parsed.success) return parsed.data;
  const issue = parsed.error.issues[0]!;
  const expected = issue.code === "unrecognized_keys"
    ? `{ ${Object.keys(runConfigSchema.def.in.shape).join(", ")} }`
    : [...issue.path, describeIssue(issue)].join(": ");
  throw dockError("badOption", "--run-config", value, expected);
}

function knownHarness(option: string, value: string, ids: string[]): string {
  const id = value.trim().toLowerCase();
  if (!ids.includes(id)) throw dockError("badOption", option, value, ids.join(" | "));
  return id;
}

export const command: CliCommand = {
  options: {
    "resume": { type: "string" },
    "harness": { type: "string" },
    "worktree": { type: "boolean" },
    "model": { type: "string" },
    "permission-mode": { type: "string" },
    "run-config": { type: "string" },
  },
  argument: "PROMPT",
  isArgumentOptional: true,
  async run(invocation) {
    const option = <Value>(name: string, read: (value: string) => Value): Value | undefined => {
      const value = invocation.values[name];
      return typeof value === "string" ? read(value) : undefined;
    };
    const model = option("model", (value) => typedModelId("--model", value));
    const mode = option("permission-mode", modeOf);
    const runConfig = option("run-config", runConfigOf);
    const inWorktree = invocation.values.worktree === true;
    if (inWorktree && invocation.values.resume !== undefined) throw dockError("worktreeWithResume");

    const host = headlessHost(invocation);
    host.settings.requireReadable();
    const harnessIds = host.harnesses.all.map(({ id }) => id);
    const harness = option("harness", (value) => knownHarness("--harness", value, harnessIds));
    if (runConfig) knownHarness("--run-config", runConfig.harness, [BUILT_IN, ...harnessIds]);

    const prompt = await promptWithInput(invocation);
    const messages = await invocation.messages();
    for (const each of ignoredKeys(host.settings.state)) console.error(describeProblem(messages, each));
    const create = (): Promise<Session> => inWorktree ? createInWorktree(host, harness) : host.sessions.create(harness);
    let session = await (option("resume", (id) => openSession(host, id)) ?? create());
    if (mode) await session.selection.setPermissionMode(mode);
    const handOver = harness && session.memory.hasBegun && await setHarness(host, session, harness, { model });
    if (handOver) console.error(messages.cli.handedOver(handOver.to.vendor ?? handOver.to.name, handOver.tokens));
    else if (harness) session.memory.save({ harness });
    if (model !== undefined && !handOver) await session.selection.setModel(model, true);
    if (runConfig) session.log.updateInfo({ runConfig });

    const { folder, worktree } = session.view.info;
    if (worktree && !invocation.json) console.error(`${messages.worktrees.onBranch(worktree.branch)}: ${folder}`);

    const watch = new RunWatch(messages);
    host.sessions.onEvent((source, event) => {
      if (invocation.json) printJson(event);
      if (event.type === "replaced") session = host.sessions.loaded(event.sessionId) ?? session;
      watch.see(source, event);
    });
    const sentAt = Date.now();
    await submit(session, { ...prompt, id: crypto.randomUUID() });
    await host.sessions.whenIdle(session);

    // The transcript is whole once the CLI has ended.
    await session.life.holdClosed(() => session.conversation.settle());
    const { exchange, told } = watch;
    const hasFailed = exchange.outcome === "failed";
    const { transcript, stored } = session.conversation;
    const answer = hasFailed ? undefined : (await transcript?.facts())?.lastAnswer;
    const summary = summarize(session.view, {
      ...exchange,
      answer: answer && answer.at >= sentAt ? answer : undefined,
    });
    if (!hasFailed || invocation.json || stored.label()) await printSummary(invocation, summary);
    if (exchange.problem && exchange.problem.code !== told) throw new DockError(exchange.problem);
    return hasFailed ? 1 : 0;
  },
};
