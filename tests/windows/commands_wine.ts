import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { threadRights } from "../../host/harnesses/codex/sandbox.ts";
import { stringify } from "smol-toml";
import { until, write } from "../support/scratch.ts";
import { onWindows, PACKAGES_FOLDER } from "./layout.ts";
import { LAUNCHER, WindowsUser } from "./windows_user.ts";

Deno.test("the commands work through agent-dock.cmd", async (t) => {
  await using user = new WindowsUser();
  const first = await user.run("run", "扉を開けて");

  await t.step("run --resume goes on with a session, and show prints it", async () => {
    await user.run("run", "--resume", first.sessionId, "and close it");
    const { prompt, body } = user.claude.requests.at(-1)!;
    assert.equal(prompt, "and close it");
    assert.match(JSON.stringify(body.messages), /扉を開けて/);
    assert.equal((await user.run("show", first.sessionId)).sessionId, first.sessionId);
  });

  await t.step("usage counts both requests", async () => {
    assert.equal((await user.run("usage")).total.inputTokens, 2400);
  });

  await t.step("doctor finds Codex and Gemini CLI by their .cmd launchers, and none in the project", async () => {
    write(join(user.project, "gemini.cmd"), '@"%~dp0\\planted.js" %*\r\n');
    write(join(user.project, "planted.js"), 'console.log("0.0.1")');
    const { ended, stdout } = user.launch(user.commandLine(["doctor"]));
    await ended;
    for (const name of ["codex", "gemini"]) {
      const line = stdout().split("\n").find((line) => line.startsWith(name))!;
      assert.match(line, /\d+\.\d+\.\d+/);
      assert.ok(line.endsWith(onWindows(join(PACKAGES_FOLDER, `node_modules/.bin/${name}.cmd`))), line);
    }
  });
});

Deno.test("Gemini CLI asks before a command and an edit, and resumes", async () => {
  await using user = new WindowsUser();
  const replies = [{ command: "Set-Content made.txt '速度'" }, { write: { path: "扉.txt", content: "open\n" } }];
  user.childScript = ({ prompt, step }) => prompt.includes("work") ? replies[step] : undefined;
  const client = await (await user.serve()).connect();
  const session = await client.session();
  await session.call("session.setHarness", { harness: "gemini" });
  const turn = session.turn("work");
  for (const [tool, file] of [["Bash", "made.txt"], ["Write", "扉.txt"]] as const) {
    const { id } = await until(() =>
      session.view.approvals.find(({ request }) => request.kind === "permission" && request.tool === tool)
    );
    assert.ok(!existsSync(join(user.project, file)));
    await session.call("session.answer", { approvalId: id, answer: { decision: "allow" } });
  }
  assert.equal(await turn, "completed");
  assert.deepEqual([user.read("made.txt").trim(), user.read("扉.txt").trim()], ["速度", "open"]);

  await client.close();
  user.signal(LAUNCHER, "SIGKILL");
  await user.noProcessLeft();
  await user.run("run", "--resume", session.id, "go on");
  assert.match(JSON.stringify(user.gemini.requests.at(-1)!.body), /Set-Content made\.txt.*go on/);
});

// Wine 10 answers a second UnlockFile with the wrong error, on which `codex app-server` ends. So no session is tried.
Deno.test("Codex's unelevated sandbox refuses a hidden path, and runs a command without one", async () => {
  await using user = new WindowsUser();
  async function sandboxed(profile: object, ...options: string[]) {
    write(join(user.home, ".codex/config.toml"), stringify({ ...profile, windows: { sandbox: "unelevated" } }));
    const codex = onWindows(join(PACKAGES_FOLDER, "node_modules/@openai/codex/bin/codex.js"));
    const command = ["sandbox", ...options, "--", "cmd", "/c", "echo", "ran"];
    const { ended, stdout, stderr } = user.launch(user.inProject("node", codex, ...command));
    await ended;
    return stdout() + stderr();
  }
  const hiding = threadRights("plan", [], { hidesPath: true }).config!;
  assert.match(await sandboxed(hiding, "-P", String(hiding.default_permissions)), /requires the elevated/);
  const { sandbox, config } = threadRights("plan", [], { hidesPath: false });
  assert.match(await sandboxed({ ...config, sandbox_mode: sandbox }), /^ran/m);
});
