import assert from "node:assert/strict";
import { en } from "../../l10n/en.ts";
import { TestBrowser } from "../support/browser.ts";
import { FABLE, ranOn } from "../support/claude_scripts.ts";
import { Dock } from "../support/dock.ts";
import { Panel } from "../support/panel.ts";
import { Scratch } from "../support/scratch.ts";

Deno.test("the pickers say what will run, for values that were written by hand", async (t) => {
  using scratch = new Scratch(({ prompt }) => ({ text: `Re: ${prompt}` }));
  scratch.settings({
    model: "claude-sonnet-4-6",
    subagentModel: "Haiku",
    forceSubagentModel: false,
    agentModelOverrides: [{ name: "Explore", model: "Fable" }, { name: "explore", model: "opus" }],
  });
  await using dock = await Dock.start(scratch);
  await using browser = await TestBrowser.launch();
  const panel = new Panel(await browser.open(dock.url), en);

  await t.step("an unlisted model takes a level, and the header names the one that the API gets", async () => {
    const shows = (label: string) =>
      panel.combobox("Thinking level").locator(":checked", { hasText: label }).waitFor({ state: "attached" });
    await panel.choose("Thinking level", "xhigh");
    await panel.turn("one", "Re: one");
    assert.equal(ranOn(await scratch.request("one")), "claude-sonnet-4-6/high");
    await shows("High (instead of Extra high)");

    await panel.send("/model claude-haiku-4-5");
    await shows("Extra high (not supported)");
  });

  await t.step("an alias in capitals applies, and only the row that repeats a type is marked", async () => {
    await panel.button("Settings").click();
    await panel.button("Per-type models").click();
    await panel.page.locator("dock-preview").getByText(FABLE).waitFor();
    assert.deepEqual(await panel.page.getByRole("alert").allInnerTexts(), [en.settings.repeatedType]);
  });
});
