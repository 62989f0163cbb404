import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Locator, Page } from "playwright-core";
import { en } from "../../l10n/en.ts";
import { ja } from "../../l10n/ja.ts";
import { assertAccessible, assertFits, sendMessage, TestBrowser } from "../support/browser.ts";
import { Dock } from "../support/dock.ts";
import { HarnessHomes } from "../support/harness_homes.ts";
import { commitFiles, git, Orchestrator, runAgents, WAIT } from "../support/orchestrator.ts";
import { Scratch, until, write } from "../support/scratch.ts";
import { Sshd } from "../support/sshd.ts";

const combobox = (page: Page, name: string) => page.getByRole("combobox", { name, exact: true });
const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const optionsOf = (select: Locator) =>
  select.evaluate(({ options }: HTMLSelectElement) => [...options].map(({ text }) => text));

Deno.test("the cards for children, at 300 px", async (t) => {
  using scratch = new Scratch();
  using homes = new HarnessHomes(scratch);
  await using sshd = await Sshd.start(scratch, homes);
  rmSync(join(sshd.bin, "gemini"));
  scratch.settings({ subagentModel: "haiku" });
  write(join(scratch.home, ".claude/settings.json"), {
    permissions: { allow: ["Bash"], deny: ["Read(./<b>secrets</b>/**)"] },
  });
  const here = commitFiles(scratch.project, "main", { "Player.cs": "int speed = 1;\n" });
  const there = commitFiles(sshd.remote.folder, "release/a-long-branch-name-for-a-narrow-dock", { "a.txt": "a" });
  const orchestrator = new Orchestrator(scratch);
  await using dock = await Dock.start(scratch);
  await using browser = await TestBrowser.launch();
  const page = await browser.open(dock.url, { width: 300 });
  const [harness, model, place] = ["Harness", "Model", "Place"].map((name) => combobox(page, name));
  const policyPath = join(scratch.project, ".agent-dock/policy.json");

  async function ask(...calls: Parameters<Orchestrator["plan"]>) {
    const { prompt, answers } = orchestrator.plan(...calls);
    await sendMessage(page, prompt);
    return answers;
  }

  await t.step("a remote is saved in Settings, and its test says which harnesses it has", async () => {
    await button(page, "Settings").click();
    await button(page, "New remote").click();
    for (const text of ["box", "box", "/missing"]) {
      await page.keyboard.type(text);
      await page.keyboard.press("Tab");
    }
    await page.keyboard.press("Enter");
    await page.getByRole("alert").filter({ hasText: "/missing" }).waitFor();
    await page.getByRole("textbox", { name: "Folder", exact: true }).fill(sshd.remote.folder);
    await button(page, "Test connection").click();
    await page.getByText("Codex: available").waitFor();
    await page.getByText("Gemini CLI is not installed on box.").waitFor();
    assert.deepEqual(JSON.parse(readFileSync(join(scratch.dataDir, "settings.json"), "utf8")).remotes, [sshd.remote]);
    await assertFits(page, "the remote settings");
    await assertAccessible(page, "the remote settings");
    await button(page, "Settings").click();
  });

  let answers: Awaited<ReturnType<typeof ask>>;
  await t.step("the plan card starts on Built-in with the session's model, and shows names with icons", async () => {
    answers = await ask(["create_orchestration_config", { summary: "Two reviews <img src=x>" }]);
    await page.locator("dock-run-card").getByText("Two reviews <img src=x>", { exact: true }).waitFor();
    await until(() => button(page, "Launch").isEnabled());
    assert.deepEqual(await optionsOf(harness), ["Built-in", "Claude Code", "Codex", "Gemini CLI"]);
    const icons = await harness.locator("option svg").evaluateAll((all) => all.map((svg) => svg.innerHTML));
    assert.equal(new Set(icons).size, 4);
    assert.deepEqual([await harness.inputValue(), await model.inputValue()], ["builtin", "opus"]);
    const header = await optionsOf(combobox(page, "Session model"));
    assert.deepEqual(await optionsOf(model), header.filter((name) => !name.includes("(claude-")));
    await page.getByText("Your forced subagent model (haiku) does not cover children.").waitFor();
  });

  await t.step("a catalog fills in behind Default model, and local Codex needs the setting", async () => {
    await harness.focus();
    for (const key of ["Space", "End", "Enter"]) await page.keyboard.press(key);
    assert.equal(await harness.inputValue(), "gemini");
    await until(async () => (await optionsOf(model)).length > 2);
    assert.deepEqual([(await optionsOf(model))[0], await model.inputValue()], ["Default model", ""]);
    await model.selectOption({ index: 2 });
    await harness.selectOption("codex");
    await page.getByText("Read(./<b>secrets</b>/**)").waitFor();
    assert.deepEqual(await optionsOf(model), ["Default model"]);
    await page.getByRole("checkbox", { name: en.children.localCodexModels }).check();
    await until(async () => (await optionsOf(model)).length > 2);
  });

  await t.step("a harness that becomes disabled stays chosen, with the reason, and Launch is off", async () => {
    write(policyPath, { disabledHarnesses: ["codex"], reason: "Under review" });
    await page.getByRole("alert").filter({ hasText: "Under review" }).waitFor();
    assert.equal(await harness.inputValue(), "codex");
    assert.match((await optionsOf(harness)).at(-1)!, /^Codex .*Under review/);
    assert.ok(await harness.locator("option").last().isDisabled());
    assert.ok(await button(page, "Launch").isDisabled());
    await assertFits(page, "a disabled harness");
    rmSync(policyPath);
    await until(() => button(page, "Launch").isEnabled());
  });

  await t.step("a remote brings its own catalog and checkout, and the plan becomes the active config", async () => {
    await place.selectOption("box");
    await page.getByText(`@ ${there.slice(0, 7)}`).waitFor();
    await page.getByText(`main @ ${here.slice(0, 7)}`).waitFor();
    await until(async () => (await optionsOf(model)).length > 2);
    assert.match((await optionsOf(harness)).at(-1)!, /Gemini CLI is not installed on box/);
    await page.getByText(/^The default there is now gpt/).waitFor();
    await model.selectOption("default");
    await assertFits(page, "the plan card");
    await assertAccessible(page, "the plan card");
    await button(page, "Launch").click();
    const { config } = await until(() => answers[0]);
    assert.deepEqual(config, { harness: "codex", model_id: "default", mode: "remote", remote: "box", worktree: false });
  });

  await t.step("a remote child's request names its machine and folder", async () => {
    homes.script = ({ step }) => step === 0 ? { command: "touch there" } : undefined;
    answers = await ask(runAgents(["Touch"]), WAIT);
    await page.getByRole("group", { name: "Run this command?" }).getByText(`On box, in ${sshd.remote.folder}`)
      .waitFor();
    await button(page, "Deny").click();
    await until(() => answers[1]);
    await button(page, "Stop").waitFor({ state: "hidden" });
  });

  await t.step("the confirmation card marks the differences, and a typed id reaches the API", async () => {
    const command = "echo 'int speed = 2;' > Player.cs";
    orchestrator.children = ({ step }) => step === 0 ? { tools: [{ name: "Bash", input: { command } }] } : undefined;
    answers = await ask(runAgents(["Tune the speed"], { harness: "claude", mode: "local" }), WAIT);
    await page.getByText("Differs from the active config: Codex", { exact: true }).waitFor();
    await page.getByText("Differs from the active config: Remote: box").waitFor();
    await model.selectOption({ label: "Other model id…" });
    assert.ok(await button(page, "Launch").isDisabled());
    await page.keyboard.type("claude-sonnet-4-6");
    await page.getByRole("checkbox", { name: en.children.worktree }).check();
    await page.getByText(en.children.worktreeWarning).waitFor();
    await assertFits(page, "the confirmation card");
    await assertAccessible(page, "the confirmation card");
    await button(page, "Launch").click();
    assert.equal((await scratch.request("Tune the speed")).model, "claude-sonnet-4-6");
  });

  await t.step("a changed worktree shows its diff, and Discard asks first", async () => {
    const { path } = (await until(() => answers[1])).agents[0].worktree;
    await page.getByRole("button", { name: /Tune the speed.*sonnet/i }).click();
    await page.locator("dock-child-details").getByText("int speed = 2;").waitFor();
    await assertFits(page, "a worktree's diff");
    await assertAccessible(page, "a worktree's diff");
    await button(page, "Discard").click();
    assert.ok(existsSync(path));
    await page.locator("dock-dialog").getByRole("button", { name: "Discard", exact: true }).click();
    await page.getByText("Discarded", { exact: true }).waitFor();
    assert.deepEqual([existsSync(path), git(scratch.project, "status", "--porcelain")], [false, ""]);
    await page.close();
  });

  await t.step("in Japanese both cards fit, and the active config can be edited and revoked", async () => {
    const words = ja.children;
    const page = await browser.open(dock.url, { width: 300, language: "ja" });
    const { prompt, answers } = orchestrator.plan(
      ["create_orchestration_config", { summary: "シェーダーを確認します" }],
      runAgents(["影の確認", "照明の確認"], { thinking_level: "max", base_prompt: "読むだけ" }),
    );
    await sendMessage(page, prompt);
    for (const title of [words.planTitle, words.confirmTitle(2)]) {
      await page.getByRole("group", { name: title }).getByRole("combobox", { name: words.model }).waitFor();
      assert.equal((await optionsOf(combobox(page, words.model)))[0], words.defaultModel);
      await assertFits(page, title);
      await assertAccessible(page, title);
      await button(page, words.deny).click();
    }
    assert.equal((await until(() => answers[1])).status, "declined");
    const launch = page.locator("dock-tool", { hasText: words.tools.run_agents }).last();
    await launch.getByRole("img", { name: ja.chat.transcript.toolStatus.denied }).waitFor();

    await button(page, words.edit).click();
    await combobox(page, words.harness).selectOption("claude");
    await assertFits(page, "the config editor");
    await button(page, words.save).click();
    await page.getByText("Claude Code · 既定のモデル · リモート: box").waitFor();
    await (await dock.connect()).call("settings.update", { remotes: [] });
    await page.getByRole("alert").getByText(words.configUnusable(ja.problems.noRemotes())).waitFor();
    await button(page, words.revoke).click();
    await button(page, words.edit).waitFor({ state: "detached" });
  });
});
