import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator } from "playwright-core";
import { en } from "../../l10n/en.ts";
import { sendMessage } from "../support/browser.ts";
import { ChatRig, tool } from "../support/chat_rig.ts";
import { Dock } from "../support/dock.ts";
import { runAgents } from "../support/orchestrator.ts";
import { untilFocused, untilValue } from "../support/panel.ts";
import { until, write } from "../support/scratch.ts";

function launchChild(prompt: string) {
  const [name, input] = runAgents([prompt]);
  return { name: `mcp__agent_dock__${name}`, input: { ...input } };
}

Deno.test("nothing typed is lost", async (t) => {
  await using rig = await ChatRig.start(t);
  const { page, scratch } = rig;
  const textbox = (name: string) => page.getByRole("textbox", { name });
  await rig.turn("Hello", { text: "Hi" });
  await rig.newSession();

  async function visitOtherTab() {
    await page.getByRole("tab").first().click();
    await page.locator("dock-approvals").waitFor({ state: "detached" });
    await page.getByRole("tab").last().click();
  }

  await rig.step("a half-filled card stays as left over a visit to another tab and a reload", async () => {
    const options = ["URP", "HDRP"].map((label) => ({ label, description: label }));
    const questions = [{ question: "Which?", header: "Pipeline", multiSelect: true, options }];
    await rig.send(
      "Ask me",
      tool("AskUserQuestion", { questions }),
      tool("Bash", { command: "touch a" }),
      { tools: [launchChild("Be a child")] },
    );
    await page.getByRole("checkbox", { name: "HDRP" }).check();
    await textbox("Your own answer").fill("Mine ");
    await visitOtherTab();
    await untilValue(textbox("Your own answer"), "Mine ");
    await page.reload();
    await rig.button("Answer").click();
    assert.match((await rig.toolResults("Ask me"))[0].text, /HDRP, Mine/);

    await textbox("Reason to deny").fill("Not that file");
    await visitOtherTab();
    await untilValue(textbox("Reason to deny"), "Not that file");
    await rig.button("Deny").click();
    assert.match((await rig.toolResults("Ask me", 2))[0].text, /Not that file/);

    await page.getByRole("combobox", { name: "Model", exact: true }).selectOption("haiku");
    await visitOtherTab();
    await rig.button("Launch").click();
    assert.match(
      (await until(() => scratch.api.requests.find(({ prompt }) => prompt.includes("Be a child")))).model,
      /haiku/,
    );
    await rig.idle();
    assert.doesNotMatch(await page.evaluate(() => JSON.stringify(sessionStorage)), /Mine|Not that file|haiku/);
  });

  await rig.step("a title that is refused stays in its dialog", async () => {
    await rig.button(en.shell.more).click();
    await page.getByRole("menuitem", { name: "Rename" }).click();
    await textbox("Title").fill("x".repeat(201));
    await page.keyboard.press("Enter");
    await page.locator("dock-dialog").getByRole("alert").getByText("200").waitFor();
    await untilValue(textbox("Title"), "x".repeat(201));
    await textbox("Title").fill("My name");
    await page.keyboard.press("Enter");
    await page.getByRole("tab", { name: "My name" }).waitFor();
  });

  await rig.step("a rewording in Edit and retry outlasts a reload, until it is cancelled", async () => {
    const wording = page.locator("dock-rewind textarea");
    async function edit() {
      await rig.log.getByText("Ask me", { exact: true }).hover();
      await rig.button("Edit and retry").click();
    }
    await edit();
    await wording.fill("Ask me better");
    await page.reload();
    await edit();
    await untilValue(wording, "Ask me better");
    await rig.button("Cancel").click();
    await edit();
    await untilValue(wording, "Ask me");
    await rig.button("Cancel").click();
  });

  await rig.step("what is typed straight after Ctrl+F is searched for, not put in the box", async () => {
    await page.route("**/*.js", () => {});
    await rig.box.press("Control+f");
    await page.keyboard.type("Ask");
    assert.equal(await rig.box.inputValue(), "");
    await untilValue(page.locator("dock-find input"), "Ask");
    await page.keyboard.press("Escape");
    await page.unrouteAll();
  });

  await rig.step("closing a new tab that holds text asks first, showing or not", async () => {
    await rig.newSession();
    await rig.box.fill("Half a thought");
    await rig.box.press("Alt+w");
    await rig.button("Cancel").click();
    await rig.boxHolds("Half a thought");
    await page.getByRole("tab", { name: "My name" }).click();
    await rig.log.waitFor();
    await page.reload();
    await page.getByRole("tab").last().press("Delete");
    await rig.button("Discard and close").click();
    await until(async () => await page.getByRole("tab").count() === 2);
  });
});

Deno.test("an edit, an attachment and a mention arrive as they were meant", async (t) => {
  await using rig = await ChatRig.start(t, ({ project }) => {
    write(join(project, "src/C#Notes.md"), "What the notes hold");
    write(join(project, "Boss Fight/Wave.cs"), "");
    write(join(project, "PlayerCamera.cs"), "");
  });
  const { page, box, scratch } = rig;
  const sent = () => JSON.stringify(scratch.api.requests.at(-1)!.body.messages);
  const attach = async (...names: string[]) => {
    const files = names.map((name) => ({ name, mimeType: "", buffer: Buffer.from(`Inside ${name}`) }));
    await page.locator("input[type=file]").setInputFiles(files);
    await rig.button(`Remove ${names.at(-1)}`).waitFor();
  };

  await rig.step("Edit and retry shows the attachments, and the session keeps its name", async () => {
    await attach("keep.txt", "drop.txt");
    await sendMessage(page, "First try");
    await until(() => scratch.api.requests.length > 0);
    await rig.idle();
    const client = await rig.dock.connect();
    await client.call("history.rename", { sessionId: client.state.tabs[0].id, title: "My name" });
    await rig.log.getByText("First try").hover();
    await rig.button("Edit and retry").click();
    await rig.button("Remove drop.txt").click();
    await rig.assertUsable("Edit and retry");
    await page.locator("dock-rewind textarea").fill("Second try");
    await page.keyboard.press("Enter");
    await until(() => sent().includes("Second try"));
    assert.deepEqual([sent().includes("Inside keep.txt"), sent().includes("drop.txt")], [true, false]);
    await rig.idle();
    assert.deepEqual(client.state.tabs.map(({ title }) => title), ["My name"]);
  });

  await rig.step("a queued prompt waits for its editor, whose text outlasts other edits and another tab", async () => {
    const { promise: hold, resolve } = Promise.withResolvers();
    await rig.send("Slowly", { text: "So slow", hold });
    for (const text of ["Old wording", "Behind it", "Never mind"]) await sendMessage(page, text);
    const queued = page.getByRole("list", { name: "Queued" }).getByRole("listitem");
    await queued.first().getByRole("button", { name: "Edit" }).click();
    await queued.first().getByRole("textbox").fill("New wording");
    await queued.nth(2).getByRole("button", { name: "Withdraw" }).click();
    await page.getByText("Never mind").waitFor({ state: "detached" });
    await queued.nth(1).getByRole("button", { name: "Edit" }).click();
    await untilFocused(queued.nth(1).getByRole("textbox"));
    await page.keyboard.press("Escape");
    await rig.newSession();
    resolve(0);
    await page.getByRole("tab").first().click();
    await rig.log.getByText("So slow").waitFor();
    await rig.idle();
    await untilValue(queued.first().getByRole("textbox"), "New wording");
    await rig.assertUsable("a queued prompt's editor");
    await rig.button("Save").click();
    await scratch.request("Behind it");
    assert.match(sent(), /New wording.*Behind it/);
    assert.doesNotMatch(sent(), /Old wording|Never mind/);
    await rig.idle();
  });

  await rig.step("a space keeps the list open, and Enter takes no file that is far from what was typed", async () => {
    await box.pressSequentially("@boss f");
    await page.getByRole("option", { name: "Wave.cs", selected: true }).waitFor();
    await box.press("Enter");
    await box.pressSequentially("and @c#no");
    await page.getByRole("option", { name: "C#Notes.md" }).click();
    await rig.boxHolds('@"Boss Fight/Wave.cs" and @"src/C#Notes.md" ');
    await box.pressSequentially("add the @param");
    await page.getByRole("option", { name: "PlayerCamera.cs", selected: false }).waitFor();
    await box.press("Enter");
    await until(() => sent().includes("add the @param"));
    assert.match(sent(), /What the notes hold/);
    await rig.idle();
  });

  await rig.step("what is typed and sent while the host is stopped is in the next page's box", async () => {
    const client = await rig.dock.connect();
    const session = await client.session(client.state.tabs[0].id);
    await attach("early.txt");
    await box.pressSequentially("Half");
    await until(() => session.view.draft.text === "Half");
    await rig.dock.stop();
    await page.getByText("Lost the connection").waitFor();
    await box.pressSequentially(" and whole");
    await attach("late.txt");
    await box.press("Enter");
    await box.fill("More");
    rig.dock = await Dock.start(scratch);
    await page.goto(rig.dock.url);
    await rig.boxHolds("Half and whole\n\nMore");
    await box.press("Enter");
    await until(() => sent().includes("Half and whole"));
    assert.match(sent(), /Inside early.txt.*Inside late.txt/);
    await rig.idle();
    await page.reload();
    await rig.log.getByText("Half and whole").waitFor();
    assert.equal(await box.inputValue(), "");
    await page.getByRole("tab", { name: "My name" }).waitFor();
  });

  await rig.step("a command stays in the box while the host is stopped", async () => {
    await rig.dock.stop();
    await page.getByText("Lost the connection").waitFor();
    await sendMessage(page, "!touch later");
    await page.getByText(en.running.shellOffline).waitFor();
    rig.dock = await Dock.start(scratch);
    await page.goto(rig.dock.url);
    await rig.boxHolds("!touch later");
    await box.press("Enter");
    await until(() => existsSync(join(scratch.project, "later")));
  });
});

Deno.test("one click is one action, and the focus stays in the panel", async (t) => {
  await using rig = await ChatRig.start(t, (scratch) => scratch.settings({ budgets: { dayUsd: 70 } }));
  const { page, box, scratch } = rig;
  const tabs = page.getByRole("tab");

  /** Two clicks on one spot that the system does not count as a double click. */
  async function clickTwice(control: Locator, between: () => Promise<unknown> = async () => {}) {
    await control.click({ trial: true });
    const { x, y, width, height } = (await control.boundingBox())!;
    // The page's clock stands still, so the clicks are close however slow this machine is.
    await page.evaluate(() => {
      const original = setTimeout;
      globalThis.setTimeout = (run, ms, ...rest) => original(run, ms === 500 ? 60_000 : ms, ...rest);
      addEventListener("click", () => globalThis.setTimeout = original, { once: true });
    });
    await page.mouse.click(x + width / 2, y + height / 2);
    await between();
    await page.mouse.click(x + width / 2, y + height / 2);
    await page.mouse.click(x + width / 2, y + height / 2, { clickCount: 2 });
    await page.mouse.move(0, 0);
  }

  await rig.step("a second click or a held key does not answer the next card", async () => {
    await rig.send("Touch", ...["a", "b", "c"].map((name) => tool("Bash", { command: `touch ${name}` })));
    const asks = (name: string) =>
      page.locator("dock-permission-card").getByText(`touch ${name}`, { exact: true }).waitFor();
    await clickTwice(rig.button("Allow"), () => asks("b"));
    await box.fill("Not yet");
    await box.press("Alt+a");
    await page.keyboard.down("Enter");
    await asks("c");
    await page.keyboard.down("Enter");
    await box.press("Alt+a");
    await page.keyboard.down("Enter");
    await page.keyboard.up("Enter");
    await rig.button("Deny").click();
    await rig.idle();
    assert.deepEqual(["a", "b", "c"].filter((name) => existsSync(join(scratch.project, name))), ["a", "b"]);
    assert.equal(await box.inputValue(), "Not yet");
  });

  await rig.step("a fork is made once, and a held Alt+W closes one tab", async () => {
    await rig.log.getByText("Touch", { exact: true }).hover();
    await clickTwice(rig.button("Fork from here"));
    await rig.boxHolds("Touch");
    await rig.turn("In the fork");
    assert.equal(await tabs.count(), 2);
    await page.keyboard.down("Alt");
    await page.keyboard.down("w");
    await rig.boxHolds("Not yet");
    await page.keyboard.down("w");
    await page.keyboard.up("w");
    await page.keyboard.up("Alt");
    await rig.turn("Still here");
    await rig.log.getByText("Touch", { exact: true }).waitFor();
  });

  await rig.step("a control that goes away hands the focus on", async () => {
    await page.locator("input[type=file]").setInputFiles({ name: "a.fbx", mimeType: "", buffer: Buffer.alloc(1) });
    await page.getByRole("alert").getByRole("button", { name: "Close" }).press("Enter");
    await untilFocused(box);

    const client = await rig.dock.connect();
    await client.call("settings.update", { remotes: [{ name: "box", destination: "box", folder: "a" }] });
    await rig.button("Settings").click();
    await page.getByRole("textbox", { name: "Folder", exact: true }).focus();
    await client.call("settings.update", { remotes: [] });
    await page.locator("dock-settings-form [tabindex='-1']:focus").waitFor();
  });

  await rig.step("a refused number says why, and the saved one shows", async () => {
    const saved = () => JSON.parse(readFileSync(join(scratch.dataDir, "settings.json"), "utf8"));
    const budget = page.getByRole("spinbutton", { name: en.budgets.fields.dayUsd });
    for (const [typed, why] of [["2,5", "with no comma"], ["-1", "Enter 0 or more"]]) {
      await budget.fill(typed);
      await budget.press("Enter");
      await page.getByRole("alert").filter({ hasText: `"${typed}" was not saved` }).getByText(why).waitFor();
      assert.deepEqual([await budget.inputValue(), saved().budgets], ["70", { dayUsd: 70 }]);
    }
    await rig.assertUsable("a refused number");
    await budget.fill("２．５");
    await budget.press("ArrowUp");
    await budget.press("Tab");
    await until(() => saved().budgets.dayUsd === 3.5);
    assert.equal(await page.getByRole("alert").count(), 0);
  });
});
