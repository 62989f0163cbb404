import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { LIMITS } from "../../host/protocol/limits.ts";
import { sendMessage } from "../support/browser.ts";
import { ChatRig } from "../support/chat_rig.ts";
import { Dock } from "../support/dock.ts";
import { until, write } from "../support/scratch.ts";

const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";

Deno.test("the composer", async (t) => {
  await using rig = await ChatRig.start(t, ({ project }) => {
    write(join(project, "Boss Fight/Wave.cs"), "class WaveSecret {}");
    write(join(project, "ignored/Wave.txt"), "");
    write(join(project, ".gitignore"), "ignored/");
  });
  const { page, box, scratch } = rig;
  const sent = (text: string) => scratch.api.requests.filter(({ prompt }) => prompt.includes(text));
  const keyDown = (init: object) =>
    box.evaluate(
      (box, init) => box.dispatchEvent(new KeyboardEvent("keydown", { bubbles: true, composed: true, ...init })),
      init,
    );

  await rig.step("starts the CLI when a person turns to it, not when the page loads", async () => {
    const client = await rig.dock.connect();
    const session = await client.session(client.state.tabs[0].id);
    await page.locator("textarea:focus").waitFor();
    await client.call("files.search", { query: "" });
    assert.equal(session.view.info.connection, "none");
    await rig.assertUsable("the empty chat");
    await box.click();
    await until(() => session.view.info.connection === "connected");
    assert.deepEqual(scratch.api.requests, []);
  });

  await rig.step("leaves the input method's Enter and Esc alone, and sends once on the next Enter", async () => {
    const { promise: hold, resolve } = Promise.withResolvers();
    rig.script("日本語", { text: "はい。", hold });
    const devtools = await page.context().newCDPSession(page);
    await devtools.send("Input.imeSetComposition", { text: "にほんご", selectionStart: 4, selectionEnd: 4 });
    await keyDown({ key: "Enter", isComposing: true });
    await devtools.send("Input.insertText", { text: "日本語" });
    await keyDown({ key: "Enter", keyCode: 229 });
    assert.equal(await box.inputValue(), "日本語");
    await page.keyboard.press("Enter");
    await rig.log.getByText("はい。").waitFor();
    await keyDown({ key: "Escape", isComposing: true });
    await keyDown({ key: "Escape", keyCode: 229 });
    await page.evaluate(() => new Promise(requestAnimationFrame));
    assert.ok(await rig.button("Stop").isVisible());
    resolve(0);
    await rig.idle();
    assert.equal(sent("日本語").length, 1);
    assert.equal(await rig.log.locator(".notice").count(), 0);
  });

  await rig.step("completes a file, whose text then reaches the model", async () => {
    await box.pressSequentially("Explain @wve");
    await page.getByRole("option", { name: "Wave.cs" }).waitFor();
    assert.equal(await page.getByRole("option", { name: "Wave.txt" }).count(), 0);
    await rig.assertUsable("the suggestions");
    await box.press("Enter");
    await rig.boxHolds('Explain @"Boss Fight/Wave.cs" ');
    await box.press("Enter");
    await until(() => scratch.api.requests.some(({ body }) => JSON.stringify(body).includes("WaveSecret")));
    await rig.idle();
  });

  await rig.step("recalls earlier prompts with Up", async () => {
    await box.press("ArrowUp");
    await box.press("ArrowUp");
    await rig.boxHolds("日本語");
    await box.press("ArrowDown");
    await box.press("ArrowDown");
    await rig.boxHolds("");
  });

  await rig.step("queues during a turn, where a prompt can be edited or withdrawn", async () => {
    const { promise: hold, resolve } = Promise.withResolvers();
    await rig.send("Take your time", { text: "Thinking it over", hold });
    await sendMessage(page, "Never mind");
    await sendMessage(page, "Then this");
    const queued = page.getByRole("list", { name: "Queued" }).getByRole("listitem");
    await queued.nth(1).getByRole("button", { name: "Edit" }).click();
    await rig.assertUsable("the queue");
    await page.getByRole("textbox", { name: "Queued text" }).fill("Then that");
    await page.keyboard.press("Enter");
    await queued.first().getByRole("button", { name: "Withdraw" }).click();
    await page.getByText("Never mind").waitFor({ state: "detached" });
    resolve(0);
    const { body } = await scratch.request("Then that");
    assert.doesNotMatch(JSON.stringify(body.messages), /Never mind|Then this/);
    await rig.idle();
  });

  await rig.step("stops on Esc, and gives back what was queued", async () => {
    await rig.send("Go on for ever", { text: "And on", hold: new Promise(() => {}) });
    await sendMessage(page, "Afterwards");
    await page.getByRole("list", { name: "Queued" }).waitFor();
    await box.press("Escape");
    await rig.idle();
    await rig.boxHolds("Afterwards");
  });

  await rig.step("attaches what is pasted, dropped or picked, and says why it refuses the rest", async () => {
    await box.fill("Look at these");
    await box.evaluate((box, png) => {
      const shared = { bubbles: true, composed: true, cancelable: true };
      const [clipboardData, dataTransfer] = [new DataTransfer(), new DataTransfer()];
      clipboardData.items.add(new File([Uint8Array.from(atob(png), (each) => each.charCodeAt(0))], "shot.png"));
      box.dispatchEvent(new ClipboardEvent("paste", { ...shared, clipboardData }));
      const attachment = { kind: "text", label: "Console", text: "NullReference" };
      dataTransfer.setData("application/x-agent-dock-attachment", JSON.stringify(attachment));
      box.dispatchEvent(new DragEvent("drop", { ...shared, dataTransfer }));
    }, PNG);
    await rig.button("Remove shot.png").waitFor();
    const file = (name: string, buffer: Buffer) => ({ name, mimeType: "application/octet-stream", buffer });
    await page.locator("input[type=file]").setInputFiles([
      file("model.fbx", Buffer.alloc(10)),
      file("huge.log", Buffer.alloc(LIMITS.textAttachmentBytes + 1, "x")),
      file(`${"unwanted ".repeat(12)}.txt`, Buffer.from("Leave me out")),
    ]);
    await page.getByRole("alert").getByText('"huge.log" is over the 1 MB limit').waitFor();
    await page.getByRole("alert").getByText('"model.fbx" cannot be attached').waitFor();
    await rig.assertUsable("the attachments");
    await page.getByRole("button", { name: "Remove unwanted" }).click();
    await rig.button("Send").click();
    const contents = () => scratch.api.requests.map(({ body }) => JSON.stringify(body.messages));
    const content = await until(() => contents().find((each) => each.includes("Look at these")));
    assert.ok(content.includes('"type":"image"') && content.includes("NullReference"));
    assert.ok(!content.includes("Leave me out"));
    await rig.log.getByText("shot.png").waitFor();
    await rig.idle();
  });

  await rig.step("keeps the draft when the host refuses it", async () => {
    const text = "many words ".repeat(LIMITS.promptCharacters / 10);
    await box.evaluate((box: HTMLTextAreaElement, text) => {
      box.value = text;
      box.dispatchEvent(new Event("input"));
    }, text);
    await box.press("Enter");
    await page.getByRole("alert").waitFor();
    await until(async () => await box.inputValue() === text);
    await box.fill("");
  });

  await rig.step("completes the CLI's commands; /compact leaves a mark and /clear an empty chat", async () => {
    await box.pressSequentially("/compa");
    await page.getByRole("option", { name: "/compact" }).first().waitFor();
    await box.press("Tab");
    await rig.boxHolds("/compact ");
    await box.press("Enter");
    await rig.log.getByText("Conversation compacted").waitFor();
    await rig.idle();
    await box.pressSequentially("/clear");
    await box.press("Enter");
    await rig.log.getByText("Look at these").waitFor({ state: "detached" });
    await rig.turn("Afresh");
    assert.equal(sent("Afresh")[0].body.messages.filter(({ role }) => role === "assistant").length, 0);
  });

  await rig.step("sends with Ctrl+Enter where the setting says so", async () => {
    await (await rig.dock.connect()).call("settings.update", { sendKey: "ctrlEnter" });
    await page.getByText("Ctrl+Enter to send").waitFor();
    await box.fill("Two");
    await box.press("Enter");
    await box.pressSequentially("lines");
    await box.press("Control+Enter");
    await scratch.request("Two\nlines");
    await rig.idle();
  });

  await rig.step("keeps a draft for each session, through an immediate reload and a restart", async () => {
    await box.pressSequentially("下書き");
    await rig.newSession();
    await rig.boxHolds("");
    await page.getByRole("tab").first().click();
    await rig.boxHolds("下書き");
    const reloaded = page.waitForEvent("load");
    await box.evaluate((box: HTMLTextAreaElement) => {
      for (const character of "の続き") {
        box.value += character;
        box.dispatchEvent(new Event("input"));
      }
      location.reload();
    });
    await reloaded;
    await rig.boxHolds("下書きの続き");
    await rig.dock.stop();
    rig.dock = await Dock.start(scratch);
    await page.goto(rig.dock.url);
    await rig.boxHolds("下書きの続き");
    await page.getByRole("tab").last().click();
    await rig.boxHolds("");
  });
});
