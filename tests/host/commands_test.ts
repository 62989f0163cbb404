import assert from "node:assert/strict";
import { chmodSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { en } from "../../l10n/en.ts";
import { ja } from "../../l10n/ja.ts";
import { bash, calling, HAIKU, obey, OPUS, SONNET, userSettings, writeAgent } from "../support/claude_scripts.ts";
import { Dock, runCommand } from "../support/dock.ts";
import { processesOf } from "../support/processes.ts";
import { Scratch, until, write } from "../support/scratch.ts";

Deno.test("run prints events and a summary, resumes, and denies what needs a click", async () => {
  using scratch = new Scratch(obey);
  const first = await runCommand(scratch, ["run", "--json", "--model", "haiku", "--", "--help me 日本語🙂"]);
  const { sessionId } = first.last;
  assert.partialDeepStrictEqual(first.last, { type: "summary", modelId: HAIKU, result: "OK", delegations: [] });
  assert.deepEqual([first.code, first.stderr, scratch.api.requests[0].prompt], [0, "", "--help me 日本語🙂"]);
  assert.ok(first.lines.some(({ type }) => type === "turn_ended"));

  const touch = calling(bash("touch made"));
  assert.equal((await runCommand(scratch, ["run", "--resume", sessionId, touch])).stdout, "OK\n");
  assert.ok(!existsSync(join(scratch.project, "made")));
  const third = await runCommand(scratch, [
    "--json",
    "run",
    "--resume",
    sessionId,
    "--model=sonnet",
    "--permission-mode",
    "acceptEdits",
    touch,
  ]);
  assert.ok(existsSync(join(scratch.project, "made")));
  assert.deepEqual([third.last.sessionId, third.last.modelId, scratch.api.requests.at(-1).model], [
    sessionId,
    SONNET,
    SONNET,
  ]);
});

Deno.test("a command's own options may come before its name", async () => {
  using scratch = new Scratch();
  await runCommand(scratch, ["--model", "haiku", "run", "models"]);
  assert.partialDeepStrictEqual(scratch.api.requests[0], { model: HAIKU, prompt: "models" });
});

Deno.test("a model id that starts with a dash stays a value", async () => {
  using scratch = new Scratch();
  await runCommand(scratch, ["run", "--model=--version", "hello"]);
  assert.equal(scratch.api.requests[0].model, "--version");
});

Deno.test("bad input fails on stderr with its cause, and starts nothing", async () => {
  using scratch = new Scratch();
  const unknownId = crypto.randomUUID();
  for (
    const [args, message] of [
      [["run", "--resume=--help", "x"], /"--help" is not in this project/],
      [["run", "--resume", unknownId, "x"], /may have been deleted/],
      [["show", unknownId], /may have been deleted/],
      [["run"], /exactly one PROMPT/],
      [["run", " "], /is empty/],
      [["run", "--permission-mode", "yolo", "x"], /acceptEdits/],
      [["run", "--run-config", "{", "x"], /--run-config/],
      [["run", "--run-config", '{"model":"haiku"}', "x"], /expected \{ harness, modelId, /],
      [["--port", "70000"], /0-65535/],
      [["--end-with", "me"], /--end-with/],
      [["--nope"], /--nope/],
      [["fly"], /no command "fly"/],
      [["models", "--project", "nowhere"], /does not exist/],
    ]
  ) {
    const { code, stdout, stderr } = await runCommand(scratch, args);
    assert.deepEqual([code, stdout], [1, ""], args.join(" "));
    assert.match(stderr, message);
  }
  scratch.settings('{\n"model": opus');
  assert.match((await runCommand(scratch, ["run", "x"])).stderr, /settings\.json.*line 2/);
  assert.match((await runCommand(scratch, ["models"])).stderr, /settings\.json.*line 2/);
  scratch.settings({ language: "ja" });
  assert.equal((await runCommand(scratch, ["--help"])).stdout.trim(), ja.cli.help);
  assert.equal((await runCommand(scratch, ["run"])).stderr.trim(), ja.problems.missingArgument("PROMPT"));
  assert.match((await runCommand(scratch, ["show", unknownId])).stderr, /履歴にありません/);
  assert.equal(scratch.api.requests.length, 0);
});

Deno.test("run ends at a refused key rather than retrying", async () => {
  using scratch = new Scratch(() => ({ status: 401 }));
  const { code, stderr } = await runCommand(scratch, ["run", "x"]);
  assert.equal(code, 1);
  assert.match(stderr, /401.*\/login/);
  assert.ok(scratch.api.requests.length < 10);
});

Deno.test("models, explain, doctor and --help answer with no model call", async () => {
  using scratch = new Scratch();
  writeAgent(scratch, "careful", "model: sonnet\r\neffort: High");
  scratch.settings({ agentModelOverrides: [{ name: "Explore", model: "haiku" }] });
  userSettings(scratch, { env: { CLAUDE_CODE_SUBAGENT_MODEL: "haiku", SOME_KEY: "secret" } });

  const { harnesses, agentTypes } = (await runCommand(scratch, ["models", "--json"])).last;
  assert.deepEqual(harnesses.map(({ id }) => id), ["builtin", "claude", "codex", "gemini"]);
  assert.ok(harnesses[0].models.some(({ id, displayName }) => id === "haiku" && displayName === "Haiku"));
  assert.ok(agentTypes.includes("Explore") && agentTypes.includes("careful"));

  const { rows } = (await runCommand(scratch, ["explain", "--json"])).last;
  const row = (name) =>
    rows.filter(({ type }) => type === name).flatMap((each) => [each.modelId, each.thinkingLevel, each.source]);
  assert.deepEqual(["Explore", "careful", "general-purpose", "Plan"].map(row), [
    [HAIKU, "medium", "row"],
    [SONNET, "high", "agentFile"],
    [HAIKU, "medium", "environment"],
    [OPUS, "medium", "parent"],
  ]);

  const doctor = await runCommand(scratch, ["doctor"]);
  assert.match(doctor.stdout, /claude +2\.\d+\.\d+[^]*CLAUDE_CODE_SUBAGENT_MODEL=haiku +userSettings/);
  assert.doesNotMatch(doctor.stdout, /secret|scripted-key/);
  assert.match((await runCommand(scratch, ["run", "--help"])).stdout, /--resume ID/);
  assert.equal(scratch.api.requests.length, 0);
});

Deno.test("a message that a newer CLI might send is skipped", async () => {
  using scratch = new Scratch();
  const wrapper = join(scratch.root, "newer claude");
  const news = ['{"type":"hologram"}', '{"type":"system","subtype":"new"}', '{"type":"rate_limit_event"}', "not json"];
  write(wrapper, `#!/bin/sh\nprintf '%s\\n' '${news.join("' '")}'\nexec claude "$@"\n`);
  chmodSync(wrapper, 0o755);
  scratch.settings({ claudePath: wrapper });
  const { code, last } = await runCommand(scratch, ["run", "--json", "hello"]);
  assert.deepEqual([code, last.result], [0, "OK"]);
});

function statusOf(url, headers = {}) {
  return new Promise((resolve, reject) => {
    request(url, { headers, agent: false }, (response) => resolve(response.destroy().statusCode))
      .on("upgrade", (response, socket) => (socket.destroy(), resolve(response.statusCode)))
      .on("error", reject).end();
  });
}

Deno.test("the server wants its token, its Host and its Origin, over HTTP and WebSocket alike", async () => {
  using scratch = new Scratch();
  await using dock = await Dock.start(scratch, ["--allow-origin", "https://editor.test"]);
  const { origin, search, hostname, port } = new URL(dock.url);
  assert.equal(hostname, "127.0.0.1");
  const upgrade = {
    connection: "Upgrade",
    upgrade: "websocket",
    "sec-websocket-version": "13",
    "sec-websocket-key": "AAAAAAAAAAAAAAAAAAAAAA==",
  };

  const page = await fetch(dock.url);
  const cookie = page.headers.get("set-cookie").split(";")[0];
  assert.match(page.headers.get("content-security-policy"), /^default-src 'none'; script-src 'self';/);
  const script = new URL(/src="([^"]+\.js)"/.exec(await page.text())[1], origin);
  assert.deepEqual([await statusOf(script), await statusOf(script, { cookie })], [401, 200]);
  assert.equal(await statusOf(`${origin}/..%2fhost%2fmain.js${search}`), 404);

  for (const [path, base, accepted] of [["/", {}, 200], ["/ws", upgrade, 101]]) {
    const attempt = (query, headers = {}) => statusOf(origin + path + query, { ...base, ...headers });
    assert.deepEqual([
      await attempt(search),
      await attempt(search, { origin }),
      await attempt(search, { origin: "https://editor.test" }),
    ], Array(3).fill(accepted));
    assert.deepEqual([await attempt(""), await attempt("?token=wrong"), await attempt("", { cookie })], [
      401,
      401,
      401,
    ]);
    for (
      const headers of [{ origin: "http://other.test" }, { origin: "null" }, {
        host: `other.test:${port}`,
        origin: `http://other.test:${port}`,
      }]
    ) {
      assert.equal(await attempt(search, headers), 403);
    }
  }
});

Deno.test("token and key reach no argument, log or record, and the data folder is private", async () => {
  using scratch = new Scratch();
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  await client.call("settings.update", { theme: "dark" });
  await (await client.session()).turn("hello");
  const token = new URL(dock.url).searchParams.get("token");
  const seen = JSON.stringify([processesOf(scratch.home), dock.output.stderr, client.messages]);
  assert.ok(seen.includes("--session-id") && !seen.includes(token) && !seen.includes("scripted-key"));
  for (const name of ["", ...readdirSync(scratch.dataDir, { recursive: true })]) {
    const path = join(scratch.dataDir, name);
    assert.equal(statSync(path).mode & 0o077, 0, path);
    if (statSync(path).isFile()) assert.ok(!readFileSync(path).includes("scripted-key"), path);
  }
});

Deno.test("the demo plays its scenes in a scratch project, away from the user's API and folders", async () => {
  using scratch = new Scratch();
  await using dock = await Dock.start(scratch, ["--demo"]);
  const client = await dock.connect();
  const session = await client.session();
  const { project } = client.state;
  await session.turn(en.cli.demoPrompts.streaming);
  assert.ok(session.events.filter(({ type }) => type === "delta").length > 20);

  const editing = session.turn(ja.cli.demoPrompts.edit);
  await session.call("session.answer", { approvalId: (await session.approval()).id, answer: { decision: "allow" } });
  await editing;
  assert.match(readFileSync(join(project.path, "NOTES.md"), "utf8"), /きしむ/);

  await session.turn(en.cli.demoPrompts.subagents);
  await session.idle();
  assert.deepEqual(session.view.delegations.map(({ modelId }) => modelId).sort(), [HAIKU, OPUS, SONNET]);
  const fork = await client.session((await session.call("session.fork")).sessionId);
  assert.equal(fork.view.items.at(-1).text, session.view.items.at(-1).text);
  await dock.stop();
  await until(() => !existsSync(project.path));
  assert.deepEqual([
    scratch.api.requests,
    readdirSync(scratch.home).filter((name) => name.includes("claude")),
    existsSync(scratch.dataDir),
  ], [[], [], false]);
});
