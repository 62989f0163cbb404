import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { runRemote, testRemote } from "../../host/harnesses/process/remote_commands.ts";
import type { DockError } from "../../host/protocol/problem.ts";
import { runCommand } from "../support/dock.ts";
import { FOREVER, HarnessRig, PLACES } from "../support/harness_rig.ts";
import { CLI_IDS, harnessNamed } from "../support/harnesses.ts";
import { noProcessLeft, processesOf } from "../support/processes.ts";
import { until, write } from "../support/scratch.ts";

const HELD = [{ text: "Half a reply", hold: FOREVER }];
const hasCode = (code: string) => (error: DockError) => (assert.equal(error.problem.code, code), true);

async function midReply(run: ReturnType<HarnessRig["launch"]>) {
  await until(() => run.items.some((item) => item.kind === "text"));
  return run;
}

function install(path: string, script: string) {
  rmSync(path, { force: true });
  write(path, `#!/bin/sh\n${script}\n`);
  chmodSync(path, 0o755);
}

const COMMANDS = ["claude", "codex", "gemini"];

Deno.test("a child that is stopped, crashes or is refused says so and leaves nothing", async (t) => {
  await using rig = await HarnessRig.start();

  for (const id of CLI_IDS) {
    for (const where of PLACES) {
      await t.step(`${id}, ${where}: stopping ends its running command too`, async () => {
        const run = rig.launch(id, where, { replies: [{ command: "tail -f /dev/null" }], allows: () => true });
        await until(() => processesOf(rig.home(where)).some(({ command }) => command.startsWith("tail")));
        run.stop();
        assert.equal((await run.report).outcome, "stopped");
        assert.ok(run.items.every((item) => item.kind !== "tool" || item.result));
        await noProcessLeft(rig.home(where), 10_000);
      });
    }

    await t.step(`${id}: a crash fails it, and keeps what it had said`, async () => {
      const run = await midReply(rig.launch(id, "local", { replies: HELD }));
      for (const { pid } of processesOf(rig.scratch.home).filter(({ command }) => command.includes(id))) {
        process.kill(pid, "SIGKILL");
      }
      const { outcome, failure, text } = await run.report;
      assert.deepEqual([outcome, failure?.code, failure?.args[1]], ["failed", "harnessCrashed", "SIGKILL"]);
      assert.match(text, /^Half/);
      assert.ok(run.items.every((item) => !("streaming" in item)));
    });

    await t.step(`${id}: a refused key names the machine to sign in on`, async () => {
      const { failure } = await rig.run(id, "remote", { replies: () => ({ status: 401 }) });
      assert.deepEqual([failure?.code, failure?.args[2]], ["harnessSignedOutThere", "box"]);
    });
  }

  for (const where of PLACES) {
    await t.step(`claude, ${where}: a command does not outlive a CLI that was killed`, async () => {
      const find = (text: string) => processesOf(rig.home(where)).find(({ command }) => command.includes(text));
      const run = rig.launch("claude", where, { replies: [{ command: "tail -f /dev/null" }], allows: () => true });
      await until(() => find("tail -f"));
      process.kill(find("stream-json")!.pid, "SIGKILL");
      assert.equal((await run.report).failure?.code, "harnessCrashed");
      await noProcessLeft(rig.home(where), 20_000);
    });
  }

  await t.step("Claude Code's own change of model is reported", async () => {
    const replies = (model: string) => model === "claude-opus-5-6" ? { status: 404 } : { text: "Done" };
    const run = await rig.run("claude", "local", { replies });
    const last = run.requests().at(-1)!;
    assert.notEqual(last.model, run.requests()[0]!.model);
    assert.deepEqual([run.selection.modelId, run.selection.warning?.code], [last.model, "harnessChangedModel"]);
  });

  for (const id of ["codex", "gemini"] as const) {
    await t.step(`${id}: a reply that breaks off once shows once`, async () => {
      let calls = 0;
      const run = await rig.run(id, "local", { replies: () => ({ text: "The reply", cut: calls++ === 0 }) });
      assert.deepEqual([run.outcome, calls], ["completed", 2]);
      assert.deepEqual(run.items.flatMap((item) => item.kind === "text" ? [item.text] : []), ["The reply"]);
    });
  }

  await t.step("gemini: a reply that breaks off every time is a failure", async () => {
    const { failure } = await rig.run("gemini", "local", { replies: () => ({ text: "The", cut: true }) });
    assert.equal(failure?.code, "harnessGaveUp");
  });

  await t.step("a stop while it waits for an approval withdraws the request", async () => {
    let asking: AbortSignal | undefined;
    const ask = (_: unknown, { signal }: { signal: AbortSignal }) => (asking = signal, FOREVER as Promise<never>);
    const run = rig.launch("codex", "local", { replies: [{ command: "touch a" }], ask });
    await until(() => asking);
    run.stop();
    assert.deepEqual([(await run.report).outcome, asking!.aborted], ["stopped", true]);
  });

  await t.step("a CLI that never answers is ended after the stated time", async () => {
    install(join(rig.scratch.bin, "waits"), "exec tail -f /dev/null");
    const place = rig.place("local", { AGENT_DOCK_START_SECONDS: "1" });
    const runs = CLI_IDS.map((id) => rig.run(id, "local", { place, configuredPath: "waits" }));
    for (const { failure } of await Promise.all(runs)) {
      assert.deepEqual([failure?.code, failure?.args[1]], ["harnessSilent", 1]);
    }
    await noProcessLeft(rig.scratch.home);
  });

  await t.step("a CLI that is missing, or ends at once, is named with its last words", async () => {
    install(join(rig.scratch.bin, "broken"), "echo 'unknown option' >&2; exit 2");
    for (const id of CLI_IDS) {
      const at = (configuredPath: string) => ({ configuredPath });
      assert.equal(harnessNamed(id).find(rig.scratch.env).path, join(rig.scratch.bin, id));
      assert.equal((await rig.run(id, "local", at("absent"))).failure?.code, "cliNotFound");
      assert.deepEqual((await rig.run(id, "local", at("broken"))).failure?.args.slice(1), [2, "unknown option"]);
    }
  });

  await t.step("messages from a newer CLI, and lines that are no JSON, are skipped", async () => {
    const unknown = [
      "Warning: no JSON",
      '{"type":"hologram"}',
      '{"jsonrpc":"2.0","method":"hologram/started"}',
      '{"jsonrpc":"2.0","id":"x","method":"hologram/ask","params":{}}',
      '{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":"s","update":{"sessionUpdate":"hologram"}}}',
    ];
    for (const id of CLI_IDS) {
      install(join(rig.scratch.bin, "newer"), `printf '%s\\n' '${unknown.join("' '")}'; exec ${id} "$@"`);
      const run = await rig.run(id, "local", { configuredPath: "newer" });
      assert.deepEqual([run.failure, run.text], [undefined, "Done"]);
    }
  });

  await t.step("not signed in: it fails before any model call", async () => {
    const { url } = rig.homes.codex;
    write(
      join(rig.scratch.home, ".codex/config.toml"),
      `openai_base_url = "${url}/v1"\nchatgpt_base_url = "${url}"\nfeatures = { plugins = false, apps = false }\n`,
    );
    const place = rig.place("local", { ANTHROPIC_API_KEY: "", OPENAI_API_KEY: "", GEMINI_API_KEY: "" });
    for (const id of CLI_IDS) {
      const run = await rig.run(id, "local", { place });
      assert.deepEqual([run.failure?.code, run.requests()], ["harnessSignedOut", []]);
    }
    const { stdout } = await runCommand(rig.scratch, ["doctor"]);
    assert.match(stdout, /Claude Code has a sign-in or a key\.\nCodex has no sign-in and no key\./);
  });
});

Deno.test("SSH", async (t) => {
  await using rig = await HarnessRig.start();
  const { remote } = rig.sshd;
  const { env } = rig.scratch;

  await t.step("a dropped connection fails every child and ends the remote CLIs", async () => {
    const runs = await Promise.all(CLI_IDS.map((id) => midReply(rig.launch(id, "remote", { replies: HELD }))));
    rig.sshd.drop();
    for (const run of runs) assert.equal((await run.report).failure?.code, "sshLost");
    await noProcessLeft(rig.sshd.home);
  });

  await t.step("so does one that only falls silent", async () => {
    const place = rig.place("remote", { AGENT_DOCK_SSH_SILENCE_SECONDS: "4" });
    const runs = await Promise.all(CLI_IDS.map((id) => midReply(rig.launch(id, "remote", { replies: HELD, place }))));
    rig.sshd.freeze();
    for (const run of runs) assert.equal((await run.report).failure?.code, "sshLost");
    for (const where of PLACES) await noProcessLeft(rig.home(where));
  });

  await t.step("a child that is stopped while the remote hangs leaves no ssh behind", async () => {
    const bashrc = join(rig.sshd.home, ".bashrc");
    write(bashrc, "exec tail -f /dev/null\n");
    const hanging = () => processesOf(rig.sshd.home).filter(({ command }) => command.startsWith("tail"));
    // Codex's config is read before its CLI starts, and Gemini's folder beside it.
    const runs = [rig.launch("codex", "remote", { model: "gpt-6.2-sol" }), rig.launch("gemini", "remote")];
    await until(() => hanging().length === 3);
    try {
      for (const run of runs) run.stop();
      for (const run of runs) assert.equal((await run.report).outcome, "stopped");
      await noProcessLeft(rig.home("local"), 10_000);
    } finally {
      rmSync(bashrc);
      for (const { pid } of hanging()) process.kill(pid);
    }
  });

  await t.step("a model that is quiet for longer than the limit is no lost connection", async () => {
    const place = rig.place("remote", { AGENT_DOCK_SSH_SILENCE_SECONDS: "3" });
    const run = await rig.run("codex", "remote", { replies: [{ text: "Late", wordDelayMs: 4000 }], place });
    assert.deepEqual([run.outcome, run.text], ["completed", "Late"]);
  });

  await t.step("a long prompt arrives whole", async () => {
    const run = await rig.run("codex", "remote", { prompt: "日本語🙂 \\ '\u2028\n".repeat(20_000) + "end" });
    assert.deepEqual([run.outcome, run.requests().length], ["completed", 1]);
  });

  await t.step("git runs in the remote folder, past what the shell prints as it starts", async () => {
    write(join(rig.sshd.home, ".bashrc"), "echo Welcome\n");
    await assert.rejects(runRemote(remote, env, "git status"), hasCode("remoteCommandFailed"));
    execFileSync("git", ["init", "-q", "-b", "作業'$x"], { cwd: remote.folder });
    const fromHome = { ...remote, folder: remote.folder.replace(rig.sshd.home, " ~") };
    assert.equal(await runRemote(fromHome, env, "git branch --show-current"), "作業'$x\n");
    for (const id of ["claude", "codex"] as const) assert.equal((await rig.run(id, "remote")).outcome, "completed");
  });

  await t.step("the connection test and the catalogs tell what that machine has", async () => {
    rmSync(join(rig.sshd.bin, "gemini"));
    const installed = ["claude", "codex"].map((command) => ({ command, path: join(rig.sshd.bin, command) }));
    assert.deepEqual(await testRemote(remote, env, COMMANDS), installed);
    await assert.rejects(harnessNamed("gemini").catalog(rig.place("remote")), hasCode("remoteCliMissing"));
  });

  await t.step("a wrong folder, an unknown host key and an option as destination are each refused", async () => {
    const cases = [
      [{ folder: "/absent" }, "remoteFolderMissing", /absent/],
      [{ destination: "stranger" }, "sshFailed", /Host key verification failed/],
      [{ destination: "-V" }, "sshDestinationInvalid", /-V/],
    ] as const;
    for (const [change, code, detail] of cases) {
      const changed = { ...remote, ...change };
      await assert.rejects(testRemote(changed, env, COMMANDS), hasCode(code));
      const { failure } = await rig.run("claude", "remote", { place: { ...rig.place("remote"), remote: changed } });
      assert.equal(failure?.code, code);
      assert.match(failure.args.join(" "), detail);
    }
  });

  await t.step("a broken config.toml there is named by its line", async () => {
    write(join(rig.sshd.home, ".codex/config.toml"), 'token = "secret"\nmodel = gpt\n');
    const { failure } = await rig.run("codex", "remote", { model: "gpt-5.5" });
    assert.deepEqual(failure, { code: "remoteCodexConfigBroken", args: ["box", 2] });
  });
});
