import assert from "node:assert/strict";
import { writeUsageHistory } from "../../host/demo/usage_scene.ts";
import { en } from "../../l10n/en.ts";
import { ja } from "../../l10n/ja.ts";
import { assertAccessible, assertFits, TestBrowser } from "../support/browser.ts";
import { agent, calling, HAIKU, obey } from "../support/claude_scripts.ts";
import { Dock } from "../support/dock.ts";
import { Panel } from "../support/panel.ts";
import { Scratch, until } from "../support/scratch.ts";
import { Transcript } from "../support/transcript.ts";

Deno.test("costs, from the status line to the Usage view and its advice", async (t) => {
  using scratch = new Scratch(obey);
  writeUsageHistory(scratch.home, "en");
  const gateway = new Transcript(scratch.project);
  const timestamp = new Date().toISOString();
  gateway.prompt("From a <b>terminal</b>", { timestamp });
  gateway.say("An unpriced reply", { timestamp }, "my-gateway-model");
  gateway.save(scratch.home);
  await using browser = await TestBrowser.launch();
  await using dock = await Dock.start(scratch);
  const panel = new Panel(await browser.open(dock.url, { width: 300 }), en);
  const { page } = panel;
  const row = (table: string, name: string | RegExp) =>
    page.getByRole("table", { name: table, exact: true }).getByRole("row", { name });

  await t.step("the picker compares prices, and a node and Spend show a delegation's small cost", async () => {
    await panel.combobox(en.shell.sessionModel).getByRole("option", { name: "Sonnet (0.5× price)" }).waitFor({
      state: "attached",
    });
    await panel.turn(calling(agent("look", { model: "haiku" })), "OK");
    await panel.node("look").getByText("$0.00013").waitFor();
    await panel.status.getByRole("button", { name: "$0.0106 est." }).click();
    await row(en.delegation.spend.byDelegation, "look 1,221 $0.00013").waitFor();
    await page.keyboard.press("Escape");
  });

  await t.step("the view has today's sum with what is unpriced, and the chart's figures as a table", async () => {
    await panel.button("Usage").click();
    await page.getByRole("button", { name: /^Today at least \$0\.0106/ }).click();
    await row("Model", /^my-gateway-model 557 unpriced/).waitFor();
    await (await dock.connect()).call("settings.update", { budgets: { dayUsd: 20 } });
    await page.getByRole("region", { name: "Today's budget" }).getByText(/^at least \$0\.0106 of \$20\.00/).waitFor();
    await row("Session", /terminal.*\d:\d\d/).waitFor();
    await page.getByRole("button", { name: /^30 days/ }).click();
    await row("Project", "Game Server").waitFor();
    await assertFits(page, "Usage");
    await assertAccessible(page, "Usage");
    await panel.button(en.usage.asTable).click();
    await row(en.usage.byDay, `${HAIKU} 1.2K $0.00013`).waitFor();
    await assertFits(page, "Usage as a table", [300]);
    await (await dock.connect()).call("settings.update", { budgets: { dayUsd: null } });
    await page.getByRole("meter", { name: "Today's budget" }).waitFor({ state: "detached" });
  });

  await t.step("the advice's button makes the next such subagent run on the cheaper model", async () => {
    await page.getByText(/Explore ran on Opus \d+ times for \$[\d.]+\. The same tokens on Haiku: \$0\.\d+/).waitFor();
    await panel.button("Run Explore on Haiku").click();
    await page.getByText("Explore is set to run on Haiku.").waitFor();
    await panel.button(en.shell.backToChat).click();
    await panel.send(calling(agent("again", { subagent_type: "Explore" })));
    assert.equal((await until(() => scratch.api.requests.find(({ prompt }) => prompt === "again"))).model, HAIKU);
  });

  await t.step("the fan-out card compares its models with the one that would run", async () => {
    await panel.button(en.chat.composer.stop).waitFor({ state: "hidden" });
    await (await dock.connect()).call("settings.update", { fanOutLimit: 1 });
    await panel.send(calling(agent("first"), agent("second")));
    await panel.combobox(en.chat.approval.goOnWith).selectOption({ label: "Haiku (0.025× price)" });
    await panel.button(en.chat.approval.deny).click();
  });

  await t.step("History has each session's cost, and a session in the view opens on a click", async () => {
    await panel.button(en.shell.history).click();
    await page.locator("dock-history").getByRole("button", { name: /terminal.*unpriced/ }).waitFor();
    await panel.button("Usage").click();
    await panel.combobox(en.usage.scope).selectOption("here");
    await page.locator("dock-usage").getByRole("button", { name: "From a <b>terminal</b>" }).click();
    await page.getByText("An unpriced reply").waitFor();
    await panel.status.getByRole("button", { name: "557 tokens, unpriced" }).waitFor();
  });
});

Deno.test("under a subscription, plan limits show, a cost is the API equivalent, and extra usage is no failure", async () => {
  const reset = String(Math.floor(Date.now() / 1000) + 3600);
  const limits = {
    "status": "rejected",
    "overage-status": "allowed",
    "representative-claim": "five_hour",
    "reset": reset,
    "5h-reset": reset,
    "5h-utilization": "1",
    "7d-reset": reset,
    "7d-utilization": "0.42",
  };
  const headers = Object.fromEntries(
    Object.entries(limits).map(([name, value]) => [`anthropic-ratelimit-unified-${name}`, value]),
  );
  using scratch = new Scratch(() => ({ text: "OK", headers }));
  delete scratch.env.ANTHROPIC_API_KEY;
  // Should the CLI want to look up the account, that stays on loopback too.
  Object.assign(scratch.env, {
    CLAUDE_CODE_OAUTH_TOKEN: "scripted-token",
    HTTPS_PROXY: scratch.api.url,
    NO_PROXY: "127.0.0.1",
  });
  await using browser = await TestBrowser.launch();
  await using dock = await Dock.start(scratch);
  const panel = new Panel(await browser.open(dock.url, { width: 300, language: "ja" }), ja);
  await panel.turn("hello", "OK");
  await panel.status.getByText(ja.usage.plan.extraUsage).waitFor();
  await panel.status.getByRole("button", { name: /^API 換算 \$0\.00\d+/ }).waitFor();
  assert.doesNotMatch(await panel.status.innerText(), new RegExp(ja.shell.rateLimit.rejected));

  await panel.button(ja.shell.usage).click();
  assert.equal(await panel.page.getByRole("meter", { name: "7 日間の上限" }).getAttribute("value"), "42");
  await panel.page.getByText(ja.usage.apiEquivalent).waitFor();
  await assertFits(panel.page, "Plan limits", [300]);
});
