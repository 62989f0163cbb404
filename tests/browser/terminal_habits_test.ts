import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { planFile } from "../../host/demo/plan_scene.ts";
import { en } from "../../l10n/en.ts";
import { sendMessage } from "../support/browser.ts";
import { ChatRig, tool } from "../support/chat_rig.ts";
import { OPUS, SONNET } from "../support/claude_scripts.ts";
import { launch, Panel, untilFocused, untilValue } from "../support/panel.ts";
import { until, write } from "../support/scratch.ts";

Deno.test("terminal habits", async (t) => {
  await using rig = await ChatRig.start(t, (scratch) => {
    const hooks = { SessionStart: [{ hooks: [{ type: "command", command: "true" }] }] };
    write(join(scratch.project, ".claude/settings.json"), { hooks });
    write(join(scratch.project, "CLAUDE.md"), "Doors open <b>inwards</b>.");
    write(join(scratch.root, "art/a.txt"), "");
    scratch.settings({ fanOutLimit: 1 });
    // Claude Code lets root bypass its checks only in a sandbox.
    scratch.env.IS_SANDBOX = "1";
  });
  const { page, box, scratch } = rig;
  const dialog = page.locator("dock-dialog");
  const card = (name: string) => page.getByRole("group", { name });
  const mode = page.getByRole("combobox", { name: "Permission mode" });
  const option = (name: string) => page.getByRole("listbox").getByRole("option", { name: new RegExp(`^/${name} `) });
  async function command(text: string) {
    await box.fill(`${text} `);
    await box.press("Enter");
  }
  async function leave() {
    await page.keyboard.press("Escape");
    await dialog.waitFor({ state: "detached" });
    await untilFocused(box);
  }

  await rig.step("/memory steps aside for the trust card, and then shows what was loaded", async () => {
    await command("/memory");
    await rig.button("Deny").click();
    await dialog.getByText(/Nothing was started/).waitFor();
    await rig.button("Close").click();
    await command("/memory");
    await rig.button("Trust").click();
    await dialog.getByText("Doors open <b>inwards</b>.").waitFor();
    await rig.assertUsable("the instruction files");
    await rig.button("Close").click();
  });

  await rig.step("the list has only what can work, and a refused command stays in the box", async () => {
    await box.fill("/");
    await option("permissions").waitFor();
    await option("compact").waitFor();
    assert.equal(await option("usage").count(), 1);
    for (const name of ["rewind", "export", "fast", "focus"]) assert.equal(await option(name).count(), 0, name);
    for (
      const [text, why] of [["/rewind", "needs a conversation"], ["/diff now", "on its own"], [
        "/add-dir x",
        "no folder",
      ]]
    ) {
      await command(text);
      await page.getByRole("alert").getByText(why).waitFor();
      await rig.boxHolds(`${text} `);
    }
    assert.deepEqual(scratch.api.requests, []);
  });

  await rig.step("the card says where Always is saved, and /permissions revokes it", async () => {
    const run = tool("Bash", { command: "node -e 1" });
    await rig.send("Run", run, tool("Bash", { command: "echo hi > out.txt" }));
    await card("Run this command?").getByText("Saved in .claude/settings.local.json").waitFor();
    assert.equal(await card("Run this command?").getByText("requires approval").count(), 0);
    await rig.assertUsable("a card with Always");
    await rig.button("Always").click();
    await card("Run this command?").getByText("Asked because of this path: out.txt").waitFor();
    assert.equal(await rig.button("Always").count(), 0);
    await rig.button("Allow").press("Enter");
    await rig.idle();
    await command("/add-dir ../art");
    await rig.button(`Remove ${join(scratch.root, "art")}`).waitFor();
    await rig.assertUsable("the permissions");
    await rig.button("Revoke Bash(node -e 1)").click();
    await dialog.getByText("No rule lets a call run unasked").waitFor();
    await leave();
    await rig.send("Run again", run);
    await rig.button("Deny").click();
    await rig.idle();
  });

  await rig.step("an open list follows what another page allows, revokes and removes", async () => {
    await rig.send("Run twice", tool("Bash", { command: "node -e 2" }));
    await command("/permissions");
    await dialog.getByText("No rule lets a call run unasked").waitFor();
    const other = new Panel(await rig.browser.open(rig.dock.url), en);
    await other.button("Always").click();
    const entries = ["Revoke Bash(node -e 2)", `Remove ${join(scratch.root, "art")}`];
    await rig.button(entries[0]).waitFor();
    await rig.idle();
    await other.menu("Permissions");
    for (const name of entries) {
      await other.button(name).click();
      await rig.button(name).waitFor({ state: "detached" });
    }
    await other.page.close();
    await leave();
  });

  await rig.step("a call whose card is stopped reads as stopped, also after a reload", async () => {
    await rig.send("Stop it", tool("Bash", { command: "node -e 3" }));
    await card("Run this command?").waitFor();
    await rig.button("Stop").click();
    await rig.idle();
    const call = page.locator("dock-tool").filter({ hasText: "node -e 3" });
    for (const _ of [1, 2]) {
      await call.getByRole("img", { name: "Stopped" }).waitFor();
      assert.equal(await call.getByText("The user").count(), 0);
      await page.reload();
    }
  });

  await rig.step("the other commands open their part of the panel, and call no model", async () => {
    await command("!sleep 600");
    const requests = scratch.api.requests.length;
    await command("/tasks");
    await dialog.getByText("sleep 600").waitFor();
    await rig.assertUsable("the tasks");
    await dialog.getByRole("button", { name: "Stop" }).click();
    await dialog.getByText("Nothing is running").waitFor();
    await leave();
    await command("/status");
    await dialog.getByText(OPUS).waitFor();
    await rig.assertUsable("the status");
    await leave();
    await command("/help");
    await dialog.getByRole("heading", { name: en.shell.shortcuts.title }).waitFor();
    await leave();
    for (const [text, name] of [["/diff", "Changes"], ["/usage", "Usage"], ["/resume", "History"]]) {
      await command(text);
      await page.getByRole("heading", { name, exact: true }).waitFor();
      await rig.button("Back to chat").click();
    }
    const [download] = await Promise.all([page.waitForEvent("download"), command("/export")]);
    assert.match(readFileSync(await download.path(), "utf8"), /Run again/);
    await command("/rewind");
    await dialog.getByRole("button", { name: "Run again" }).waitFor();
    await rig.assertUsable("the prompts to rewind to");
    await dialog.getByRole("button", { name: "Run again" }).click();
    await rig.button("Conversation only").click();
    await rig.boxHolds("Run again");
    assert.equal(scratch.api.requests.length, requests);
  });

  await rig.step("a skill that comes later is listed, and keeps a name that the panel has too", async () => {
    write(join(scratch.project, ".claude/skills/status/SKILL.md"), "---\ndescription: Our own\n---\nReport the doors.");
    await command("/reload-skills");
    await rig.log.getByText(/Reloaded skills/).waitFor();
    await rig.idle();
    await box.fill("/stat");
    await option("status").getByText("Our own").waitFor();
    await command("/status");
    await scratch.request("Report the doors.");
    await rig.idle();
  });

  await rig.step("a preview shows, an answer with quotes shows whole, and a Deny is no error", async () => {
    const sketch = "[ | ] ".repeat(20).trim();
    const options = [{ label: "Wide", description: "Two leaves", preview: `\`\`\`text\n${sketch}\n\`\`\`` }, {
      label: "Slim",
      description: "One",
    }];
    const questions = [{ question: "Which?", header: "Door", multiSelect: false, options }];
    const agents = ["one", "two"].map((description) => ({ description, run_in_background: false }));
    await rig.send("Ask", tool("AskUserQuestion", { questions }), launch(...agents));
    const preview = card("Claude has a question").getByText("[ | ]");
    assert.equal(await preview.innerText(), sketch);
    assert.ok(await preview.evaluate((pre) => pre.scrollWidth > pre.clientWidth), "the sketch is not wrapped");
    await rig.assertUsable("a preview");
    const answer = 'Call it "Gate". Not "a", "b"';
    await page.getByRole("textbox", { name: "Your own answer" }).fill(answer);
    await page.keyboard.press("Enter");
    await rig.log.getByText(answer, { exact: true }).waitFor();
    await card("Start 1 more subagent?").getByRole("button", { name: "Deny" }).click();
    await rig.log.getByText("Declined.", { exact: true }).waitFor();
    await rig.idle();
    assert.equal(await rig.log.getByText("hook error").count(), 0);
  });

  await rig.step("a new session recalls the project's prompts, and Alt+P cycles its mode", async () => {
    await rig.newSession();
    await box.press("ArrowUp");
    await rig.boxHolds("Ask");
    await box.press("ArrowDown");
    await rig.boxHolds("");
    for (const _ of [1, 2]) await box.press("Alt+p");
    await untilValue(mode, "plan");
    await box.press("Alt+p");
    await untilValue(mode, "default");
  });

  await rig.step("/plan plans on one model, and its card builds on another with the note", async () => {
    scratch.script = (request) =>
      request.prompt === "a hinge"
        ? [tool("Write", { file_path: planFile(request), content: "1. Hinge" }), tool("ExitPlanMode", {})][request.step]
        : undefined;
    await command("/plan a hinge");
    await page.getByRole("textbox", { name: "What should change" }).fill("Use brass");
    await page.getByRole("combobox", { name: "Build with" }).selectOption("sonnet");
    await rig.assertUsable("the plan");
    await rig.button("Approve").click();
    assert.match((await rig.toolResults("a hinge", 2))[0].text, /Use brass/);
    const models = scratch.api.requests.filter(({ prompt }) => prompt === "a hinge").map(({ model }) => model);
    assert.deepEqual(models, [OPUS, OPUS, SONNET]);
    await rig.log.getByText("Your note: Use brass").waitFor();
    await rig.idle();
  });

  await rig.step("/resume finds a session, which asks before it goes on bypassing checks", async () => {
    await mode.selectOption("bypassPermissions");
    await rig.button("Bypass checks").click();
    await until(async () => await mode.getAttribute("data-value") === "bypassPermissions");
    await box.press("Alt+w");
    await rig.log.getByText("Call it").waitFor();
    await command("/resume a hinge");
    await untilValue(mode, "bypassPermissions");
    await sendMessage(page, "Go on");
    await card("Go on with checks bypassed?").waitFor();
    await rig.assertUsable("the bypass card");
    await mode.selectOption("acceptEdits");
    await scratch.request("Go on");
    await rig.idle();
  });

  await rig.step("Settings gives new sessions their mode; /resume takes an id, and lists several matches", async () => {
    const { id } = (await rig.dock.connect()).state.tabs.at(-1)!;
    await box.press("Alt+s");
    await page.getByRole("combobox", { name: "Mode for new sessions" }).selectOption("plan");
    await rig.newSession();
    await untilValue(mode, "plan");
    await command(`/resume ${crypto.randomUUID()}`);
    await page.getByRole("alert").waitFor();
    await command(`/resume ${id}`);
    await untilValue(mode, "acceptEdits");
    await command("/resume OK");
    await untilValue(page.getByRole("searchbox"), "OK");
  });
});
