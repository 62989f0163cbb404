import assert from "node:assert/strict";
import { ChatRig } from "../support/chat_rig.ts";
import { until } from "../support/scratch.ts";
import { Transcript } from "../support/transcript.ts";

const TURNS = 5000;

Deno.test("a session of 10,000 messages", async (t) => {
  await using rig = await ChatRig.start(t, (scratch) => {
    const transcript = new Transcript(scratch.project).turn("The long haul", "The very first answer");
    const call = (name: string, input: object, result: string) =>
      transcript.result(transcript.reply([transcript.call(name, input)])[0], result);
    for (let turn = 1; turn < TURNS; turn++) {
      transcript.turn(`Prompt ${turn}.`, `Answer ${turn}.${"\n\nMore.".repeat(turn % 4)}`);
      if (turn === 4000) transcript.say("An old **迷路** here");
      if (turn === 4200) transcript.say(`First key.${"\n\nFiller.".repeat(60)}\n\nA [door](http://key.test), a KEY.`);
      if (turn === 4300) transcript.say("The last Key.");
      if (turn === 4400) transcript.say("Call `Open` on the **heavy** door. ｼﾞｬﾝﾌﾟ！\n\n```py\nf(*a*2)\n```");
      if (turn === 4600) call("Bash", { command: "make" }, "\x1b[31merror\x1b[0m   CS0103");
      if (turn === 4800) call("TaskCreate", { subject: "Leave the maze" }, "Task #1 created successfully");
      if (turn === 4990) call("TaskUpdate", { taskId: "1", status: "in_progress" }, "Updated task #1 status");
      if (turn === 4500) call("Read", { file_path: "maze.txt" }, `${"wall\n".repeat(80)}迷路 (exit)`);
    }
    transcript.save(scratch.home);
  });
  const { page, log } = rig;
  const elements = () => page.locator("*").count();
  const inView = (text: string) =>
    until(async () => {
      const target = log.getByText(text, { exact: true });
      const [box, view] = [await target.count() && await target.boundingBox(), (await log.boundingBox())!];
      return box && box.y >= view.y && box.y < view.y + view.height;
    }, `"${text}" to be in view`);
  const marked = (name = "agent-dock-match") =>
    page.evaluate((name) =>
      [...CSS.highlights.get(name) ?? []].map((range) => {
        const { top } = (range as Range).getBoundingClientRect();
        return top > 0 && top < innerHeight && String(range);
      }), name);

  await rig.step("opens at its end with few elements", async () => {
    await rig.button("History").click();
    await page.getByText("The long haul").click();
    await inView(`Answer ${TURNS - 1}.`);
    await until(() => log.evaluate((each) => each.scrollTop >= 600));
    assert.ok(await elements() <= 1500, `${await elements()} elements`);
  });

  await rig.step("shows a to-do list that began pages ago", async () => {
    await page.locator("summary", { hasText: "Leave the maze" }).waitFor();
  });

  await rig.step("scrolls back through pages and forward again, with no jump and no growth", async () => {
    const slips = await log.evaluate(async (scroller) => {
      const frame = () => new Promise(requestAnimationFrame);
      const slips = [];
      for (const by of [...Array(50).fill(-300), ...Array(20).fill(300)]) {
        while (scroller.scrollTop < 300) await frame();
        const { top } = scroller.getBoundingClientRect();
        const row = [...scroller.querySelectorAll(".item")].find((each) => each.getBoundingClientRect().top > top)!;
        const before = row.getBoundingClientRect().top;
        scroller.scrollTop += by;
        for (let count = 0; count < 4; count++) await frame();
        await new Promise((resolve) => setTimeout(resolve));
        slips.push(row.getBoundingClientRect().top - before + by);
      }
      return slips;
    });
    assert.deepEqual(slips.filter((slip) => Math.abs(slip) > 1), []);
    assert.ok(await elements() <= 2500, `${await elements()} elements`);
  });

  await rig.step("finds text that is not drawn, folded or not yet loaded", async () => {
    await page.keyboard.press("Control+f");
    await page.getByRole("textbox", { name: "Find in conversation" }).fill("迷路");
    await page.getByText("1 of 2").waitFor();
    await log.getByText("迷路 (exit)").waitFor();
    await until(async () => (await marked())[0] === "迷路");
    await rig.assertUsable("find");
    await page.keyboard.press("Enter");
    await page.getByText("2 of 2").waitFor();
    await inView("Answer 4000.");
    await until(async () => (await marked())[0] === "迷路");
    await page.keyboard.type("(");
    await page.getByText("No matches").waitFor();
    await page.keyboard.press("Escape");
    await page.locator("textarea:focus").waitFor();
    assert.deepEqual(await marked(), []);
  });

  await rig.step("steps through each match, within a long reply too, in both directions", async () => {
    const isAt = async (position: string, text: string) => {
      await page.getByText(position).waitFor();
      await until(async () => (await marked("agent-dock-current-match"))[0] === text, `"${text}" to be current`);
    };
    await page.keyboard.press("Control+f");
    await page.getByRole("textbox", { name: "Find in conversation" }).fill("key");
    await isAt("1 of 4", "Key");
    for (
      const [key, position, text] of [
        ["Enter", "2 of 3", "KEY"],
        ["Enter", "3 of 3", "key"],
        ["Enter", "1 of 3", "Key"],
        ["Shift+Enter", "3 of 3", "key"],
        ["Shift+Enter", "2 of 3", "KEY"],
      ]
    ) {
      await page.keyboard.press(key);
      await isAt(position, text);
    }
    await page.keyboard.press("Escape");
  });

  await rig.step("finds and marks a phrase as it reads, across styles and colours and in either width", async () => {
    await page.keyboard.press("Control+f");
    for (
      const [query, shown = query] of [
        ["Open on the heavy door"],
        ["ジャンプ!", "ｼﾞｬﾝﾌﾟ！"],
        ["f(*a*2)"],
        ["error cs0103", "error   CS0103"],
      ]
    ) {
      await page.getByRole("textbox", { name: "Find in conversation" }).fill(query);
      await until(async () => (await marked())[0] === shown, `"${shown}" to be marked`);
    }
    await page.keyboard.press("Escape");
  });

  await rig.step("reaches the first message with Home and the last with End", async () => {
    await log.press("Home");
    await inView("The very first answer");
    assert.ok(await elements() <= 1500, `${await elements()} elements`);
    await log.press("End");
    await inView(`Answer ${TURNS - 1}.`);
  });
});

Deno.test("Find counts what arrives while it is open, and stays on its match", async (t) => {
  await using rig = await ChatRig.start(t);
  await rig.turn("First", { text: "One gate" });
  await rig.page.keyboard.press("Control+f");
  await rig.page.getByRole("textbox", { name: "Find in conversation" }).fill("gate");
  const count = (text: string) => rig.page.getByRole("search").getByText(text, { exact: true }).waitFor();
  await count("1 of 1");
  await rig.turn("Another gate", { text: "A gate and a gate" });
  await count("4 of 4");
  assert.match(await rig.log.locator("[aria-current]").ariaSnapshot(), /One gate/);
  await rig.button("Newer match").click();
  await count("3 of 4");
});

Deno.test("Up recalls a prompt that lies pages back", async (t) => {
  await using rig = await ChatRig.start(t, (scratch) => {
    const transcript = new Transcript(scratch.project);
    for (const prompt of ["First task", "Second task"]) {
      transcript.prompt(prompt);
      for (let step = 0; step < 400; step++) transcript.say(`${prompt}, step ${step}`);
    }
    transcript.save(scratch.home);
  });
  await rig.button("History").click();
  await rig.page.getByText("First task").click();
  await rig.log.getByText("Second task, step 399").waitFor();
  for (const [key, text] of [["ArrowUp", "Second task"], ["ArrowUp", "First task"], ["ArrowDown", "Second task"]]) {
    await rig.box.press(key);
    await rig.boxHolds(text);
  }
});
