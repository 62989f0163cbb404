import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { resize } from "../support/browser.ts";
import { commitAll, gitIn } from "../support/changes_rig.ts";
import { ChatRig, tool } from "../support/chat_rig.ts";
import { userSettings } from "../support/claude_scripts.ts";
import { untilFocused } from "../support/panel.ts";
import { until, write } from "../support/scratch.ts";

const DOOR = "Assets/Scripts/Door.cs";
const door = "\uFEFF" + Array.from({ length: 120 }, (_, n) => `float speed${n + 1} = ${n + 1}f;`).join("\r\n");
const dot = (colour: string) =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle r="9" fill="${colour}"/></svg>\n`;

Deno.test("a session's changes are reviewed, reverted, commented on and committed in the panel", async (t) => {
  await using rig = await ChatRig.start(t, (scratch) => {
    const files = { [DOOR]: door, [`${DOOR}.meta`]: "guid: 1\n", "Assets/dot.svg": dot("red"), "Old.txt": "old\n" };
    for (const [path, text] of Object.entries(files)) write(join(scratch.project, path), text);
    commitAll(scratch.project, scratch.env);
    userSettings(scratch, { permissions: { allow: ["Bash", "Read"] } });
  });
  const { page, scratch } = rig;
  const at = (path: string) => join(scratch.project, path);
  const view = page.locator("dock-changes");
  const section = (name: string) => view.getByRole("listitem").filter({ has: page.getByRole("button", { name }) });
  const shell = (prompt: string, command: string) => rig.turn(prompt, tool("Bash", { command }), { text: "Done." });
  const doorHolds = (bytes: Buffer) => until(() => readFileSync(at(DOOR)).equals(bytes));

  await rig.step("the bar counts a shell's edits, and opens their diff with colours and marked words", async () => {
    await shell("tune", `sed -i 's/= 2f/= 20f/; s/= 110f/= 1f/' ${DOOR}; echo more >> ${DOOR}.meta`);
    await shell("tidy", "mv Old.txt New.txt; sed -i s/red/blue/ Assets/dot.svg");
    await page.locator("dock-changes-bar").getByText("3 files +4 −3").waitFor();
    await page.locator("dock-changes-bar").getByText("main").waitFor();
    await rig.button("Changes").click();
    await view.locator("ins .word", { hasText: "20f" }).waitFor();
    await view.locator("ins .syntax-type", { hasText: "float" }).first().waitFor();
    await section("Door.cs").getByText("Door.cs.meta").waitFor();
    await view.getByText("Renamed from Old.txt").waitFor();
    await until(() => view.getByRole("img", { name: "Before" }).evaluate((img: HTMLImageElement) => img.naturalWidth));
    await rig.assertUsable("Changes");
  });

  await rig.step("side by side is offered only when wide", async () => {
    await resize(page, 1000);
    await rig.button("Side by side").click();
    const [old, now] = [view.locator("del").first(), view.locator("ins").first()];
    await until(async () => (await old.boundingBox())!.y === (await now.boundingBox())!.y);
    await resize(page, 480);
    await until(async () => (await old.boundingBox())!.y < (await now.boundingBox())!.y);
  });

  await rig.step("a hunk is reverted by keyboard, and that is undone", async () => {
    const edited = readFileSync(at(DOOR));
    await view.getByRole("group", { name: "Changes" }).focus();
    for (const key of "jnn") await page.keyboard.press(key);
    await untilFocused(view.getByRole("group", { name: "Line 110" }));
    for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
    await doorHolds(Buffer.from(door.replace("= 2f", "= 20f")));
    await view.getByText("3 files +3 −2").waitFor();
    await untilFocused(view.getByRole("button", { name: "Modified Door.cs" }));
    await view.locator("[aria-busy=false]").waitFor();
    await rig.button("Undo").click();
    await doorHolds(edited);
    await view.locator("[aria-busy=false]").waitFor();
  });

  await rig.step("a turn is reverted around the user's later edit, once that is asked for", async () => {
    writeFileSync(at(DOOR), readFileSync(at(DOOR), "utf8").replace("speed60", "mine"));
    await page.getByRole("combobox", { name: "Changes of" }).selectOption({ label: "Turn 1: tune" });
    await view.getByText("1 file +3 −2").waitFor();
    await rig.button("Revert turn").click();
    await view.getByText(`Changed since the agent's edit: ${DOOR}`).waitFor();
    await rig.button("Revert and keep the later edits").click();
    await doorHolds(Buffer.from(door.replace("speed60", "mine")));
    await page.getByRole("combobox", { name: "Changes of" }).selectOption("");
  });

  await rig.step("comments outlast a reload, and go as one prompt with word of the revert", async () => {
    await section("dot.svg").getByRole("button", { name: "Comment on line 1" }).last().click();
    await untilFocused(page.getByRole("textbox", { name: "Comment", exact: true }));
    await page.keyboard.type("just keep it green");
    const line = (await section("dot.svg").locator("ins").boundingBox())!;
    assert.ok(line.width > 400, `The commented line is ${line.width} px wide`);
    await page.reload();
    await rig.button("Changes").click();
    await rig.button("Send 1 comment").click();
    const request = await scratch.request("Assets/dot.svg:1\njust keep it green");
    assert.match(JSON.stringify(request), /The user reverted some of your changes to: Assets/);
    await rig.idle();
  });

  await rig.step("a failing hook shows its output and loses nothing, even over a reload", async () => {
    writeFileSync(at(".git/hooks/pre-commit"), "#!/bin/sh\necho '<b>lint</b> says no'; exit 1\n", { mode: 0o755 });
    await rig.button("Changes").click();
    await page.getByRole("checkbox", { name: "Include Assets/dot.svg" }).uncheck();
    await page.getByRole("textbox", { name: "Commit message" }).fill("Rename the notes");
    await rig.button("Commit").click();
    await view.getByText("<b>lint</b> says no").waitFor();
    await page.reload();
    await rig.button("Changes").click();
    writeFileSync(at(".git/hooks/pre-commit"), "#!/bin/sh\nuntil [ -e .git/go ]; do sleep 0.05; done\n");
    await rig.button("Commit").click();
    await view.getByText("Committing, with your hooks…").waitFor();
    write(at(".git/go"), "");
    await section("New.txt").getByText("Committed", { exact: true }).waitFor();
    assert.equal(
      gitIn(scratch.project, scratch.env, "show", "--name-status", "--format=%s"),
      "Rename the notes\n\nR100\tOld.txt\tNew.txt",
    );
    await rig.button("Back to chat").click();
  });

  await rig.step("the rewind dialog says which file it would delete", async () => {
    await shell("make", "touch made.txt");
    await rig.log.getByText("make", { exact: true }).hover();
    await rig.log.getByRole("button", { name: "Rewind to here" }).last().click();
    await page.getByRole("listitem").getByText("made.txt deleted").waitFor();
    await rig.button("Cancel").click();
  });

  await rig.step("a Write outside the project shows the lines that it would destroy", async () => {
    const file_path = join(scratch.root, "outside.cs");
    write(file_path, "int precious = 1;\n");
    rig.script(
      "overwrite",
      tool("Read", { file_path }),
      tool("Write", { file_path, content: "int other = 1;\n" }),
    );
    await rig.box.fill("overwrite");
    await rig.box.press("Enter");
    await page.locator("dock-permission-card del .word", { hasText: "precious" }).waitFor();
    await page.locator("dock-permission-card").getByText("+1 −1").waitFor();
  });
});
