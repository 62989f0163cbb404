import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { DEMO_FAULT, logDemoCompile, writeDemoProject } from "../../host/demo/unity_project.ts";
import { unityScene } from "../../host/demo/unity_scene.ts";
import { writeRedirect } from "../../host/editor/open_window.ts";
import { assertAccessible, assertFits, resize, TestBrowser } from "../support/browser.ts";
import { Dock, runCommand } from "../support/dock.ts";
import { chips, chipsBecome } from "../support/panel.ts";
import { Scratch, until, write } from "../support/scratch.ts";

const WIDE = { width: 1280, height: 760 };
const boxOf = async (page: Page, tag: string) => (await page.locator(tag).boundingBox())!;

Deno.test("a Unity project, in the panel and in the workbench", async (t) => {
  using scratch = new Scratch();
  scratch.script = (request) => unityScene(request, scratch);
  writeDemoProject(scratch.project);
  logDemoCompile(scratch.project, "success");
  write(join(scratch.project, "Library/cache.txt"), "");
  write(join(scratch.project, "Assets/<img src=x>.txt"), "<b>text</b>\n".repeat(400));
  await using dock = await Dock.start(scratch);
  await using browser = await TestBrowser.launch();
  const panel = await browser.open(pathToFileURL(writeRedirect(dock.url, scratch)).href, { width: 300 });

  await t.step("a new error shows as a button that attaches it, and send adds a chip", async () => {
    await panel.getByText("Unity 6000.5.0f1").waitFor();
    assert.equal(await panel.getByRole("button", { name: "1 error" }).count(), 0);
    logDemoCompile(scratch.project, "failed");
    await panel.getByRole("button", { name: "1 error" }).dblclick();
    await chipsBecome(panel, "Compile errors");
    await runCommand(scratch, ["send", "--file", DEMO_FAULT.path, "--lines", "3-5"]);
    await chipsBecome(panel, "Compile errors", "Door.cs:3-5");
    await assertFits(panel);
    await assertAccessible(panel);
    while (await chips(panel).count()) await chips(panel).first().getByRole("button").click();
  });

  await t.step("the files are indexed as the panel opens, before any @ is typed", async () => {
    const sent: string[] = [];
    panel.once("websocket", (socket) => socket.on("framesent", ({ payload }) => sent.push(String(payload))));
    await panel.reload();
    await until(() => sent.some((frame) => frame.includes("files.prepareSearch")));
  });

  const loaded = await panel.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
  assert.deepEqual(loaded.filter((name) => name.includes("workbench")), []);
  const [page] = await Promise.all([
    panel.waitForEvent("popup"),
    panel.getByRole("button", { name: /workbench/i }).click(),
  ]);
  await page.setViewportSize(WIDE);
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => browser.errors.push(error.message));
  const file = (name: string) => page.getByRole("treeitem", { name, exact: true });
  const inspector = page.locator("dock-inspector-window");

  await t.step("the tree leaves out what Unity generates, and follows the disk", async () => {
    await file("Scripts").click();
    await file("Door.cs").waitFor();
    assert.doesNotMatch((await page.getByRole("treeitem").allInnerTexts()).join(), /Library|Logs|\.meta/);
    write(join(scratch.project, "Assets/Scripts/鍵.cs"), "class Key {}");
    await file("鍵.cs").waitFor();
    rmSync(join(scratch.project, "Assets/Scripts/鍵.cs"));
    await file("鍵.cs").waitFor({ state: "detached" });
  });

  await t.step("selecting or dragging adds to the chat, by keyboard too", async () => {
    await file("<img src=x>.txt").click();
    await inspector.getByText("<b>text</b>").first().waitFor();
    await chipsBecome(page, "<img src=x>.txt");
    await file("Door.cs").press("ArrowDown");
    await inspector.getByText("class Lantern").waitFor();
    await page.keyboard.press("Enter");
    await chipsBecome(page, "Lantern.cs");
    await file("PlayerController.cs").dragTo(page.getByRole("textbox", { name: "Message" }));
    await chipsBecome(page, "Lantern.cs", "PlayerController.cs");
    await page.getByRole("option", { name: /CS0103/ }).click();
    await chipsBecome(page, "Lantern.cs", "PlayerController.cs", "CS0103 Door.cs:19");
    await inspector.locator("mark", { hasText: "19" }).waitFor();
    assert.ok(await inspector.locator(".syntax-keyword").count() > 0);
    await assertAccessible(page);
  });

  await t.step("after a reload, a selection still replaces that window's last one", async () => {
    const client = await dock.connect();
    const session = await client.session(client.state.tabs[0]!.id);
    await until(() => session.view.draft.attachments.length === 3, "the draft to be saved");
    await page.reload();
    await chipsBecome(page, "Lantern.cs", "PlayerController.cs", "CS0103 Door.cs:19");
    await page.getByRole("option", { name: /CS0414/ }).click();
    await chipsBecome(page, "Lantern.cs", "PlayerController.cs", "CS0414 Lantern.cs:8");
    await file("<img src=x>.txt").click();
    await page.getByRole("option", { name: /CS0103/ }).click();
    await chipsBecome(page, "PlayerController.cs", "<img src=x>.txt", "CS0103 Door.cs:19");
  });

  await t.step(
    "an approved fix reaches the file and the Inspector, clears the error, and spares the draft",
    async () => {
      await page.getByRole("textbox", { name: "Message" }).fill("下書き");
      await page.getByRole("button", { name: "Ask to fix" }).click();
      const { body } = await scratch.request("Fix the compile errors");
      assert.ok(JSON.stringify(body.messages).includes("Assets/Scripts/Door.cs(19,9): error CS0103"));
      await page.getByRole("button", { name: "Allow", exact: true }).click();
      await inspector.getByText(DEMO_FAULT.right).waitFor();
      assert.ok(readFileSync(join(scratch.project, DEMO_FAULT.path), "utf8").includes(DEMO_FAULT.right));
      await page.getByRole("button", { name: "1 error" }).waitFor({ state: "detached" });
      await page.getByRole("option", { name: /CS0103/ }).waitFor({ state: "detached" });
      assert.equal(await page.getByRole("textbox", { name: "Message" }).inputValue(), "下書き");
    },
  );

  await t.step("a file link in the chat opens the Inspector at its line", async () => {
    await file("<img src=x>.txt").click();
    await page.getByRole("tab", { name: "Settings" }).click();
    await page.getByRole("combobox", { name: "Default model" }).waitFor();
    await page.getByRole("link", { name: `${DEMO_FAULT.path}:19` }).click();
    await inspector.locator("mark", { hasText: "19" }).waitFor();
  });

  await t.step("a window resizes by its edge, and closes and comes back by keyboard", async () => {
    const { x, y, width } = await boxOf(page, "dock-project-window");
    await page.mouse.move(x + width + 1, y + 200);
    await page.mouse.down();
    await page.mouse.move(x + width + 61, y + 200, { steps: 3 });
    await page.mouse.up();
    await until(async () => (await boxOf(page, "dock-project-window")).width > width + 50);

    await page.getByRole("button", { name: "Tab options" }).first().press("Enter");
    await page.getByRole("menuitem", { name: "Close tab" }).press("Enter");
    await page.getByRole("tree").waitFor({ state: "detached" });
    await page.locator("[role=tab]:focus").waitFor();
    await page.getByRole("button", { name: "Show a window" }).press("Enter");
    await page.getByRole("menuitem", { name: "Project" }).press("Enter");
    await page.getByRole("searchbox", { name: "Search files" }).fill("plctl");
    await until(async () => await page.getByRole("treeitem").count() === 1);
  });

  await t.step("a tab docks elsewhere, and the layout outlasts the host", async () => {
    const { width, height } = await boxOf(page, "dock-inspector-window");
    await page.getByRole("tab", { name: "Console" })
      .dragTo(inspector, { targetPosition: { x: width / 2, y: height / 10 }, force: true, steps: 5 });
    const isAbove = async (page: Page) =>
      (await boxOf(page, "dock-console-window")).y < (await boxOf(page, "dock-inspector-window")).y;
    await until(() => isAbove(page));
    const client = await dock.connect();
    await until(async () =>
      /"console".*"inspector"/.test((await client.call("editor.layout", {}))?.split('"panels"')[0] ?? "")
    );
    await dock.stop();

    await using next = await Dock.start(scratch);
    const again = await browser.open(next.url.replace("/?", "/workbench?"), { ...WIDE, language: "ja" });
    await again.getByRole("tab", { name: "コンソール" }).waitFor();
    await until(() => isAbove(again));

    await resize(again, 300);
    await until(async () => (await boxOf(again, "agent-dock")).width === 300, "the windows to stack");
    await again.getByRole("treeitem", { name: "Assets" }).waitFor();
    assert.ok((await boxOf(again, "agent-dock")).y > (await boxOf(again, "dock-project-window")).y);
    await resize(again, WIDE.width);
    await until(() => isAbove(again), "the remembered layout to come back");
    await again.getByRole("button", { name: "レイアウトをリセット" }).click();
    await until(async () => !await isAbove(again));
  });
});
