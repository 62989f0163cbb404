import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { writeDemoProject } from "../../host/demo/unity_project.ts";
import { en } from "../../l10n/en.ts";
import { ja } from "../../l10n/ja.ts";
import { assertAccessible, assertFits, TestBrowser } from "../support/browser.ts";
import { Dock } from "../support/dock.ts";
import { Panel, untilValue } from "../support/panel.ts";
import { installRecorder } from "../support/recorder.ts";
import { Scratch, until } from "../support/scratch.ts";

Deno.test("file links open in an editor that was found, with no command typed", async (t) => {
  using scratch = new Scratch();
  writeDemoProject(scratch.project);
  const door = join(scratch.project, "Assets/Scripts/Door.cs");
  const [code, rider] = ["code", "rider"].map((name) => installRecorder(scratch, name));
  await using dock = await Dock.start(scratch);
  await using browser = await TestBrowser.launch();
  const page = await browser.open(dock.url, { width: 300 });
  const panel = new Panel(page, en);
  const link = page.getByRole("link", { name: "Door.cs:19" });
  await panel.button(en.editor.unity.list).click();

  await t.step("the first click shows the line and offers the editors, and may be called off", async () => {
    await link.click();
    await panel.dialog.locator("mark", { hasText: "19" }).waitFor();
    await assertFits(page);
    await assertAccessible(page);
    await page.keyboard.press("Escape");
    await panel.dialog.waitFor({ state: "detached" });
    await link.click();
    await panel.button("Open in VS Code").click();
    assert.deepEqual(await code!(), ["--goto", `${door}:19`]);
  });

  await t.step("a double click opens the file once", async () => {
    await page.evaluate(() => {
      const { send } = WebSocket.prototype;
      globalThis.opened = 0;
      WebSocket.prototype.send = function (message) {
        if (message.includes("Door.cs")) globalThis.opened++;
        send.call(this, message);
      };
    });
    await link.dblclick();
    await code!();
    assert.equal(await page.evaluate("opened"), 1);
  });

  await t.step("Settings shows the choice and changes it", async () => {
    const other = new Panel(await browser.open(dock.url, { width: 300, language: "ja", theme: "light" }), ja);
    await other.composer.press("Alt+s");
    const choice = other.combobox(ja.editor.editors.label);
    await untilValue(choice, `"${join(scratch.bin, "code")}" --goto {file}:{line}`);
    await choice.selectOption({ label: "Rider" });
    const command = `"${join(scratch.bin, "rider")}" --line {line} {file}`;
    await untilValue(other.page.getByRole("textbox", { name: ja.settings.editorCommand }), command);
    await assertFits(other.page);
    const client = await dock.connect();
    await until(() => client.state.settings.values.editorCommand === command);
    await link.click();
    assert.deepEqual(await rider!(), ["--line", "19", door]);
  });

  await t.step("an editor that has gone is named, and a typed command takes its place", async () => {
    rmSync(join(scratch.bin, "rider"));
    const sublime = installRecorder(scratch, "subl");
    await link.click();
    await panel.dialog.getByText(/Cannot find the editor .*rider/).waitFor();
    await panel.dialog.getByRole("textbox").fill("subl {file}:{line}");
    await page.keyboard.press("Enter");
    assert.deepEqual(await sublime(), [`${door}:19`]);
    await panel.composer.press("Alt+s");
    await panel.combobox(en.editor.editors.label).locator(":checked", { hasText: "Custom command" })
      .waitFor({ state: "attached" });
  });
});
