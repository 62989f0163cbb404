import assert from "node:assert/strict";
import { existsSync, readdirSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import which from "which";
import { Dock } from "../support/dock.ts";
import { Scratch, write } from "../support/scratch.ts";
import { button, Editor, eventually, send, writeScript } from "./editor.ts";

/** Greets as the first release does. */
function serveOldHost() {
  return Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    const { socket, response } = Deno.upgradeWebSocket(request);
    socket.onopen = () => socket.send(JSON.stringify({ type: "hello", protocol: 1, state: { tabs: [] } }));
    return response;
  });
}

Deno.test("VS Code finds, installs, joins and refuses hosts", async (t) => {
  using scratch = new Scratch(({ prompt }) => ({ text: `Heard: ${prompt}` }));
  // With only these on PATH, the machine's own npm or agent-dock is never found.
  for (const name of ["sh", "env", "git"]) symlinkSync(which.sync(name), join(scratch.bin, name));
  scratch.env.PATH = scratch.bin;
  const [ranFromProject, ranFromSetting] = [join(scratch.root, "project-ran"), join(scratch.root, "setting-ran")];
  write(
    join(scratch.project, "node_modules/agent-dock/bin/agent-dock.js"),
    `require("node:fs").writeFileSync(${JSON.stringify(ranFromProject)}, "");
    console.error("Unknown option '--end-with'");
    process.exit(1);`,
  );
  const named = join(scratch.project, "tools/agent-dock");
  writeScript(named, `: > "${ranFromSetting}"`);
  write(join(scratch.project, ".vscode/settings.json"), { "agentDock.path": named });
  write(join(scratch.project, "notes.txt"), "To do\n");

  await using editor = new Editor(t, scratch);
  editor.settings({});
  await editor.start({ asksForTrust: true });
  const { page, view } = editor;
  const notice = (text: string) => view.locator("main").getByText(text).waitFor();

  await editor.step("an untrusted workspace starts nothing, and no workspace names the program", async () => {
    await editor.activity.click();
    await notice("only in a trusted workspace");
    await editor.command("Agent Dock: Install the Host");
    await button(view, "Manage Workspace Trust").click();
    const trust = page.locator(".workspace-trust-editor").getByRole("button", { name: /^Trust\b/ }).first();
    await trust.waitFor();
    assert.deepEqual([existsSync(ranFromProject), existsSync(ranFromSetting), editor.hosts()], [false, false, []]);
    await trust.click();
    await notice('agent-dock.js" is too old for this extension');
    assert.deepEqual([existsSync(ranFromProject), existsSync(ranFromSetting)], [true, false]);
    await page.getByRole("button", { name: /^Close Modal Editor/ }).click();
  });

  await editor.step("a wrong setting, a failing program and an old running host each get their message", async () => {
    editor.settings({ "agentDock.path": "~/nowhere" });
    await notice(`"${scratch.home}/nowhere", but agent-dock is not there`);
    writeScript(join(scratch.home, "failing"), "echo '<b>No room</b>' >&2; exit 1");
    editor.settings({ "agentDock.path": '"~/failing"' });
    await notice("<b>No room</b>");
    const old = serveOldHost();
    try {
      writeScript(join(scratch.home, "joining"), `echo '{"url":"http://127.0.0.1:${old.addr.port}/?token=a"}'`);
      editor.settings({ "agentDock.path": "~/joining" });
      await notice("that already runs on this folder is too old");
    } finally {
      await old.shutdown();
    }
  });

  await editor.step("with no host, one click installs the package that the extension carries", async () => {
    rmSync(join(scratch.project, "node_modules"), { recursive: true });
    editor.settings({});
    await notice("Agent Dock needs its host");
    await editor.picture("missing");
    await button(view, "Install").click();
    await notice("Cannot find npm on PATH");
    writeScript(join(scratch.bin, "npm"), "echo 'The disk is full' >&2; exit 1");
    await button(view, "Try Again").click();
    await button(view, "Install").click();
    await notice("The disk is full");
    const installs = join(editor.userData, "User/globalStorage/agent-dock.agent-dock/hosts");
    assert.deepEqual(readdirSync(installs), []);

    writeScript(join(scratch.bin, "npm"), "read never");
    const cancel = page.locator(".notifications-toasts").getByRole("button", { name: "Cancel" });
    await eventually(async () => await cancel.count() === 0, "the last try's progress to go");
    await button(view, "Install").click();
    await cancel.click();
    await notice("Agent Dock needs its host");
    assert.deepEqual(readdirSync(installs), []);

    rmSync(join(scratch.bin, "npm"));
    symlinkSync(realpathSync(which.sync("npm")), join(scratch.bin, "npm"));
    await button(view, "Install").click();
    await view.getByRole("progressbar").waitFor();
    await editor.picture("installing");
    await send(view, "installed");
    await view.getByText("Heard: installed").waitFor();
    assert.deepEqual(editor.hosts().map(({ command }) => command.startsWith(installs)), [true]);
  });

  await editor.step("a host that already runs is joined, and is left running", async () => {
    await button(view, "Stop").waitFor({ state: "detached" });
    await page.locator(".activitybar").getByRole("tab", { name: /^Explorer/ }).click();
    // Once it has answered this, the extension also knows that its view is hidden.
    await editor.openFile("notes.txt");
    await editor.command("Add File's Problems");
    await page.locator(".notifications-toasts").getByText("notes.txt has no problems").waitFor();
    process.kill(editor.hosts()[0]!.pid, "SIGTERM");
    const startAgain = page.locator(".notifications-toasts").getByRole("button", { name: "Start Again" });
    await startAgain.waitFor();
    await eventually(() => editor.hosts().length === 0);
    await using dock = await Dock.start(scratch);
    const [joined] = editor.hosts();
    await editor.activity.click();
    await button(view, "Start Again").click();
    await send(view, "joined");
    await view.getByText("Heard: joined").waitFor();

    await editor.reload();
    await send(view, "still there");
    await view.getByText("Heard: still there").waitFor();
    await eventually(() => editor.hosts().length === 1);
    assert.deepEqual([editor.hosts(), dock.process.exitCode], [[joined], null]);
  });
});
