import assert from "node:assert/strict";
import { en } from "../../l10n/en.ts";
import { TestBrowser } from "../support/browser.ts";
import { Dock } from "../support/dock.ts";
import { Panel } from "../support/panel.ts";
import { Scratch } from "../support/scratch.ts";

Deno.test("each name that scripts rely on finds one control, even as part of a name", async (t) => {
  using scratch = new Scratch(({ prompt, step }) =>
    prompt === "write" && step === 0
      ? { tools: [{ name: "Write", input: { file_path: `${scratch.project}/a.txt`, content: "a" } }] }
      : { text: `Reply to ${prompt}` }
  );
  scratch.settings({ subagentModel: "haiku", agentModelOverrides: [{ name: "explore", model: "sonnet" }] });
  await using browser = await TestBrowser.launch();
  await using dock = await Dock.start(scratch);
  const page = await browser.open(dock.url, { width: 300 });
  const panel = new Panel(page, en);
  // Playwright refuses a locator that matches more than one element.
  async function findEach(role: "button" | "combobox" | "textbox", ...names: string[]) {
    for (const name of names) await page.getByRole(role, { name }).waitFor();
  }

  await t.step("in a conversation that waits for an answer", async () => {
    await panel.turn("hello", "Reply to hello");
    await panel.send("write");
    await panel.button(en.chat.approval.always).waitFor();
    await findEach("textbox", "Message");
    await findEach("combobox", "Session model");
    await findEach("button", "Send", "Stop", "Allow", "Deny", "New session", "History", "Settings");
  });

  await t.step("in Settings, with the warning showing", async () => {
    await panel.button("Settings").click();
    await page.getByText("no effect").waitFor();
    await page.getByText("Per-type models").waitFor();
    await page.getByRole("button", { name: "Per-type models", expanded: false }).press("Enter");
    await page.getByRole("button", { name: "Per-type models", expanded: true }).waitFor();
    await findEach("combobox", "Default model", "Subagent model", "Session model");
    await findEach("button", "Add", "Remove", "Settings");
    const types = await panel.combobox("Agent type").locator("option").allInnerTexts();
    assert.deepEqual(types.filter((type) => /explore/i.test(type)), ["Explore"]);
    assert.equal(await panel.combobox("Agent type").inputValue(), "Explore");
  });

  await t.step("beside the buttons of a missing CLI, which go once its path is mended", async () => {
    async function setPath(path: string) {
      await page.getByRole("textbox", { name: "Claude Code path" }).fill(path);
      await page.keyboard.press("Enter");
      await page.keyboard.press("Escape");
    }
    await setPath(`${scratch.root}/absent`);
    await page.keyboard.press("Alt+N");
    await panel.button(en.shell.setCliPath).waitFor();
    await findEach("button", "Settings");
    await panel.button(en.shell.setCliPath).click();
    await setPath("");
    await panel.composer.waitFor();
    await panel.button(en.shell.setCliPath).waitFor({ state: "hidden" });
  });
});
