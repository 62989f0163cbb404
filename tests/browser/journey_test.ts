import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { parse } from "jsonc-parser";
import { en } from "../../l10n/en.ts";
import { ja } from "../../l10n/ja.ts";
import { TestBrowser } from "../support/browser.ts";
import { Dock } from "../support/dock.ts";
import { launch, Panel, untilFocused, untilValue } from "../support/panel.ts";
import { Scratch, until } from "../support/scratch.ts";

Deno.test("a person picks models, holds a conversation, quits and resumes it", async (t) => {
  using scratch = new Scratch(({ prompt, step }) => {
    if (step > 0) return { text: `Finished ${prompt}` };
    if (prompt === "write") return { tools: [{ name: "Write", input: { file_path: note, content: "hello" } }] };
    if (prompt.startsWith("delegate")) {
      return launch({ description: `look for ${prompt}`, subagent_type: "Explore", run_in_background: false });
    }
    return { text: `Reply to ${prompt}` };
  });
  const note = join(scratch.project, "note.txt");
  const settingsPath = join(scratch.dataDir, "settings.json");
  const saved = () => parse(readFileSync(settingsPath, "utf8"));
  const modelOf = async (prompt: string) => (await scratch.request(prompt)).model;
  scratch.settings('{\n  // mine\n  "future": 1\n}');
  await using browser = await TestBrowser.launch();
  await using dock = await Dock.start(scratch);
  const page = await browser.open(dock.url, { width: 300 });
  const panel = new Panel(page, en);
  const toggleSettings = () => panel.button("Settings").click();

  await t.step("an untouched session follows the default model, which is set with no model call", async () => {
    await untilFocused(panel.composer);
    await toggleSettings();
    await panel.choose("Default model", "sonnet");
    await untilValue(panel.combobox("Session model"), "sonnet");
    assert.deepEqual(saved(), { future: 1, model: "sonnet" });
    assert.match(readFileSync(settingsPath, "utf8"), /\/\/ mine/);
    assert.equal(scratch.api.requests.length, 0);
    await page.keyboard.press("Escape");
    await untilFocused(panel.composer);
  });

  await t.step("a pending approval outlives a reload", async () => {
    await panel.send("write");
    await panel.button("Allow").waitFor();
    await page.getByRole("tab", { name: "waiting for you" }).waitFor();
    await page.reload();
    await panel.button("Allow").waitFor();
    assert.equal(existsSync(note), false);
    await panel.button("Allow").click();
    await page.getByText("Finished write").waitFor();
    assert.equal(readFileSync(note, "utf8"), "hello");
    assert.match(await modelOf("write"), /sonnet/);
  });

  await t.step("the header switches the session, and leaves the default and the spend alone", async () => {
    await panel.status.getByText(/Last turn: .*sonnet/).waitFor();
    const spend = await panel.status.getByRole("button").innerText();
    await panel.choose("Session model", "haiku");
    await panel.status.getByText("Last turn").waitFor({ state: "hidden" });
    assert.equal(await panel.status.getByRole("button").innerText(), spend);
    await panel.choose("Thinking level", "low");
    await panel.choose("Permission mode", "acceptEdits");
    await panel.turn("second", "Reply to second");
    const request = await scratch.request("second");
    assert.match(request.model, /haiku/);
    assert.equal(request.effort, "low");
    await panel.status.getByText(request.model, { exact: true }).waitFor();
    assert.equal(saved().model, "sonnet");
  });

  await t.step("a new default leaves the running session alone", async () => {
    await toggleSettings();
    await panel.choose("Default model", "opus");
    await toggleSettings();
    await panel.turn("third", "Reply to third");
    assert.match(await modelOf("third"), /haiku/);
  });

  await t.step("a per-type row applies live, until a forced model beats it with a warning", async () => {
    const preview = page.getByRole("list", { name: en.settings.preview }).getByRole("listitem").filter({
      hasText: "Explore",
    });
    const force = page.getByRole("checkbox", { name: "Force for every subagent" });
    await toggleSettings();
    assert.equal(await force.isDisabled(), true);
    assert.equal(await panel.button("Add").first().isVisible(), false);
    await page.getByText("Per-type models", { exact: true }).click();
    await page.locator("dock-overrides").getByRole("button", { name: "Add" }).click();
    await panel.choose("Agent type", "Explore");
    await panel.choose("Model for Explore", "sonnet");
    await panel.choose("Thinking level for Explore", "high");
    await preview.getByText(/sonnet.* · High thinking/).waitFor();
    await toggleSettings();
    await panel.turn("delegate once", "Finished delegate once");
    const { model, effort } = await scratch.request("look for delegate once");
    assert.deepEqual([/sonnet/.test(model), effort], [true, "high"]);
    await panel.node("look for delegate once").getByText(`${model} · High thinking`).waitFor();

    await toggleSettings();
    await panel.choose("Subagent model", "opus");
    await page.getByRole("alert").getByText("no effect").waitFor();
    await preview.getByText("Forced subagent model").waitFor();
    await toggleSettings();
    await panel.turn("delegate twice", "Finished delegate twice");
    assert.match(await modelOf("look for delegate twice"), /opus/);

    await toggleSettings();
    await force.uncheck();
    await page.getByText("no effect").waitFor({ state: "hidden" });
    await page.getByText("Per-type models", { exact: true }).click();
    await panel.button("Remove").click();
    await until(() => saved().agentModelOverrides.length === 0);
  });

  await t.step("another model id round-trips, and cancelling its dialog changes nothing", async () => {
    const picker = panel.combobox("Default model");
    await picker.selectOption({ label: "Other model id…" });
    await panel.button("Cancel").click();
    await untilValue(picker, "opus");
    await picker.selectOption({ label: "Other model id…" });
    await page.getByRole("textbox", { name: "Model id" }).fill(" us.vendor/Model:0 ");
    await page.keyboard.press("Enter");
    await until(() => saved().model === "us.vendor/Model:0");
    assert.equal(await picker.locator("option:checked").innerText(), "us.vendor/Model:0 (not listed)");
    await panel.choose("Default model", "opus");
  });

  await t.step("a row or a fallback that the hook would reject stays selected, and is marked", async () => {
    const before = saved();
    const agentModelOverrides = [{ name: "Plan", model: "vendor/row" }];
    scratch.settings({ ...before, subagentModel: "vendor/fallback", agentModelOverrides });
    await page.getByRole("alert").getByText(/Does not apply to Explore and Plan.*vendor\/fallback/).waitFor();
    await untilValue(panel.combobox("Subagent model"), "vendor/fallback");
    assert.equal(
      await panel.combobox("Model for Plan").locator("option:checked").innerText(),
      "vendor/row (does not apply)",
    );
    await page.getByRole("checkbox", { name: "Force for every subagent" }).check();
    await page.getByText("Does not apply to Explore and Plan").waitFor({ state: "hidden" });
    await until(() => saved().forceSubagentModel);
    assert.deepEqual([saved().subagentModel, saved().agentModelOverrides], ["vendor/fallback", agentModelOverrides]);
    scratch.settings(before);
    await untilValue(panel.combobox("Subagent model"), "opus");
  });

  await t.step("a broken settings file is reported with its line, in the language of the moment", async () => {
    await panel.combobox("Language").selectOption("ja");
    await panel.button("設定").waitFor();
    await until(() => saved().language === "ja");
    assert.equal(await page.locator("html").getAttribute("lang"), "ja");
    const locale = (element: Element) => getComputedStyle(element).getPropertyValue("-webkit-locale");
    assert.equal(await panel.button("設定").evaluate(locale), '"ja"');
    const good = readFileSync(settingsPath, "utf8");
    scratch.settings('{\n"model": opus');
    await page.getByRole("alert").getByText(/settings\.json.*2 ?行/).waitFor();
    await panel.combobox(ja.settings.theme).selectOption("light");
    await untilValue(panel.combobox(ja.settings.theme), "auto");
    assert.equal(readFileSync(settingsPath, "utf8"), '{\n"model": opus');
    scratch.settings(good.replace('"ja"', '"auto"'));
    await panel.button("Settings").waitFor();
    await page.getByRole("alert").waitFor({ state: "hidden" });
  });

  await t.step("after a restart the session resumes from History with its own model, level and mode", async () => {
    await panel.menu("Close tab");
    await page.getByRole("tab", { name: "Untitled session" }).waitFor();
    await dock.stop();
    await page.getByText("Lost the connection").waitFor();
    await using again = await Dock.start(scratch);
    await page.goto(`${again.url}#history`);
    await untilValue(panel.combobox("Session model"), "opus");
    await page.locator("dock-history").getByRole("button", { name: "write" }).click();
    await untilValue(panel.combobox("Session model"), "haiku");
    await untilValue(panel.combobox("Permission mode"), "acceptEdits");
    await page.getByText("Finished delegate twice").waitFor();
    await panel.turn("fourth", "Reply to fourth");
    const { model, effort, body } = await scratch.request("fourth");
    assert.deepEqual([/haiku/.test(model), effort], [true, "low"]);
    assert.match(JSON.stringify(body.messages), /Reply to second/);
  });
});

Deno.test("with no sign-in the panel lists the models and says how to sign in", async () => {
  using scratch = new Scratch();
  delete scratch.env.ANTHROPIC_API_KEY;
  await using browser = await TestBrowser.launch();
  await using dock = await Dock.start(scratch);
  const panel = new Panel(await browser.open(dock.url), en);
  await panel.page.getByRole("alert").getByText(/\/login.*ANTHROPIC_API_KEY/).waitFor();
  assert.match((await panel.combobox("Session model").locator("option").allInnerTexts()).join("\n"), /^Sonnet\b/m);
});

Deno.test("the first view loads at most 65 kB of gzipped JavaScript, in the larger language", async () => {
  using scratch = new Scratch();
  await using browser = await TestBrowser.launch();
  await using dock = await Dock.start(scratch);
  const page = await browser.open("about:blank", { language: "ja" });
  const sizes: Promise<number>[] = [];
  page.on("response", (response) => {
    if (response.request().resourceType() === "script") {
      sizes.push(response.body().then((body) => gzipSync(body).length));
    }
  });
  await page.goto(dock.url);
  await untilFocused(new Panel(page, ja).composer);
  await page.waitForLoadState("networkidle");
  const total = (await Promise.all(sizes)).reduce((sum, size) => sum + size);
  assert.ok(total <= 65_000, `${total} bytes`);
});
