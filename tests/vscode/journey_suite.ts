import assert from "node:assert/strict";
import { appendFileSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import type { ClaudeReply } from "../../host/demo/claude_api.ts";
import { runCommand } from "../support/dock.ts";
import { ROOT, Scratch, write } from "../support/scratch.ts";
import { button, composer, Editor, eventually, send } from "./editor.ts";

const DOOR = "Assets/Scripts/Door.cs";
const door = `using UnityEngine;

public class Door : MonoBehaviour
{
    public float angle = 90f;
    public float speed = 2f;

    public void Open()
    {
        transform.Rotate(0f, angle, 0f);
    }
}
`;
const PROMPT = "The door opens the wrong way";

Deno.test("a day's work in VS Code", async (t) => {
  using scratch = new Scratch();
  scratch.project = join(scratch.root, "My Game 設計");
  const path = join(scratch.project, DOOR);
  write(path, door);
  write(join(scratch.project, "broken.json"), '{ "hinge" 1 }\n');
  symlinkSync(join(ROOT, "bin/agent-dock.js"), join(scratch.bin, "agent-dock"));
  const fix: ClaudeReply[] = [
    { tools: [{ name: "Read", input: { file_path: path } }] },
    { tools: [{ name: "Edit", input: { file_path: path, old_string: "0f, angle", new_string: "0f, -angle" } }] },
    { text: "It now swings outwards: I negated the angle in `Door.cs:10`." },
  ];
  scratch.script = ({ prompt, step }) =>
    prompt.includes(PROMPT) ? fix[step] : { text: `Heard: ${prompt.split("\n").at(-1)}` };
  const sentWith = async (text: string) => JSON.stringify((await scratch.request(text)).body.messages);

  await using editor = new Editor(t, scratch);
  editor.settings({});
  /** All that the editor's server has sent to the browser. */
  let traffic = "";
  await editor.start({
    prepare: (page) =>
      page.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => traffic += payload)),
  });
  const { page, view, tab, statusItem } = editor;

  await editor.step("a key sends the selection, opens the panel and starts the host from PATH", async () => {
    assert.deepEqual(editor.hosts(), []);
    await editor.openFile("Door.cs");
    await editor.keys(
      "Control+Home",
      ...Array(4).fill("ArrowDown"),
      "Shift+ArrowDown",
      "Shift+ArrowDown",
      "Control+k",
      "l",
    );
    await view.getByText(`${DOOR}:5-6`).waitFor();
    await eventually(() => composer(view).evaluate((box) => box.matches(":focus") && document.hasFocus()), "the focus");
    await page.keyboard.type(PROMPT);
    await editor.keys("Enter");
    const sent = JSON.stringify((await scratch.request(PROMPT)).body.messages[0]);
    assert.ok(sent.includes("angle = 90f") && sent.includes("speed = 2f") && !sent.includes("class Door"), sent);
  });

  await editor.step("a request badges the hidden view, and the status bar gives the model and the spend", async () => {
    const badge = editor.activity.locator(".badge-content");
    await button(view, "Allow").waitFor();
    await editor.picture("approval");
    await page.locator(".activitybar").getByRole("tab", { name: /^Explorer/ }).click();
    await badge.getByText("1", { exact: true }).waitFor();
    await statusItem.click();
    assert.equal(readFileSync(path, "utf8"), door);
    await button(view, "Allow").click();
    await view.getByText("It now swings outwards").waitFor();
    await badge.waitFor({ state: "hidden" });
    assert.match(readFileSync(path, "utf8"), /0f, -angle/);

    const { model } = await scratch.request(PROMPT);
    await eventually(async () => {
      const { costUsd } = (await runCommand(scratch, ["usage", "--json"])).last.total;
      const [, shown, cost] = /(\S+) · \$([\d.]+) today/.exec(await statusItem.innerText()) ?? [];
      return shown?.startsWith(model) && costUsd > 0 && Math.abs(Number(cost) - costUsd) < 0.006;
    }, "the model that the API got, and the ledger's sum");
  });

  await editor.step("a link that gives only a file's name opens it at its line", async () => {
    await editor.command("View: Close All Editors");
    await view.getByRole("link", { name: "Door.cs:10" }).click();
    await page.locator(".statusbar").getByText("Ln 10, Col 1").waitFor();
    await page.locator(`.monaco-editor[data-uri$="${DOOR}"]`).waitFor();
  });

  await editor.step("Changes opens the diff editor, with the agent's version once the file has moved on", async () => {
    const side = (name: string) => page.locator(`.monaco-diff-editor .editor.${name} .monaco-editor`);
    await button(view, "Changes").click();
    await button(view, "Open the diff in the editor").click();
    await side("original").getByText(/0f,\sangle/).waitFor();
    await side("modified").getByText(/0f,\s-angle/).waitFor();
    assert.doesNotMatch((await side("modified").getAttribute("data-uri"))!, /^agent-dock-diff/);
    await editor.picture("changes");
    await button(view, "Back to chat").click();
    await editor.picture("vscode");
    await button(view, "Changes").click();
    appendFileSync(path, "// mine\n");
    await button(view, "Open the diff in the editor").click();
    await side("modified").and(page.locator('[data-uri^="agent-dock-diff"]')).getByText(/0f,\s-angle/).waitFor();
    assert.equal(await side("modified").getByText("mine").count(), 0);
  });

  await editor.step("keys add a file, its problems, and text that is not saved", async () => {
    await editor.openFile("broken.json");
    await page.locator(".squiggly-error").first().waitFor({ state: "attached" });
    await editor.keys("Control+k", "x");
    await view.getByText("Problems in broken.json (1)").waitFor();
    await editor.openFile("Door.cs");
    await editor.keys("Control+k", "x");
    await page.locator(".notifications-toasts").getByText(`${DOOR} has no problems.`).waitFor();
    await editor.keys("Control+k", "Shift+l");
    await view.locator("dock-composer").getByText("Door.cs", { exact: true }).waitFor();
    await editor.openFile("broken.json");
    await editor.keys("Control+End");
    await page.keyboard.insertText("未保存");
    await page.locator(".tab.dirty").waitFor();
    await editor.keys("Control+k", "Shift+l");
    await view.locator("dock-composer").getByText("broken.json", { exact: true }).waitFor();
    await send(view, "and these");
    const sent = await sentWith("and these");
    for (const part of ["broken.json:1:11: error: Colon expected", "// mine", "未保存"]) {
      assert.ok(sent.includes(part), part);
    }
    await view.getByText("Heard: and these").waitFor();
    await editor.command("File: Revert File");
  });

  await editor.step("a key that the panel takes is not the editor's too", async () => {
    await composer(view).click();
    await editor.keys("Control+f");
    const find = view.getByRole("search").locator("input");
    await find.waitFor();
    // Keys reach the editor in order.
    await find.press("F1");
    await page.locator(".quick-input-widget input").press("Escape");
    assert.equal(await page.locator(".find-widget.visible").count(), 0);
    await find.press("Escape");
  });

  await editor.step("the page takes the editor's colours, holds no token and may open no connection", async () => {
    const colours = async () => [
      await view.locator("dock-panel").evaluate((panel) => getComputedStyle(panel).backgroundColor),
      await page.locator(".part.sidebar").evaluate((bar) => getComputedStyle(bar).backgroundColor),
    ];
    const [dark, darkBar] = await colours();
    assert.equal(dark, darkBar);
    editor.settings({ "workbench.colorTheme": "Default Light Modern" });
    await view.locator("agent-dock[theme=light]").waitFor();
    await eventually(async () => new Set(await colours()).size === 1 && (await colours())[0] !== dark);
    await editor.picture("light");

    const { url } = (await runCommand(scratch, ["--no-open", "--json"])).last;
    const token = new URL(url).searchParams.get("token")!;
    assert.ok(traffic.includes("Heard: and these") && !traffic.includes(token));
    const policy = await view.locator("meta[http-equiv]").getAttribute("content");
    assert.match(policy!, /^default-src 'none';/);
    assert.doesNotMatch(policy!, /unsafe|connect-src/);
  });

  await editor.step("as an editor tab it shows the same conversation, and both come back after a reload", async () => {
    await editor.command("Agent Dock: Open as an Editor Tab");
    await tab.getByText("Heard: and these").waitFor();
    await send(tab, "from the tab");
    await view.getByText("Heard: from the tab").waitFor();
    await button(view, "Stop").waitFor({ state: "detached" });
    await editor.picture("tab");
    const [before] = editor.hosts();
    await editor.reload();
    for (const panel of [view, tab]) await panel.getByText("Heard: from the tab").waitFor();
    await eventually(() => editor.hosts().length === 1 && editor.hosts()[0]!.pid !== before!.pid, "a new host");
    await send(view, "after the reload");
    assert.ok((await sentWith("after the reload")).includes("It now swings outwards"));
    await tab.getByText("Heard: after the reload").waitFor();
    await statusItem.getByText("today").waitFor();
  });

  await editor.step("a host that dies is said to, and starts again with the conversation and the draft", async () => {
    await button(view, "Stop").waitFor({ state: "detached" });
    await composer(view).fill("下書き");
    process.kill(editor.hosts()[0]!.pid, "SIGKILL");
    for (const panel of [view, tab]) {
      await panel.getByRole("alert").getByText("The Agent Dock host has stopped").waitFor();
    }
    await statusItem.waitFor({ state: "hidden" });
    await editor.picture("dead");
    await button(tab, "Start Again").click();
    await composer(view).waitFor();
    assert.equal(await composer(view).inputValue(), "下書き");
    await composer(view).press("Enter");
    await tab.getByText("Heard: 下書き").waitFor();
    assert.ok((await sentWith("下書き")).includes("after the reload"));
  });

  await editor.step("with no folder it asks for one, and of several it works in the one chosen", async () => {
    await button(view, "Stop").waitFor({ state: "detached" });
    await page.goto(new URL("/?ew=true", page.url()).href);
    await editor.command("Agent Dock: Go to the Chat");
    await button(view, "Open Folder").waitFor();

    const [server, workspace] = [join(scratch.root, "Server"), join(scratch.root, "both.code-workspace")];
    write(join(server, "main.go"), "");
    write(workspace, { folders: [{ path: server }, { path: scratch.project }] });
    await page.goto(new URL(`/?workspace=${encodeURIComponent(workspace)}`, page.url()).href);
    await editor.command("Agent Dock: Go to the Chat");
    await send(view, "in the first folder");
    assert.ok(JSON.stringify((await scratch.request("in the first folder")).body).includes(server));
    await view.getByText("Heard: in the first folder").waitFor();
    await statusItem.locator(".codicon-comment-discussion").waitFor();
    await editor.command("Agent Dock: Choose the Workspace Folder");
    await page.locator(".quick-input-list").getByText("My Game 設計", { exact: true }).click();
    await view.getByText("Heard: 下書き").waitFor();
    assert.deepEqual(editor.hosts().map(({ command }) => command.includes(`--project=${scratch.project}`)), [true]);
  });

  await editor.step("in a Japanese editor the panel, the commands and the status bar are Japanese", async () => {
    // What a language pack sets. The packs themselves come only from the gallery.
    await page.addInitScript("globalThis._VSCODE_NLS_LANGUAGE = 'ja'");
    await editor.reload();
    await editor.command("Agent Dock: チャットに移動");
    await view.getByRole("textbox", { name: "メッセージ", exact: true }).waitFor();
    await statusItem.getByText("今日").waitFor();
    await view.getByText("Heard: 下書き").waitFor();
    await editor.picture("japanese");
  });

  await editor.step("the host that it started does not outlive a crash of the editor", async () => {
    const [host] = await eventually(() => editor.hosts().length === 1 ? editor.hosts() : undefined);
    editor.killExtensionHost();
    await eventually(() => !editor.hosts().some(({ pid }) => pid === host!.pid), "the host to end");
  });
});
