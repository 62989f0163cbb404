import assert from "node:assert/strict";
import { chmodSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { TestClient } from "../support/client.ts";
import { refusedWith } from "../support/claude_scripts.ts";
import { Dock, runCommand } from "../support/dock.ts";
import { installRecorder } from "../support/recorder.ts";
import { Scratch, until, write } from "../support/scratch.ts";

const chipsOf = (client: TestClient) =>
  client.messages.flatMap((each) => each.type === "context" ? each.attachment : []);

Deno.test("a running panel serves other editors", async (t) => {
  using scratch = new Scratch();
  const awkward = "src/敵 $(touch ran); a.cs";
  write(join(scratch.project, awkward), "one\ntwo\nthree\n");
  write(join(scratch.root, "outside.txt"), "not the project's");
  symlinkSync(scratch.root, join(scratch.project, "up"));
  scratch.env.ELECTRON_RUN_AS_NODE = "1";
  await using dock = await Dock.start(scratch);
  delete scratch.env.ELECTRON_RUN_AS_NODE;
  const [earlier, panel] = [await dock.connect(), await dock.connect()];

  await t.step("what is sent while no window is open waits for the next, once and up to a limit", async () => {
    const { code, last, stderr } = await runCommand(scratch, ["send", "--json", "--text", "hello"]);
    assert.deepEqual([code, last], [0, { delivered: false }]);
    assert.match(stderr, /not open in any window/);
    const attachment = { kind: "text", label: "during a reload", text: "x" } as const;
    await assert.rejects(panel.call("editor.send", { attachments: Array(20).fill(attachment) }), /sendTooMany/);
    const opening = await dock.connect();
    const sending = opening.call("editor.send", { attachments: [attachment] });
    await opening.call("editor.attend", {});
    assert.deepEqual(await sending, { delivered: true });
    assert.deepEqual(chipsOf(opening).map(({ label }) => label), ["hello", "during a reload"]);
  });

  await t.step("send, from a subfolder, reaches only the panel used last, and the model gets those lines", async () => {
    await earlier.call("editor.attend", {});
    await panel.call("editor.attend", {});
    const args = ["--project", "src", "--file", awkward.slice(4), "--lines", "2-3", "--text", "選択した\nテキスト"];
    const { code, last, stderr } = await runCommand(scratch, ["send", "--json", ...args]);
    assert.deepEqual([code, last, stderr], [0, { delivered: true }, ""]);
    await until(() => chipsOf(panel).length === 2);
    assert.deepEqual(chipsOf(panel).map(({ label }) => label), [`${awkward.slice(4)}:2-3`, "選択した テキスト"]);
    assert.deepEqual(chipsOf(earlier), []);

    const prompt = { id: crypto.randomUUID(), text: "explain these", attachments: chipsOf(panel) };
    await (await panel.session()).call("session.send", { prompt });
    const sent = JSON.stringify((await scratch.request("explain these")).body.messages);
    assert.ok(sent.includes(`${awkward}:2-3\\">\\ntwo\\nthree\\n<`), sent.slice(-600));
  });

  await t.step("the manual's External Tool line for Rider sends the selection, or the caret's line", async () => {
    const manual = readFileSync(new URL("../../docs/editors.md", import.meta.url), "utf8");
    const field = (name: string) => new RegExp(`^\\| ${name} +\\| \`(.+?)\``, "m").exec(manual)![1]!;
    for (const [first, last, label] of [[2, 4, "2-4"], [3, 3, "3"]]) {
      const FilePath = join(scratch.project, awkward);
      const macros = { FilePath, FileDir: dirname(FilePath), SelectionStartLine: first, SelectionEndLine: last };
      const expand = (text: string) => text.replace(/\$(\w+)\$/g, (_, name: keyof typeof macros) => `${macros[name]}`);
      // Rider fills in the macros, then splits at spaces outside quotes.
      const args = expand(field("Arguments")).match(/"[^"]*"|\S+/g)!.map((word) => word.replaceAll('"', ""));
      const { code, stderr } = await runCommand(scratch, args, { cwd: expand(field("Working directory")) });
      assert.deepEqual([code, stderr], [0, ""]);
      await until(() => chipsOf(panel).at(-1)!.label === `${awkward.slice(4)}:${label}`);
    }
  });

  await t.step("send names what is wrong with its arguments", async () => {
    const refusals: [string[], RegExp][] = [
      [[], /Nothing to send/],
      [["--file", awkward, "--lines", "2..3"], /Cannot read --lines "2\.\.3"/],
      [["--file", awkward, "--lines", "9"], /its lines are 1-3/],
      [["--file", "up/outside.txt"], /outside the project/],
    ];
    for (const [args, message] of refusals) {
      const { code, stderr } = await runCommand(scratch, ["send", ...args]);
      assert.equal(code, 1);
      assert.match(stderr, message);
    }
  });

  await t.step("no file command leaves the project", async () => {
    for (const path of ["../outside.txt", "up/outside.txt", join(scratch.root, "outside.txt")]) {
      for (const command of ["files.read", "files.list", "files.open"] as const) {
        await assert.rejects(panel.call(command, { path }), /fileOutsideProject/);
      }
    }
    assert.deepEqual(await panel.call("files.search", { query: "" }), [awkward]);
  });

  await t.step("a file opens in the configured editor as one argument, with no shell", async () => {
    await assert.rejects(panel.call("files.open", { path: awkward }), /editorNotConfigured/);
    await panel.call("settings.update", { editorCommand: '"my editor" --goto {file}:{line}' });
    await assert.rejects(panel.call("files.open", { path: awkward }), /editorNotFound my editor/);
    const editorArguments = installRecorder(scratch, "my editor");
    await panel.call("files.open", { path: awkward, line: 2 });
    assert.deepEqual(await editorArguments(), ["--goto", `${join(scratch.project, awkward)}:2`]);
  });

  await t.step("a Windows launcher's editor is started itself, and not as Node", async () => {
    const launcher = join(scratch.bin, "code.cmd");
    write(launcher, '"%~dp0Code.exe" "%~dp0cli.js" %*');
    chmodSync(launcher, 0o755);
    const editorArguments = installRecorder(scratch, "Code.exe");
    await panel.call("settings.update", { editorCommand: "code.cmd --goto {file}:{line}" });
    await panel.call("files.open", { path: awkward });
    assert.deepEqual(await editorArguments(), ["--goto", `${join(scratch.project, awkward)}:1`]);
  });

  await t.step("a second agent-dock opens this panel as an app window, with the token in no argument", async () => {
    const browserArguments = installRecorder(scratch, "google-chrome");
    const { code, last } = await runCommand(scratch, ["--json"]);
    assert.deepEqual([code, last], [0, { url: dock.url }]);
    const args = await browserArguments();
    assert.ok(!args.join().includes(new URL(dock.url).searchParams.get("token")!));
    assert.ok(readFileSync(fileURLToPath(args[0]!.replace("--app=", "")), "utf8").includes(dock.url));
    const folder = join(scratch.dataDir, "panels");
    const modes = readdirSync(folder).sort().map((name) => [extname(name), statSync(join(folder, name)).mode & 0o777]);
    assert.deepEqual(modes, [[".html", 0o600], [".json", 0o600], [".lock", 0o600], [".port", 0o600]]);
  });

  await t.step("a second agent-dock does not hand out a panel that would refuse its origin", async () => {
    const { code, stdout, stderr } = await runCommand(scratch, ["--json", "--allow-origin", "http://localhost:5173"]);
    assert.deepEqual([code, stdout], [1, ""]);
    assert.match(stderr, /already running, without --allow-origin http:\/\/localhost:5173/);
  });

  await t.step("a killed host is not taken for a running one", async () => {
    await dock.stop("SIGKILL");
    assert.match((await runCommand(scratch, ["send", "--text", "hello"])).stderr, /No panel is running/);
    await using next = await Dock.start(scratch);
    assert.notEqual(next.url, dock.url);
  });
});

Deno.test("send reaches a demo that was started in the same place, with paths from the demo's project", async () => {
  using scratch = new Scratch();
  await using dock = await Dock.start(scratch, ["--demo"]);
  const panel = await dock.connect();
  await panel.call("editor.attend", {});
  const { last } = await runCommand(scratch, ["send", "--json", "--file", "Assets/Scripts/Door.cs", "--lines", "19"]);
  assert.deepEqual(last, { delivered: true });
  assert.equal((await until(() => chipsOf(panel)[0])).label, "Door.cs:19");
  assert.equal((await runCommand(scratch, ["send", "--project", scratch.home, "--text", "elsewhere"])).code, 1);
});

Deno.test("a link that gives the end of a path means the one file that ends so", async () => {
  using scratch = new Scratch();
  for (const path of ["a/Door.cs", "a/TrapDoor.cs", "Boss Fight/Wave.cs", "a/Wave.cs", "Key.cs", "a/Key.cs"]) {
    write(join(scratch.project, path), "");
  }
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  const locate = (path: string) => client.call("files.locate", { path });
  assert.deepEqual(await Promise.all(["Door.cs", "Fight\\Wave.cs", "project/a/Key.cs", "Key.cs"].map(locate)), [
    ...["a/Door.cs", "Boss Fight/Wave.cs", "a/Key.cs", "Key.cs"],
  ]);
  await assert.rejects(locate("Wave.cs"), refusedWith("fileAmbiguous"));
  await assert.rejects(locate("oor.cs"), refusedWith("fileNotFound"));
  await assert.rejects(locate("../Door.cs"), refusedWith("fileOutsideProject"));
  await assert.rejects(client.call("files.open", { path: "Door.cs" }), refusedWith("editorNotConfigured"));
});
