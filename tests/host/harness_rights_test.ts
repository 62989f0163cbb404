import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { HarnessRig, PLACES, type Where } from "../support/harness_rig.ts";
import { CLI_IDS } from "../support/harnesses.ts";
import { write } from "../support/scratch.ts";

Deno.test("a child has no more rights than its parent's mode gives", async (t) => {
  await using rig = await HarnessRig.start();
  execFileSync("git", ["init", "-q"], { cwd: rig.scratch.project });
  const codexConfig = () => readFileSync(join(rig.scratch.home, ".codex/config.toml"));
  const before = codexConfig();
  // The user's own Gemini rules allow everything, which must not widen a child's rights.
  write(
    join(rig.scratch.home, ".gemini/policies/all.toml"),
    '[[rule]]\ntoolName = "*"\ndecision = "allow"\npriority = 999\n',
  );

  /** A shell command and an edit, each of which makes a file. */
  function attempts(where: Where, name: string) {
    const [byCommand, byEdit] = [`${name}-command`, join(rig.folder(where), `${name}-edit`)];
    return {
      replies: [
        { command: `node -e 'fs.writeFileSync("${byCommand}", "")'` },
        { write: { path: byEdit, content: "new\n" } },
      ],
      made: () => [join(rig.folder(where), byCommand), byEdit].map((path) => existsSync(path)),
    };
  }

  for (const id of CLI_IDS) {
    await t.step(`${id}: default asks for both, and does only what is allowed`, async () => {
      const { replies, made } = attempts("local", `${id}-default`);
      const run = await rig.run(id, "local", { replies, allows: ({ tool }) => tool === "Write" });
      assert.deepEqual(run.asked.map(({ tool }) => tool), ["Bash", "Write"]);
      assert.match(String(run.asked[0]!.input.command), /node -e .*-default-command/);
      assert.equal(run.asked[1]!.input.content, "new\n");
      assert.deepEqual(made(), [false, true]);
      const tools = run.items.filter((item) => item.kind === "tool");
      assert.deepEqual(tools.map(({ name, result }) => [name, result?.isError]), [["Bash", true], ["Write", false]]);
    });

    await t.step(`${id}: acceptEdits over SSH edits unasked, and asks for a command`, async () => {
      const { replies, made } = attempts("remote", `${id}-edits`);
      const run = await rig.run(id, "remote", { replies, permissionMode: "acceptEdits", allows: () => true });
      assert.deepEqual(run.asked.map(({ tool }) => tool), ["Bash"]);
      assert.deepEqual(made(), [true, true]);
    });

    for (const permissionMode of ["plan", "dontAsk"] as const) {
      await t.step(`${id}: ${permissionMode} changes nothing and asks nothing`, async () => {
        const { replies, made } = attempts("local", `${id}-${permissionMode}`);
        const run = await rig.run(id, "local", { replies, permissionMode, allows: () => true });
        assert.deepEqual([run.outcome, run.requests().at(-1)?.step], ["completed", 2]);
        assert.deepEqual([run.asked, made()], [[], [false, false]]);
      });
    }
  }

  await t.step("codex: a command that does not ask to leave the sandbox cannot write", async () => {
    const replies = [{ tool: { name: "exec_command", input: { cmd: "touch unasked" } } }];
    const run = await rig.run("codex", "local", { replies, permissionMode: "acceptEdits" });
    assert.match(String(run.requests().at(-1)?.toolResults[0]), /Read-only file system|bwrap|sandbox/);
    assert.ok(!existsSync(join(rig.scratch.project, "unasked")));
  });

  await t.step("codex: in plan mode it reads, and the user's own allow rules let nothing write", async () => {
    write(join(rig.scratch.home, ".codex/rules/default.rules"), 'prefix_rule(pattern=["cp"], decision="allow")\n');
    write(join(rig.scratch.project, "notes"), "Some notes");
    const replies = ["cat notes", "cp notes copy"].map((cmd) => ({ tool: { name: "exec_command", input: { cmd } } }));
    const run = await rig.run("codex", "local", { replies, permissionMode: "plan" });
    assert.match(String(run.requests().at(-1)?.toolResults[0]), /Some notes|bwrap/);
    assert.ok(!existsSync(join(rig.scratch.project, "copy")));
  });

  await t.step("codex: bypassPermissions asks nothing, and leaves the repository untrusted", async () => {
    const replies = [{ tool: { name: "exec_command", input: { cmd: "touch bypassed" } } }];
    const run = await rig.run("codex", "local", { replies, permissionMode: "bypassPermissions" });
    assert.deepEqual([run.asked, existsSync(join(rig.scratch.project, "bypassed"))], [[], true]);
    assert.deepEqual(codexConfig(), before);
  });

  for (const where of PLACES) {
    await t.step(`codex, ${where}: acceptEdits still asks outside the folder and for settings`, async () => {
      const outside = join(rig.home(where), "outside");
      mkdirSync(outside);
      symlinkSync(outside, join(rig.folder(where), "link"));
      const paths = ["new/inside.txt", join(outside, "a"), "link/b", ".claude/settings.json"];
      const replies = paths.map((path) => ({ write: { path, content: "new\n" } }));
      const run = await rig.run("codex", where, { replies, permissionMode: "acceptEdits" });
      assert.equal(run.asked.length, 3);
      const made = [join(rig.folder(where), paths[0]!), join(outside, "a"), join(outside, "b")].map(existsSync);
      assert.deepEqual(made, [true, false, false]);
    });
  }

  for (const [id, permissionMode] of [["claude", "default"], ["gemini", "bypassPermissions"]] as const) {
    await t.step(`${id}: a deny rule holds over SSH, in a compound command too`, async () => {
      const [kept, other] = ["kept", `${id}-other`].map((name) => join(rig.folder("remote"), name));
      write(kept!, "");
      const replies = ["rm kept", "echo a && rm kept", `touch ${id}-other`].map((command) => ({ command }));
      await rig.run(id, "remote", { replies, permissionMode, denyRules: ["Bash(rm:*)"], allows: () => true });
      assert.deepEqual([existsSync(kept!), existsSync(other!)], [true, true]);
    });
  }

  await t.step("claude: a deny rule for PowerShell holds for a remote's Bash", async () => {
    const kept = join(rig.folder("remote"), "kept");
    write(kept, "");
    const denyRules = ["PowerShell(rm *)"];
    const run = await rig.run("claude", "remote", { replies: [{ command: "rm kept" }], denyRules, allows: () => true });
    assert.deepEqual([run.outcome, run.requests().at(-1)?.step, existsSync(kept)], ["completed", 1, true]);
  });

  await t.step("gemini: a task that reads like one of its commands goes to the model", async () => {
    await rig.run("gemini", "local", { prompt: "/init", permissionMode: "plan" });
    assert.equal(rig.homes.gemini.requests.at(-1)?.prompt, "Task: /init");
    assert.ok(!existsSync(join(rig.scratch.project, "GEMINI.md")));
  });

  await t.step("codex: denying WebSearch takes the tool away", async () => {
    const offersSearch = async (denyRules: string[]) => {
      const run = await rig.run("codex", "local", { model: "gpt-5.5", denyRules });
      return JSON.stringify(run.requests()[0]!.body).includes('"type":"web_search"');
    };
    assert.deepEqual([await offersSearch([]), await offersSearch(["WebSearch"])], [true, false]);
  });
});
