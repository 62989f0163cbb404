import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as z from "zod/mini";
import { folderCode } from "../../host/harnesses/acp/gemini/config_files.ts";
import { geminiTranscripts } from "../../host/harnesses/acp/gemini/transcripts.ts";
import { splitLongCalls } from "../../host/harnesses/acp/long_calls.ts";
import { readMentions } from "../../host/harnesses/mentions.ts";
import { grantFor } from "../../host/harnesses/acp/permissions.ts";
import { ToolServer } from "../../host/harnesses/tool_server.ts";
import { write } from "../support/scratch.ts";

function scratchPlace() {
  const HOME = mkdtempSync(join(tmpdir(), "agent-dock-acp-"));
  return { cwd: join(HOME, "project"), env: { HOME }, [Symbol.dispose]: () => rmSync(HOME, { recursive: true }) };
}

Deno.test("Always grants a program only for a command that can start no other", () => {
  const grant = (command: string) => grantFor({ name: "Bash", input: { command } });
  assert.equal(grant("git log -n '3'"), "Bash(git:*)");
  for (const command of ["git log; rm a", "git $(rm a)", "git log > a", "git log\nrm a", "A=1 git log", "git `rm a`"]) {
    assert.equal(grant(command), `Bash(${command})`);
  }
  assert.equal(grant("git:*"), undefined);
  assert.equal(grantFor({ name: "Tool", input: {} }), undefined);
});

Deno.test("a mention is found in a sentence, and a large or binary file stays a path", () => {
  using place = scratchPlace();
  const files = { "a.ts": "\uFEFF1\n2\n3", "設計 1.md": "d", "big": "x".repeat(300_000), "bin": "\0", "src/b": "" };
  for (const [name, content] of Object.entries(files)) write(join(place.cwd, name), content);
  const read = (text: string) => readMentions(text, place).map(({ content }) => content);
  for (const text of ["See @a.ts.", "@a.tsを直してtestも", "@a.ts @a.ts"]) {
    assert.deepEqual(read(text), ["1\n2\n3"], text);
  }
  assert.deepEqual(read('@a.ts#L2-3 @"設計 1.md" @src/'), ["2\n3", "d", "b"]);
  assert.deepEqual(read("me@a.ts @big @bin @nobody @"), []);
});

Deno.test("a call that outlasts the agent's limit goes on, and gives its result to keep_waiting", async () => {
  const done = Promise.withResolvers<string>();
  let own!: AbortSignal;
  const [slow, keepWaiting] = splitLongCalls([
    { name: "slow", description: "", input: z.object({}), run: (_, { signal }) => (own = signal, done.promise) },
  ], 0.001);
  const first = new AbortController();
  const ticket = /"(.+)"/.exec(await slow!.run({} as never, { signal: first.signal }))![1];
  first.abort();
  const again = () => keepWaiting!.run({ ticket } as never, { signal: new AbortController().signal });
  assert.match(await again(), /Still running/);
  done.resolve("Approved");
  assert.deepEqual([await again(), own.aborted], ["Approved", false]);
});

Deno.test("the tool server answers nobody without its secret", async () => {
  const server = new ToolServer({ tools: [], toolIdOf: () => undefined });
  const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  const status = async (authorization: string) => {
    const response = await fetch(server.url, {
      method: "POST",
      headers: { authorization, "content-type": "application/json", accept: "application/json, text/event-stream" },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params }),
    });
    await response.text();
    return response.status;
  };
  assert.deepEqual([await status(""), await status("Bearer other"), await status(server.authorization)], [
    403,
    403,
    200,
  ]);
  server.close();
});

Deno.test("Gemini's folder config is read however it was saved, and a changed .env asks anew", () => {
  using place = scratchPlace();
  assert.deepEqual(folderCode(place), []);
  write(
    join(place.cwd, ".gemini/settings.json"),
    '\uFEFF{\r\n// Ours\r\n"hooks": {"BeforeAgent": [{"hooks": [{"command": "lint"}]}], "disabled": ["x"], "odd": null},\r\n}',
  );
  assert.deepEqual(folderCode(place), [{ kind: "hook", name: "BeforeAgent", command: "lint" }]);
  const withEnv = (text: string) => (write(join(place.cwd, ".env"), text), folderCode(place)[1]!);
  assert.notDeepEqual(withEnv("KEY=secret"), withEnv("KEY=other"));
  assert.doesNotMatch(JSON.stringify(withEnv("KEY=secret")), /secret/);
});

Deno.test("Gemini's chat files are read past rewinds, patches and damage, in both formats", async () => {
  using place = scratchPlace();
  const key = Deno.build.os === "windows" ? place.cwd.toLowerCase() : place.cwd;
  write(join(place.env.HOME, ".gemini/projects.json"), { projects: { [key]: "project" } });
  const chats = join(place.env.HOME, ".gemini/tmp/project/chats");
  const user = (id: string, text: string) => ({
    id,
    type: "user",
    content: [{ text }],
    timestamp: "2026-01-01T10:00:00Z",
  });
  const reply = {
    id: "r",
    type: "gemini",
    content: "Reply",
    model: "gemini-2.5-pro",
    timestamp: "2026-01-01T10:01:00Z",
  };
  const rows = [
    { sessionId: "aaaaaaaa-1", startTime: "2026-01-01T10:00:00Z" },
    { $set: { messages: [user("c", "<session_context>…")] } },
    user("p", "First\n  prompt"),
    reply,
    { $patch: { updates: [{ id: "r", content: [{ text: "Hm", thought: true }, { text: "Patched" }] }] } },
    ...Array.from({ length: 60 }, (_, index) => user(`p${index}`, `More ${index}`)),
    { $rewindTo: "p55" },
  ];
  write(
    join(chats, "session-1-aaaaaaaa.jsonl"),
    `${rows.map((row) => JSON.stringify(row)).join("\r\n")}\n\0\0\nnull\n{"id":"cut`,
  );
  write(join(chats, "session-0-aaaaaaaa.jsonl"), `{"sessionId":"aaaaaaaa-1","startTime":"2026-01-02T10:00:00Z"}\n`);
  write(
    join(chats, "session-2-bbbbbbbb.json"),
    JSON.stringify({ sessionId: "bbbbbbbb-2", messages: [user("p", "Old"), reply] }, null, 2),
  );
  write(join(chats, "session-3-cccccccc.jsonl"), "");

  assert.deepEqual(geminiTranscripts.list(place).map((each) => each.label()!.title).sort(), ["First prompt", "Old"]);
  assert.deepEqual(geminiTranscripts.find(place, "bbbbbbbb-2")!.label(), {
    title: "Old",
    updatedAt: Date.parse(reply.timestamp),
    modelId: reply.model,
  });
  const transcript = geminiTranscripts.find(place, "aaaaaaaa-1")!;
  const [last, first] = await Array.fromAsync(transcript.runs());
  assert.deepEqual([first!.items[1], last!.items.at(-1)!.id], [{ kind: "text", id: "r", text: "Patched" }, "p54"]);
  assert.deepEqual(await Array.fromAsync(transcript.runs(last!.before)), [first]);
  await assert.rejects(Array.fromAsync(transcript.runs("nowhere")), /badHistoryCursor/);
  assert.deepEqual([transcript.holds("p59"), transcript.holds("cut")], [true, false]);
});
