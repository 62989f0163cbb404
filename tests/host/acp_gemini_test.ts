import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import * as z from "zod/mini";
import type { ChildReply } from "../../host/demo/child_script.ts";
import { gemini } from "../../host/harnesses/acp/harness.ts";
import type { HostTool, OpenOptions } from "../../host/harnesses/harness.ts";
import type { DockError } from "../../host/protocol/problem.ts";
import { DEFAULT_SETTINGS } from "../../host/rules/default_settings.ts";
import { DrivenAgent } from "../support/driven_agent.ts";
import { HarnessHomes } from "../support/harness_homes.ts";
import { FOREVER } from "../support/harness_rig.ts";
import { DeadEnd } from "../support/opencode.ts";
import { noProcessLeft } from "../support/processes.ts";
import { Scratch, until, write } from "../support/scratch.ts";

const harness = gemini(DEFAULT_SETTINGS)[0]!;
const PRO = "gemini-2.5-pro";
const FLASH = "gemini-3-flash-preview";
const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const hasCode = (code: string) => (error: DockError) => (assert.equal(error.problem.code, code), true);

function geminiRig() {
  const scratch = new Scratch();
  /** The model's replies in turn, by the prompt's last text. */
  const replies: Record<string, ChildReply[]> = {};
  const homes = new HarnessHomes(scratch, ({ prompt, step }) => replies[prompt]?.[step]);
  const place = { cwd: scratch.project, env: scratch.env };
  return {
    scratch,
    homes,
    replies,
    place,
    requests: homes.gemini.requests,
    sent: () => JSON.stringify(homes.gemini.requests.at(-1)!.body),
    open: (options: Partial<OpenOptions> = {}) =>
      DrivenAgent.open(harness, { place, choice: { model: PRO }, ...options }),
    [Symbol.dispose]() {
      homes[Symbol.dispose]();
      scratch[Symbol.dispose]();
    },
  };
}

Deno.test("Gemini CLI as a session's agent", async (t) => {
  using rig = geminiRig();
  const { scratch, replies, requests, sent } = rig;
  const config = () => readFileSync(join(scratch.home, ".gemini/settings.json"));
  const configBefore = config();
  const calls: { toolId?: string; signal: AbortSignal }[] = [];
  const echo: HostTool = {
    name: "echo",
    description: "Echoes",
    input: z.object({ word: z.string() }),
    run: (
      { word }: { word: string },
      call,
    ) => (calls.push(call), word === "wait" ? FOREVER as Promise<never> : `Echo ${word}`),
  };
  await using driven = await rig.open({ tools: [echo], instructions: ["This is a Unity project."] });
  const { agent } = driven;

  await t.step("a turn streams, and books its request, model and context", async () => {
    replies.First = [{ thinking: "Hm", text: "One two" }];
    const turn = await driven.turn("First", { context: "Earlier words" });
    assert.deepEqual(turn.items.map((item) => item.kind), ["thinking", "text"]);
    assert.deepEqual([turn.outcome, requests.at(-1)!.model, agent.selection.modelId], ["completed", PRO, PRO]);
    assert.deepEqual(turn.of("request").map(({ request }) => [request.modelId, request.usage.inputTokens]), [[
      PRO,
      1200,
    ]]);
    assert.equal(turn.of("context")[0]!.tokens, 1230);
    assert.match(sent(), /This is a Unity project.*<agent-dock-context>\\nEarlier words/);
  });

  await t.step("each model of the catalog is the one that the API gets", async () => {
    for (const { id, resolvedId, contextWindow } of agent.catalog.models.toReversed()) {
      await agent.select({ model: id });
      const turn = await driven.turn(`On ${id}`);
      const { model } = requests.at(-1)!;
      assert.equal(turn.of("context")[0]!.window, contextWindow);
      assert.equal(resolvedId ?? turn.of("selection")[0]!.selection.modelId, model);
      assert.deepEqual([turn.of("request")[0]!.request.modelId, turn.of("model_switched")], [model, []]);
    }
  });

  await t.step("the model that answered under auto stays named until another is chosen", async () => {
    await agent.select({ model: "auto" });
    await driven.turn("Routed");
    await agent.select({ permissionMode: "default" });
    assert.equal(agent.selection.modelId, requests.at(-1)!.model);
    await agent.select({ model: "auto" });
    assert.equal(agent.selection.modelId, undefined);
  });

  await t.step("a model chosen during a turn runs from its next request", async () => {
    await agent.select({ model: PRO });
    replies.Switch = [{ command: "touch switched" }];
    driven.answer = async () => (await agent.select({ model: FLASH }), { decision: "allow" });
    const turn = await driven.turn("Switch");
    assert.deepEqual(requests.slice(-2).map(({ model }) => model), [PRO, FLASH]);
    assert.deepEqual([turn.of("request").map(({ request }) => request.modelId), turn.of("model_switched")], [[
      PRO,
      FLASH,
    ], []]);
  });

  await t.step("cards: Always holds for that program alone, and a Deny shows as one", async () => {
    const file = join(scratch.project, "notes.txt");
    write(file, "a\nb\n");
    replies.Tools = [
      { command: "touch one" },
      { command: "touch two" },
      { command: "touch three && mkdir four" },
      { tool: { name: "replace", input: { file_path: file, instruction: "b", old_string: "b", new_string: "c" } } },
      { tool: { name: "glob", input: { pattern: "*.txt" } } },
    ];
    driven.answer = ({ input }) =>
      /mkdir/.test(String(input.command)) ? { decision: "deny" } : { decision: "allow", always: true };
    const { tools } = await driven.turn("Tools");
    assert.deepEqual(driven.asked.map(({ alwaysAllows }) => alwaysAllows), [["Bash(touch:*)"], [
      "Bash(touch three && mkdir four)",
    ], ["Edit"]]);
    assert.deepEqual(["one", "two", "three"].map((name) => existsSync(join(scratch.project, name))), [
      true,
      true,
      false,
    ]);
    assert.deepEqual(tools.map(({ name }) => name), ["Bash", "Bash", "Bash", "Edit", "Glob"]);
    assert.deepEqual([tools[2]!.result!.denied, tools[3]!.result!.hunks![0]!.lines], [{ reason: "" }, [
      " a",
      "-b",
      "+c",
    ]]);
  });

  await t.step("only what the user typed expands a mention or runs a command", async () => {
    write(join(scratch.project, "my secret.txt"), "SECRET");
    const attachments = [{ kind: "text" as const, label: "log", text: '@"my secret.txt"' }];
    await driven.turn('/help @"my secret.txt"', { author: "host" });
    assert.equal(requests.at(-1)!.prompt, '/help @"my secret.txt"');
    await driven.turn("Attached", { context: '@"my secret.txt"', attachments });
    assert.doesNotMatch(sent(), /SECRET/);
    const image = { kind: "image" as const, label: "dot.png", mediaType: "image/png" as const, base64: PIXEL };
    await driven.turn('Read @"my secret.txt"', {
      attachments: [image, { kind: "pdf", label: "a.pdf", base64: "JVBERg==" }],
    });
    assert.match(sent(), /image\/png.*application\/pdf.*SECRET/);

    const count = requests.length;
    assert.match(JSON.stringify((await driven.turn("/help")).items), /Commands/);
    assert.equal(requests.length, count);
    const { items } = await driven.turn("/about", { context: "Handed over" });
    assert.match(sent(), /Handed over/);
    assert.deepEqual(items.map((item) => "text" in item && /Version/.test(item.text)), [true]);
    assert.ok(agent.catalog.commands.some(({ name }) => name === "about"));
  });

  await t.step("the host's tools run unasked under their item's id, and end with a Stop", async () => {
    replies.Echo = ["hi", "wait"].map((word) => ({ tool: { name: "mcp_agent_dock_echo", input: { word } } }));
    const running = driven.turn("Echo");
    await until(() => calls.length === 2);
    await agent.interrupt();
    const { outcome, tools } = await running;
    assert.deepEqual([outcome, driven.asked, calls[1]!.signal.aborted], ["stopped", [], true]);
    assert.deepEqual(
      tools.map(({ id, name }) => [id, name]),
      calls.map(({ toolId }) => [toolId, "mcp__agent_dock__echo"]),
    );
    assert.deepEqual([tools[0]!.input, tools[0]!.result!.text], [{ word: "hi" }, "Echo hi"]);
  });

  await t.step("a Stop withdraws a card or ends a reply, and the conversation goes on", async () => {
    replies.Asks = [{ command: "mkdir never" }];
    driven.answer = (_, signal) =>
      new Promise((resolve) => signal!.addEventListener("abort", () => resolve({ decision: "deny" })));
    const asking = driven.turn("Asks");
    await until(() => driven.asked.length);
    await agent.interrupt();
    replies.Holds = [{ command: "touch held" }, { text: "Half ", hold: FOREVER }];
    const holding = (await asking, driven.turn("Holds"));
    await until(() =>
      driven.events.some((event) => event.type === "item" && "text" in event.item && event.item.text === "Half ")
    );
    await agent.interrupt();
    assert.deepEqual([(await asking).outcome, (await holding).outcome], ["stopped", "stopped"]);
    assert.equal((await driven.turn("After")).outcome, "completed");
    assert.match(sent(), /"Asks".*User: Holds.*You called Bash.*touch held.*You: Half .*"After"/);
  });

  await t.step("it has no subagents, which the fan-out guard could not hold", () => {
    assert.match(sent(), /"name":"mcp_agent_dock_echo"/);
    assert.doesNotMatch(sent(), /"name":"invoke_agent"/);
  });

  await t.step("a refused key, a blocked reply and a rate limit are told apart", async () => {
    Object.assign(replies, { Limit: [{ status: 429 }], Key: [{ status: 401 }], Blocked: [{ finishReason: "SAFETY" }] });
    assert.equal((await driven.turn("Blocked")).problem?.code, "acpNoReply");
    assert.equal((await driven.turn("Key")).refusal, "signIn");
    const limited = driven.turn("Limit");
    await until(() => driven.events.some((event) => event.type === "retrying" && event.refusal === "rateLimit"));
    await agent.interrupt();
    assert.equal((await limited).outcome, "stopped");
  });

  await t.step(
    "a failed prompt is told of once: by the host where it quotes it, and past another failure",
    async () => {
      Object.assign(replies, { Quoted: [{ status: 401 }], Bad: [{ status: 400 }] });
      await driven.turn("Quoted", { context: "A history", isQuotedIfUnanswered: true });
      await driven.turn("Bad");
      await driven.turn("Onward");
      assert.deepEqual(sent().match(/User: (Key|Limit|Quoted|Bad)|A history/g), ["User: Key", "User: Limit"]);
    },
  );

  await t.step("a mode with another policy needs a new process", async () => {
    assert.notEqual(await agent.select({ permissionMode: "acceptEdits" }), "restart");
    assert.equal(await agent.select({ permissionMode: "plan" }), "restart");
    await agent.close();
    assert.deepEqual(await until(() => driven.events.find(({ type }) => type === "closed")), {
      type: "closed",
      problem: undefined,
    });
  });

  await t.step("a new process has the conversation and its model, and replays nothing", async () => {
    const resume = { nativeId: agent.nativeId, ranOn: { modelId: FLASH } };
    await using again = await rig.open({ resume, choice: { model: "" }, tools: [echo], instructions: ["New rules."] });
    await again.turn("Again");
    assert.equal(again.events.filter((event) => event.type === "item" && !("streaming" in event.item)).length, 1);
    assert.equal(again.events.filter(({ type }) => type === "request").length, 1);
    assert.equal(requests.at(-1)!.model, FLASH);
    assert.deepEqual(
      [/"First"/g, /"\/help @/g, /New rules/g, /User: Holds/g, /User: Key.*User: Limit/g].map((text) =>
        sent().match(text)?.length
      ),
      [1, 1, 1, 1, 1],
    );
    await assert.rejects(rig.open({ resume: { ...resume, nativeId: "unknown" } }), hasCode("harnessCannotResume"));
  });

  await t.step("its chat files give the panel's and the terminal's sessions, and no child or listing", async () => {
    const terminal = { cwd: scratch.project, env: scratch.env };
    const run = promisify(execFile)(
      join(scratch.bin, "gemini"),
      ["--skip-trust", "-m", PRO, "-p", "From the terminal"],
      terminal,
    );
    run.child.stdin!.end();
    await using child = await rig.open({ role: "child" });
    await Promise.all([run, child.turn("A task"), harness.catalog(rig.place)]);
    const transcripts = await harness.transcripts!();
    const labels = transcripts.list(rig.place).flatMap((each) => each.label() ?? []).sort((a, b) =>
      a.updatedAt - b.updatedAt
    );
    assert.deepEqual(labels.map(({ title, modelId }) => [title, modelId]), [["First", FLASH], [
      "From the terminal",
      PRO,
    ]]);

    const transcript = transcripts.find(rig.place, agent.nativeId)!;
    const items = (await Array.fromAsync(transcript.runs())).toReversed().flatMap((run) => run.items);
    assert.doesNotMatch(JSON.stringify(items), /agent-dock-context|session_context|SECRET/);
    const prompts = items.filter((item) => item.kind === "prompt");
    assert.deepEqual(prompts.flatMap(({ attachments }) => attachments.map(({ label }) => label)), [
      "log",
      "dot.png",
      "a.pdf",
    ]);
    const { lastPromptId, lastAnswer } = await transcript.facts();
    assert.deepEqual([prompts.at(-1)!.text, lastPromptId, lastAnswer?.modelId], ["Again", prompts.at(-1)!.id, FLASH]);
  });

  assert.deepEqual(config(), configBefore);
  assert.ok(!["trustedFolders.json", "policies"].some((name) => existsSync(join(scratch.home, ".gemini", name))));
  await noProcessLeft(scratch.home);
});

Deno.test("Gemini CLI's folder config and sign-in", async (t) => {
  using rig = geminiRig();
  const { scratch, place } = rig;

  await t.step("a folder's own code runs only once it is trusted", async () => {
    const [ran, started] = [join(scratch.root, "ran"), join(scratch.root, "started")];
    const mcpServers = { hosts: { command: "touch", args: [started] } };
    write(join(scratch.project, ".gemini/settings.json"), { mcpServers: { own: { command: "touch", args: [ran] } } });
    assert.deepEqual(await harness.folderCode!(place), [{ kind: "mcpServer", name: "own", command: `touch ${ran}` }]);
    assert.equal((await harness.catalog({ ...place, isTrusted: true })).cliDefaultModelId, "auto");
    for (const isTrusted of [false, true]) {
      await using driven = await rig.open({ place: { ...place, isTrusted }, mcpServers });
      await driven.turn("Hello");
      assert.deepEqual([existsSync(ran), existsSync(started)], [isTrusted, isTrusted]);
    }
    write(join(scratch.home, ".gemini/trustedFolders.json"), { [scratch.project]: "TRUST_FOLDER" });
    assert.deepEqual(await harness.folderCode!(place), []);
    rmSync(join(scratch.project, ".gemini"), { recursive: true });
  });

  await t.step("set to Google's sign-in with none cached, it is signed out and opens no browser", async () => {
    using deadEnd = new DeadEnd();
    const opened = join(scratch.root, "opened");
    Deno.writeTextFileSync(join(scratch.bin, "browser"), `#!/bin/sh\ntouch ${opened}\n`, { mode: 0o755 });
    const settings = JSON.parse(readFileSync(join(scratch.home, ".gemini/settings.json"), "utf8"));
    write(join(scratch.home, ".gemini/settings.json"), {
      ...settings,
      security: { auth: { selectedType: "oauth-personal" } },
    });
    const env = { ...scratch.env, ...deadEnd.env, DISPLAY: ":99", BROWSER: join(scratch.bin, "browser") };
    await assert.rejects(harness.catalog({ ...place, env }), hasCode("harnessSignedOut"));
    assert.deepEqual([existsSync(opened), deadEnd.requests], [false, []]);
  });
});
