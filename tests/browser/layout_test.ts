import assert from "node:assert/strict";
import type { Locator } from "playwright-core";
import { en } from "../../l10n/en.ts";
import { ja } from "../../l10n/ja.ts";
import { assertAccessible, assertFits, geometryFaults, resize, TestBrowser } from "../support/browser.ts";
import { Dock } from "../support/dock.ts";
import { launch, Panel } from "../support/panel.ts";
import { Scratch, write } from "../support/scratch.ts";

const long = (start: string) => start.padEnd(80, "W");
const MODEL = long("provider.model_");
const TYPE = long("agent_type_");
const TASK = long("task_");

Deno.test("every view fits 300, 480 and 1,000 px with 80-character names, and passes axe", async (t) => {
  using scratch = new Scratch(({ prompt, step, agentId }) => {
    if (agentId || step > 0) return { text: "Done" };
    if (prompt === "ask") return { tools: [{ name: "Bash", input: { command: `touch ${long("file_")}` } }] };
    return launch({ description: TASK, run_in_background: false });
  });
  scratch.settings({
    model: MODEL,
    subagentModel: long("subagent.model_"),
    agentModelOverrides: [{ name: TYPE, model: MODEL }, { name: "Explore", model: "haiku", thinkingLevel: "low" }],
  });
  write(`${scratch.home}/.claude.json`, { mcpServers: { [long("server_")]: { command: "/usr/bin/false" } } });
  await using browser = await TestBrowser.launch();
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  const session = await client.session();
  await session.turn(long("title_"));
  await session.send("ask");
  await session.approval();

  for (const [language, messages] of [["en", en], ["ja", ja]] as const) {
    const page = await browser.open(dock.url, { language, width: 300 });
    const panel = new Panel(page, messages);
    const words = messages.shell;
    const view = (name: string, open: () => Promise<unknown>) =>
      t.step(`${name} (${language})`, async () => {
        try {
          await open();
          await assertFits(page, name);
          await assertAccessible(page, name);
        } finally {
          await page.keyboard.press("Escape");
        }
      });

    await view("the chat with a node and a permission card", async () => {
      await panel.node(TASK).waitFor();
      await panel.button(messages.chat.approval.allow).waitFor();
      await panel.status.getByText(MODEL, { exact: true }).click();
    });
    await view("the side dock", async () => {
      await panel.node(TASK).click();
      await page.locator("dock-side-dock dock-transcript").getByText("Done").waitFor();
    });
    await view("settings", async () => {
      await panel.button(words.settings).click();
      await page.getByText(messages.settings.perType, { exact: true }).click();
      await page.getByRole("list", { name: messages.settings.preview }).waitFor();
      const row = page.getByRole("group", { name: TYPE }).locator(".override-row > *");
      const widths = () => row.evaluateAll((parts) => parts.map((part) => part.getBoundingClientRect().width));
      await resize(page, 1000);
      const [wideName, , wideRemove] = await widths();
      await resize(page, 300);
      const [name, model, remove] = await widths();
      assert.deepEqual([wideName, remove], [160, wideRemove]);
      assert.ok(name >= 80 && name < 160 && model >= 80, `${name} and ${model}`);
    });
    await view("history", async () => {
      await panel.button(words.history).click();
      await panel.button(words.rename).waitFor();
    });
    for (
      const item of [
        messages.delegation.spend.title,
        words.mcp.title,
        words.shortcuts.title,
        words.copyCommand,
        words.rename,
      ]
    ) {
      await view(item, async () => {
        await panel.menu(item);
        await page.getByRole("dialog", { name: item }).waitFor();
      });
    }
    await view("the menu", () => panel.button(words.more).click());

    await t.step(`the measurement notices a control that is pushed out of view (${language})`, async () => {
      await panel.combobox(words.sessionModel).evaluate((select) => select.style.minWidth = "400px");
      assert.match((await geometryFaults(page)).join(), /out of view/);
    });
    await page.close();
  }
});

/** The texts that are cut short, of pickers and of spans alike. */
function cutTexts(elements: Locator) {
  return elements.evaluateAll((all) =>
    all.flatMap((element) => {
      const text = (element as HTMLSelectElement).selectedOptions?.[0].text ?? element.textContent!.trim();
      const { font, paddingLeft, paddingRight } = getComputedStyle(element);
      const ruler = Object.assign(document.createElement("canvas").getContext("2d")!, { font });
      const room = element.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight);
      return ruler.measureText(text).width > room + 2 ? text : [];
    })
  );
}

Deno.test("at 300 px the header's usual values and the last turn's three models read in full", async () => {
  using scratch = new Scratch(({ step, agentId }) =>
    agentId || step > 0
      ? { text: "All done" }
      : launch(...["haiku", "sonnet"].map((model) => ({ description: model, model, run_in_background: false })))
  );
  await using browser = await TestBrowser.launch();
  await using dock = await Dock.start(scratch);
  const panel = new Panel(await browser.open(dock.url, { width: 300 }), en);
  const pickers = panel.page.locator("dock-header select");
  await pickers.getByText("Opus (CLI default)").waitFor({ state: "attached" });
  assert.deepEqual(await cutTexts(pickers), []);
  await panel.turn("go", "All done");
  await pickers.getByText("Medium (default)").waitFor({ state: "attached" });
  assert.deepEqual(await cutTexts(pickers), []);
  const usages = panel.status.locator(".last-turn > span");
  await usages.nth(2).waitFor();
  assert.deepEqual(await cutTexts(usages), []);
  await panel.send(`/model ${MODEL}`);
  await panel.status.getByText(MODEL).waitFor();
  assert.deepEqual(await cutTexts(pickers), [en.shell.notListed(MODEL)]);
});
