import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { appendFileSync, existsSync } from "node:fs";
import { access } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import * as z from "zod/mini";
import type { HostTool } from "../../host/harnesses/harness.ts";
import { hostText } from "../../host/harnesses/host_text.ts";
import type { Item } from "../../host/protocol/items.ts";
import { ASKING_SERVER } from "../support/asking_server.ts";
import { CodexRig, FOREVER, spawnAgent } from "../support/codex_rig.ts";
import { processesOf } from "../support/processes.ts";
import { until, write } from "../support/scratch.ts";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";

const plain = <T>(value: T): T => JSON.parse(JSON.stringify(value));
const prompts = (items: Item[]) => items.flatMap((item) => item.kind === "prompt" ? [item.text] : []);

Deno.test("Codex: a conversation shows all that happens, and reads back the same", async (t) => {
  await using rig = new CodexRig();
  const { project, home } = rig.scratch;
  write(join(home, ".codex/skills/greet/SKILL.md"), "---\nname: greet\ndescription: Greets\n---\nSKILL BODY\n");
  const before = rig.config;
  const calls: Parameters<HostTool["run"]>[1][] = [];
  const ping = {
    name: "ping",
    description: "Pings",
    input: z.object({ hang: z.optional(z.boolean()) }),
    run: ({ hang }: { hang?: boolean }, call: typeof calls[0]) => (calls.push(call), hang ? FOREVER : "pong"),
  };
  const pings = (input: object) => [{ tool: { name: "ping", namespace: "mcp__agent_dock", input } }];
  const held: { tool: string; toolId?: string; hadRun: boolean }[] = [];
  const beforeTool = async (call: { tool: string }) => void held.push({ ...call, hadRun: await exists("scripted") });
  const exists = (name: string) => access(join(project, name)).then(() => true, () => false);
  write(join(home, "server.cjs"), ASKING_SERVER);
  const mcpServers = { desk: { command: "node", args: [join(home, "server.cjs")] } };
  const chat = await rig.open({ mcpServers, tools: [ping], instructions: ["HOUSE RULE"], beforeTool });
  const { agent, say } = chat;
  const lastTool = () => chat.items.findLast((item) => item.kind === "tool")!;

  await t.step("the host's own words load no skill and no file, and run no command", async () => {
    write(join(project, "my notes.txt"), "FILE BODY $greet");
    const bait = 'See $greet and @"my notes.txt"';
    const attachments = [
      { kind: "text" as const, label: 'a "b".sh', text: `${bait} $HOME` },
      { kind: "image" as const, label: "dot.png", mediaType: "image/png" as const, base64: PIXEL },
    ];
    await say("Look", { attachments, context: `CONTEXT ${bait}` });
    await say(hostText("report", bait), { author: "host" });
    await say(`/compact ${bait}`, { author: "host", id: "not-shown" });
    chat.items.splice(-1, 0, (await rig.stored(agent.nativeId)).find(({ id }) => id === "not-shown")!);
    assert.doesNotMatch(rig.sent, /SKILL BODY|FILE BODY/);
    for (const part of ["HOUSE RULE", "CONTEXT See", " $HOME", "input_image", "/compact See"]) {
      assert.ok(rig.sent.includes(part), part);
    }
  });

  await t.step("what the user types does", async () => {
    await say('Read @"my notes.txt" and @../home/.codex/config.toml');
    assert.match(rig.sent, /FILE BODY/);
    assert.doesNotMatch(rig.sent, /SKILL BODY|wire_api/);
    assert.ok(agent.catalog.commands.some(({ name }) => name === "greet"));
    await say("/greet me");
    assert.match(rig.sent, /SKILL BODY/);
  });

  await t.step("a PDF is refused with no request", async () => {
    const count = rig.requests.length;
    const { problem } = await say("Read", { attachments: [{ kind: "pdf", label: "a.pdf", base64: "" }] });
    chat.items.pop();
    assert.deepEqual([problem?.code, rig.requests.length], ["codexCannotAttach", count]);
  });

  await t.step("a Deny's reason reaches the model, and Always asks no more", async () => {
    const command = `echo 'a b' "$HOME" > made`;
    rig.replies.Run = [{ thinking: "", command }, { thinking: "Hm", command: "touch a" }, { command: "touch a" }];
    chat.answers.push({ decision: "deny", reason: "Not that file" }, { decision: "allow", always: true });
    await say("Run");
    assert.deepEqual(chat.asked.map((card) => card.kind === "permission" && card.input.command), [command, "touch a"]);
    assert.match(JSON.stringify(rig.requests.at(-3)!.body), /Not that file/);
    assert.deepEqual(["made", "a"].map((name) => existsSync(join(project, name))), [false, true]);
    assert.deepEqual(chat.items.flatMap((item) => item.kind === "thinking" ? [item.text] : []), ["Hm"]);
    assert.match(rig.sent, /"summary":"auto"/);
  });

  await t.step("an edit, a plan, a question and one of the host's tools", async () => {
    const options = [{ label: "Red", description: "Warm" }, { label: "Blue", description: "Cold" }];
    rig.replies.Work = [
      { write: { path: "new/file.txt", content: "new\n" } },
      { tool: { name: "update_plan", input: { plan: [{ step: "Paint", status: "in_progress" }] } } },
      {
        tool: {
          name: "request_user_input",
          input: { questions: [{ id: "c", header: "H", question: "Which?", options }] },
        },
      },
      ...pings({}),
    ];
    chat.answers.push({ decision: "allow" }, { decision: "reply", answers: { "Which?": "Blue" } });
    await say("Work");
    const tools = chat.items.filter((item) => item.kind === "tool").slice(-4);
    assert.deepEqual(tools.map(({ name }) => name), ["Write", "TodoWrite", "AskUserQuestion", "mcp__agent_dock__ping"]);
    assert.deepEqual(tools[1]!.input, { todos: [{ content: "Paint", status: "in_progress" }] });
    assert.match(rig.requests.at(-1)!.toolResults.slice(2).join(), /Blue.*pong/);
    assert.equal(calls[0]!.toolId, tools[3]!.id);
  });

  await t.step("the calls of a model's script ask, show, and wait for the host under their rows' ids", async () => {
    const patch =
      "*** Begin Patch\n*** Add File: z\n+z\n*** Update File: new/file.txt\n@@\n-new\n+newer\n*** End Patch";
    const command = { cmd: "touch scripted", sandbox_permissions: "require_escalated", justification: "Needed" };
    const script = `await tools.apply_patch(${JSON.stringify(patch)}); await tools.exec_command(${
      JSON.stringify(command)
    });`;
    rig.replies.Script = [{ script }];
    chat.answers.push({ decision: "allow" }, { decision: "allow" });
    await say("Script");
    const tools = chat.items.filter((item) => item.kind === "tool").slice(-3);
    assert.deepEqual(tools.map(({ name, result }) => [name, result?.isError]), [["Edit", false], ["Write", false], [
      "Bash",
      false,
    ]]);
    assert.deepEqual(
      held.slice(-3).map(({ tool, toolId, hadRun }) => [tool, toolId, hadRun]),
      tools.map(({ name, id }) => [name, id, false]),
    );
    assert.ok(await exists("scripted"));
  });

  await t.step("an MCP server's tool asks until Always, and its form is put to the user", async () => {
    const requestedSchema = { type: "object", properties: { count: { type: "integer" } } };
    const call = { tool: { name: "ask", namespace: "mcp__desk", input: { message: "Build?", requestedSchema } } };
    rig.replies.Form = [call, call, call];
    const reply = { decision: "reply" as const, answers: { "Build? — count (integer)": "3" } };
    chat.answers.push({ decision: "deny", reason: "Later" }, { decision: "allow", always: true }, reply, reply);
    await say("Form");
    const cards = chat.asked.slice(-4).map((card) => card.kind === "permission" ? card.tool : card.kind);
    assert.deepEqual(cards, ["mcp__desk__ask", "mcp__desk__ask", "question", "question"]);
    assert.deepEqual(JSON.parse(lastTool().result!.text).content, { count: 3 });
    assert.deepEqual(chat.items.filter((item) => item.kind === "tool").at(-3)!.result!.denied, { reason: "Later" });
  });

  await t.step("a question that does not wait is answered into the running turn", async () => {
    const release = Promise.withResolvers<void>();
    const input = { questions: [{ title: "Size?", options: ["S", "L"] }] };
    rig.replies.Aside = [{ tool: { name: "request_user_input_async", input } }, { hold: release.promise }];
    chat.answers.push({ decision: "reply", answers: { "Size?": "L" } });
    const ended = say("Aside");
    await until(() => prompts(chat.items).includes("Size?\n→ L"));
    release.resolve();
    await ended;
    assert.equal(rig.requests.at(-1)!.prompt, "Size?\n→ L");
  });

  await t.step("Stop ends a reply, a card, a command and a tool of the host's", async () => {
    const isTailing = () => processesOf(home).some(({ command }) => command.startsWith("tail"));
    const stop = async (prompt: string, isUnderWay: () => unknown) => {
      const ended = say(prompt);
      await until(isUnderWay);
      await agent.interrupt();
      assert.equal((await ended).outcome, "stopped");
      assert.ok(chat.items.every((item) => !("streaming" in item) && (item.kind !== "tool" || item.result)));
    };
    Object.assign(rig.replies, {
      Talk: [{ text: "Half", hold: FOREVER }],
      Ask: [{ command: "touch never" }],
      Tail: [{ command: "tail -f /dev/null" }],
      Hang: pings({ hang: true }),
    });
    await stop("Talk", () => "streaming" in chat.items.at(-1)!);
    const asked = chat.asked.length;
    await stop("Ask", () => chat.asked.length > asked);
    chat.answers.push({ decision: "allow" });
    await stop("Tail", isTailing);
    await until(() => !isTailing());
    await stop("Hang", () => calls[1]);
    await until(() => calls[1]!.signal.aborted, "the tool's abort", 5000);
    assert.equal(lastTool().result?.isError, true);
  });

  await t.step("a rate limit is named, and so is a plan that is nearly used up", async () => {
    rig.replies.Limit = [{ status: 429 }];
    const { outcome, refusal } = await say("Limit");
    assert.deepEqual([outcome, refusal], ["failed", "rateLimit"]);
    const headers = { "x-codex-primary-used-percent": "95", "x-codex-primary-reset-at": "2000000000" };
    rig.replies.Nearly = [{ text: "OK", headers, cacheReadTokens: 700, cacheWriteTokens: 300 }];
    await say("Nearly");
    assert.deepEqual(chat.of("status").at(-1)!.status, { rateLimit: { status: "warning", resetsAt: 2e12 } });
    const usage = { inputTokens: 200, outputTokens: 30, cacheReadTokens: 700, cacheWriteTokens: 300 };
    assert.deepEqual(chat.of("request").at(-1)!.request.usage, usage);
    assert.deepEqual(chat.of("context").at(-1), { type: "context", tokens: 1230, window: 258_400 });
  });

  await t.step("/compact and /review run Codex's own", async () => {
    await say("/compact");
    assert.equal(chat.items.at(-1)!.kind, "compaction");
    assert.equal((await say("/review the shaders")).outcome, "completed");
    assert.equal(rig.requests.at(-1)!.prompt, "the shaders");
    rig.replies.slowly = [{ hold: FOREVER }];
    const ended = say("/review slowly");
    await until(() => rig.requests.at(-1)!.prompt === "slowly");
    await agent.interrupt();
    assert.equal((await ended).outcome, "stopped");
    await say("After");
    assert.match(rig.sent, /HOUSE RULE/);
  });

  await t.step("the rollout gives the same rows under the same ids, and config.toml is as it was", async () => {
    await agent.close();
    assert.deepEqual(plain(await rig.stored(agent.nativeId)), plain(chat.items));
    assert.equal(rig.config, before);
  });
});

Deno.test("Codex: the model, the level and the mode are what was chosen", async (t) => {
  await using rig = new CodexRig();
  rig.homes.configure(rig.scratch.home, { codex: "gpt-6-sol" });
  const before = rig.config;
  let chat = await rig.open({ choice: { model: "", level: "high" } });
  const { nativeId } = chat.agent;
  const ran = async (
    prompt = "Go",
  ) => (await chat.say(prompt), [rig.requests.at(-1)!.model, rig.requests.at(-1)!.effort]);
  const picked = async (patch: Parameters<typeof chat.agent.select>[0]) => {
    const selection = await chat.agent.select(patch);
    assert.ok(selection !== "restart");
    const sent = await ran();
    assert.deepEqual([selection.modelId, selection.thinkingLevel], [sent[0], sent[1] ?? "omit"]);
    return sent;
  };

  await t.step("each change reaches the API, and can be taken back", async () => {
    assert.equal(chat.agent.catalog.cliDefaultModelId, "gpt-6-sol");
    assert.ok(!chat.agent.catalog.models.some(({ id }) => id === "default"));
    assert.deepEqual(await ran(), ["gpt-6-sol", "high"]);
    assert.equal(chat.agent.selection.contextWindow, chat.of("context").at(-1)!.window ?? "unknown");
    assert.deepEqual(await picked({ model: "gpt-5.5", level: "max" }), ["gpt-5.5", "xhigh"]);
    assert.deepEqual(await picked({ model: "" }), ["gpt-6-sol", "max"]);
    assert.deepEqual(await picked({ level: null }), ["gpt-6-sol", "medium"]);
    assert.deepEqual(await picked({ model: "my-gateway" }), ["my-gateway", undefined]);
    assert.deepEqual(await picked({ model: "gpt-6.2-sol", level: "high" }), ["gpt-6.2-sol", "high"]);
    assert.deepEqual(chat.of("model_switched"), []);
  });

  await t.step("each request is told once, a switch's compaction under the model that made it", () => {
    assert.ok(rig.requests.some(({ prompt }) => prompt.includes("COMPACTION")));
    assert.deepEqual(
      chat.of("request").map(({ request }) => [request.id, request.modelId]),
      rig.requests.map(({ replyId, model }) => [replyId, model]),
    );
  });

  await t.step("leaving bypassPermissions brings the sandbox back", async () => {
    const touches = async (name: string) => {
      rig.replies[name] = [{ tool: { name: "exec_command", input: { cmd: `touch ${name}` } } }];
      await chat.say(name);
      return existsSync(join(rig.scratch.project, name));
    };
    await chat.agent.select({ permissionMode: "bypassPermissions" });
    assert.equal(await touches("free"), true);
    await chat.agent.select({ permissionMode: "default" });
    assert.equal(await touches("held"), false);
    await chat.agent.select({ permissionMode: "bypassPermissions" });
    await chat.say("Go");
    assert.equal(await chat.agent.select({ permissionMode: "plan" }), "restart");
    await assert.rejects(rig.open({ resume: { nativeId, ranOn: {} } }), /codexThreadBusy/);
    await chat.agent.close();
    chat = await rig.open({ resume: { nativeId, ranOn: {} }, rights: { permissionMode: "plan", denyRules: [] } });
    assert.equal(await touches("sealed"), false);
    await chat.agent.close();
  });

  await t.step("a resumed thread keeps what it ran on, and is given the instructions of now", async () => {
    chat = await rig.open({ resume: { nativeId, ranOn: {} }, instructions: ["NEW RULE"] });
    assert.deepEqual([chat.agent.selection.modelId, chat.agent.selection.thinkingLevel], ["gpt-6.2-sol", "high"]);
    assert.deepEqual(await ran(), ["gpt-6.2-sol", "high"]);
    assert.match(rig.sent, /NEW RULE/);
    assert.deepEqual(chat.of("request").map(({ request }) => request.id), [rig.requests.at(-1)!.replyId]);
    const { lastAnswer } = await (await rig.transcript(nativeId)).facts();
    assert.deepEqual([lastAnswer?.modelId, lastAnswer?.level], ["gpt-6.2-sol", "high"]);
  });

  await t.step("a folder's own config is listed, and loaded only once it is trusted", async () => {
    assert.deepEqual(await rig.harness.folderCode!(rig.place), []);
    const marker = join(rig.scratch.root, "server-ran");
    write(
      join(rig.scratch.project, ".codex/config.toml"),
      `model = "gpt-6-luna"\n[mcp_servers.own]\ncommand = "touch"\nargs = ["${marker}"]\n`,
    );
    assert.deepEqual(await rig.harness.folderCode!(rig.place), [{
      kind: "mcpServer",
      name: "own",
      command: `touch ${marker}`,
    }]);
    chat = await rig.open();
    assert.deepEqual([await ran(), existsSync(marker)], [["gpt-6-sol", "medium"], false]);
    chat = await rig.open({ place: { ...rig.place, isTrusted: true } });
    assert.deepEqual([(await ran())[0], chat.agent.catalog.cliDefaultModelId], ["gpt-6-luna", "gpt-6-luna"]);
    await until(() => chat.of("status").at(-1)?.status.mcpServers?.[0]?.status === "failed");
    assert.ok(existsSync(marker));
    assert.equal(rig.config, before);
    appendFileSync(rig.configPath, `[projects."${rig.scratch.project}"]\ntrust_level = "trusted"\n`);
    assert.deepEqual(await rig.harness.folderCode!(rig.place), []);
  });
});

Deno.test("Codex: its own subagents pass the guard, and have records", async (t) => {
  await using rig = new CodexRig();
  const applicants: [string, string | undefined][] = [];
  const heldFor: (string | undefined)[] = [];
  const chat = await rig.open({
    beforeTool: ({ delegationId }) => Promise.resolve(void heldFor.push(delegationId)),
    subagents: {
      earlier: [],
      admit({ name, modelId }) {
        applicants.push([name, modelId()]);
        const pickedModel = name === "moved" ? "gpt-6-luna" : undefined;
        return Promise.resolve(
          name === "barred" ? { allowed: false, reason: "Too many" } : { allowed: true, pickedModel },
        );
      },
    },
  });
  const ranOn = (name: string) =>
    rig.requests.filter(({ subagent }) => subagent === name).map(({ model, effort }) => [model, effort]);
  const ended = (name: string) => until(() => chat.records.get(name)?.endedAt ? chat.records.get(name) : undefined);

  await t.step("a refused one makes no request, and the others run on what their records say", async () => {
    rig.replies.Split = [
      spawnAgent("barred"),
      spawnAgent("heir"),
      spawnAgent("asked", { model: "gpt-6-sol", reasoning_effort: "high", fork_turns: "none" }),
      spawnAgent("moved"),
    ];
    rig.replies["Task of asked"] = [{ command: "touch theirs" }, { text: "Made it" }];
    chat.answers.push({ decision: "allow" });
    await chat.say("Split");
    assert.deepEqual(applicants.map(([, model]) => model), [
      "gpt-6.3-astra",
      "gpt-6.3-astra",
      "gpt-6-sol",
      "gpt-6.3-astra",
    ]);
    assert.match(
      rig.requests.findLast(({ prompt, subagent }) => prompt === "Split" && !subagent)!.toolResults[0]!,
      /Too many/,
    );
    assert.deepEqual([ranOn("barred"), chat.records.has("barred")], [[], false]);
    for (
      const [name, model, source] of [["heir", "gpt-6.3-astra", "parent"], ["asked", "gpt-6-sol", "request"], [
        "moved",
        "gpt-6-luna",
        "fanOut",
      ]]
    ) {
      const record = await ended(name!);
      assert.deepEqual([record.status, record.modelId, record.source], ["completed", model, source]);
      assert.deepEqual(ranOn(name!)[0], [model, record.thinkingLevel]);
      assert.ok(chat.items.some(({ id }) => id === record.toolId));
    }
    assert.deepEqual(heldFor, [chat.records.get("asked")!.id]);
    await until(() => chat.records.get("asked")!.usage?.inputTokens === 2400);
    assert.deepEqual(chat.delegateItems[chat.records.get("asked")!.id]!.map(({ kind }) => kind), ["tool", "text"]);
  });

  await t.step("a subagent's own subagent passes it too", async () => {
    Object.assign(rig.replies, {
      Nest: [spawnAgent("outer")],
      "Task of outer": [spawnAgent("barred"), spawnAgent("inner")],
    });
    await chat.say("Nest");
    assert.deepEqual([(await ended("inner")).parentId, ranOn("barred")], [(await ended("outer")).id, []]);
  });

  await t.step("one that outlives the turn is work, and can be stopped", async () => {
    rig.replies.Leave = [spawnAgent("slow")];
    rig.replies["Task of slow"] = [{ hold: FOREVER }];
    await chat.say("Leave");
    await until(() => ranOn("slow").length);
    assert.equal(chat.of("work").at(-1)!.work, "active");
    await chat.agent.stopSubagent!(chat.records.get("slow")!);
    assert.equal((await ended("slow")).status, "stopped");
    await until(() => chat.of("work").at(-1)!.work === "none");
  });

  await t.step("the rollouts give the same records and items, and list no subagent", async () => {
    await chat.agent.close();
    const transcript = await rig.transcript(chat.agent.nativeId);
    const stored = await transcript.delegations!();
    const fixed = { startedAt: 0, endedAt: 0, source: 0, candidates: 0 };
    assert.deepEqual(
      ...[stored, [...chat.records.values()]].map((all) => plain(all.map((each) => ({ ...each, ...fixed })))) as [
        unknown,
        unknown,
      ],
    );
    assert.deepEqual(plain(await transcript.subagentItems!(stored[1]!)), plain(chat.delegateItems[stored[1]!.id]));
    assert.equal((await rig.harness.transcripts!()).list(rig.place).filter((each) => each.label()).length, 1);
  });

  await t.step("with hooks turned off, a refused one is stopped", async () => {
    write(rig.configPath, rig.config.replace("plugins = false", "hooks = false, plugins = false"));
    const admit = () => Promise.resolve({ allowed: false as const, reason: "No" });
    const late = await rig.open({ role: "child", subagents: { earlier: [], admit } });
    assert.deepEqual([chat, late].map(({ agent }) => "holdsTools" in agent && agent.holdsTools), [true, false]);
    rig.replies.Late = [spawnAgent("slow")];
    await late.say("Late");
    await until(() => late.records.get("slow")?.status === "stopped");
  });

  await t.step("a model with the older agent tools has records too", async () => {
    const older = await rig.open({ choice: { model: "gpt-5.6-luna" } });
    rig.replies.Older = [{ tool: { name: "spawn_agent", namespace: "multi_agent_v1", input: { message: "Count" } } }];
    await older.say("Older");
    await until(() => older.records.get("Count")?.status === "completed");
    const [stored] = await (await rig.transcript(older.agent.nativeId)).delegations!();
    assert.deepEqual([stored?.task, stored?.modelId], ["Count", "gpt-5.6-luna"]);
  });
});

Deno.test("Codex: stored sessions are listed, named, rewound and forked", async (t) => {
  await using rig = new CodexRig();
  const transcripts = await rig.harness.transcripts!();
  const titles = () => transcripts.list(rig.place).flatMap((each) => each.label()?.title ?? []).sort();
  const before = rig.config;
  let chat = await rig.open({ rights: { permissionMode: "bypassPermissions", denyRules: [] } });
  const { nativeId } = chat.agent;
  const ids = [(await chat.say("One")).id, (await chat.say("Two")).id, (await chat.say("Three")).id];
  await chat.agent.close();

  await t.step("a rewind holds for the model, twice over, and a fork leaves its source", async () => {
    assert.equal((await (await rig.transcript(nativeId)).findPrompt!(ids[0]!))?.isFirst, true);
    await (await rig.transcript(nativeId)).rewind!(ids[2]!);
    chat = await rig.open({ resume: { nativeId, ranOn: {} } });
    await chat.say("Four");
    assert.deepEqual([/"Two"/.test(rig.sent), /"Three"/.test(rig.sent)], [true, false]);
    const { id: five } = await chat.say("Five");
    const whole = await (await rig.transcript(nativeId)).fork!();
    await chat.agent.close();
    await (await rig.transcript(nativeId)).rewind!(five);
    const part = await (await rig.transcript(nativeId)).fork!(ids[1]);
    assert.deepEqual(await Promise.all([nativeId, whole, part].map(async (id) => prompts(await rig.stored(id)))), [
      ["One", "Two", "Four"],
      ["One", "Two", "Four", "Five"],
      ["One"],
    ]);
    const transcript = await rig.transcript(nativeId);
    assert.deepEqual([transcript.holds(ids[2]!), transcript.holds("other")], [true, false]);
    const [last] = await Array.fromAsync(transcript.runs());
    assert.deepEqual(prompts((await Array.fromAsync(transcript.runs(last!.before))).flatMap(({ items }) => items)), [
      "Two",
      "One",
    ]);
    assert.equal(rig.config, before);
  });

  await t.step("the terminal's are listed, but no child and no other folder's", async () => {
    await (await rig.transcript(nativeId)).rename!("名前");
    await (await rig.open({ role: "child" })).say("A child");
    await (await rig.open({ place: { ...rig.place, cwd: rig.scratch.bin } })).say("Elsewhere");
    const running = promisify(execFile)(join(rig.scratch.bin, "codex"), ["exec", "Typed there"], rig.place);
    running.child.stdin!.end();
    await running;
    assert.deepEqual(titles(), ["One", "One", "Typed there", "名前"]);
  });
});
