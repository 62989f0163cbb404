import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import type { ClaudeReply } from "../../host/demo/claude_api.ts";
import { userAgents } from "../../host/harnesses/acp/harness.ts";
import type { HostTool } from "../../host/harnesses/harness.ts";
import type { DockError } from "../../host/protocol/problem.ts";
import type { AcpAgent } from "../../host/protocol/settings.ts";
import { DEFAULT_SETTINGS } from "../../host/rules/default_settings.ts";
import { DrivenAgent } from "../support/driven_agent.ts";
import { FOREVER } from "../support/harness_rig.ts";
import { DeadEnd, openCode } from "../support/opencode.ts";
import { noProcessLeft } from "../support/processes.ts";
import { Scratch, until, write } from "../support/scratch.ts";

const harnessOf = (agent: AcpAgent) => userAgents({ ...DEFAULT_SETTINGS, acpAgents: [agent] })[0]!;
const hasCode = (code: string) => (error: DockError) => (assert.equal(error.problem.code, code), true);
const call = (name: string, input: Record<string, unknown>): ClaudeReply => ({ tools: [{ name, input }] });

Deno.test("OpenCode as a session's agent", async (t) => {
  const replies: Record<string, ClaudeReply[]> = {};
  // A request without tools asks for a title.
  using scratch = new Scratch(({ prompt, step, tools }) => tools.length > 0 ? replies[prompt]?.[step] : undefined);
  using deadEnd = new DeadEnd();
  const harness = harnessOf(openCode(scratch, deadEnd));
  const place = { cwd: scratch.project, env: scratch.env };
  const last = () => scratch.api.requests.findLast(({ tools }) => tools.length > 0)!;
  const sent = () => JSON.stringify(last().body);
  const toolIds: unknown[] = [];
  const echo: HostTool = {
    name: "echo",
    description: "Echoes",
    input: z.object({ word: z.string() }),
    run: ({ word }: { word: string }, { toolId }) => (toolIds.push(toolId), `Echo ${word}`),
  };
  const applicants: string[] = [];
  const subagents = {
    earlier: [],
    admit: ({ name }: { name: string }) =>
      Promise.resolve({ allowed: applicants.push(name) === 1, reason: "Too many" }),
  };
  await using driven = await DrivenAgent.open(harness, {
    place,
    subagents,
    tools: [echo],
    instructions: ["This is a Unity project."],
  });
  const { agent } = driven;

  await t.step("the model and level that it reports are those that the API gets", async () => {
    assert.partialDeepStrictEqual(agent.catalog.models.find(({ id }) => id === "anthropic/claude-opus-4-8"), {
      levels: ["low", "medium", "high", "xhigh", "max"],
      defaultLevel: "low",
      displayName: "Claude Opus 4.8",
    });
    const patches = [{}, { level: "xhigh" }, { model: "anthropic/claude-opus-4-8" }, { level: null }, {
      model: "",
    }] as const;
    const got = [];
    for (const patch of patches) {
      await agent.select(patch);
      const [{ request }] = (await driven.turn("Hello")).of("request") as [never];
      const { modelId, thinkingLevel } = agent.selection;
      assert.deepEqual([modelId, thinkingLevel], [last().model, last().effort]);
      assert.partialDeepStrictEqual(request, { modelId, thinkingLevel, usage: { inputTokens: 1200 } });
      got.push(`${modelId} ${thinkingLevel} ${(request as { usage: { costUsd: number } }).usage.costUsd.toFixed(4)}`);
    }
    assert.deepEqual(got, [
      "claude-sonnet-4-6 low 0.0039",
      "claude-sonnet-4-6 high 0.0039",
      "claude-opus-4-8 xhigh 0.0065",
      "claude-opus-4-8 low 0.0065",
      "claude-sonnet-4-6 low 0.0039",
    ]);
    assert.equal(sent().match(/This is a Unity project/g)?.length, 1);
    await assert.rejects(agent.select({ model: "unknown", permissionMode: "plan" }), hasCode("acpModelRefused"));
    assert.deepEqual([agent.selection.modelId, agent.selection.permissionMode], ["claude-sonnet-4-6", "default"]);
  });

  await t.step("its tools show under Claude Code's names, and its requests follow the mode", async () => {
    const filePath = join(scratch.project, "a.txt");
    replies.Tools = [
      call("bash", { command: "echo one", description: "Say" }),
      call("bash", { command: "echo two", description: "Say" }),
      call("write", { filePath, content: "a\nb\n" }),
      call("edit", { filePath, oldString: "b", newString: "c" }),
      call("read", { filePath }),
      call("todowrite", { todos: [{ content: "Test", status: "pending", priority: "high" }] }),
      call("agent_dock_echo", { word: "hi" }),
      call("task", { description: "Look", prompt: "Look around", subagent_type: "general" }),
      call("bash", { command: "touch refused", description: "Make" }),
    ];
    await agent.select({ permissionMode: "acceptEdits" });
    driven.answer = ({ tool, input }) =>
      input.command === "touch refused" ? { decision: "deny" } : { decision: "allow", always: tool === "Bash" };
    const { tools, of } = await driven.turn("Tools");
    assert.deepEqual(driven.asked.map(({ tool, input }) => input.command ?? tool), [
      "echo one",
      "Agent",
      "touch refused",
    ]);
    assert.equal(
      tools.map(({ name }) => name).join(),
      "Bash,Bash,Write,Edit,Read,TodoWrite,mcp__agent_dock__echo,Agent,Bash",
    );
    assert.deepEqual([tools[1]!.result!.text, tools[3]!.result!.hunks![0]!.lines], ["two\n", [" a", "-b", "+c"]]);
    assert.deepEqual([toolIds, tools[8]!.result!.denied], [[tools[6]!.id], { reason: "" }]);
    assert.deepEqual([readFileSync(filePath, "utf8"), existsSync(join(scratch.project, "refused"))], ["a\nc\n", false]);
    const { model: modelId } = await scratch.request("Look around");
    assert.partialDeepStrictEqual(of("delegation").at(-1)!.delegation, {
      status: "completed",
      task: "Look around",
      modelId,
    });

    replies.More = [call("task", { description: "More", prompt: "Look further", subagent_type: "explore" })];
    await driven.turn("More");
    assert.deepEqual(applicants, ["general", "explore"]);
    assert.ok(!scratch.api.requests.some(({ prompt }) => prompt === "Look further"));
  });

  await t.step("a running command is a job, with its output so far", async () => {
    replies.Wait = [call("bash", { command: "echo early; until [ -e go ]; do sleep 0.1; done", description: "Wait" })];
    const turn = driven.turn("Wait");
    const { job } = await until(() => driven.events.find((event) => event.job?.label.startsWith("echo early")));
    await until(async () => (await agent.jobOutput!(job.id)).text === "early\n", "its output", 10_000)
      .finally(() => write(join(scratch.project, "go"), ""));
    assert.equal((await turn).of("job").at(-1)!.job.end!.outcome, "completed");
  });

  await t.step("plan is its own mode, and dontAsk is refused", async () => {
    await assert.rejects(agent.select({ permissionMode: "dontAsk" }), hasCode("modeRefused"));
    await agent.select({ permissionMode: "plan" });
    replies.Plan = [call("write", { filePath: join(scratch.project, "planned"), content: "" })];
    await driven.turn("Plan");
    assert.match(sent(), /plan mode/i);
    assert.deepEqual([driven.asked, existsSync(join(scratch.project, "planned"))], [[], false]);
    await agent.select({ permissionMode: "default" });
  });

  await t.step("only what the user typed expands a mention or runs a command", async () => {
    write(join(scratch.project, "secret.txt"), "SECRET");
    await driven.turn("/review @secret.txt", { author: "host" });
    assert.match(sent(), /\/review @secret.txt/);
    await driven.turn("/usr/bin is full");
    assert.match(sent(), /\/usr\/bin is full/);
    await driven.turn("/review", { context: "Handed over @secret.txt" });
    assert.match(sent(), /Handed over.*code review/is);
    assert.doesNotMatch(sent(), /SECRET/);
    await driven.turn("Read @secret.txt.", { attachments: [{ kind: "pdf", label: "a.pdf", base64: "JVBERg==" }] });
    assert.match(sent(), /application\/pdf.*SECRET/);
  });

  await t.step("a Stop and a refused key end their turns", async () => {
    Object.assign(replies, { Holds: [{ text: "Half ", hold: FOREVER }], Key: [{ status: 401 }] });
    const holding = driven.turn("Holds");
    await until(() => last().prompt === "Holds");
    await agent.interrupt();
    assert.equal((await holding).outcome, "stopped");
    assert.equal((await driven.turn("Key")).refusal, "signIn");
  });

  await t.step("a new process has the conversation, its model and its level", async () => {
    await agent.close();
    const resume = { nativeId: agent.nativeId, ranOn: { modelId: "claude-opus-4-8", thinkingLevel: "high" as const } };
    await using again = await DrivenAgent.open(harness, { place, resume });
    const turn = await again.turn("Again");
    assert.deepEqual([last().model, last().effort, sent().match(/"Tools"/g)?.length], ["claude-opus-4-8", "high", 1]);
    assert.equal(turn.of("request")[0]!.request.usage.costUsd?.toFixed(4), "0.0065");
  });

  await t.step("listing its models runs none of an untrusted folder's code", async () => {
    const ran = join(scratch.root, "ran");
    write(join(scratch.project, "opencode.json"), { mcp: { own: { type: "local", command: ["touch", ran] } } });
    assert.deepEqual((await harness.folderCode!(place)).map(({ name }) => name), ["opencode.json"]);
    const { cliDefaultModelId, commands } = await harness.catalog(place);
    assert.deepEqual([cliDefaultModelId, commands.some(({ name }) => name === "review")], ["claude-sonnet-4-6", true]);
    assert.ok(!existsSync(ran));
  });

  await noProcessLeft(scratch.home);
});

/** An agent with nothing but what ACP demands. It ends a turn as the prompt says, and ignores a cancel. */
const BARE_AGENT = `
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  if (method === "initialize") send({ id, result: { protocolVersion: 1 } });
  if (method === "session/new") send({ id, result: { sessionId: "s" } });
  if (method !== "session/prompt") return;
  const entries = [{ content: "Think", status: "pending", priority: "high" }];
  send({ method: "session/update", params: { sessionId: "s", update: { sessionUpdate: "plan", entries } } });
  const stopReason = params.prompt.at(-1).text;
  if (stopReason !== "never") send({ id, result: { stopReason } });
});`;

Deno.test("an ACP agent that can do the least says what it cannot", async () => {
  using scratch = new Scratch();
  const harness = harnessOf({ id: "bare", command: "node", args: ["-e", BARE_AGENT] });
  const place = { cwd: scratch.project, env: scratch.env };
  const refused = (options: object, code: string) =>
    assert.rejects(DrivenAgent.open(harness, { place, ...options }), hasCode(code));
  await refused({ resume: { nativeId: "s", ranOn: {} } }, "harnessCannotResume");
  await refused({ rights: { permissionMode: "plan", denyRules: [] } }, "modeRefused");
  await refused({ choice: { model: "any" } }, "acpModelRefused");

  await using driven = await DrivenAgent.open(harness, { place });
  const { outcome, tools } = await driven.turn("end_turn");
  assert.deepEqual([outcome, tools[0]!.name, tools[0]!.input], ["completed", "TodoWrite", {
    todos: [{ content: "Think", status: "pending" }],
  }]);
  assert.equal((await driven.turn("max_tokens")).problem?.code, "acpReplyTooLong");
  assert.equal((await driven.turn("refusal")).problem?.code, "acpReplyRefused");
  const attachments = [{ kind: "pdf" as const, label: "a.pdf", base64: "" }];
  assert.deepEqual((await driven.turn("end_turn", { attachments })).problem, {
    code: "acpAttachmentRefused",
    args: ["bare", "a.pdf"],
  });

  const stuck = driven.turn("never");
  await until(() => driven.events.at(-1)!.type === "item");
  await driven.agent.interrupt();
  assert.equal((await stuck).outcome, "stopped");
  await noProcessLeft(scratch.home);
});
