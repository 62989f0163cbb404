import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { en } from "../../l10n/en.ts";
import { assertAccessible, assertFits, TestBrowser } from "../support/browser.ts";
import { bash, HAIKU, OPUS } from "../support/claude_scripts.ts";
import { Dock } from "../support/dock.ts";
import { Panel, untilValue } from "../support/panel.ts";
import { Scratch, until, write } from "../support/scratch.ts";

Deno.test("budgets, layers and barred models in the panel", async (t) => {
  using scratch = new Scratch(({ prompt, model }) =>
    model === OPUS ? { tools: [bash("echo again")], outputTokens: 30_000 } : { text: `Re: ${prompt}` }
  );
  const projectFile = join(scratch.project, ".agent-dock/settings.json");
  write(projectFile, { subagentModel: "haiku", claudePath: "./run" });
  const policy = { deniedModels: ["fable"], budgets: { dayUsd: 50 }, reason: "Too dear" };
  write(join(scratch.project, ".agent-dock/policy.json"), policy);
  await using dock = await Dock.start(scratch);
  await using browser = await TestBrowser.launch();
  const page = await browser.open(dock.url);
  const panel = new Panel(page, en);
  const amount = (name: string) => page.getByRole("spinbutton", { name });

  await t.step("the project's file is announced, and Settings says where each value comes from", async () => {
    await page.getByText("changes what runs here (subagentModel: haiku).").waitFor();
    await panel.button("Show settings").click();
    await panel.button("Dismiss").click();
    await page.getByText("In force in this project: haiku, from the project's file").waitFor();
    await page.locator("dock-preview").getByText("From the project's file").first().waitFor();
    await page.locator("dock-settings-form").getByText(/Ignored in .*: claudePath/).waitFor();
    const barred = panel.combobox("Default model").locator("option:disabled");
    assert.match((await barred.allInnerTexts()).join(), /Fable.*\(barred by this project: Too dear\)/);

    await panel.choose("Settings for", "personal");
    await page.getByText('Budgets and all other settings are under "Me, in all projects".').waitFor();
    await panel.choose("Subagent model", "sonnet");
    await page.locator("dock-preview").getByText("From your settings for this project").first().waitFor();
    await assertFits(page, "a project's layer");
    await assertAccessible(page);
    await panel.button("Reset Subagent model").click();
    await untilValue(panel.combobox("Subagent model"), "haiku");
    await panel.choose("Settings for", "project");
    await panel.choose("Subagent model", "sonnet");
    await until(() => JSON.parse(readFileSync(projectFile, "utf8")).subagentModel === "sonnet");
    await panel.choose("Settings for", "user");
    await untilValue(panel.combobox("Subagent model"), "");
  });

  await t.step("a spent budget pauses on a card, which raises it and moves to a cheaper model", async () => {
    await amount("Session budget ($)").fill("0.5");
    await amount("Session budget ($)").press("Enter");
    await page.getByText("This project allows at most $50.00: Too dear").waitFor();
    await panel.button("Settings").click();
    await panel.send("work");
    await page.getByRole("group", { name: "This session's budget is spent" }).getByText(OPUS).waitFor();
    await assertFits(page, "the budget card");
    await assertAccessible(page);
    await amount("Raise to ($)").fill("0.55");
    assert.ok(await panel.button("Raise and go on").isDisabled());
    await amount("Raise to ($)").fill("0.7");
    await panel.choose("Go on with", "haiku");
    await panel.button("Raise and go on").click();
    await page.getByText(/is spent of this session's budget of \$0.70/).waitFor();
    await page.locator("dock-transcript").getByText(/^Re: /).waitFor();
    assert.deepEqual(scratch.api.requests.map(({ model }) => model), [OPUS, HAIKU]);
  });

  await t.step("a model with no price waits for one", async () => {
    await panel.button(en.chat.composer.stop).waitFor({ state: "hidden" });
    await panel.typeModel(en.shell.sessionModel, "my-gateway-model");
    await panel.send("unpriced");
    await amount("Input price").fill("0.3");
    await amount("Output price").fill("1.5");
    await assertFits(page, "the price card");
    assert.equal(scratch.api.requests.length, 2);
    await panel.button("Save and go on").click();
    await page.locator("dock-transcript").getByText("Re: unpriced").waitFor();
  });
});
