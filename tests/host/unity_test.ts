import assert from "node:assert/strict";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Dock } from "../support/dock.ts";
import { Scratch, until, write } from "../support/scratch.ts";
import { FAILED, failedCompile, lines, makeUnityProject, REQUESTED, SUCCEEDED } from "../support/unity.ts";

const ERROR = "Assets/敵/Slime.cs(22,13): error CS0103: 現在のコンテキストに 'hp' という名前は存在しません";

/** Stands in for Unity's command: an MCP server with no tools, which notes how it was started. */
const UNITY_COMMAND = `#!/usr/bin/env node
require("fs").writeFileSync(__filename + ".args", JSON.stringify(process.argv.slice(2)));
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, params } = JSON.parse(line);
  const result = { protocolVersion: params?.protocolVersion, capabilities: {}, serverInfo: { name: "unity", version: "1" } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
});`;

Deno.test("a session in a Unity project knows the project, its log and its risks", async (t) => {
  using scratch = new Scratch();
  const root = scratch.project;
  const log = makeUnityProject(root);
  const unityCommand = join(scratch.bin, "unity");
  write(unityCommand, UNITY_COMMAND);
  chmodSync(unityCommand, 0o755);
  scratch.project = join(root, "Assets");
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  const session = await client.session();
  const unity = () => client.state.editor?.unity;

  await t.step("the errors are counted once each, and the agent reads them with no approval", async () => {
    log(failedCompile([ERROR]));
    await until(() => unity()?.errorCount === 1);
    assert.deepEqual([unity()!.name, unity()!.version], ["project", "6000.3.9f1"]);
    scratch.script = ({ step, tools }) =>
      step === 0 ? { tools: [{ name: tools.find((name) => name.endsWith("unity_console"))!, input: {} }] } : undefined;
    await session.turn("what is broken?");
    const { system, toolResults } = await scratch.request("what is broken?");
    assert.match(system, /Unity project "project" \(Unity 6000\.3\.9f1\)/);
    assert.ok(toolResults[0]!.text.startsWith(`Errors in the latest compile: 1\n${ERROR.replace("Assets/", "")}\n`));
    log(lines(SUCCEEDED));
    await until(() => unity()?.errorCount === 0);
  });

  /** What the model API gets from the tool. */
  async function told() {
    const prompt = `read the console ${crypto.randomUUID()}`;
    scratch.script = ({ step, tools }) =>
      step === 0 ? { tools: [{ name: tools.find((name) => name.endsWith("unity_console"))!, input: {} }] } : undefined;
    await session.turn(prompt);
    return (await scratch.request(prompt)).toolResults[0]!.text;
  }

  await t.step("the agent is told of no errors only after a compile that succeeded", async () => {
    log(failedCompile(["Netcode.ILPP: Assets\\Door.cs(19,9): error  - OpenRpc - cannot be serialized"]));
    log(lines("Not on a NavMesh.", "UnityEngine.AI.NavMeshAgent:Move ()", "Enemy:Update () (at Assets/Enemy.cs:21)"));
    const failed = await told();
    assert.match(failed, /^Errors in the latest compile: 1\nDoor.cs\(19,9\): error: OpenRpc - cannot be.*FAILED/s);
    assert.match(failed, /Runtime errors: 1\nNot on a NavMesh\..*Enemy\.cs:21/s);
    log(lines(REQUESTED));
    assert.match(await told(), /^A compile has been requested and has no result yet/);
    log(lines("##### Output", "Out of memory.", FAILED));
    assert.match(await told(), /^Errors in the latest compile: 1\nerror: The compile failed.*\n {2}Out of memory\.\n/);
    assert.deepEqual([unity()!.compile, unity()!.errorCount, unity()!.runtimeErrorCount], ["failed", 1, 1]);
    log(lines(REQUESTED, SUCCEEDED));
    assert.match(await told(), /^Errors in the latest compile: 0\n.*succeeded.*Runtime errors: 0.*from before.*: 1/s);
    assert.deepEqual(unity()!.scriptsCompiled, {});
  });

  await t.step("a script that a command wrote, moved or deleted waits for a compile that starts later", async () => {
    const commands = ["echo 'class A {}' > A.cs", "mv A.cs B.cs", "rm B.cs"];
    for (const [index, command] of commands.entries()) {
      log(lines(REQUESTED));
      scratch.script = ({ step }) => step === 0 ? { tools: [{ name: "Bash", input: { command } }] } : undefined;
      await session.send(command);
      await session.call("session.answer", {
        approvalId: (await session.approval()).id,
        answer: { decision: "allow" },
      });
      await session.idle();
      await until(() => Object.values(unity()!.scriptsCompiled).join() === "false", command);
      log(lines(SUCCEEDED));
      assert.match(await told(), new RegExp(`^OUT OF DATE: .* changed: .*Assets/${index ? "B" : "A"}\\.cs`));
      assert.deepEqual(Object.values(unity()!.scriptsCompiled), [false]);
      log(lines(REQUESTED, SUCCEEDED));
      await until(() => Object.values(unity()!.scriptsCompiled).join() === "true");
      assert.match(await told(), /^Errors in the latest compile: 0/);
      assert.deepEqual(unity()!.scriptsCompiled, {});
    }
  });

  await t.step("an approval for a scene says what it risks", async () => {
    const input = { file_path: join(root, "Assets/Main.unity"), content: "%YAML 1.1" };
    scratch.script = ({ step }) => step === 0 ? { tools: [{ name: "Write", input }] } : undefined;
    await session.send("write a scene");
    const { id, request } = await session.approval();
    assert.deepEqual(request.kind === "permission" && request.warnings, [{ code: "unitySceneRisk", args: [] }]);
    await session.call("session.answer", { approvalId: id, answer: { decision: "deny" } });
    await session.idle();
  });

  await t.step("one switch adds Unity's MCP server, and writes no config of the user's", async () => {
    scratch.script = () => undefined;
    assert.equal(unity()!.mcpCommand, unityCommand);
    assert.equal(existsSync(`${unityCommand}.args`), false);
    await client.call("editor.configureUnity", { mcpEnabled: true });
    await session.turn("with the server");
    await until(() => session.view.info.mcpServers.some(({ name }) => name === "unity"));
    await until(() => existsSync(`${unityCommand}.args`));
    assert.deepEqual(JSON.parse(readFileSync(`${unityCommand}.args`, "utf8")), ["mcp", "--project-path", root]);
    assert.equal(existsSync(join(scratch.project, ".mcp.json")), false);
  });

  await t.step("a log that the user names is followed in place of the usual ones", async () => {
    write(join(scratch.home, "batch.log"), failedCompile([ERROR, "error CS2001: Source file is missing"]));
    await client.call("editor.configureUnity", { customLogPath: ' "~/batch.log"' });
    assert.deepEqual([unity()!.logPath, unity()!.errorCount], [join(scratch.home, "batch.log"), 2]);
  });
});

Deno.test("another kind of project gets nothing of Unity", async () => {
  using scratch = new Scratch();
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  await (await client.session()).turn("hello");
  const { system, tools } = await scratch.request("hello");
  assert.doesNotMatch(system + tools.join(), /Unity project|unity_console/);
  assert.equal(client.state.editor?.unity, undefined);
});
