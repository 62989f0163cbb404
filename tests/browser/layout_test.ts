import assert from "node:assert/strict";
import type { Locator } from "playwright-core";
import { en } from "../../l10n/en.ts";
import { ja } from "../../l10n/ja.ts";
import { assertAccessible, assertFits, geometryFaults, inEachLayout, resize, TestBrowser } from "../support/browser.ts";
import { ranOn } from "../support/claude_scripts.ts";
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

/** The last `count` characters of a line, unless one of them is cut off. */
function endInView(line: Locator, count: number) {
  return line.evaluate((element, count) => {
    const text = [...element.querySelector("bdi")!.childNodes].findLast((node) => node instanceof Text)!;
    const range = new Range();
    range.setStart(text, text.length - count);
    range.setEnd(text, text.length);
    const [end, box] = [range, element].map((each) => each.getBoundingClientRect());
    return end.left >= box.left + 12 && end.right <= box.right + 1 ? range.toString() : undefined;
  }, count);
}

Deno.test("the page brings Inter, and usual values read in full in it and in a wide font", async (t) => {
  using scratch = new Scratch(({ prompt, step, agentId }) => {
    if (agentId || step > 0) return { text: `Done with ${prompt}` };
    if (prompt === "long") return launch({ description: "typed", run_in_background: false });
    return launch(...["haiku", "sonnet"].map((model) => ({ description: model, model, run_in_background: false })));
  });
  await using browser = await TestBrowser.launch();
  await using dock = await Dock.start(scratch);
  const page = await browser.open(dock.url, { width: 300 });
  const panel = new Panel(page, en);
  const pickers = page.locator("dock-header select");
  const assertWhole = (elements: Locator) =>
    inEachLayout(page, [300, 600, 1400], async (layout) => assert.deepEqual(await cutTexts(elements), [], layout));
  const [first, second] = ["1", "2"].map((end) => MODEL.slice(0, -1) + end);

  await t.step("the header's pickers and the last turn's three models", async () => {
    await pickers.getByText("Opus (CLI default)").waitFor({ state: "attached" });
    const fonts = await page.evaluate(async () =>
      [...await document.fonts.ready].filter(({ status }) => status === "loaded").map(({ family }) => family)
    );
    assert.match(fonts.join(), /Inter Variable/);
    await assertWhole(pickers);
    await panel.turn("go", "Done with go");
    await pickers.getByText("Medium (default)").waitFor({ state: "attached" });
    await assertWhole(pickers);
    const usages = panel.status.locator(".last-turn > span");
    await usages.nth(2).waitFor();
    await assertWhole(usages);
  });

  await t.step(
    "a typed subagent model takes a level, and its node keeps the id's end and the level in view",
    async () => {
      await panel.button("Settings").click();
      await panel.typeModel("Subagent model", first);
      await panel.choose("Subagent thinking level", "low");
      await page.locator("dock-preview").getByText(first).first().waitFor();
      await panel.button("Settings").click();
      await panel.turn("long", "Done with long");
      assert.equal(ranOn(await scratch.request("typed")), `${first}/low`);
      const end = "WW1 · Low thinking";
      await inEachLayout(
        page,
        [300],
        async () => assert.equal(await endInView(panel.node("typed").locator(".model"), end.length), end),
      );
    },
  );

  await t.step("two ids that differ only at the end look different in the header", async () => {
    const looks = [];
    for (const id of [first, second, first]) {
      await panel.typeModel("Session model", id);
      await panel.composer.hover();
      await panel.composer.focus();
      looks.push(String(await panel.combobox("Session model").screenshot()));
    }
    assert.ok(looks[0] !== looks[1] && looks[0] === looks[2]);
    assert.deepEqual(await cutTexts(pickers), [en.shell.notListed(first)]);
  });
});
