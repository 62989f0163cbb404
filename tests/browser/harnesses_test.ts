import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { en } from "../../l10n/en.ts";
import { sendMessage } from "../support/browser.ts";
import { ChatRig, tool } from "../support/chat_rig.ts";
import { HarnessHomes } from "../support/harness_homes.ts";
import { commitFiles } from "../support/orchestrator.ts";
import { Panel, untilValue } from "../support/panel.ts";
import { until, write } from "../support/scratch.ts";

const RATE_LIMIT = { status: 429, headers: { "x-should-retry": "false" } };

async function start(t: Deno.TestContext) {
  let homes!: HarnessHomes;
  const rig = await ChatRig.start(t, (scratch) => {
    homes = new HarnessHomes(scratch, ({ prompt }) => ({ text: `Re: ${prompt}` }));
    write(join(scratch.home, ".claude/settings.json"), { permissions: { deny: ["Read(./<b>secrets</b>/**)"] } });
  });
  const panel = new Panel(rig.page, en);
  const optionsOf = (name: string) =>
    panel.combobox(name).evaluate(({ options }: HTMLSelectElement) => [...options].map(({ value }) => value));
  /** A model that the picker lists and that is not the one running. */
  const otherModel = (name: string, running?: string) =>
    until(async () => (await optionsOf(name)).findLast((id) => /^gpt/.test(id) && id !== running));
  return { rig, homes, panel, optionsOf, otherModel };
}

Deno.test("a session on another harness, and a conversation handed over", async (t) => {
  const { rig, homes, panel, optionsOf, otherModel } = await start(t);
  using _homes = homes;
  await using _rig = rig;
  const { page, scratch } = rig;
  const harness = panel.combobox("Session harness");
  const card = page.getByRole("group", { name: /^Continue this session on/ });
  const codexGot = (text: string) => until(() => homes.codex.requests.findLast(({ prompt }) => prompt === text));
  let model = "";

  await rig.step("a harness that cannot run is listed with its reason", async () => {
    rmSync(join(scratch.bin, "gemini"));
    await harness.focus();
    await harness.locator("option:disabled", { hasText: "Gemini CLI is not installed" }).waitFor({ state: "attached" });
    assert.deepEqual(await optionsOf("Session harness"), ["claude", "codex", "gemini"]);
  });

  await rig.step("a new session just changes, and its pickers and words follow", async () => {
    await panel.choose("Session harness", "codex");
    await page.getByPlaceholder("Ask Codex…").waitFor();
    model = await otherModel("Session model");
    await panel.composer.pressSequentially("/");
    const commands = (await rig.dock.connect()).state.harnesses.catalogs.codex.commands;
    assert.equal(await page.getByRole("listbox", { name: "Suggestions" }).getByRole("option").count(), commands.length);
    assert.ok(!(await optionsOf("Session model")).includes("opus"));
    await panel.choose("Session model", model);
    await panel.choose("Thinking level", "low");
    await panel.turn("First", "Re: First");
    const request = await codexGot("First");
    assert.deepEqual([request.model, request.effort, scratch.api.requests], [model, "low", []]);
    await rig.assertUsable("a session on Codex");
  });

  await rig.step("a level chosen during a turn is announced for the next", async () => {
    const { promise: hold, resolve } = Promise.withResolvers();
    homes.script = ({ prompt }) => ({ text: `Re: ${prompt}`, hold });
    await panel.send("Slow");
    await codexGot("Slow");
    await panel.choose("Thinking level", "high");
    const note = page.getByText(`From the next turn: ${model} · High thinking. Until then: ${model} · Low thinking.`);
    await note.waitFor();
    resolve(undefined);
    await note.waitFor({ state: "detached" });
  });

  await rig.step("a switch of model says first that it is paid, and Cancel leaves the model", async () => {
    await panel.combobox("Session model").selectOption(await otherModel("Session model", model));
    await panel.dialog.getByText("paid request").waitFor();
    await panel.button("Cancel").click();
    await untilValue(panel.combobox("Session model"), model);
    await panel.turn("Still", "Re: Still");
    const request = await codexGot("Still");
    assert.deepEqual([request.model, request.effort], [model, "high"]);
  });

  await rig.step("the subagent settings, which Codex does not follow, give way to the reason", async () => {
    await panel.button("Settings").click();
    await page.getByText("This session is on Codex").waitFor();
    assert.equal(await panel.combobox("Subagent model").or(page.locator("dock-preview")).count(), 0);
    await panel.button("Settings").click();
  });

  await rig.step("a cancelled hand-over leaves the session where it was", async () => {
    await rig.newSession();
    await rig.turn("The <i>password</i> is swordfish", { text: "Noted" });
    await harness.selectOption("codex");
    await card.getByText(/goes to OpenAI: about \d/).waitFor();
    await card.getByText("Read(./<b>secrets</b>/**)").waitFor();
    await panel.button("Show the text").click();
    await card.getByText("swordfish").waitFor();
    await rig.assertUsable("the hand-over card");
    await panel.button("Cancel").click();
    await card.waitFor({ state: "detached" });
    assert.equal(await harness.inputValue(), "claude");
    assert.doesNotMatch(JSON.stringify(homes.codex.requests), /swordfish/);
  });

  await rig.step("a rate limit offers the other harness, which gets the conversation and the prompt", async () => {
    await rig.turn("Say it back", RATE_LIMIT);
    await panel.button("Continue on Codex").waitFor();
    assert.equal(await page.getByRole("button", { name: /^Continue on/ }).count(), 1);
    await panel.button("Continue on Codex").click();
    await card.getByText("Then sent again: Say it back").waitFor();
    await panel.button("Hand over").click();
    const request = await codexGot("Say it back");
    assert.match(JSON.stringify(request.body), /swordfish/);
    await rig.log.getByText("Re: Say it back").waitFor();
    const divider = await rig.log.getByRole("note", { name: "Hand-over" }).innerText();
    assert.equal(divider, `Claude Code (${(await scratch.request("swordfish")).model}) → Codex (${request.model})`);
    assert.equal(await harness.inputValue(), "codex");
  });

  await rig.step("an open card's text follows the conversation", async () => {
    await harness.selectOption("claude");
    await panel.button("Show the text").click();
    await card.getByText("Re: Say it back").waitFor();
    await panel.turn("Meanwhile", "Re: Meanwhile");
    await card.getByText("Re: Meanwhile").waitFor();
    await panel.button("Hand over").click();
    await untilValue(harness, "claude");
  });

  await rig.step("a rewind to before a hand-over leaves no divider to a harness that will not run", async () => {
    const prompt = rig.log.locator(".prompt", { hasText: "Say it back" });
    await prompt.hover();
    await prompt.getByRole("button", { name: "Rewind to here" }).click();
    await page.getByRole("button", { name: /^Conversation/ }).first().click();
    await rig.boxHolds("Say it back");
    await rig.turn("Once more");
    assert.match(JSON.stringify((await scratch.request("Once more")).body), /swordfish/);
    assert.equal(await rig.log.getByRole("note", { name: "Hand-over" }).count(), 0);
  });

  await rig.step("a card with no earlier turn to send says so", async () => {
    await rig.newSession();
    await rig.turn("Limited at once", RATE_LIMIT);
    await panel.button("Continue on Codex").click();
    await card.getByText("There are no earlier turns to send. From here on, prompts go to OpenAI.").waitFor();
    assert.equal(await panel.button("Show the text").count(), 0);
    await panel.button("Cancel").click();
  });

  await rig.step("the header names the folder of a session that has entered a worktree", async () => {
    commitFiles(scratch.project, "main", { "a.txt": "a" });
    await rig.newSession();
    await rig.turn("Go aside", tool("EnterWorktree", { name: "aside" }));
    await page.getByRole("group", { name: "Working folder" }).getByText(/worktrees\/aside$/).waitFor();
    await rig.assertUsable("a working folder");
  });

  await rig.step("History names each session's harness and model", async () => {
    await panel.button("History").click();
    await page.locator("dock-history").getByRole("button", { name: new RegExp(`First.*Codex.*${model}`) }).waitFor();
    await rig.assertUsable("History");
  });
});

Deno.test("the settings for harnesses", async (t) => {
  const { rig, homes, panel, otherModel } = await start(t);
  using _homes = homes;
  await using _rig = rig;
  const { page, scratch } = rig;
  const saved = () => JSON.parse(readFileSync(join(scratch.dataDir, "settings.json"), "utf8"));
  const fill = async (name: string, text: string) => {
    await page.getByRole("textbox", { name, exact: true }).fill(text);
    await page.keyboard.press("Tab");
  };

  await rig.step("a new session starts on the default harness, with that harness's default model", async () => {
    await rig.turn("Begun");
    await panel.button("Settings").click();
    const model = await otherModel("Model for new Codex sessions");
    await panel.choose("Model for new Codex sessions", model);
    await panel.choose("Default model", "haiku");
    await panel.choose("Default harness", "codex");
    await until(() => saved().harness);
    assert.deepEqual([saved().harness, saved().model, saved().harnessModels], ["codex", "haiku", { codex: model }]);
    assert.equal(await panel.combobox("Session harness").inputValue(), "claude");
    await rig.newSession();
    await panel.turn("Fresh", "Re: Fresh");
    assert.equal(homes.codex.requests.at(-1)!.model, model);
  });

  await rig.step(
    "an ACP agent is saved once it is whole, and its test says what is wrong or what it found",
    async () => {
      await panel.button("Settings").click();
      await panel.button("New agent").click();
      await fill("Name", "My <b>agent</b>");
      await fill("Command", "no-such-agent");
      await panel.button("Test connection").click();
      await page.getByRole("alert").filter({ hasText: "no-such-agent" }).waitFor();
      await fill("Command", "gemini");
      await fill("Arguments", '--acp "--skip-trust');
      await page.getByText(en.harnesses.agents.openQuote).waitFor();
      await fill("Arguments", '--acp "--skip-trust"');
      await fill("Variables", 'export GEMINI_API_KEY="typed-key"');
      await panel.button("Test connection").click();
      await page.getByText(/^Connected\. My <b>agent<\/b> .*lists \d+ models/).waitFor();
      await rig.assertUsable("an ACP agent");
      const [{ args, env }] = saved().acpAgents;
      assert.deepEqual([args, env], [["--acp", "--skip-trust"], { GEMINI_API_KEY: "typed-key" }]);
    },
  );

  await rig.step("a session runs on it, without what it cannot do", async () => {
    await panel.choose("Default harness", saved().acpAgents[0].id);
    await rig.newSession();
    await page.getByText("may act without asking").waitFor();
    homes.script = ({ prompt, step }) => step === 0 ? { command: "touch custom" } : { text: `Re: ${prompt}` };
    await sendMessage(page, "Custom");
    await page.getByRole("group", { name: "Run this command?" }).waitFor();
    assert.equal(await page.getByRole("textbox", { name: en.chat.approval.reason }).count(), 0);
    await panel.button("Deny").click();
    await rig.log.getByText("Re: Custom").waitFor();
    assert.equal(homes.gemini.requests.at(-1)!.apiKey, "typed-key");
    await rig.idle();
    await rig.log.locator(".prompt").hover();
    await rig.log.locator(".prompt").getByRole("button").click();
    await page.getByText("cannot rewind a conversation").waitFor();
    assert.equal(await page.getByRole("button", { name: /^Conversation/ }).count(), 0);
    await panel.button("Cancel").click();
    assert.equal(await panel.combobox("Thinking level").or(page.getByText("Other model id…")).count(), 0);
    await panel.button("More").click();
    assert.ok(await page.getByRole("menuitem", { name: "cannot fork a session" }).isDisabled());
    await page.keyboard.press("Escape");
  });

  await rig.step("deleting it gives up the default, and its session still shows", async () => {
    await panel.button("Settings").click();
    await panel.button("Delete agent").click();
    await until(() => saved().acpAgents.length === 0);
    assert.equal(saved().harness, "claude");
    await panel.button("Settings").click();
    await rig.log.getByText("Re: Custom").waitFor();
    assert.equal(await panel.combobox("Session harness").inputValue(), "my-b-agent-b");
  });
});
