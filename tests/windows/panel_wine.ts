import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { en } from "../../l10n/en.ts";
import { TestBrowser } from "../support/browser.ts";
import { agent, HAIKU } from "../support/claude_scripts.ts";
import { Panel } from "../support/panel.ts";
import { until, write } from "../support/scratch.ts";
import { onWindows } from "./layout.ts";
import { LAUNCHER, powerShell, WindowsUser } from "./windows_user.ts";

Deno.test("a person holds a conversation with Claude Code in the panel, quits and resumes it", async (t) => {
  await using user = new WindowsUser();
  const door = join(user.project, "Assets/扉 Door.cs");
  const file_path = onWindows(door);
  write(door, "\uFEFFclass Door {\r\n  float speed = 1f;\r\n}\r\n");
  write(join(user.home, ".claude/settings.json"), { permissions: { deny: ["PowerShell(Remove-Item *)"] } });
  write(join(user.dataDir, "settings.json"), '\uFEFF{\r\n  "subagentModel": "haiku",\r\n}\r\n');
  const calls = {
    shell: [powerShell("Set-Content made.txt '速度'; Get-Content made.txt")],
    remove: [powerShell("Remove-Item made.txt")],
    edit: [
      { name: "Read", input: { file_path } },
      { name: "Edit", input: { file_path, old_string: "1f", new_string: "2f" } },
    ],
    delegate: [agent("look around", { subagent_type: "general-purpose" })],
  };
  user.script = ({ prompt, step }) => {
    const call = calls[prompt as keyof typeof calls]?.[step];
    return call ? { tools: [call] } : { text: `Done: ${prompt}` };
  };
  const request = (prompt: string) => user.claude.requests.findLast((each) => each.prompt.endsWith(prompt))!;
  await using browser = await TestBrowser.launch();
  const host = await user.serve();
  const page = await browser.open(host.url);
  const panel = new Panel(page, en);
  const card = page.locator("dock-permission-card");

  await t.step("a prompt in Japanese reaches the model, with the project's path", async () => {
    await panel.turn("こんにちは", "Done: こんにちは");
    const sent = JSON.stringify(request("こんにちは").body);
    assert.ok(sent.includes(JSON.stringify(onWindows(user.project)).slice(1, -1)));
  });

  await t.step("a PowerShell command is shown as a command, and runs once it is allowed", async () => {
    await panel.send("shell");
    await card.locator(".command").getByText("Set-Content made.txt '速度'").waitFor();
    assert.ok(!existsSync(join(user.project, "made.txt")));
    await panel.button("Allow").click();
    await page.getByText("Done: shell").waitFor();
    assert.equal(user.read("made.txt"), "速度\r\n");
    assert.deepEqual(request("shell").toolResults, [{ text: "速度", isError: false }]);
  });

  await t.step("a deny rule for PowerShell holds without a card", async () => {
    await panel.turn("remove", "Done: remove");
    assert.equal(request("remove").toolResults[0]?.isError, true);
    assert.ok(existsSync(join(user.project, "made.txt")));
  });

  await t.step("an edit is shown by its path in the project, and keeps the BOM and CRLF", async () => {
    await panel.send("edit");
    await card.locator("ins").getByText("2f").waitFor();
    assert.match(await card.locator("[role=group], section").first().innerText(), /(?<![\\/])Assets[\\/]扉 Door\.cs/);
    await panel.button("Allow").click();
    await page.getByText("Done: edit").waitFor();
    assert.equal(user.read("Assets/扉 Door.cs"), "\uFEFFclass Door {\r\n  float speed = 2f;\r\n}\r\n");
  });

  await t.step("a subagent runs on the model from settings.json, and its node says so", async () => {
    await panel.turn("delegate", "Done: delegate");
    assert.equal(request("look around").model, HAIKU);
    await panel.node("look around").getByText(HAIKU).waitFor();
  });

  await t.step("the user's own command runs in PowerShell, and its Japanese reaches the model", async () => {
    await panel.send(`!Write-Output ("扉" + "を開く"); (Get-Item .).Name`);
    await page.getByText("扉を開く").waitFor();
    await panel.button("Stop").waitFor({ state: "hidden" });
    await panel.send("seen?");
    await until(() => request("seen?"));
    assert.match(JSON.stringify(request("seen?").body), /扉を開く(\\r)?\\n設計/);
  });

  await t.step("without git, Changes says what it needs", async () => {
    await panel.button("Changes").click();
    await page.locator("dock-changes").getByText("This needs git").waitFor();
    await page.keyboard.press("Escape");
  });

  await t.step("after a kill, History finds the session by its text, and it goes on", async () => {
    await panel.menu("Close tab");
    await page.getByRole("tab", { name: "Untitled session" }).waitFor();
    user.signal(LAUNCHER, "SIGKILL");
    await user.noProcessLeft();
    await page.goto(`${(await user.serve()).url}#history`);
    const history = page.locator("dock-history");
    await history.getByRole("searchbox").fill("Done: shell");
    await history.getByRole("button", { name: "こんにちは" }).first().click();
    await panel.node("look around").getByText(HAIKU).waitFor();
    await panel.turn("again", "Done: again");
    assert.match(JSON.stringify(request("again").body.messages), /Done: edit/);
  });

  assert.equal(host.stderr(), "");
});
