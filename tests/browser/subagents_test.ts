import assert from "node:assert/strict";
import { en } from "../../l10n/en.ts";
import { ja } from "../../l10n/ja.ts";
import { assertAccessible, assertFits, resize, TestBrowser } from "../support/browser.ts";
import { Dock } from "../support/dock.ts";
import { launch, Panel, untilFocused } from "../support/panel.ts";
import { Scratch, until, write } from "../support/scratch.ts";

const AGENTS = [
  { description: "敵の挙動を調査", subagent_type: "Explore", family: "haiku", effort: "low", words: "思考: 低" },
  { description: "修正方針を設計", subagent_type: "Plan", family: "opus", effort: "max", words: "思考: 最大" },
  {
    description: "テストを追加",
    subagent_type: "general-purpose",
    family: "sonnet",
    effort: "high",
    words: "思考: 高",
  },
];

Deno.test("three parallel subagents show their own model and level, at 300 px in Japanese", async (t) => {
  const release = Promise.withResolvers<void>();
  using scratch = new Scratch(({ prompt, step, agentId }) => {
    if (agentId && step > 0) return { text: `${prompt}の報告です。`, hold: release.promise };
    if (agentId) return { text: `${prompt}します。`, tools: [{ name: "Read", input: { file_path: notes } }] };
    if (step > 0) return { text: "すべて終わりました。" };
    return launch(
      ...AGENTS.map(({ description, subagent_type }) => ({
        description,
        subagent_type,
        model: "fable",
        run_in_background: false,
      })),
    );
  });
  const notes = `${scratch.project}/notes.txt`;
  write(notes, "notes");
  scratch.settings({
    agentModelOverrides: AGENTS.map((each) => ({
      name: each.subagent_type,
      model: each.family,
      thinkingLevel: each.effort,
    })),
  });
  await using browser = await TestBrowser.launch();
  await using dock = await Dock.start(scratch);
  const page = await browser.open(dock.url, { width: 300, language: "ja" });
  const panel = new Panel(page, ja);
  const sideDock = page.locator("dock-side-dock");

  async function assertAllAgree(status: string) {
    for (const { description, family, effort, words } of AGENTS) {
      const request = await scratch.request(description);
      assert.deepEqual([request.model.includes(family), request.effort], [true, effort]);
      const label = `${request.model} · ${words}`;
      const node = panel.node(description).and(panel.node(label)).and(panel.node(status));
      await node.getByTitle(label, { exact: true }).waitFor();
      await node.press("Enter");
      await sideDock.getByRole("heading", { name: label }).getByTitle(label, { exact: true }).waitFor();
      await sideDock.locator("dock-transcript").getByText(`${description}します。`).waitFor();
      const candidates = sideDock.getByRole("list", { name: ja.delegation.why });
      assert.match(
        await candidates.locator("[aria-current=true]").innerText(),
        new RegExp(`タイプ別モデル\\s+採用\\s+${family}`),
      );
      assert.match(await candidates.innerText(), /オーケストレーターの指定\s+fable/);
      assert.equal(await panel.composer.isVisible(), false);
      if (status === "完了") await sideDock.getByText(`${description}の報告です。`).waitFor();
      assert.equal(await sideDock.getByRole("heading", { name: "結果" }).count(), status === "完了" ? 1 : 0);
      await assertFits(page, "the side dock", [300]);
      await page.keyboard.press("Escape");
      await untilFocused(node);
    }
    await assertFits(page, "the nodes", [300]);
  }

  await t.step("live", async () => {
    await panel.send("分担して");
    await assertAllAgree("実行中");
  });

  await t.step("after a host restart", async () => {
    release.resolve();
    await page.getByText("すべて終わりました。").waitFor();
    await panel.button("停止").waitFor({ state: "hidden" });
    await dock.stop();
    await using again = await Dock.start(scratch);
    await page.goto(again.url);
    await assertAllAgree("完了");

    await panel.menu("使用量");
    for (const { description, words } of AGENTS) {
      const row = panel.dialog.getByRole("row", { name: new RegExp(`${description} [1-9]`) });
      await row.locator("+ tr").getByText(words).waitFor();
    }
  });
});

Deno.test("background subagents form a tree, and stop one at a time or all at once", async () => {
  const never = new Promise(() => {});
  using scratch = new Scratch(({ prompt, step, agentId }) => {
    if (prompt === "go" && step === 0) return launch({ description: "outer" }, { description: "sibling" });
    if (prompt === "outer" && step === 0) {
      return launch({ description: "inner", model: "haiku", run_in_background: false });
    }
    return agentId ? { text: "working", hold: never } : undefined;
  });
  await using browser = await TestBrowser.launch();
  await using dock = await Dock.start(scratch);
  const page = await browser.open(dock.url, { width: 300 });
  const panel = new Panel(page, en);
  await panel.send("go");
  const outer = page.locator("dock-delegation-tree li").filter({ hasText: "outer" });
  await outer.getByRole("listitem").getByRole("button", { name: /inner.*haiku/ }).waitFor();
  await page.getByText("3 agents at work").waitFor();

  await panel.node("sibling").click();
  await resize(page, 1000);
  await panel.composer.waitFor();
  await panel.button("Stop this agent").click();
  await panel.node("sibling").getByText("Stopped").waitFor();
  await page.getByText("2 agents at work").waitFor();

  await panel.button("Stop all").click();
  for (const name of ["outer", "inner"]) await panel.node(name).getByText("Stopped").waitFor();
  await panel.button("Stop all").waitFor({ state: "hidden" });
});

Deno.test("a node says when it waits for an answer, and warns when it is not on the model that was set", async () => {
  using scratch = new Scratch(({ prompt, step, agentId }) => {
    if (step > 0) return agentId ? { text: "- a finding\n".repeat(60) } : undefined;
    if (prompt === "touch") return { tools: [{ name: "Bash", input: { command: "touch made.txt" } }] };
    if (agentId) return undefined;
    if (prompt === "fork") return launch({ description: "twin", subagent_type: "fork" });
    if (prompt === "ask") return launch({ description: "touch", run_in_background: false });
  });
  scratch.settings({ subagentModel: "haiku", forceSubagentModel: false });
  await using browser = await TestBrowser.launch();
  await using dock = await Dock.start(scratch);
  const page = await browser.open(dock.url, { width: 300 });
  const panel = new Panel(page, en);

  await panel.send("ask");
  await panel.node("touch").getByText("Needs your answer").click();
  await page.locator("dock-side-dock").getByRole("button", { name: "Back to chat" }).click();
  await panel.button("Allow").click();
  await panel.node("touch").getByText("Done").click();
  // A long result opens at its start.
  const result = page.getByRole("heading", { name: "Result" });
  const log = page.getByRole("log", { name: "touch" });
  await panel.button("Jump to newest").waitFor();
  await until(async () => (await result.boundingBox())!.y >= (await log.boundingBox())!.y);
  await page.keyboard.press("Escape");

  await panel.send("fork");
  const { model } = await scratch.request("fork");
  await panel.node("twin").getByText(model).waitFor();
  await page.locator("dock-delegation-tree").getByText(/fork always runs on its parent's model, not on .*haiku/)
    .waitFor();
  await assertAccessible(page);
});
